"""Lessons 02 to 04: fitting a straight line, by hand and then by descent."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.models import linear
from ...plots import style
from ...plots.fits import residual_segments
from .. import pens
from ..controls import log_slider, slider, steps
from ..engine import Move, Reading, explorer
from .objectives import line_loss_and_minimum
from .readouts import format_loss, format_pair


@explorer(
    slope=slider(0, 1, 0.005, 0.2),
    intercept=slider(-200, 600, 5, 400),
    goal="get J within 2% of the best line's.",
)
def fit_by_hand(left: Any, right: Any) -> Move:
    """Show a line that is fitted by hand to Engel's data, with sliders for its slope and intercept.

    Left: the data, the line and its residuals. Right: the line's θ on a contour plot of the loss.
    """
    data = datasets.engel()
    loss, best = line_loss_and_minimum(data.x, data.y)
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
        your_loss, minimum_loss = loss(theta), loss(best)
        text = f"Your line has J = {your_loss:,.0f}.  The best line has J = {minimum_loss:,.0f}."
        text += f"\nYours is {your_loss / minimum_loss - 1:,.1%} higher."
        return Reading(text, your_loss <= 1.02 * minimum_loss)

    return move


@explorer(step=steps(46, 1))
def step_through(left: Any, right: Any) -> Move:
    """Show each `step` of gradient descent on the three points, from (−2, 0) at learning rate 0.1.

    Left: the data, the current line and earlier ones. Right: the path on a contour plot of the
    loss, and the next step, which is at right angles to the contour through θ.
    """
    data = datasets.three_points()
    loss, best = line_loss_and_minimum(data.x, data.y)
    trace = descend(loss, [-2, 0], 0.1, 47)
    plots.points(data, ax=left).set(xlim=(0, 3.5), ylim=(-2.5, 9))
    plots.contour_map(
        loss, (-2.5, 1.7), (-0.3, 3.4), minimum=best, numbered=False, equal=True, ax=right
    )
    plots.note([-0.4, 0.7], "steep wall", (0, 0), ax=right)
    plots.note([0.4, 2.27], "valley floor", (20, 55), ax=right)
    contour = pens.line(right, "contour through θ", color=style.FOREGROUND, linewidth=1.6)
    right_angle_mark = pens.line(right, "_right angle", color=style.FOREGROUND, linewidth=1.2)
    curvatures, directions = np.linalg.eigh(loss.hessian)
    angles = np.linspace(0, 2 * np.pi, 120)
    # The contour on which J is 1/2, measured from the minimum.
    ellipse = np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(curvatures) @ directions.T
    earlier = pens.fit(left, "earlier", alpha=0.35, linewidth=1.5, zorder=2)
    fit, path, arrow = pens.fit(left), pens.path(right), pens.arrow(right, "next step")

    def move(step: int) -> Reading:
        theta, next_theta = trace.path[step : step + 2]
        # Later lines would overlap, so only every fifth is drawn.
        earlier(trace.path[[n for n in range(step) if n < 6 or n % 5 == 0]])
        fit(theta)
        path(trace.path[: step + 1])
        arrow(theta, next_theta - theta)
        # A step is at right angles to the contour that it starts on, and need not be to any other.
        contour(best + np.sqrt(2 * trace.losses[step]) * ellipse)
        along = 0.2 * (next_theta - theta) / np.linalg.norm(next_theta - theta)
        across = np.array([-along[1], along[0]])
        right_angle_mark(theta + np.array([across, across + along, along, [0, 0], across]))
        return Reading(
            f"θ = {format_pair(theta)},  gradient = {format_pair(loss.gradient(theta))},  "
            f"J = {format_loss(trace, step)}\nNext: θ − 0.1 × gradient = {format_pair(next_theta)}"
        )

    return move


@explorer(
    learning_rate=log_slider(0.003, 0.6, 0.02),
    step=steps(60, 60),
    goal="get J below 0.005 within 60 steps.",
)
def step_size(left: Any, right: Any) -> Move:
    """Show gradient descent on the three points, with a slider for the learning rate.

    Left: the path on a contour plot of the loss. Right: J at each step. Both stop at `step`.
    """
    data, goal = datasets.three_points(), 0.005
    loss, best = line_loss_and_minimum(data.x, data.y)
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
        return Reading(f"At step {step}, J is {format_loss(trace, step)}.\n{remark}", met)

    return move


@explorer(
    step=steps(200, 200),
    start_intercept=slider(-4, 8, 0.1, -2),
    start_slope=slider(-2, 5, 0.1, -1),
)
def choose_start(left: Any, right: Any) -> Move:
    """Show gradient descent on `datasets.line()` from any start, with a summed loss at rate 3e-4.

    Left: the data, the starting line and the line at `step`. Right: the path on a contour plot of
    the loss. The other sliders set the starting intercept and slope.
    """
    data = datasets.line()
    loss, _ = line_loss_and_minimum(data.x, data.y, "sum")
    plots.points(data, ax=left)
    plots.contour_map(loss, (-4.5, 8.5), (-2.4, 5.4), ax=right)
    right.set(xlabel="intercept θ₀", ylabel="slope θ₁")
    starting_line = pens.fit(left, "starting line", alpha=0.35, linewidth=1.5, zorder=2)
    fit, path = pens.fit(left), pens.path(right)
    # This never moves, but in the background it would be hidden by the path.
    pens.mark(right, "true value", "truth")(data.truth)

    def move(step: int, start_intercept: float, start_slope: float) -> Reading:
        points = descend(loss, [start_intercept, start_slope], 3e-4, 200).path[: step + 1]
        starting_line(points[0])
        fit(points[-1])
        path(points)
        text = f"At step {step}, θ = {format_pair(points[-1])} and J = {loss(points[-1]):,.2f}."
        text += f"\nThe data were made with θ = {format_pair(data.truth, 1)}, plus noise."
        return Reading(text)

    return move
