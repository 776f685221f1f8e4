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
RATE, STEPS, EVERY = 0.03, 1000, 10
EDGE, SIDE = 1.2, 48  # of the square that is drawn, and the number of grid points along it
DOTS = np.linspace(0, 1, 70)  # along a crease. Dots are drawn several times quicker than a line.
GRID = np.stack(np.meshgrid(*[np.linspace(-EDGE, EDGE, SIDE)] * 2), axis=-1).reshape(-1, 2)
# The corners of each cell of the grid, in order round it.
CELLS: Any = np.arange(SIDE**2).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1) + [
    0,
    1,
    SIDE + 1,
    SIDE,
]


@cache
def _runs() -> dict[tuple[int, int], tuple[Array, Array]]:
    """Train at every width from every seed, and return each run's path and losses."""
    data, runs = datasets.spirals(), {}
    for width, seed in product(WIDTHS, SEEDS):
        network = Network([2, width, 2])
        loss, start = network.loss(data.x, data.y), network.start(seed)
        trace = descend(loss, start, RATE, STEPS, rule=Adam(), keep_every=EVERY)
        runs[width, seed] = trace.path, trace.losses
    return runs


def _apart(segments: Array) -> Array:
    """Put a NaN, which lifts the pen, after each pair of points."""
    return np.concatenate([segments, np.full((len(segments), 1, 2), np.nan)], axis=1)


def _zero_line(heights: Array) -> Array:
    """Return the segments along which heights on the grid cross zero."""
    above = (heights > 0)[CELLS]
    cell, side = np.nonzero(above != np.roll(above, -1, axis=1))  # An even number in each cell.
    start, end = CELLS[cell, side], CELLS[cell, (side + 1) % 4]
    share = heights[start] / (heights[start] - heights[end])
    return (GRID[start] + share[:, None] * (GRID[end] - GRID[start])).reshape(-1, 2, 2)


def _creases(W: Array, b: Array) -> Array:
    """Return for each unit a row of dots, across the square, at which its sum is zero."""
    nearest, along = (-b * W / np.sum(W**2, axis=0)).T, W[::-1].T * [1, -1]
    middle, half = -nearest / along, EDGE / abs(along)  # of its stretch between opposite sides
    first, last = (middle - half).max(axis=1), (middle + half).min(axis=1)
    places = first[:, None] + (last - first)[:, None] * DOTS
    return nearest[:, None] + places[..., None] * along[:, None]


@explorer(
    step=choice(tuple(range(0, STEPS + 1, EVERY)), 60),
    width=choice(WIDTHS, 16),
    seed=choice(SEEDS, 0),
    goal="get at least 190 points right with only 8 hidden units.",
)
def spiral_network(left: Any, right: Any) -> Move:
    """Watch one hidden layer learn the spirals, at several widths and from several starts."""
    data, runs = datasets.spirals(), _runs()
    left.figure.set_figwidth(8.8)  # The spirals come out round, and there is less to encode.
    plots.classes(data, ax=left).set(xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE))
    plots.curves(None, {}, "step", "J", ylim=(0, 1), ax=right).set_xlim(0, STEPS)
    left.plot([], [], ":", color="#999999", label="creases")  # For the legend.
    dots = {"linestyle": "", "marker": "s", "markersize": 1.2, "markeredgewidth": 0}
    creases = pens.line(left, "_creases", color="#999999", **dots)
    boundary = pens.line(
        left, "decision boundary", color=style.FOREGROUND, linewidth=1.8, solid_capstyle="butt"
    )
    ring = {"linestyle": "", "marker": "o", "markersize": 10, "fillstyle": "none"}
    mistakes = pens.line(left, "wrong", color=style.FOREGROUND, markeredgewidth=0.7, **ring)
    curve = pens.graph(right, "_J")
    points = np.vstack([data.x, GRID])

    def move(step: int, width: int, seed: int) -> Reading:
        network, (path, losses), kept = Network([2, width, 2]), runs[width, seed], step // EVERY
        theta = path[kept]
        lead = network.forward(points, theta)[-1] @ [-1.0, 1.0]  # of class 1 over class 0
        wrong = (lead[: len(data.y)] > 0) != data.y
        creases(_creases(*network.layers(theta)[0]))
        boundary(_apart(_zero_line(lead[len(data.y) :])))
        mistakes(data.x[wrong])
        curve(losses[: kept + 1], EVERY)
        count = int(np.sum(~wrong))
        text = f"{network.n} parameters, J = {losses[kept]:.2f}, and {count} of 200 points right."
        return Reading(text, width <= 8 and count >= 190)

    return move
