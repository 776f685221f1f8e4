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
from .loss_curves import loss_curves

STEP_COUNTS = (
    *(n * 10**power for power in range(4) for n in (1, 2, 3, 5, 7)),
    10_000,
    20_000,
    30_000,
)
STRENGTHS = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2)
LEARNING_RATE, GOAL = 0.5, 0.058


def _noisy_sine(m: int, rng: np.random.Generator) -> datasets.Dataset:
    x = rng.uniform(0, 6, m)
    return datasets.Dataset(x, np.sin(x) + rng.normal(0, 0.3, m))


def _gaussian_features(x: Array) -> Array:
    """Return 30 features: Gaussian bumps with evenly spaced centres."""
    return np.exp(-4 * (x[:, None] - np.linspace(0, 6, 30)) ** 2)


def _thetas(X: Array, y: Array, strength: float) -> Array:
    """Return theta after each of the STEP_COUNTS, starting from zeros.

    One step multiplies theta, with a 1 appended, by a matrix. So k steps are its k-th power.
    """
    n = X.shape[1]
    step = np.eye(n + 1)
    step[:n, :n] -= LEARNING_RATE * (X.T @ X / len(y) + strength * np.diag(np.arange(n) > 0))
    step[:n, n] = LEARNING_RATE * X.T @ y / len(y)
    return np.array([np.linalg.matrix_power(step, k)[:n, n] for k in STEP_COUNTS])


@explorer(
    steps=choice(STEP_COUNTS, STEP_COUNTS[-1]),
    strength=choice(STRENGTHS, 0),
    goal=f"get the validation loss below {GOAL}.",
)
def steps_and_penalty(left: Any, right: Any) -> Move:
    """Show early stopping and weight decay, for a model of 30 Gaussian bumps fitted to 20 points.

    Left: the data, the true curve and the fit. Right: the training and validation losses. `steps`
    is how long to train, and `strength` is the strength of the penalty on the weights.
    """
    rng, grid = np.random.default_rng(2), np.linspace(0, 6, 150)
    train, validation = _noisy_sine(20, rng), _noisy_sine(100, rng)
    feature_means = _gaussian_features(train.x).mean(axis=0)
    X, X_val, X_grid = (
        np.column_stack([np.ones(len(x)), _gaussian_features(x) - feature_means])
        for x in (train.x, validation.x, grid)
    )
    thetas_by_strength = {strength: _thetas(X, train.y, strength) for strength in STRENGTHS}
    plots.points(train, ax=left).set(xlim=(0, 6), ylim=(-2.4, 2.4))
    left.plot(grid, np.sin(grid), "--", color=style.TRUTH, label="true curve")
    right.set(xscale="log", xlim=(0.8, 40_000), ylim=(0, 0.25))
    right.axhline(GOAL, color=style.GUIDE, linestyle=":", linewidth=1.4, label="goal")
    right.grid(True)
    style.set_labels(right, "step", "J, without the penalty")
    fit = pens.line(left, "fit", color=style.FIT, zorder=4)
    curves = loss_curves(right, STEP_COUNTS, ["training", "validation"])

    def move(steps: int, strength: float) -> Reading:
        index, thetas = STEP_COUNTS.index(steps), thetas_by_strength[strength]
        fit(np.column_stack([grid, X_grid @ thetas[index]]))
        training_loss = np.mean((thetas @ X.T - train.y) ** 2, axis=1) / 2
        validation_loss = np.mean((thetas @ X_val.T - validation.y) ** 2, axis=1) / 2
        curves([training_loss, validation_loss], steps)
        text = (
            f"Training loss {training_loss[index]:.4f}, "
            f"validation loss {validation_loss[index]:.4f}, "
            f"largest weight {np.abs(thetas[index, 1:]).max():.2f}."
        )
        return Reading(text, validation_loss[index] < GOAL)

    return move
