"""The losses that several scenes use."""

from __future__ import annotations

import numpy as np

from ...core.inputs import Array
from ...core.models import basis, linear
from ...core.objectives import LeastSquares


def line_loss_and_minimum(
    x: Array, y: Array, reduction: str = "mean"
) -> tuple[LeastSquares, Array]:
    """Return the loss of a straight line through the data, and the theta that minimises it."""
    return LeastSquares(linear, x, y, reduction), np.polyfit(x, y, 1)[::-1]


def quadratic(*curvatures: float) -> LeastSquares:
    """Return J = sum(curvatures * theta**2) / 2.

    It is written as least squares, so that `descend` knows its largest stable learning rate.
    """
    return LeastSquares(basis(np.diag), np.sqrt(curvatures), np.zeros(len(curvatures)), "sum")
