"""Compute a least-squares loss at many thetas, from n + 1 rows in place of all the data."""

from __future__ import annotations

import numpy as np

from ..base import Loss
from ..inputs import Array


def triangular_factor(X: Array, y: Array) -> Array:
    """Return R of the QR factorisation of [X, y]: at most n + 1 rows that give the same loss.

    The Hessian would lose twice as many digits. Blocks of rows stay in the processor's cache.
    """
    n = X.shape[1]
    factor, size = np.empty((0, n + 1)), max(2048, 8 * n)
    for first in range(0, len(y), size):
        block = np.column_stack([X[first : first + size], y[first : first + size]])
        factor = np.asarray(np.linalg.qr(np.vstack([factor, block]), mode="r"))
    return factor


def losses(loss: Loss, factor: Array, thetas: Array) -> Array:
    """Return J at each row of `thetas`, given the `triangular_factor` of the loss's data."""
    R, target = factor[:, :-1], factor[:, -1]

    def half_mean_squares(residuals: Array) -> Array:
        return np.einsum("ij,ij->i", residuals, residuals) / (2 * loss.divisor(loss.y))

    blocks = np.array_split(thetas, 1 + thetas.size // 2**17)  # to keep temporary arrays small
    estimates = np.concatenate([half_mean_squares(block @ R.T - target) for block in blocks])
    # Rounding spoils the estimates near the minimum. A quadratic equals its Taylor series about any
    # point, and about the lowest point no digits cancel.
    lowest = thetas[np.nan_to_num(estimates, nan=np.inf).argmin()]
    gradient, moves = loss.gradient_at(lowest), (block - lowest for block in blocks)
    rises = np.concatenate([move @ gradient + half_mean_squares(move @ R.T) for move in moves])
    return np.maximum(loss.value_at(lowest) + rises, 0)
