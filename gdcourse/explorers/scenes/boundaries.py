"""Lesson 10: a decision boundary placed by hand, with its cross-entropy and squared error."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.inputs import Array
from ...plots import style
from .. import pens
from ..controls import slider
from ..engine import Move, Reading, explorer
from .loss_curves import loss_curves

ANGLES = np.arange(0, 361, 5)
GOAL = 0.26


def _penguins() -> datasets.Dataset:
    """Return the penguins of known sex, with their bill depth and mass standardised."""
    table = np.genfromtxt(datasets.path("penguins"), str, delimiter=",", skip_header=1)
    known = table[np.isin(table[:, 6], ["female", "male"])]
    x, names = known[:, [3, 5]].astype(float), ("bill depth", "body mass")
    return datasets.Dataset((x - x.mean(axis=0)) / x.std(axis=0), known[:, 6] == "male", names)


def _line_ends(normal: Array, distance: float) -> Array:
    """Return two points, and a NaN, on the line of all x for which x @ normal = distance."""
    return distance * normal + np.outer([-9, 9, np.nan], normal[::-1] * [-1, 1])


@explorer(
    angle=slider(0, 360, 5, 130),
    shift=slider(-1.5, 1.5, 0.05, 0.5),
    steepness=slider(0.5, 12, 0.5, 2),
    goal=f"get the cross-entropy below {GOAL}.",
)
def move_the_boundary(left: Any, right: Any) -> Move:
    """Show a logistic model of the penguins' sex, whose decision boundary is placed by hand.

    Left: the data, the boundary, and the lines where h is 0.1 and 0.9. Right: the cross-entropy and
    the squared error at every angle. `angle` turns the boundary, `shift` moves it away from the
    origin, and `steepness` sets how quickly h changes across it.
    """
    penguins = _penguins()
    normals = np.column_stack([np.cos(np.radians(ANGLES)), np.sin(np.radians(ANGLES))])
    distances = normals @ penguins.x.T  # of each penguin along each normal
    signs = 2 * penguins.y - 1  # 1 for a male, and -1 for a female
    plots.classes(penguins, ["female", "male"], ax=left)
    left.set(xlim=(-3, 3), ylim=(-2.4, 2.9), aspect="equal")
    right.set(xlim=(0, 360), ylim=(0.02, 20), yscale="log", xticks=range(0, 361, 90))
    right.yaxis.set_major_formatter("{x:g}")
    right.grid(True)
    style.set_labels(right, "angle (degrees)", "loss")
    boundary = pens.line(left, "_boundary", color=style.FOREGROUND, zorder=4)
    probability_lines = [
        pens.line(left, f"h = {h}", color=color, linestyle=linestyle, linewidth=1.6, zorder=4)
        for h, color, linestyle in [(0.1, style.DATA, ":"), (0.9, style.FIT, "--")]
    ]
    curves = loss_curves(right, ANGLES, ["cross-entropy", "squared error"])

    def move(angle: float, shift: float, steepness: float) -> Reading:
        index = int(np.abs(ANGLES - angle).argmin())
        boundary(_line_ends(normals[index], shift))
        for pen, score in zip(probability_lines, [-np.log(9), np.log(9)]):  # h = 0.1 and 0.9
            pen(_line_ends(normals[index], shift + score / steepness))
        # The odds that the model gives against each penguin's true class, at each angle.
        odds_against = np.exp(-steepness * signs * (distances - shift))
        cross_entropy = np.log1p(odds_against).mean(axis=1)
        squared_error = ((odds_against / (1 + odds_against)) ** 2).mean(axis=1) / 2
        curves([cross_entropy, squared_error], angle)
        text = (
            f"Cross-entropy {cross_entropy[index]:.3f}, squared error {squared_error[index]:.3f}, "
            f"accuracy {np.mean(odds_against[index] < 1):.1%}."
        )
        return Reading(text, cross_entropy[index] < GOAL)

    return move
