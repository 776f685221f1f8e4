"""Lesson 13: a hidden layer learns the spirals."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.inputs import Array
from ...core.networks import Network
from ...core.optimizers import Adam
from ...plots import style
from .. import pens
from ..controls import choice
from ..engine import Move, Reading, explorer

WIDTHS, SEEDS = (2, 4, 8, 16, 32), (0, 1, 2, 3)
LEARNING_RATE, STEPS, KEEP_EVERY = 0.03, 1000, 10
LIMIT = 1.2  # Both axes go from -LIMIT to LIMIT.
DOT_FRACTIONS = np.linspace(0, 1, 70)  # along a line. Markers draw quicker than a dotted line.

# The decision boundary is found on a square grid. GRID has an (x, y) row for each of its points.
GRID_SIZE = 48
_GRID_AXIS = np.linspace(-LIMIT, LIMIT, GRID_SIZE)
GRID = np.stack(np.meshgrid(_GRID_AXIS, _GRID_AXIS), axis=-1).reshape(-1, 2)
# For each cell of the grid, the rows of GRID that hold its four corners, anticlockwise.
_BOTTOM_LEFT = np.arange(GRID_SIZE**2).reshape(GRID_SIZE, GRID_SIZE)[:-1, :-1].reshape(-1, 1)
CELL_CORNERS: Any = _BOTTOM_LEFT + [0, 1, GRID_SIZE + 1, GRID_SIZE]


@cache
def _runs() -> dict[tuple[int, int], tuple[Array, Array]]:
    """Train at every width from every seed, and return each run's path and losses."""
    data, runs = datasets.spirals(), {}
    for width, seed in product(WIDTHS, SEEDS):
        network = Network([2, width, 2])
        loss, start = network.loss(data.x, data.y), network.start(seed)
        trace = descend(loss, start, LEARNING_RATE, STEPS, rule=Adam(), keep_every=KEEP_EVERY)
        runs[width, seed] = trace.path, trace.losses
    return runs


def _with_gaps(segments: Array) -> Array:
    """Put a NaN after each segment's two points, so that matplotlib does not join them up."""
    return np.concatenate([segments, np.full((len(segments), 1, 2), np.nan)], axis=1)


def _zero_contour(values: Array) -> Array:
    """Return the segments of the contour at 0, given a value at each point of GRID."""
    positive = (values > 0)[CELL_CORNERS]
    # The sign changes along an even number of each cell's sides, so the crossings form pairs.
    cell, side = np.nonzero(positive != np.roll(positive, -1, axis=1))
    start, end = CELL_CORNERS[cell, side], CELL_CORNERS[cell, (side + 1) % 4]
    fraction = values[start] / (values[start] - values[end])
    return (GRID[start] + fraction[:, None] * (GRID[end] - GRID[start])).reshape(-1, 2, 2)


def _relu_kinks(W: Array, b: Array) -> Array:
    """Return dots, across the panel, along the line x @ w + b = 0 of each hidden unit.

    That line is where the unit's ReLU has its kink. The lesson calls it a crease.
    """
    # A unit's line is nearest + t * direction, where `nearest` is its nearest point to the origin.
    nearest = (-b * W / np.sum(W**2, axis=0)).T
    direction = W[::-1].T * [1, -1]
    # Each coordinate is within the limits for t in middle ± half_range. Keep the t where both are.
    middle, half_range = -nearest / direction, LIMIT / abs(direction)
    first, last = (middle - half_range).max(axis=1), (middle + half_range).min(axis=1)
    t = first[:, None] + (last - first)[:, None] * DOT_FRACTIONS
    return nearest[:, None] + t[..., None] * direction[:, None]


@explorer(
    step=choice(tuple(range(0, STEPS + 1, KEEP_EVERY)), 60),
    width=choice(WIDTHS, 16),
    seed=choice(SEEDS, 0),
    goal="get at least 190 points right with only 8 hidden units.",
)
def spiral_network(left: Any, right: Any) -> Move:
    """Show a network with one hidden layer at each `step` of its training on the spirals.

    Left: the decision boundary, the line where each ReLU has its kink, and a ring round each
    misclassified point. Right: the loss. `width` is the number of hidden units, and `seed` chooses
    the starting weights.
    """
    data, runs = datasets.spirals(), _runs()
    left.figure.set_figwidth(8.8)  # The spirals look round, and a smaller JPEG is quicker.
    plots.classes(data, ax=left).set(xlim=(-LIMIT, LIMIT), ylim=(-LIMIT, LIMIT))
    plots.curves(None, {}, "step", "J", ylim=(0, 1), ax=right).set_xlim(0, STEPS)
    left.plot([], [], ":", color="#999999", label="creases")  # For the legend.
    dot_look = {"linestyle": "", "marker": "s", "markersize": 1.2, "markeredgewidth": 0}
    kinks = pens.line(left, "_creases", color="#999999", **dot_look)
    boundary = pens.line(
        left, "decision boundary", color=style.FOREGROUND, linewidth=1.8, solid_capstyle="butt"
    )
    ring_look = {"linestyle": "", "marker": "o", "markersize": 10, "fillstyle": "none"}
    misclassified = pens.line(
        left, "wrong", color=style.FOREGROUND, markeredgewidth=0.7, **ring_look
    )
    curve = pens.graph(right, "_J")
    points = np.vstack([data.x, GRID])

    def move(step: int, width: int, seed: int) -> Reading:
        network, index = Network([2, width, 2]), step // KEEP_EVERY
        path, losses = runs[width, seed]
        theta = path[index]
        score_difference = network.forward(points, theta)[-1] @ [-1.0, 1.0]  # class 1 minus class 0
        wrong = (score_difference[: len(data.y)] > 0) != data.y
        kinks(_relu_kinks(*network.layers(theta)[0]))
        boundary(_with_gaps(_zero_contour(score_difference[len(data.y) :])))
        misclassified(data.x[wrong])
        curve(losses[: index + 1], KEEP_EVERY)
        correct = int(np.sum(~wrong))
        text = f"{network.n} parameters, J = {losses[index]:.2f}, "
        text += f"and {correct} of 200 points right."
        return Reading(text, width <= 8 and correct >= 190)

    return move
