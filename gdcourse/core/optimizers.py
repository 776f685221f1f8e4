"""The optimizers (plain descent, momentum and Adam), and a learning-rate schedule.

An optimizer holds only its settings. For a run on n parameters, `new_run(n)` returns a function
that takes each gradient in turn, and returns the vector that the learning rate multiplies.
`stability_limit(curvature)` is the largest stable rate on a quadratic loss, given the largest
eigenvalue of its Hessian.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from . import inputs
from .inputs import Array


@dataclass(frozen=True)
class PlainDescent:
    """theta - learning_rate * gradient."""

    def new_run(self, n: int) -> Callable[[Array], Array]:
        return lambda gradient: gradient

    def stability_limit(self, curvature: float) -> float:
        return 2 / curvature


@dataclass(frozen=True)
class Momentum:
    """velocity = beta * velocity + gradient, then theta - learning_rate * velocity."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        inputs.as_fraction("beta", self.beta)

    def new_run(self, n: int) -> Callable[[Array], Array]:
        velocity = np.zeros(n)

        def direction(gradient: Array) -> Array:
            nonlocal velocity
            velocity = self.beta * velocity + gradient
            return velocity

        return direction

    def stability_limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature


@dataclass(frozen=True)
class Adam:
    """Divide the gradient's moving average by the square root of its square's moving average."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        inputs.as_fraction("beta1", self.beta1)
        inputs.as_fraction("beta2", self.beta2)
        inputs.as_positive("epsilon", self.epsilon)

    def new_run(self, n: int) -> Callable[[Array], Array]:
        # For speed, keep each moving average divided by (1 - beta), and update it in place.
        gradient_sum, square_sum, result = np.zeros((3, n))
        t = 0

        def direction(gradient: Array) -> Array:
            nonlocal gradient_sum, square_sum, result, t
            t += 1
            gradient_sum *= self.beta1
            gradient_sum += gradient
            square_sum *= self.beta2
            square_sum += np.square(gradient, out=result)
            # Each sum is its bias-corrected average times the total of its weights.
            weight1 = (1 - self.beta1**t) / (1 - self.beta1)
            root_of_weight2 = math.sqrt((1 - self.beta2**t) / (1 - self.beta2))
            np.sqrt(square_sum, out=result)
            result += self.epsilon * root_of_weight2
            np.divide(gradient_sum, result, out=result)
            result *= root_of_weight2 / weight1
            return result

        return direction

    def stability_limit(self, curvature: float) -> None:
        """Return None: no limit is known, since Adam's steps do not grow with the gradient."""


def decay(initial: float, halved_at: float) -> Callable[[int], float]:
    """Return the schedule initial / (1 + step / halved_at), with steps counted from 0.

    >>> [decay(0.1, halved_at=100)(step) for step in (0, 100, 300)]
    [0.1, 0.05, 0.025]
    """
    initial = inputs.as_positive("initial", initial)
    halved_at = inputs.as_positive("halved_at", halved_at)
    return partial(_decayed_rate, initial, halved_at)  # unlike a lambda, this can be pickled


def _decayed_rate(initial: float, halved_at: float, step: int) -> float:
    return initial / (1 + step / halved_at)
