"""Lessons 02 to 04: fitting a straight line, by hand and then by descent."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.inputs import Array
from ...core.models import linear
from ...core.objectives import LeastSquares
from ...plots import style
from ...plots.fits import residual_segments
from .. import pens
from ..controls import log_slider, slider, steps
from ..engine import Move, Reading, explorer
from .readouts import loss_at, pair


def line_problem(x: Array, y: Array, reduction: str = "mean") -> tuple[LeastSquares, Array]:
    """Return the loss of a straight line through the data, and the theta that minimises it."""
    return LeastSquares(linear, x, y, reduction), np.polyfit(x, y, 1)[::-1]


@explorer(
    slope=slider(0, 1, 0.005, 0.2),
    intercept=slider(-200, 600, 5, 400),
    goal="get J within 2% of the best line's.",
)
def fit_by_hand(left: Any, right: Any) -> Move:
    """Move a line through Engel's households, and its point across the loss map."""
    data = datasets.engel()
    loss, best = line_problem(data.x, data.y)
    plots.points(data, ax=left).set(xlim=(0, 5200), ylim=(-250, 2700))
    plots.contour_map(loss, (-230, 630), (-0.04, 1.04), minimum=best, ax=right)
    right.set(xlabel="intercept θ₀", ylabel="slope θ₁")
    residuals = pens.line(left, "residuals", color=style.GUIDE, linewidth=0.6, alpha=0.6)
    fit, point = pens.fit(left, "your line"), pens.mark(right, "your θ")

    def move(slope: float, intercept: float) -> Reading:
        theta = np.array([intercept, slope])
        residuals(residual_segments(data, linear, theta))
        fit(theta)
        point(theta)
        yours, least = loss(theta), loss(best)
        text = f"Your line has J = {yours:,.0f}.  The best line has J = {least:,.0f}."
        return Reading(f"{text}\nYours is {yours / least - 1:,.1%} higher.", yours <= 1.02 * least)

    return move


@explorer(step=steps(46, 1))
def step_through(left: Any, right: Any) -> Move:
    """Follow descent on the three points one step at a time, from (−2, 0) at learning rate 0.1."""
    data = datasets.three_points()
    loss, best = line_problem(data.x, data.y)
    trace = descend(loss, [-2, 0], 0.1, 47)
    plots.points(data, ax=left).set(xlim=(0, 3.5), ylim=(-2.5, 9))
    frame: dict[str, Any] = {"minimum": best, "numbered": False, "equal": True}
    plots.contour_map(loss, (-2.5, 1.7), (-0.3, 3.4), ax=right, **frame)
    plots.note([-0.4, 0.7], "steep wall", (0, 0), ax=right)
    plots.note([0.4, 2.27], "valley floor", (20, 55), ax=right)
    contour = pens.line(right, "contour through θ", color=style.FOREGROUND, linewidth=1.6)
    corner = pens.line(right, "_right angle", color=style.FOREGROUND, linewidth=1.2)
    curvatures, directions = np.linalg.eigh(loss.hessian)
    angles = np.linspace(0, 2 * np.pi, 120)
    ellipse = np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(curvatures) @ directions.T
    earlier = pens.fit(left, "earlier", alpha=0.35, linewidth=1.5, zorder=2)
    fit, path, arrow = pens.fit(left), pens.path(right), pens.arrow(right, "next step")

    def move(step: int) -> Reading:
        theta, following = trace.path[step : step + 2]
        earlier(trace.path[[n for n in range(step) if n < 6 or n % 5 == 0]])  # The rest overlap.
        fit(theta)
        path(trace.path[: step + 1])
        arrow(theta, following - theta)
        # A step is at right angles to the contour that it starts on, and need not be to any other.
        contour(best + np.sqrt(2 * trace.losses[step]) * ellipse)
        ahead = 0.2 * (following - theta) / np.linalg.norm(following - theta)
        aside = np.array([-ahead[1], ahead[0]])
        corner(theta + np.array([aside, aside + ahead, ahead, [0, 0], aside]))
        return Reading(
            f"θ = {pair(theta)},  gradient = {pair(loss.gradient(theta))},  "
            f"J = {loss_at(trace, step)}\nNext: θ − 0.1 × gradient = {pair(following)}"
        )

    return move


@explorer(
    learning_rate=log_slider(0.003, 0.6, 0.02),
    step=steps(60, 60),
    goal="get J below 0.005 within 60 steps.",
)
def step_size(left: Any, right: Any) -> Move:
    """Choose the learning rate for the three points: too small, good, or too large."""
    data, goal = datasets.three_points(), 0.005
    loss, best = line_problem(data.x, data.y)
    plots.contour_map(loss, (-3.5, 3.5), (-1, 6.5), minimum=best, numbered=False, ax=left)
    plots.losses({}, theory={"goal": goal}, ylim=(1e-4, 1e4), ax=right).set_xlim(-1, 62)
    path, graph = pens.path(left), pens.graph(right, "_J")

    def move(learning_rate: float, step: int) -> Reading:
        trace = descend(loss, [-2, 0], learning_rate, 60)
        losses = trace.losses[: step + 1]
        path(trace.path[: step + 1])
        graph(losses)
        met = losses[-1] < goal
        remark = f"It fell below {goal} at step {np.argmax(losses < goal)}." if met else ""
        return Reading(f"At step {step}, J is {loss_at(trace, step)}.\n{remark}", met)

    return move


@explorer(
    step=steps(200, 200),
    start_intercept=slider(-4, 8, 0.1, -2),
    start_slope=slider(-2, 5, 0.1, -1),
)
def choose_start(left: Any, right: Any) -> Move:
    """Run the line experiment (summed loss, learning rate 3e-4) from any start."""
    data = datasets.line()
    loss, _ = line_problem(data.x, data.y, "sum")
    plots.points(data, ax=left)
    plots.contour_map(loss, (-4.5, 8.5), (-2.4, 5.4), ax=right)
    right.set(xlabel="intercept θ₀", ylabel="slope θ₁")
    first = pens.fit(left, "starting line", alpha=0.35, linewidth=1.5, zorder=2)
    fit, path = pens.fit(left), pens.path(right)
    pens.mark(right, "true value", "truth")(data.truth)  # A pen, to stay on top of the path.

    def move(step: int, start_intercept: float, start_slope: float) -> Reading:
        route = descend(loss, [start_intercept, start_slope], 3e-4, 200).path[: step + 1]
        first(route[0])
        fit(route[-1])
        path(route)
        text = f"At step {step}, θ = {pair(route[-1])} and J = {loss(route[-1]):,.2f}."
        return Reading(f"{text}\nThe data were made with θ = {pair(data.truth, 1)}, plus noise.")

    return move
