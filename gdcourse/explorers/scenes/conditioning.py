"""Lessons 06 and 08: the stability limit, the condition number, and momentum and Adam."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.optimizers import Adam, Momentum
from ...core.trace import Trace
from ...plots import style
from .. import pens
from ..controls import log_slider, slider, steps
from ..engine import Move, Reading, explorer
from .objectives import line_loss_and_minimum, quadratic
from .readouts import format_loss


@explorer(
    learning_rate=log_slider(0.04, 1.2, 0.1, notches=250),
    curvature=slider(2, 20, 1, 8),
    goal="find a learning rate within 3% below the stability limit.",
)
def stability_limit(left: Any, right: Any) -> Move:
    """Show 30 steps of descent on J = (θ₀² + c θ₁²) / 2, stable only at rates below 2 / c.

    Left: the path on the contours of J. Right: θ₀ and θ₁ at each step. The sliders set the learning
    rate and the curvature c.
    """
    style.set_labels(left, "θ₀", "θ₁")
    left.set(xlim=(-4.6, 2.6), ylim=(-2.7, 2.7), aspect="equal")
    plots.curves(None, {}, "step", "parameter", ylim=(-4.5, 4.5), ax=right).set_xlim(-0.5, 31)
    contours, path = pens.contours(left, [1, 2, 3, 4, 6, 9]), pens.path(left)
    graphs = pens.graph(right, "θ₀", 2), pens.graph(right, "θ₁", 1, linestyle="-", linewidth=1.6)
    plots.mark([0, 0], "minimum", role="minimum", ax=left)

    def move(learning_rate: float, curvature: float) -> Reading:
        trace = descend(quadratic(1, curvature), [-4, 1], learning_rate, 30)
        contours(np.diag([1, curvature]))
        path(trace.path)
        for graph, values in zip(graphs, trace.path.T):
            graph(values)
        factor_0, factor_1 = 1 - learning_rate, round(1 - learning_rate * curvature, 12)
        met = -1 < factor_1 <= -0.94
        if met:
            remark = f"Only just stable: the limit is 2 / c = {2 / curvature:.3g}."
        elif factor_1 == -1:
            remark = "θ₁ neither shrinks nor grows: it oscillates for ever."
        elif factor_1 < -1:
            remark = "θ₁ grows at every step: the run diverged."
        else:
            remark = "Both shrink."
        text = f"Each step multiplies θ₀ by 1 − α = {factor_0:z.3f} "
        text += f"and θ₁ by 1 − αc = {factor_1:z.3f}."
        return Reading(f"{text}\n{remark}", met)

    return move


@explorer(
    scale=log_slider(0.02, 2, 1),
    shift=slider(-2, 2, 0.05, 0),
    goal="bring the condition number below 1.2.",
)
def feature_scale(left: Any, right: Any) -> Move:
    """Show how shifting and scaling x changes descent on a line's loss, at the best learning rate.

    x becomes `scale * (x + shift * std(x))`. Left: the path on the contours of the loss. Right:
    J above its minimum at each step. The read-out gives the condition number.
    """
    data, tolerance = datasets.line(), 1e-6
    style.set_labels(left, "θ₀ − best θ₀", "θ₁ − best θ₁", "Zoomed to keep the start in view")
    left.set(xlim=(-1.4, 1.4), ylim=(-1.15, 1.15), aspect="equal")
    options = {"theory": {"tolerance": tolerance}, "ylim": (1e-8, 1e3)}
    plots.losses({}, minimum=0, ax=right, **options).set_xlim(-4, 206)
    contours = pens.contours(left, np.geomspace(0.25, 8, 7))
    path, graph = pens.path(left), pens.graph(right, "_J")
    pens.mark(left, "minimum", "minimum")([0, 0])

    def move(scale: float, shift: float) -> Reading:
        loss, best = line_loss_and_minimum(scale * (data.x + shift * data.x.std()), data.y)
        smallest, largest = np.linalg.eigvalsh(loss.hessian)  # the two curvatures
        rate = 2 / (smallest + largest)
        trace = descend(loss, [0, 0], rate, 200)
        excess = trace.losses - loss(best)
        contours(loss.hessian)
        path((trace.path - best) / np.linalg.norm(best))
        graph(excess)
        # At the best rate, both directions shrink by the same factor at every step.
        factor = (largest - smallest) / (largest + smallest)
        steps_needed = max(1, np.ceil(np.log(tolerance / excess[0]) / np.log(factor**2)))
        text = f"Condition number: {largest / smallest:,.2f}.  Best learning rate: {rate:.3g}."
        text += f"\nSteps needed to bring J within {tolerance:f} of its minimum: "
        text += f"{steps_needed:,.0f}"
        return Reading(text, largest / smallest < 1.2)

    return move


def _split_vertically(ax: Any, count: int) -> list[Any]:
    """Replace a panel by `count` panels, one above another."""
    figure, cells = ax.figure, ax.get_subplotspec().subgridspec(count, 1)
    ax.remove()
    return [figure.add_subplot(cell) for cell in cells]


@explorer(
    beta=slider(0, 0.99, 0.01, 0.4),
    momentum_rate=log_slider(0.001, 0.05, 0.019),
    adam_rate=log_slider(0.005, 2, 0.05),
    step=steps(100, 100),
    goal="get momentum's J below 1e-9 at step 100.",
)
def race(left: Any, right: Any) -> Move:
    """Compare plain gradient descent, momentum and Adam on J = (θ₀² + 100 θ₁²) / 2.

    Left: each one's path on a contour plot of J. Right: J at each step, up to `step`. The other
    sliders set momentum's `beta` and the learning rates of momentum and Adam.
    """
    loss, names = quadratic(1, 100), ["plain", "momentum", "Adam"]
    plots.losses({}, theory={"goal": 1e-9}, ylim=(1e-13, 1e3), ax=right).set_xlim(-2, 103)
    levels, paths = [1, 8, 30, 65, 200], []
    # Each path has its own panel, because they would overlap on a shared one.
    for series, ax in enumerate(_split_vertically(left, len(names))):
        plots.contour_map(
            loss, (-4.4, 1.4), (-1.3, 1.3), minimum=[0, 0], levels=levels, numbered=False, ax=ax
        )
        ax.label_outer()
        plots.note([0.4, 0.85], names[series], (0, 0), ax=ax)
        paths.append(pens.path(ax, f"_{names[series]}", series, dots=False, linewidth=1.3))
    graphs = [pens.graph(right, name, series) for series, name in enumerate(names)]

    @lru_cache(maxsize=8)  # A slider changes one run at most.
    def run(rate: float, rule: Momentum | Adam | None) -> Trace:
        return descend(loss, [-4, 1], rate, 100, rule=rule)

    def move(step: int, momentum_rate: float, beta: float, adam_rate: float) -> Reading:
        traces = run(0.019, None), run(momentum_rate, Momentum(beta)), run(adam_rate, Adam())
        for path, graph, trace in zip(paths, graphs, traces):
            path(trace.path[: step + 1])
            graph(trace.losses[: step + 1])
        results = [f"{name} {format_loss(trace, step)}" for name, trace in zip(names, traces)]
        text = f"J at step {step}:  {',  '.join(results)}\n"
        text += "Plain gradient descent has learning rate 0.019, about its best."
        return Reading(text, step == 100 and traces[1].losses[-1] < 1e-9)

    return move
