"""Lesson 10: a decision boundary placed by hand, and what two losses say of it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.inputs import Array
from ...plots import style
from .. import pens
from ..controls import slider
from ..engine import Move, Reading, explorer

ANGLES = np.arange(0, 361, 5)
GOAL = 0.26


def _penguins() -> datasets.Dataset:
    """Return the birds of known sex, with their bill depth and mass standardised."""
    table = np.genfromtxt(datasets.path("penguins"), str, delimiter=",", skip_header=1)
    known = table[np.isin(table[:, 6], ["female", "male"])]
    x, names = known[:, [3, 5]].astype(float), ("bill depth", "body mass")
    return datasets.Dataset((x - x.mean(axis=0)) / x.std(axis=0), known[:, 6] == "male", names)


def _line(normal: Array, distance: float) -> Array:
    """Return the ends of a line at this distance from the origin, then NaN to lift the pen."""
    return distance * normal + np.outer([-9, 9, np.nan], normal[::-1] * [-1, 1])


@explorer(
    angle=slider(0, 360, 5, 130),
    shift=slider(-1.5, 1.5, 0.05, 0.5),
    steepness=slider(0.5, 12, 0.5, 2),
    goal=f"get the cross-entropy below {GOAL}.",
)
def move_the_boundary(left: Any, right: Any) -> Move:
    """Turn, slide and sharpen a logistic model of the penguins' sex, and watch both losses."""
    birds = _penguins()
    normals = np.column_stack([np.cos(np.radians(ANGLES)), np.sin(np.radians(ANGLES))])
    distances, signs = normals @ birds.x.T, 2 * birds.y - 1
    plots.classes(birds, ["female", "male"], ax=left)
    left.set(xlim=(-3, 3), ylim=(-2.4, 2.9), aspect="equal")
    right.set(xlim=(0, 360), ylim=(0.02, 20), yscale="log", xticks=range(0, 361, 90))
    right.yaxis.set_major_formatter("{x:g}")
    right.grid(True)
    style.set_labels(right, "angle (degrees)", "loss")
    boundary = pens.line(left, "_boundary", color=style.FOREGROUND, zorder=4)
    sure = [
        pens.line(left, f"h = {h}", color=color, linestyle=dash, linewidth=1.6, zorder=4)
        for h, color, dash in [(0.1, style.DATA, ":"), (0.9, style.FIT, "--")]
    ]
    names = ["cross-entropy", "squared error"]
    curves = [pens.line(right, name, **look) for name, look in zip(names, style.SERIES)]
    dots = pens.line(
        right, "_chosen", linestyle="", marker="o", markersize=9, color=style.FOREGROUND
    )

    def move(angle: float, shift: float, steepness: float) -> Reading:
        at = int(np.abs(ANGLES - angle).argmin())
        boundary(_line(normals[at], shift))
        for pen, score in zip(sure, [-np.log(9), np.log(9)]):
            pen(_line(normals[at], shift + score / steepness))
        odds_against = np.exp(-steepness * signs * (distances - shift))
        entropy = np.log1p(odds_against).mean(axis=1)
        squared = ((odds_against / (1 + odds_against)) ** 2).mean(axis=1) / 2
        for pen, losses in zip(curves, [entropy, squared]):
            pen(np.column_stack([ANGLES, losses]))
        dots([[angle, entropy[at]], [angle, squared[at]]])
        text = (
            f"Cross-entropy {entropy[at]:.3f}, squared error {squared[at]:.3f}, "
            f"accuracy {np.mean(odds_against[at] < 1):.1%}."
        )
        return Reading(text, entropy[at] < GOAL)

    return move
