"""Descend from zeros all the way to the minimum, computing only steps 0, 1, 2, 4, 8 and so on."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..inputs import Array
from .doubling import repeated_squares
from .quadratic import triangular_factor

MAX_DOUBLINGS = 30  # enough for a condition number of about 1e7, with small rounding errors
# A singular value of X / sqrt(m) is the standard deviation along one direction. Below these:
ZERO = 1e-13  # it is only the rounding error of our own arithmetic
COLLINEAR = 1e-10  # the columns count as collinear, and descent does not move that way
NEARLY_COLLINEAR = 1e-6
SIGNIFICANT = 25  # five standard deviations, squared


@dataclass(frozen=True)
class Solution:
    """The path, and masks of the columns that are collinear or nearly so.

    `is_minimum` is False if the loss could still fall, along a direction too flat to follow.
    """

    path: Array
    collinear: Array
    nearly_collinear: Array
    is_minimum: bool = True


def descend_to_minimum(X: Array, y: Array, rounding_errors: Array) -> Solution:
    """Descend on standardised columns, given the largest rounding error in each."""
    hessian = X.T @ X / len(y)
    rate = 1 / float(np.linalg.norm(hessian, 1))  # no eigenvalue is larger than this norm
    return _by_squaring(X, y, hessian, rate) or _by_eigenvectors(X, y, rounding_errors, rate)


def _by_squaring(X: Array, y: Array, hessian: Array, rate: float) -> Solution | None:
    """Double the steps by squaring A = I - rate * H. Return None if H is too ill-conditioned."""
    m, n = X.shape
    k_steps = rate * np.eye(n)  # k steps from any point subtract k_steps @ its gradient
    path = [np.zeros(n), rate * (y @ X) / m]
    for power in islice(repeated_squares(hessian, rate), MAX_DOUBLINGS if m >= n else 0):
        # The gradient is recomputed from the data, which corrects earlier rounding errors.
        path.append(path[-1] - k_steps @ ((X @ path[-1] - y) @ X / m))
        if abs(power).max() < 1e-12:
            return Solution(np.array(path), np.zeros(n, bool), np.zeros(n, bool))
        k_steps += power @ k_steps
    return None


def _by_eigenvectors(X: Array, y: Array, rounding_errors: Array, rate: float) -> Solution:
    """Treat each eigenvector of H apart: k steps leave (1 - rate * eigenvalue)**k of its error."""
    factor = triangular_factor(X, y) / np.sqrt(len(y))
    left_vectors, singular_values, eigenvectors = np.linalg.svd(factor[:, :-1], full_matrices=False)
    y_components = factor[:, -1] @ left_vectors
    followed = singular_values > COLLINEAR + abs(eigenvectors) @ rounding_errors
    log_factors = np.log1p(-np.minimum(rate * singular_values[followed] ** 2, 1))
    doublings = int(np.log2(max(1, -40 / log_factors.max()))) + 2  # exp(-40) is lost in rounding
    share_covered = -np.expm1(np.outer(2.0 ** np.arange(doublings), log_factors))
    path = share_covered * (y_components / singular_values)[followed] @ eigenvectors[followed]

    # Any column of noise lowers the loss a little. An ignored direction may do no more than that.
    is_real = singular_values > ZERO
    ignored_gains = y_components[is_real & ~followed] ** 2
    unexplained = max(factor[:, -1] @ factor[:, -1] - np.sum(y_components[is_real] ** 2), 0)
    gain_of_noise = unexplained / max(len(y) - X.shape[1], 1) + 1e-14 * np.mean(y**2)
    nearly_flat = followed & (singular_values < NEARLY_COLLINEAR)
    return Solution(
        np.vstack([np.zeros(X.shape[1]), path]),
        collinear=1 - (eigenvectors[followed] ** 2).sum(axis=0) > 1e-6,
        nearly_collinear=(eigenvectors[nearly_flat] ** 2).sum(axis=0) > 1e-4,
        is_minimum=bool((ignored_gains <= SIGNIFICANT * gain_of_noise).all()),
    )
