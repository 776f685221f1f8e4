"""Test cases, mistakes and messages that the exercises of several lessons share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..checking.arguments import Formula
from ..checking.calls import Function
from ..checking.values import flatten, shape
from ..core.inputs import Array

# The explanation of each mistake, and the wrong functions that make it.
Mistakes = Mapping[str, Sequence[Function]]


def floats(*values: Any) -> Array:
    return np.array(values, dtype=float)


def random_values(rng: np.random.Generator, *shape: int) -> Array:
    """Return random numbers with one decimal place, which a learner can read and retype."""
    return rng.uniform(-3, 3, shape).round(1)


def with_ones(x: Array) -> Array:
    """Return the design matrix: `x` with a column of ones in front."""
    return np.column_stack([np.ones(len(x)), x])


def design_matrix_cases(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yield cases (X, y, theta) with more rows than columns, as many, and fewer."""
    yield with_ones(floats(1, 2, 4)), floats(4, 1, 6), floats(1, 2)
    for m, n in [(5, 3), (4, 4), (2, 3), (1, 2), (4, 1), (9, 5)]:
        yield with_ones(random_values(rng, m, n - 1)), random_values(rng, m), random_values(rng, n)


def line_cases(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yield cases (x, y, theta) for fitting a line. Residuals have both signs, and none is zero."""
    yield floats(1, 2, 4), floats(4, 1, 6), floats(1, 2)
    for m in (2, 5, 1, 8, 11):
        yield random_values(rng, m), random_values(rng, m) + 0.005, random_values(rng, 2)


BOWL_GRADIENT = Formula("the gradient [2*t[0], 4*t[1]]", lambda t: t * [2, 4])
PARABOLA_GRADIENT = Formula("the gradient [t[0] - 3]", lambda t: t - 3)
COUPLED_BOWL_GRADIENT = Formula(
    "the gradient [2*t[0] + t[1], t[0] + 2*t[1], t[2] - 1]",
    lambda t: floats(2 * t[0] + t[1], t[0] + 2 * t[1], t[2] - 1),
)

STEPS_GO_UPHILL = "Your steps go uphill. The gradient points the way in which the function rises."
NO_LEARNING_RATE = "The learning rate plays no part in your step, which is the whole gradient."
NO_INTERCEPT = "Your predictions leave out the intercept, `theta[0]`."
UPDATES_ONE_BY_ONE = (
    "You update the parameters one by one, so a later slope is measured after an earlier "
    "parameter has already moved. Every slope must be measured at the same point."
)


def averaging_mistakes(terms: Function) -> Mistakes:
    """Return the common mistakes in computing a mean over the rows.

    `terms(*arguments)` must return the values to average, one for each row.
    """
    variants: Mistakes = {
        "You add up the rows but never divide by how many there are. With a sum in place of the "
        "mean, the result grows with the size of the data.": [lambda t: t.sum(0)],
        "You divide by the number of rows twice. Remember that a mean has already divided once.": [
            lambda t: t.mean(0) / len(t)
        ],
        "You multiply by the number of rows where you should divide by it. Python reads "
        "`a / 2 * m` as `(a / 2) * m`.": [lambda t: t.sum(0) * len(t)],
        "You divide by one less than the number of rows. A mean divides by all of them.": [
            lambda t: t.sum(0) / np.float64(len(t) - 1)
        ],
        "You divide inside the loop, so the earlier rows are divided again and again. Divide the "
        "total once, when it is complete.": [
            lambda t: float(len(t)) ** -np.arange(len(t), 0, -1) @ t
        ],
        "You divide by a fixed number that suits three rows. Count the rows you are given.": [
            lambda t: t.sum(0) / 3
        ],
        "The first row is skipped. Python counts rows from 0.": [
            lambda t: t[1:].sum(0) / len(t),
            lambda t: t[1:].mean(0),
        ],
        "The last row is skipped. `range(m)` already stops at `m - 1`.": [
            lambda t: t[:-1].sum(0) / len(t),
            lambda t: t[:-1].mean(0),
        ],
        "Only the first row counts. Is `return` indented so far that it is inside the loop?": [
            lambda t: t[0] / len(t),
            lambda t: t[0],
        ],
        "Only the last row counts. Each row should add to the total, not replace it or start it "
        "afresh.": [lambda t: t[-1] / len(t)],
    }
    return adapt_mistakes(lambda wrong, *arguments: wrong(terms(*arguments)), variants)


def gradient_mistakes(
    loss_derivative: Callable[[Array], Array] = lambda residuals: residuals,
) -> Mistakes:
    """Return the common mistakes in a gradient, as functions of (X, y, theta).

    `loss_derivative(residuals)` is the derivative of each row's loss with respect to its residual.
    """

    def terms(X: Array, y: Array, theta: Array) -> Array:
        return X * loss_derivative(X @ theta - y)[:, None]

    def right(X: Array, y: Array, theta: Array) -> Array:
        return terms(X, y, theta).mean(0)

    return {
        "The sign is the wrong way round, so descent would climb. The residual is the prediction "
        "minus `y`, and a step subtracts the gradient.": [lambda *a: -right(*a)],
        "Your gradient is twice what it should be: there is a stray 2. Differentiate one row's "
        "share of the loss by hand, and see what is left in front.": [lambda *a: 2 * right(*a)],
        "Your gradient is half what it should be: there is a stray half. Differentiate one row's "
        "share of the loss by hand, and see what is left in front.": [lambda *a: right(*a) / 2],
        **averaging_mistakes(terms),
        "There are two slips. The sign is the wrong way round, and you add up the rows without "
        "dividing by how many there are.": [lambda *a: -terms(*a).sum(0)],
        "That is the gradient of a different loss: doubled, and a sum over the rows where ours is "
        "a mean.": [lambda *a: 2 * terms(*a).sum(0)],
        "You divide by the number of parameters. The mean is over the rows alone.": [
            lambda X, y, theta: terms(X, y, theta).sum(0) / len(theta),
        ],
        "One parameter's total runs on into the next. Set it back to zero for each parameter.": [
            lambda *a: right(*a).cumsum()
        ],
        NO_INTERCEPT: [lambda X, y, theta: right(X, y, np.r_[0, theta[1:]])],
        "The intercept's slope is missing. `theta[0]` is a parameter like the others.": [
            lambda *a: np.r_[0, right(*a)[1:]]
        ],
        "Every parameter gets the same slope. By the chain rule, each row's share must be "
        "multiplied by the feature that goes with that parameter.": [
            lambda X, y, theta: np.full(len(theta), loss_derivative(X @ theta - y).mean())
        ],
        "You average first and multiply afterwards. The mean of products is not the product of "
        "means: each row must meet its own feature before you average.": [
            lambda X, y, theta: loss_derivative(X @ theta - y).mean() * X.mean(0)
        ],
        "`y` plays no part in your result. The gradient depends on the residuals, not on the "
        "predictions alone.": [lambda X, y, theta: right(X, 0 * y, theta)],
    }


def adapt_mistakes(adapter: Function, mistakes: Mistakes) -> Mistakes:
    """Reuse mistakes in an exercise that has other arguments or another result.

    Each function `wrong` is replaced by one that returns `adapter(wrong, *arguments)`.
    """
    return {
        text: [partial(adapter, wrong) for wrong in variants] for text, variants in mistakes.items()
    }


def explain_bad_row_numbers(groups: Any, m: int) -> str | None:
    """Return an error message, or None if each group is a flat list of integers from 0 to m - 1."""
    if any(len(shape(group) or ()) != 1 for group in groups):
        return "Each group of rows should be a flat array or list of row numbers."
    if any(type(row) is not int for row in flatten(groups)):
        return "Row numbers must be integers. These are floats, or True and False."
    if any(not 0 <= row < m for row in flatten(groups)):
        return "Some of these rows do not exist. Row numbers run from 0 to `m - 1`."
    return None


def explain_bad_parameters(result: Any, n: int) -> str | None:
    """Return an error message, or None if the result is a flat list of n finite numbers."""
    if shape(result) != (n,):
        return f"Return the final parameters alone: a flat array or list of {n} numbers."
    if not np.isfinite(result).all():
        return (
            "Your result holds `inf` or `nan`. If a run grew without limit, its learning rate is "
            "too large or its steps go uphill."
        )
    return None


def random_orthogonal_axes(rng: np.random.Generator, n: int) -> Array:
    """Return n unit vectors at right angles, none of them along a single parameter's axis."""
    normal = rng.uniform(0.3, 1, n)
    return np.eye(n) - 2 * np.outer(normal, normal) / (normal @ normal)


def explain_bad_predictions(result: Any, m: int) -> str | None:
    """Return an error message, or None if the result has a finite number for each of m rows."""
    if shape(result) not in [(m,), (m, 1)]:
        return f"Return one number for each row of `x_new`: an array of shape ({m},)."
    if not np.isfinite(result).all():
        return "Some of your results are `nan` or infinite. Did the run diverge?"
    return None
