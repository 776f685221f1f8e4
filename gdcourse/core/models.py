"""Hypotheses h(x, theta), each with its Jacobian."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from . import inputs
from .inputs import Array


@dataclass(frozen=True)
class Model:
    """`predict(x, theta)`, of shape (m,), and its derivatives `jacobian(x, theta)`, (m, n).

    `features` is set by `basis`, and marks a model that is linear in theta.
    """

    predict: Callable[[Any, Any], Array]
    jacobian: Callable[[Any, Any], Array]
    features: Callable[[Any], Array] | None = None

    def __post_init__(self) -> None:
        inputs.check_callable("predict", self.predict)
        inputs.check_callable("jacobian", self.jacobian)


def basis(features: Callable[[Array], Any]) -> Model:
    """Return the model h = X @ theta, where X = features(x) has shape (m, n).

    >>> cubic = basis(lambda x: np.column_stack([x, x**3]))
    >>> cubic.predict([1, 2], [1, 10]).tolist()
    [11.0, 82.0]
    """
    return _linear_in_theta(partial(_design_matrix, inputs.check_callable("features", features)))


# Models are built from named functions, and not from lambdas, so that they can be pickled.
def _linear_in_theta(design: Callable[[Any], Array]) -> Model:
    return Model(partial(_basis_predict, design), partial(_basis_jacobian, design), design)


def _basis_predict(design: Callable[[Any], Array], x: Any, theta: Any) -> Array:
    return design(x) @ theta


def _basis_jacobian(design: Callable[[Any], Array], x: Any, theta: Any) -> Array:
    return design(x)


def _design_matrix(features: Callable[[Array], Any], x: Any) -> Array:
    """Return `features(x)`, or raise if it does not have a row for each example."""
    x = np.atleast_1d(inputs.floats("x", x)).copy()
    X = inputs.floats("what features returns", features(x))
    if X.ndim != 2 or len(X) != len(x):
        raise ValueError(
            f"features returned shape {X.shape}; it must be ({len(x)}, n), one row an example"
            " and one column a parameter, as np.column_stack gives"
        )
    return X


def _with_ones(x: Any) -> Array:
    x = np.atleast_1d(inputs.floats("x", x))
    return np.column_stack([np.ones(len(x)), x])


def _x_and_its_square(x: Array) -> Array:
    return np.column_stack([x, x**2])


def _sine(x: Any, theta: Any) -> Array:
    return theta[0] * np.sin(theta[1] * np.ravel(x))


def _sine_jacobian(x: Any, theta: Any) -> Array:
    x = np.ravel(x)
    return np.column_stack([np.sin(theta[1] * x), theta[0] * x * np.cos(theta[1] * x)])


linear = _linear_in_theta(_with_ones)
"""theta[0] + x @ theta[1:], for x of shape (m,) or (m, d)."""

parabola = basis(_x_and_its_square)
"""theta[0] * x + theta[1] * x**2."""

sine = Model(_sine, _sine_jacobian)
"""theta[0] * sin(theta[1] * x)."""
