"""The objectives that descent minimises: two losses on data, and any function of theta."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from . import inputs
from .base import Loss, Objective
from .inputs import Array
from .models import Model
from .shortcuts import quadratic


class LeastSquares(Loss):
    """J = sum((h - y)**2) / (2 m); with `reduction="sum"`, the same without the m.

    >>> from gdcourse import models
    >>> loss = LeastSquares(models.linear, [1, 2, 3], [3, 5, 7])
    >>> round(loss([0, 0]), 2), loss.gradient([0, 0]).round(2).tolist()
    (13.83, [-5.0, -11.33])
    """

    def value_at(self, theta: Array) -> float:
        residual = self.predictions(theta) - self.y
        m = self.divisor(residual)
        return float(residual @ residual) / (2 * m)

    def gradient_at(self, theta: Array, rows: Array | None = None) -> Array:
        X, h, y = self.batch(theta, rows)
        m = self.divisor(y)
        return X.T @ (h - y) / m

    @property
    def zero_prediction_loss(self) -> float:
        return float(self.y @ self.y) / (2 * self.divisor(self.y))

    @cached_property
    def hessian(self) -> Array:
        """The matrix of second derivatives of a basis model's loss."""
        if self.X is None:
            raise ValueError("hessian is known only for a basis model, such as models.linear")
        return inputs.read_only(self.X.T @ self.X / self.divisor(self.y))

    @cached_property
    def curvature(self) -> float:
        if self.X is None:
            return 0.0
        # With fewer rows than parameters, the smaller X @ X.T has the same largest eigenvalue.
        matrix = self.X @ self.X.T / self.divisor(self.y) if self.m < self.n else self.hessian
        return float(np.linalg.eigvalsh(matrix)[-1]) if np.isfinite(matrix).all() else np.inf

    def values_at(self, thetas: Array) -> Array:
        if self.X is None or len(thetas) <= 2 * self.n:
            return super().values_at(thetas)
        return quadratic.losses(self, self._triangular_factor, thetas)

    @cached_property
    def _triangular_factor(self) -> Array:
        assert self.X is not None
        return quadratic.triangular_factor(self.X, self.y)


class CrossEntropy(Loss):
    """J = -mean(y log(h) + (1 - y) log(1 - h)), where h is the sigmoid of the model's score.

    `y` holds 0s and 1s. With `reduction="sum"`, J is the sum.

    >>> from gdcourse import models
    >>> loss = CrossEntropy(models.linear, [-1, 1], [0, 1])
    >>> round(loss([0, 0]), 4), loss.gradient([0, 0]).tolist(), loss([0, -1000])
    (0.6931, [0.0, -0.5], 1000.0)
    """

    def __init__(self, model: Model, x: Any, y: Any, reduction: str = "mean") -> None:
        super().__init__(model, x, inputs.as_class_labels(y, 2), reduction)

    def value_at(self, theta: Array) -> float:
        wrong_label_scores = (1 - 2 * self.y) * self.predictions(theta)
        m = self.divisor(self.y)
        return float(np.sum(np.logaddexp(0, wrong_label_scores) / m))

    def gradient_at(self, theta: Array, rows: Array | None = None) -> Array:
        X, scores, y = self.batch(theta, rows)
        h = np.exp(-np.logaddexp(0, -scores))  # the sigmoid, with no overflow
        m = self.divisor(y)
        return X.T @ (h - y) / m

    @property
    def zero_prediction_loss(self) -> float:
        return math.log(2) * self.m / self.divisor(self.y)


class Function(Objective):
    """A plain function of theta, with its gradient if known and central differences if not.

    If it is a loss over `m` rows, say so, and it can take mini-batches: `gradient(theta, rows)`
    then gets the row numbers of each batch.
    """

    def __init__(
        self,
        value: Callable[[Array], Any],
        gradient: Callable[..., Any] | None = None,
        *,
        m: int | None = None,
    ) -> None:
        self._value = inputs.check_callable("the objective", value)
        is_numerical = gradient is None and m is None
        self._gradient = None if is_numerical else inputs.check_callable("gradient", gradient)
        self.m = 0 if m is None else inputs.as_whole_number("m", m, 1)

    def value_at(self, theta: Array) -> float:
        return float(
            inputs.call_and_check("the objective", self._value, (theta.copy(),), (), "one number")
        )

    def gradient_at(self, theta: Array, rows: Array | None = None) -> Array:
        if self._gradient is None:
            return _central_differences(self.value_at, theta, _nudges(theta))
        given: tuple[Array, ...] = (theta.copy(),)
        if self.m:
            given += (np.arange(self.m) if rows is None else rows,)
        return inputs.call_and_check(
            "gradient", self._gradient, given, theta.shape, "one slope a parameter"
        )

    def gradient_error(self, theta: Array) -> float:
        if self._gradient:
            return 0.0
        nudges = _nudges(theta)
        rounding = abs(np.spacing(self.value_at(theta))) / nudges
        truncation = self.gradient_at(theta) - _central_differences(
            self.value_at, theta, 2 * nudges
        )
        return float(np.linalg.norm(rounding + abs(truncation)))


def numerical_gradient(function: Callable[[Array], Any], point: Any, nudge: float = 1e-5) -> Array:
    """Estimate each partial derivative as (f(p + nudge) - f(p - nudge)) / (2 nudge).

    >>> numerical_gradient(lambda t: t[0] ** 2 + 3 * t[1] ** 2, [2, 1]).round(6).tolist()
    [4.0, 6.0]
    """
    point = inputs.as_vector("point", point)
    nudges = np.full(len(point), inputs.as_positive("nudge", nudge))
    return _central_differences(Function(function).value_at, point, nudges)


def _central_differences(f: Callable[[Array], float], point: Array, nudges: Array) -> Array:
    differences = [f(point + move) - f(point - move) for move in np.diag(nudges)]
    return np.array(differences) / (2 * nudges)


def _nudges(theta: Array) -> Array:
    # A fixed nudge would be lost in rounding on a huge theta, and the gradient would seem to be 0.
    return np.maximum(1e-5, 1e-8 * abs(theta))
