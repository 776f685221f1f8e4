"""Lesson 01: the derivative, and the directional derivative."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import plots
from ...plots import style
from .. import pens
from ..controls import log_slider, slider
from ..engine import Move, Reading, explorer
from .objectives import quadratic
from .readouts import format_pair


@explorer(
    theta=slider(-2.2, 2.2, 0.05, 1.6),
    nudge=log_slider(0.001, 1, 0.5),
    goal="find the local minimum, at the bottom of the valley.",
    panels=1,
)
def tangent_line(ax: Any) -> Move:
    """Show the tangent to f(θ) = θ³ − 3θ at `theta`, and the chord from there to `theta + nudge`.

    The slope of the tangent is the derivative, and the slope of the chord is an estimate of it.
    """

    def f(theta: float) -> float:
        return theta**3 - 3 * theta

    ax.set_ylim(-5, 7)
    ax.figure.set_figwidth(8.5)
    plots.function(f, (-2.4, 2.6), ylabel="f = θ³ − 3θ", ax=ax)
    tangent = pens.line(ax, "tangent", color=style.GRADIENT)
    chord = pens.line(ax, "chord to θ + nudge", color=style.DATA, ls="--", marker="s")
    point = pens.mark(ax, "θ")

    def move(theta: float, nudge: float) -> Reading:
        position, slope = np.array([theta, f(theta)]), 3 * theta**2 - 3
        chord_vector = np.array([nudge, f(theta + nudge) - f(theta)])
        point(position)
        tangent(position + np.outer([-9, 9], [1, slope]))
        chord(position + np.outer([-9 / nudge, 0, 1, 9 / nudge], chord_vector))
        flat = abs(slope) < 0.05
        if flat:
            remark = f"Flat: this is a local {'minimum' if theta > 0 else 'maximum, a hilltop'}."
        else:
            remark = f"Downhill is to the {'left' if slope > 0 else 'right'}."
        text = f"Derivative (slope of the tangent): {slope:z.3f}."
        text += f"  Slope of the chord: {chord_vector[1] / nudge:z.3f}."
        return Reading(f"{text}\n{remark}", flat and theta > 0)

    return move


@explorer(angle=slider(0, 360, 1, 0), goal="point the arrow the steepest way down.")
def direction_dial(left: Any, right: Any) -> Move:
    """Show the directional derivative of f = θ₀² + 3θ₁² at (2, 1), in any direction.

    Left: the direction, as a unit arrow on a contour plot of f. Right: the directional derivative
    at every angle. `angle` is in degrees, anticlockwise from the θ₀ axis.
    """
    f, position = quadratic(2, 6), np.array([2.0, 1.0])
    radians = np.radians(np.arange(361))
    slopes = f.gradient(position) @ [np.cos(radians), np.sin(radians)]
    levels = [0.25, 1, 2, 4, 7, 11, 16, 22]
    plots.contour_map(f, (-0.4, 3.6), (-0.7, 2.5), levels=levels, equal=True, ax=left)
    plots.curves(None, {"_": slopes}, "angle (degrees)", "slope in that direction", ax=right)
    right.set(xticks=range(0, 361, 90))
    right.axhline(0, color=style.GUIDE, linewidth=1)
    arrow, point = pens.arrow(left, "direction"), pens.mark(right, "slope in this direction")

    def move(angle: float) -> Reading:
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        slope = f.gradient(position) @ direction
        arrow(position, direction)
        point([angle, slope])
        remark = "along the contour" if abs(slope) < 0.1 else "uphill" if slope > 0 else "downhill"
        text = f"At {angle:g}° the arrow is {format_pair(direction, 2)}.\n"
        text += f"Directional derivative (the slope that way): {slope:z.3f}, {remark}."
        return Reading(text, abs(angle - int(slopes.argmin())) <= 2)

    return move
