"""The base classes of the objectives. They check arguments and hold the data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from . import inputs, models
from .inputs import Array


class Objective(ABC):
    """Something to minimise, over `m` rows and `n` parameters. Either is 0 if it is not known.

    The methods that end in `_at` do not check their arguments, which keeps the loop fast.
    """

    m = n = 0

    @abstractmethod
    def value_at(self, theta: Array) -> float: ...

    @abstractmethod
    def gradient_at(self, theta: Array, rows: Array | None = None) -> Array: ...

    def values_at(self, thetas: Array) -> Array:
        return np.array([self.value_at(theta) for theta in thetas])

    def gradient_error(self, theta: Array) -> float:
        """Return how large the error of a numerical gradient may be. It is 0 for an exact one."""
        return 0.0

    @property
    def zero_prediction_loss(self) -> float | None:
        """The loss when every prediction or score is 0.

        Only a loss that cannot be negative has one. For a plain function it is None.
        """
        return None

    @property
    def curvature(self) -> float:
        """The Hessian's largest eigenvalue, if that is the same everywhere, and otherwise 0."""
        return 0.0

    def __call__(self, theta: Any) -> float:
        return self.value_at(self.check_theta("theta", theta))

    def gradient(self, theta: Any, rows: Any = None) -> Array:
        """Return the partial derivatives, over all rows or over the given row numbers."""
        rows = None if rows is None else inputs.as_row_numbers(rows, self.m)
        return self.gradient_at(self.check_theta("theta", theta), rows)

    @np.errstate(all="ignore")
    def values(self, thetas: Any) -> Array:
        """Return the value at each row of `thetas`."""
        thetas = inputs.floats("thetas", thetas)
        if self.n:
            self.check_theta("a row of thetas", np.zeros(thetas.shape[1:]))
            thetas = thetas.reshape(-1, self.n)
        return self.values_at(thetas)

    def check_theta(self, name: str, value: Any) -> Array:
        """Return `value` as a theta, or raise if it has the wrong number of parameters."""
        theta = inputs.as_vector(name, value)
        if self.n and len(theta) != self.n:
            raise ValueError(f"{name} has length {len(theta)}; the model has {self.n} parameters")
        return theta


class Loss(Objective):
    """The loss of a model on some data.

    `x`, `y` and, for a basis model, the design matrix `X` are read-only copies. A basis model is
    one that is linear in theta, such as `models.linear`.
    """

    def __init__(self, model: models.Model, x: Any, y: Any, reduction: str = "mean") -> None:
        if not isinstance(model, models.Model):
            raise ValueError(
                "model must be a Model, such as models.linear or Model(predict, jacobian);"
                f" got {type(model).__name__}"
            )
        if reduction not in ("mean", "sum"):
            raise ValueError(f"reduction must be 'mean' or 'sum'; got {reduction!r}")
        x, y = inputs.as_x_and_y(x, y)
        X = model.features(x) if model.features else None
        if model is models.linear and X is not None:
            x = X[:, 1:].reshape(x.shape)  # X is a copy of x already
        else:
            x = x.copy()
            X = None if X is None else inputs.as_finite_floats("features(x)", X).copy()
        self.model, self.reduction = model, reduction
        self.x, self.y = inputs.read_only(x), inputs.read_only(y.copy())
        self.X = None if X is None else inputs.read_only(X)
        self.m, self.n = len(y), 0 if X is None else X.shape[1]

    def divisor(self, terms: Array) -> float:
        """The m of the formulas: the number of terms for a mean, and 1 for a sum."""
        return float(len(terms)) if self.reduction == "mean" else 1.0

    def predictions(self, theta: Array) -> Array:
        """Return the model's output for every row: h, or for `CrossEntropy` the score."""
        return self._predict(self.x, theta) if self.X is None else self.X @ theta

    def batch(self, theta: Array, rows: Array | None) -> tuple[Array, Array, Array]:
        """Return X, the outputs and y for some rows. A non-linear model's X is its Jacobian."""
        y = self.y if rows is None else self.y[rows]
        if self.X is not None:
            X = self.X if rows is None else self.X.take(rows, axis=0)
            return X, X.dot(theta), y  # on a small batch, `dot` is quicker than `@`
        x = self.x if rows is None else self.x[rows]
        h, shape = self._predict(x, theta), (len(y), len(theta))
        meaning = "one row an example and one column for each number in theta or start"
        X = inputs.call_and_check(
            "the Jacobian", self.model.jacobian, (x, theta.copy()), shape, meaning
        )
        return X, h, y

    def _predict(self, x: Array, theta: Array) -> Array:
        given, shape = (x, theta.copy()), (len(x),)
        return inputs.call_and_check(
            "predict", self.model.predict, given, shape, "one prediction a row"
        )
