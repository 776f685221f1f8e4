"""The optimizers (plain descent, momentum and Adam), and a learning-rate schedule.

An optimizer holds only its settings. `new_run()` returns a function that takes each gradient of one
run in turn, and returns the vector that the learning rate multiplies. `stability_limit(curvature)`
is the largest stable rate on a quadratic loss whose Hessian has that largest eigenvalue.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs
from .inputs import Array


@dataclass(frozen=True)
class PlainDescent:
    """theta - learning_rate * gradient."""

    def new_run(self) -> Callable[[Array], Array]:
        return lambda gradient: gradient

    def stability_limit(self, curvature: float) -> float:
        return 2 / curvature


@dataclass(frozen=True)
class Momentum:
    """velocity = beta * velocity + gradient, then theta - learning_rate * velocity."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        inputs.fraction("beta", self.beta)

    def new_run(self) -> Callable[[Array], Array]:
        velocity: Any = 0.0

        def direction(gradient: Array) -> Array:
            nonlocal velocity
            velocity = self.beta * velocity + gradient
            return velocity

        return direction

    def stability_limit(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature


@dataclass(frozen=True)
class Adam:
    """The running mean of the gradient over the root of the running mean of its square."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    def __post_init__(self) -> None:
        inputs.fraction("beta1", self.beta1)
        inputs.fraction("beta2", self.beta2)
        inputs.positive("epsilon", self.epsilon)

    def new_run(self) -> Callable[[Array], Array]:
        mean: Any = 0.0
        square: Any = 0.0
        t = 0

        def direction(gradient: Array) -> Array:
            nonlocal mean, square, t
            t += 1
            # In place, since a network's theta is long.
            mean *= self.beta1
            mean += (1 - self.beta1) * gradient
            square *= self.beta2
            square += (1 - self.beta2) * gradient**2
            correction = math.sqrt(1 - self.beta2**t)
            size = np.sqrt(square)
            size += self.epsilon * correction
            return mean * (correction / (1 - self.beta1**t)) / size

        return direction

    def stability_limit(self, curvature: float) -> None:
        """None is known, since Adam's steps do not grow with the gradient."""


def decay(initial: float, halved_at: float) -> Callable[[int], float]:
    """Return the schedule initial / (1 + step / halved_at), with steps counted from 0.

    >>> [decay(0.1, halved_at=100)(step) for step in (0, 100, 300)]
    [0.1, 0.05, 0.025]
    """
    initial = inputs.positive("initial", initial)
    halved_at = inputs.positive("halved_at", halved_at)
    return lambda step: initial / (1 + step / halved_at)
