"""Lesson 11: early stopping and weight decay, on one flexible model."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.inputs import Array
from ...plots import style
from .. import pens
from ..controls import choice
from ..engine import Move, Reading, explorer

STEPS = (*(n * 10**power for power in range(4) for n in (1, 2, 3, 5, 7)), 10_000, 20_000, 30_000)
STRENGTHS = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2)
RATE, GOAL = 0.5, 0.058


def _measure(m: int, rng: np.random.Generator) -> datasets.Dataset:
    x = rng.uniform(0, 6, m)
    return datasets.Dataset(x, np.sin(x) + rng.normal(0, 0.3, m))


def _bumps(x: Array) -> Array:
    return np.exp(-4 * (x[:, None] - np.linspace(0, 6, 30)) ** 2)


def _run(X: Array, y: Array, strength: float) -> Array:
    """Return theta after each of STEPS, from zeros. A step is a matrix, so many are its power."""
    n = X.shape[1]
    step = np.eye(n + 1)  # It acts on theta with a 1 appended.
    step[:n, :n] -= RATE * (X.T @ X / len(y) + strength * np.diag(np.arange(n) > 0))
    step[:n, n] = RATE * X.T @ y / len(y)
    return np.array([np.linalg.matrix_power(step, k)[:n, n] for k in STEPS])


@explorer(
    steps=choice(STEPS, STEPS[-1]),
    strength=choice(STRENGTHS, 0),
    goal=f"get the validation loss below {GOAL}.",
)
def steps_and_penalty(left: Any, right: Any) -> Move:
    """Fit 30 bumps to 20 points, and choose how long to train and how strong a penalty to use."""
    rng, grid = np.random.default_rng(2), np.linspace(0, 6, 150)
    train, validation = _measure(20, rng), _measure(100, rng)
    X, X_val, X_grid = (
        np.column_stack([np.ones(len(x)), _bumps(x) - _bumps(train.x).mean(axis=0)])
        for x in (train.x, validation.x, grid)
    )
    runs = {strength: _run(X, train.y, strength) for strength in STRENGTHS}
    plots.points(train, ax=left).set(xlim=(0, 6), ylim=(-2.4, 2.4))
    left.plot(grid, np.sin(grid), "--", color=style.TRUTH, label="true curve")
    right.set(xscale="log", xlim=(0.8, 40_000), ylim=(0, 0.25))
    right.axhline(GOAL, color=style.GUIDE, linestyle=":", linewidth=1.4, label="goal")
    right.grid(True)
    style.set_labels(right, "step", "J, without the penalty")
    fit = pens.line(left, "fit", color=style.FIT, zorder=4)
    names = ["training", "validation"]
    curves = [pens.line(right, name, **look) for name, look in zip(names, style.SERIES)]
    dots = pens.line(
        right, "_chosen", linestyle="", marker="o", markersize=9, color=style.FOREGROUND
    )

    def move(steps: int, strength: float) -> Reading:
        at, thetas = STEPS.index(steps), runs[strength]
        fit(np.column_stack([grid, X_grid @ thetas[at]]))
        seen = np.mean((thetas @ X.T - train.y) ** 2, axis=1) / 2
        unseen = np.mean((thetas @ X_val.T - validation.y) ** 2, axis=1) / 2
        for pen, losses in zip(curves, [seen, unseen]):
            pen(np.column_stack([STEPS, losses]))
        dots([[steps, seen[at]], [steps, unseen[at]]])
        text = (
            f"Training loss {seen[at]:.4f}, validation loss {unseen[at]:.4f}, "
            f"largest weight {np.abs(thetas[at, 1:]).max():.2f}."
        )
        return Reading(text, unseen[at] < GOAL)

    return move
