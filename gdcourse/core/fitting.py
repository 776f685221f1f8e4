"""A linear fit with nothing to tune: standardise, choose the rate, descend, undo the scaling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import inputs, models
from .inputs import Array
from .messages import abridged, counted, format_vector
from .objectives import LeastSquares
from .shortcuts import minimum
from .trace import CONVERGED, Trace

MAX_COLUMNS = 2_000
EPSILON = np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Fit:
    """The least-squares line or plane. `theta` and `trace` are in the data's own units.

    `constant` names the columns that never change. `redundant` names those that are collinear:
    they repeat or add up to others, so the data cannot tell their slopes apart. `nearly_redundant`
    names those that are nearly collinear.
    """

    trace: Trace
    feature_names: tuple[str, ...]
    target_name: str
    constant: tuple[str, ...]
    redundant: tuple[str, ...]
    nearly_redundant: tuple[str, ...]

    @property
    def theta(self) -> Array:
        """The intercept, then one slope for each column."""
        return self.trace.theta

    def predict(self, x: Any) -> Array:
        """Return one prediction for each row of `x`, an array or table of the fitted columns."""
        if hasattr(x, "feature_names"):
            if x.feature_names != self.feature_names:
                raise ValueError("this table has other features than the fit; read it with like=")
            x = x.x
        x, d = inputs.as_finite_floats("x", x), len(self.theta) - 1
        if x.ndim > 2 or (x.shape[-1:] != (d,) and (d > 1 or x.ndim == 2)):
            raise ValueError(f"x has shape {x.shape}; it must be (m, {d}), as the fitted x was")
        return self.theta[0] + x.reshape(-1, d) @ self.theta[1:]

    @np.errstate(all="ignore")
    def __repr__(self) -> str:
        remarks = {
            "Constant, so given slope 0": self.constant,
            "Repeated or made of one another, so sharing a slope": self.redundant,
            "Nearly made of one another, so no slope means much alone": self.nearly_redundant,
        }
        lines = [
            f"Least-squares fit after {counted(self.trace.steps, 'step')}",
            f"theta  {format_vector(self.theta)}",
            f"J      {self.trace.objective(self.theta):.6g}",
            *(f"{remark}: {abridged(names)}" for remark, names in remarks.items() if names),
        ]
        return "\n  ".join(lines)


@np.errstate(all="ignore")
def fit(x: Any, y: Any = None, *, names: Sequence[str] | None = None) -> Fit:
    """Fit y = theta[0] + x @ theta[1:] by descending to the minimum, or raise `ValueError`.

    `fit(data)` takes `x`, `y` and their names from a `Dataset`. Otherwise `names` label the
    columns; a DataFrame's own are used by default.

    >>> fit([100, 200, 300], [3, 5, 7]).theta.round(9).tolist()
    [1.0, 0.02]
    """
    target_name = "y"
    if y is None and hasattr(x, "target_name"):
        if len(classes := getattr(x, "categories", {}).get(x.target_name, ())) > 2:
            raise ValueError(
                f"the target {x.target_name!r} has {len(classes)} classes ({abridged(classes, 5)}),"
                " whose numbers are only labels, and fit predicts an amount. Choose a column of"
                " numbers as the target, or classify with softmax, as gd.Network does"
            )
        names = x.feature_names if names is None else names
        x, y, target_name = x.x, x.y, x.target_name
    loss = LeastSquares(models.linear, x, y)
    columns = loss.x.reshape(len(loss.y), -1)
    labels = _column_names(
        getattr(x, "columns", None) if names is None else names, columns.shape[1]
    )
    if len(labels) > MAX_COLUMNS:
        raise ValueError(f"x has {len(labels):,} columns; fit takes at most {MAX_COLUMNS:,}")

    high, low = columns.max(axis=0), columns.min(axis=0)
    magnitude = np.maximum(high, -low)
    varies = high - low > 4 * EPSILON * magnitude
    kept = np.flatnonzero(varies)
    X, mean, std = _standardised(columns, kept, (high - low)[kept])
    y_mean = loss.y.mean()
    # How far rounding may have moved each standardised column; the column of ones is exact.
    rounding_errors = np.append(0, np.minimum(EPSILON * magnitude[kept] / std, 1e-8))
    _check_finite(mean, std, y_mean)
    solution = minimum.descend_to_minimum(X, loss.y - y_mean, rounding_errors)

    path = np.zeros((len(solution.path), len(labels) + 1))
    path[:, kept + 1] = solution.path[:, 1:] / std
    path[:, 0] = y_mean + solution.path[:, 0] - path[:, kept + 1] @ mean
    _check_finite(path)

    def names_of(mask: Array) -> tuple[str, ...]:
        return tuple(labels[column] for column in kept[mask[1:]])

    is_inexact = solution.nearly_collinear.any() and _loses_digits(
        loss, path[-1], y_mean + X @ solution.path[-1]
    )
    if is_inexact or not solution.is_minimum:
        involved = solution.collinear | solution.nearly_collinear
        raise ValueError(
            "floating point cannot hold this fit, because these columns of x are almost, but not"
            f" exactly, made of one another: {abridged(names_of(involved))}. Leave"
            " one out or, if they are powers of one variable, subtract its mean before taking them."
        )
    checkpoints = np.array([0, *(2**k for k in range(len(path) - 1))])
    constant = tuple(labels[column] for column in np.flatnonzero(~varies))
    trace = Trace(loss, path, CONVERGED, checkpoints=checkpoints)
    return Fit(
        trace,
        tuple(labels),
        target_name,
        constant,
        names_of(solution.collinear),
        names_of(solution.nearly_collinear),
    )


def _check_finite(*arrays: Any) -> None:
    if not all(np.isfinite(array).all() for array in arrays):
        raise ValueError("x, y or the slopes are too large for floating point; change their units")


def _loses_digits(loss: LeastSquares, theta: Array, fitted: Array) -> bool:
    """Say whether huge slopes of opposite signs lose digits that the `fitted` values need."""
    lost = np.mean((loss.predictions(theta) - fitted) ** 2)
    return bool(lost > 1e-4 * np.mean((fitted - loss.y) ** 2) + 1e-12 * loss.y.var())


def _column_names(names: Any, d: int) -> list[str]:
    if names is None:
        return [f"column {column}" for column in range(d)]
    labels = [str(name) for name in np.atleast_1d(names)]
    if len(labels) != d:
        raise ValueError(
            f"names has length {len(labels)}; it must be {d}, one for each column of x"
        )
    return labels


def _standardised(columns: Array, kept: Array, ranges: Array) -> tuple[Array, Array, Array]:
    """Return the design matrix of the kept columns, with their means and standard deviations."""
    X = np.ones((len(columns), len(kept) + 1))
    z = X[:, 1:]
    z[:] = columns if len(kept) == columns.shape[1] else columns[:, kept]
    origin = z[0].copy()
    z -= origin  # a large offset would swamp the sums
    z /= ranges  # and a very large or small unit would overflow the squares
    mean = z.mean(axis=0)
    z -= mean
    std = np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
    z /= std
    return X, origin + mean * ranges, std * ranges
