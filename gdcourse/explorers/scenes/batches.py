"""Lesson 05: how the batch size affects the gradient, and a run of SGD."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.inputs import Array
from ...core.objectives import LeastSquares
from ...core.trace import DIVERGED
from .. import pens
from ..controls import choice, log_slider
from ..engine import Move, Reading, explorer
from .objectives import line_loss_and_minimum
from .readouts import format_pair

BATCH_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 125, 160, 200, 235)
ROW_BUDGET = 1000  # how many rows a run may use, over all of its steps


def _standardised_engel_loss() -> tuple[LeastSquares, Array]:
    """Return the loss of a line through Engel's standardised data, and its best theta."""
    data = datasets.engel()
    x, y = ((column - column.mean()) / column.std() for column in (data.x, data.y))
    return line_loss_and_minimum(x, y)


@explorer(batch_size=choice(BATCH_SIZES, 4), panels=1)
def gradient_cloud(ax: Any) -> Move:
    """Show how far mini-batch gradients lie from the full gradient, as `batch_size` changes.

    Each dot is the gradient of one random batch of Engel's standardised data, at θ = (0.5, 0).
    The arrow is the full gradient.
    """
    loss, _ = _standardised_engel_loss()
    m, rng = len(loss.y), np.random.default_rng(0)
    row_gradients = np.array([loss.gradient([0.5, 0], [row]) for row in range(m)])
    full = row_gradients.mean(axis=0)
    # Each batch is the first rows of one of these orders, which have each row equally often at each
    # position. With independent batches, the RMSE would jump about with the number of them that
    # include the one very rich household.
    shifts = np.arange(m)[:, None]
    orders = np.vstack([rng.permutation(m)[(rng.permutation(m) + shifts) % m] for _ in range(2)])
    cumulative_sums = row_gradients[orders].cumsum(axis=1)
    dots = pens.cloud(ax, full)
    ax.set(xlim=(-2.5, 3), ylim=(-3, 0.6))
    ax.figure.set_figwidth(8.5)

    def move(batch_size: int) -> Reading:
        gradients = cumulative_sums[:, batch_size - 1] / batch_size
        dots(gradients)
        rmse = np.sqrt(((gradients - full) ** 2).sum(axis=1).mean())
        out_of_view = len(gradients) - ax.viewLim.count_contains(gradients)
        return Reading(
            f"The full gradient is {format_pair(full)}.  "
            f"Off the picture: {out_of_view} of {len(gradients)} batches."
            f"\nRMSE (root mean square distance from the full gradient): {rmse:.3f}"
        )

    return move


@explorer(
    learning_rate=log_slider(0.002, 2.5, 0.1),
    batch_size=choice(BATCH_SIZES, 4),
    goal="end within 5% of the minimum J.",
)
def batch_and_rate(left: Any, right: Any) -> Move:
    """Show a run of SGD that may use 1,000 rows in all, on Engel's standardised data.

    Left: the path on a contour plot of the loss. Right: J above its minimum, against the rows used.
    The sliders set the learning rate and the batch size. A larger batch leaves fewer steps.
    """
    loss, best = _standardised_engel_loss()
    minimum_loss = loss(best)
    plots.contour_map(loss, (-2, 2), (-1.4, 2.4), numbered=False, ax=left)
    goal = {"goal": 0.05 * minimum_loss}
    plots.curves(
        None,
        {},
        "rows touched",
        "J above its minimum",
        log="y",
        ylim=(1e-6, 1e2),
        theory=goal,
        ax=right,
    )
    right.set_xlim(-15, ROW_BUDGET + 30)
    path, graph = pens.path(left, dots=False), pens.graph(right, "_J", linewidth=1.4)
    pens.mark(left, "minimum", "minimum")(best)

    def move(learning_rate: float, batch_size: int) -> Reading:
        steps = ROW_BUDGET // batch_size
        trace = descend(
            loss, [-1.5, -1], learning_rate, steps, batch_size=batch_size, sampling="subset"
        )
        excess = trace.losses - minimum_loss
        path(trace.path)
        graph(excess, batch_size)
        text = f"{ROW_BUDGET:,} rows make {steps:,} steps at batch size {batch_size}.\n"
        if trace.status == DIVERGED:
            return Reading(text + "The run diverged.")
        if excess[-1] > excess[0]:
            return Reading(text + "J ends above its start.")
        relative_excess = excess[-max(1, steps // 10) :].mean() / minimum_loss
        text += f"Over the last tenth of the run, J is {relative_excess:z,.2%} above its minimum."
        return Reading(text, relative_excess <= 0.05)

    return move
