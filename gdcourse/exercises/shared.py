"""Cases and mistakes that several lessons' exercises have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..checking.arguments import Formula
from ..checking.calls import Function
from ..checking.values import flatten, shape
from ..core.inputs import Array

Mistakes = Mapping[str, Sequence[Function]]


def floats(*values: Any) -> Array:
    return np.array(values, dtype=float)


def draw(rng: np.random.Generator, *shape: int) -> Array:
    """Return random numbers with one decimal place, which a learner can read and retype."""
    return rng.uniform(-3, 3, shape).round(1)


def with_ones(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


def tables(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yield (X, y, theta): tall, square and wide, all with uneven residuals."""
    yield with_ones(floats(1, 2, 4)), floats(4, 1, 6), floats(1, 2)
    for m, n in [(5, 3), (4, 4), (2, 3), (1, 2), (4, 1), (9, 5)]:
        yield with_ones(draw(rng, m, n - 1)), draw(rng, m), draw(rng, n)


def lines(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yield (x, y, theta) for a line. No residual is zero, and both signs occur."""
    yield floats(1, 2, 4), floats(4, 1, 6), floats(1, 2)
    for m in (2, 5, 1, 8, 11):
        yield draw(rng, m), draw(rng, m) + 0.005, draw(rng, 2)


BOWL = Formula("the gradient [2*t[0], 4*t[1]]", lambda t: t * [2, 4])
PARABOLA = Formula("the gradient [t[0] - 3]", lambda t: t - 3)
TROUGH = Formula(
    "the gradient [2*t[0] + t[1], t[0] + 2*t[1], t[2] - 1]",
    lambda t: floats(2 * t[0] + t[1], t[0] + 2 * t[1], t[2] - 1),
)

UPHILL = "Your steps go uphill. The gradient points the way in which the function rises."
NO_RATE = "The learning rate plays no part in your step, which is the whole gradient."
NO_INTERCEPT = "Your predictions leave out the intercept, `theta[0]`."
ONE_BY_ONE = (
    "You update the parameters one by one, so a later slope is measured after an earlier "
    "parameter has already moved. Every slope must be measured at the same point."
)


def averaging_mistakes(terms: Function) -> Mistakes:
    """Return the ways of getting a mean wrong, where `terms(*arguments)` has one term a row."""
    ways: Mistakes = {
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
    return carried_over(lambda way, *arguments: way(terms(*arguments)), ways)


def gradient_mistakes(pull: Callable[[Array], Array] = lambda residuals: residuals) -> Mistakes:
    """Return wrong gradients of (X, y, theta). `pull` is the slope of one row's loss."""

    def terms(X: Array, y: Array, theta: Array) -> Array:
        return X * pull(X @ theta - y)[:, None]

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
            lambda X, y, theta: np.full(len(theta), pull(X @ theta - y).mean())
        ],
        "You average first and multiply afterwards. The mean of products is not the product of "
        "means: each row must meet its own feature before you average.": [
            lambda X, y, theta: pull(X @ theta - y).mean() * X.mean(0)
        ],
        "`y` plays no part in your result. The gradient depends on the residuals, not on the "
        "predictions alone.": [lambda X, y, theta: right(X, 0 * y, theta)],
    }


def carried_over(use: Function, mistakes: Mistakes) -> Mistakes:
    """Carry mistakes over to another exercise, where `use(wrong, *arguments)` gives the result."""
    return {text: [partial(use, wrong) for wrong in ways] for text, ways in mistakes.items()}


def not_row_numbers(groups: Any, m: int) -> str | None:
    """Complain unless every group is a flat list of whole numbers from 0 to m - 1."""
    if any(len(shape(group) or ()) != 1 for group in groups):
        return "Each group of rows should be a flat array or list of row numbers."
    if any(type(row) is not int for row in flatten(groups)):
        return "Row numbers must be integers. These are floats, or True and False."
    if any(not 0 <= row < m for row in flatten(groups)):
        return "Some of these rows do not exist. Row numbers run from 0 to `m - 1`."
    return None


def not_parameters(result: Any, n: int) -> str | None:
    """Complain unless a challenge's result is a flat list of n finite numbers."""
    if shape(result) != (n,):
        return f"Return the final parameters alone: a flat array or list of {n} numbers."
    if not np.isfinite(result).all():
        return (
            "Your result holds `inf` or `nan`. If a run grew without limit, its learning rate is "
            "too large or its steps go uphill."
        )
    return None


def slanting_axes(rng: np.random.Generator, n: int) -> Array:
    """Return n directions at right angles, so that a valley follows no one parameter."""
    mirror = rng.uniform(0.3, 1, n)
    return np.eye(n) - 2 * np.outer(mirror, mirror) / (mirror @ mirror)


def not_predictions(result: Any, m: int) -> str | None:
    """Complain unless the result is one finite number for each of the m rows of `x_new`."""
    if shape(result) not in [(m,), (m, 1)]:
        return f"Return one number for each row of `x_new`: an array of shape ({m},)."
    if not np.isfinite(result).all():
        return "Some of your results are `nan` or infinite. Did the run diverge?"
    return None
