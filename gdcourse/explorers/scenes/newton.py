"""Lesson 15: gradient descent, a line search and Newton's method on the same function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import plots
from ...core.inputs import Array
from .. import pens
from ..controls import slider
from ..engine import Move, Reading, explorer

CURVATURES = np.array([1.0, 4.0])  # at the minimum, where they are largest
STEPS = 10
DIVERGENCE_LIMIT = 1e6  # A run stops once a parameter is this large.


def _square_roots(theta: Array) -> Array:
    return np.sqrt(1 + CURVATURES * theta**2)


def _loss(theta: Array) -> Any:
    return _square_roots(theta).sum(axis=-1) - 2


def _gradient(theta: Array) -> Array:
    return CURVATURES * theta / _square_roots(theta)


def _descent_step(theta: Array) -> Array:
    return theta - _gradient(theta) / CURVATURES.max()


def _line_search_step(theta: Array) -> Array:
    """Take a step of backtracking line search: halve the rate until the loss falls by enough."""
    loss, gradient, rate = _loss(theta), _gradient(theta), 3.0
    while _loss(theta - rate * gradient) > loss - 0.1 * rate * (gradient @ gradient) and loss > 0:
        rate /= 2
    return theta - rate * gradient


def _newton_step(theta: Array) -> Array:
    return -CURVATURES * theta**3  # This is θ − J′ / J″ for each parameter, simplified.


def _path(step: Callable[[Array], Array], start: Array) -> Array:
    path = [start]
    while len(path) <= STEPS and abs(path[-1]).max() < DIVERGENCE_LIMIT:
        path.append(step(path[-1]))
    return np.array(path)


@explorer(
    start_0=slider(-2, 2, 0.05, -0.9),
    start_1=slider(-1, 1, 0.05, 0.3),
    goal="find a start from which Newton's method neither converges nor diverges.",
)
def newton_or_descent(left: Any, right: Any) -> Move:
    """Compare descent, a line search and Newton's method on J = √(1 + θ₀²) + √(1 + 4θ₁²) − 2.

    Left: ten steps of each on a contour plot of J. Right: J at each step. The sliders set the
    starting θ₀ and θ₁.
    """
    methods = {"descent": _descent_step, "line search": _line_search_step, "Newton": _newton_step}
    plots.contour_map(_loss, (-2.2, 2.2), (-1.2, 1.2), minimum=[0, 0], numbered=False, ax=left)
    plots.losses({}, ylim=(1e-10, 1e3), ax=right).set_xlim(-0.3, STEPS + 0.3)
    paths = [pens.path(left, f"_{name}", series) for series, name in enumerate(methods)]
    graphs = [pens.graph(right, name, series) for series, name in enumerate(methods)]

    def move(start_0: float, start_1: float) -> Reading:
        start, results = np.round([start_0, start_1], 10), []
        for (name, step), path, graph in zip(methods.items(), paths, graphs):
            points = _path(step, start)
            losses = _loss(points)
            path(points)
            graph(np.maximum(losses, 1e-16))  # A log scale cannot show 0.
            diverged = losses[-1] > DIVERGENCE_LIMIT / 2
            results.append(f"{name} diverged" if diverged else f"{name} {losses[-1]:.2g}")
        # A Newton step multiplies each θ by −curvature × θ². Both shrink if `factor` is below 1.
        factor = (CURVATURES * start**2).max()
        outcome = "converges" if factor < 1 else "diverges" if factor > 1 else "jumps to and fro"
        text = f"J after {STEPS} steps:  {',  '.join(results)}"
        return Reading(f"{text}\nFrom this start, Newton's method {outcome}.", factor == 1)

    return move
