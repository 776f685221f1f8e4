"""Lesson 07: where a run ends depends on where it starts."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.inputs import Array
from ...core.models import sine
from ...core.objectives import Function, LeastSquares
from .. import pens
from ..controls import choice
from ..engine import Move, Reading, explorer
from .readouts import format_pair

AMPLITUDES = tuple(n / 4 for n in range(1, 17))
FREQUENCIES = tuple(n / 20 for n in range(4, 57))
LEARNING_RATE, STEPS = 0.005, 1500


@cache
def _paths() -> Array:
    """Return every fifth point of the path from each start that the sliders can choose.

    The shape is (amplitude, frequency, step, 2). For speed, all the starts are joined into one long
    theta, and descend in one run.
    """
    data = datasets.sine(noise=0)
    # The data are symmetric, so half of them give the same gradient. np.sin is quicker in float32.
    x, y = (column[data.x > 0].astype(np.float32) for column in (data.x, data.y))

    def gradient(thetas: Array) -> Array:
        amplitude, frequency = thetas.astype(np.float32).reshape(2, -1)
        phase = np.outer(frequency, x)
        sines = np.sin(phase)
        residual = amplitude[:, None] * sines - y
        amplitude_gradient = np.einsum("ij,ij->i", residual, sines)  # a dot product for each row
        frequency_gradient = residual * np.cos(phase) @ x * amplitude
        return np.concatenate([amplitude_gradient, frequency_gradient]) / len(x)

    starts = np.array(np.meshgrid(AMPLITUDES, FREQUENCIES, indexing="ij"))
    objective = Function(lambda _: 0, gradient)  # Only the gradient is needed.
    path = descend(objective, starts.ravel(), LEARNING_RATE, STEPS).path
    return path[::5].reshape(-1, *starts.shape).transpose(2, 3, 0, 1).copy()


@explorer(
    start_frequency=choice(FREQUENCIES, 1),
    start_amplitude=choice(AMPLITUDES, 1),
    goal="find a start that reaches the true curve.",
)
def basin_map(left: Any, right: Any) -> Move:
    """Show which minimum gradient descent reaches from each start, when it fits θ₀ sin(θ₁ x).

    Left: the data and the final fit. Right: the path on a contour plot of the loss, with marks at
    the starts that do and do not reach the global minimum. The sliders set the start.
    """
    data, paths = datasets.sine(noise=0), _paths()
    loss = LeastSquares(sine, data.x, data.y)
    reaches_truth = np.abs(paths[:, :, -1] - data.truth).max(axis=-1) < 0.25
    plots.points(data, ax=left).set_ylim(-4, 4)
    plots.contour_map(loss, (-0.4, 4.2), (0, 3), numbered=False, ax=right)
    plots.basins(paths[1::2, ::2, 0].reshape(-1, 2), reaches_truth[1::2, ::2].ravel(), ax=right)
    right.set(xlabel="amplitude θ₀", ylabel="frequency θ₁")
    fit, path = pens.fit(left, model=sine), pens.path(right, dots=False)

    def move(start_frequency: float, start_amplitude: float) -> Reading:
        start = AMPLITUDES.index(start_amplitude), FREQUENCIES.index(start_frequency)
        theta = paths[start][-1]
        fit(theta)
        path(paths[start])
        text = f"After {STEPS:,} steps, θ = {format_pair(theta, 2)} and J = {loss(theta):.3f}.\n"
        if reaches_truth[start]:
            return Reading(text + "The run reached the global minimum: the true curve.", True)
        end = "on a plateau" if theta[1] < 0.2 else "near a local minimum"
        return Reading(f"{text}The run is stuck {end}.")

    return move
