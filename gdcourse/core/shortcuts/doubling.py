"""Full-batch descent on a basis model, without taking the steps one by one.

With H the Hessian, a step multiplies the gradient by A = I - rate * H. So if k steps move theta by
d[k], then d[k + j] = d[k] + A**k @ d[j]: the first k rows of a path give the next k at once.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..inputs import Array
from ..objectives import LeastSquares
from ..optimizers import PlainDescent
from ..settings import Settings


def repeated_squares(hessian: Array, rate: float) -> Iterator[Array]:
    """Yield A = I - rate * H, then A**2, A**4, A**8 and so on."""
    power = np.eye(len(hessian)) - rate * hessian
    while True:
        yield power
        power = power @ power


def is_quicker(shape: tuple[int, ...], steps: int) -> bool:
    """Compare rough times, in nanoseconds, of doubling and of the plain loop."""
    m, n = shape
    products = m * n**2 + steps * n**2 + steps.bit_length() * n**3
    return steps.bit_length() * 15_000 + products / 15 < steps * (6_000 + m * n)


def fill_path(settings: Settings, path: Array, max_squared_norm: float) -> int:
    """Fill in the rows after `path[0]`, if doubling applies and is quicker. Return how many.

    It stops just before the run would converge or blow up. The loop goes on from there, so the run
    ends exactly as it would have without this shortcut.
    """
    loss, rate, tolerance = settings.objective, settings.learning_rate.first, settings.tolerance
    if (
        settings.optimizer != PlainDescent()
        or settings.batch_size
        or settings.learning_rate.schedule
    ):
        return 0
    if not (isinstance(loss, LeastSquares) and loss.X is not None):
        return 0
    if settings.keep_every > 1 or not is_quicker(loss.X.shape, settings.steps):
        return 0
    taken = _fill_by_doubling(
        loss.hessian, path, settings.start_gradient, rate, tolerance, max_squared_norm
    )
    if tolerance and taken < settings.steps:  # a recomputed gradient gives eight more digits
        gradient = loss.gradient_at(path[taken])
        taken += _fill_by_doubling(
            loss.hessian, path[taken:], gradient, rate, tolerance, max_squared_norm
        )
    return taken


def _fill_by_doubling(
    hessian: Array,
    path: Array,
    gradient: Array,
    rate: float,
    tolerance: float,
    max_squared_norm: float,
) -> int:
    length = np.linalg.norm(gradient)
    if length < tolerance:
        return 0
    goal = max(tolerance, 1e-8 * length)  # shorter gradients are mostly rounding error
    moves, powers, taken = path[1:], repeated_squares(hessian, rate), 0
    moves[0] = -rate * gradient
    block = moves[:1]
    while True:
        is_usable = np.einsum("ij,ij->i", block, block) < max_squared_norm
        if tolerance:
            is_usable &= np.linalg.norm(gradient + block @ hessian, axis=1) >= goal
        taken += len(block) if is_usable.all() else int(is_usable.argmin())
        if taken == len(moves) or not is_usable.all():
            moves[:taken] += path[0]
            return taken
        block = moves[taken : 2 * taken]
        np.matmul(moves[: len(block)], next(powers), out=block)
        block += moves[taken - 1]
