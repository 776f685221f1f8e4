"""Exercises for 05_sgd."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

from functools import lru_cache, partial
from operator import index

import numpy as np

from ..checking.arguments import Budget, Unseen
from ..checking.declaration import exercise
from ..checking.values import flatten, shape
from .lesson04 import matrix_gradient
from .shared import (
    NO_LEARNING_RATE,
    adapt_mistakes,
    explain_bad_row_numbers,
    floats,
    gradient_mistakes,
    random_values,
    with_ones,
)


@exercise(
    hints=(
        "Each batch is one step. How many batches does one epoch need to use every row?",
        "64 does not go into 1,000 exactly. Count the full batches, add one for the rows left "
        "over, and repeat for each epoch.",
    ),
    mistakes={
        "You dropped the short batch. The rows left over get a step too, in every epoch.": 75,
        "That is one epoch. There are five.": 16,
        "That is only the full batches of one epoch.": 15,
        "Round within each epoch: a batch never runs on into the next epoch, and a short batch "
        "is still a whole step.": [lambda: 78.125, lambda: 78, lambda: 79],
        "There is a short batch in every epoch, not just in one.": 76,
        "That counts rows. There is one step for each batch.": 5000,
        "That would be one step an epoch, as in full-batch descent.": 5,
    },
)
def count_the_steps():
    """Fifteen full batches use 960 rows, and the other 40 make a short sixteenth. Five epochs
    are therefore 80 steps. For the same reading of the data, full-batch descent would have
    taken 5.
    """
    return 5 * (15 + 1)


def _fix_the_shuffle_cases(rng):
    for m, n in [(5, 2), (4, 4), (12, 3), (30, 2)]:
        x = rng.permutation(m * (n - 1)).reshape(m, n - 1)
        yield with_ones(x), 10.0 * x[:, 0] + 5, np.random.default_rng(m)


def _judge_fix_the_shuffle(result, X, y, rng):
    if not isinstance(result, list) or [shape(part) for part in result] != [X.shape, y.shape]:
        return "Return two arrays, `X` and then `y`, each in the shape it came in."
    rows, targets = result
    if any(row not in X.tolist() for row in rows):
        return "Numbers have moved within the rows of `X`. Each row must move as a whole."
    if sorted(rows) != sorted(X.tolist()):
        return "Some rows appear twice and others not at all. A shuffle keeps each row once."
    if sorted(zip(rows, targets)) != sorted(zip(X.tolist(), y.tolist())):
        return (
            "`X` and `y` are shuffled apart: rows have ended up with other rows' targets. "
            "Both must be put in one and the same order."
        )
    if len(y) > 10 and _is_mostly_consecutive([y.tolist().index(target) for target in targets]):
        return "The rows are still paired, but they are not in a random order."
    return None


def _is_mostly_consecutive(rows):
    """Return whether most neighbouring row numbers differ by 1, which is rare after a shuffle."""
    return np.mean(abs(np.diff(rows)) == 1) > 0.8


@exercise(
    cases=_fix_the_shuffle_cases,
    judge=_judge_fix_the_shuffle,
    hints=(
        "Try it on three rows and look at which target each row ends up with. How many different "
        "random orders does the function draw?",
        "Shuffle the row *numbers*, once: `rng.permutation(len(y))`. Indexing an array with those "
        "numbers puts its rows in that order.",
    ),
)
def fix_the_shuffle(X, y, rng):
    """Each call of `rng.permutation` draws a new order, so two calls gave every row some other
    row's target. Nothing crashes, but the pattern that we want to learn is gone. Draw one order
    and use it for both.
    """
    order = rng.permutation(len(y))
    return X[order], y[order]


def _minibatches_cases(rng):
    small = [(5, 2), (6, 3), (5, 8), (4, 1), (7, 7), (11, 4), (1, 3)]
    for m, batch_size in [*small, (43, 8), (36, 6), (47, 10), (int(rng.integers(50, 90)), 12)]:
        yield m, batch_size, np.random.default_rng(m)


def _judge_minibatches(batches, m, batch_size, rng):
    if not isinstance(batches, list) or (batches and not isinstance(batches[0], list)):
        return "Return a list of batches, each of them an array of row numbers."
    if complaint := explain_bad_row_numbers(batches, m):
        return complaint
    rows, sizes = flatten(batches), [len(batch) for batch in batches]
    full, left_over = divmod(m, batch_size)
    if len(set(rows)) < len(rows):
        return (
            "Some rows appear more than once. An epoch deals out each row exactly once, so all "
            "its batches must come from a single shuffle."
        )
    if left_over and sizes == [batch_size] * full:
        return "The short last batch is dropped. The rows left over need a batch too."
    if sizes == [batch_size] and m > batch_size:
        return "There is only the first batch. Is `return` inside the loop?"
    if len(rows) < m:
        return "Some rows are in no batch. An epoch uses every row from 0 to `m - 1`."
    if 0 in sizes:
        return "One batch is empty, and the mean gradient of no rows is not a number."
    if sorted(sizes, reverse=True) != [batch_size] * full + [left_over] * bool(left_over):
        return "Each batch should have `batch_size` rows, except for one that takes what is left."
    if m < 30:  # With few rows, a correct shuffle can give any order by chance.
        return None
    if rows in (sorted(rows), sorted(rows, reverse=True)):
        return "The rows are not shuffled, so every epoch would have the same batches."
    if all(np.ptp(batch) < len(batch) for batch in batches) or _is_mostly_consecutive(rows):
        return (
            "Each batch is a block of neighbouring rows, so the same rows always travel together. "
            "Shuffle all the rows before you cut them into batches."
        )
    if left_over > 5 and np.ptp(min(batches, key=len)) < left_over:
        return (
            "The rows left over are never shuffled, so the short batch is the same in every "
            "epoch. Shuffle all `m` rows, and let the short batch take whichever come last."
        )
    return None


@exercise(
    cases=_minibatches_cases,
    judge=_judge_minibatches,
    hints=(
        "Think of dealing cards: shuffle the whole pack once, then deal from the top until none "
        "are left.",
        "`rng.permutation(m)` is the shuffled pack. `range(0, m, batch_size)` gives the place "
        "where each batch starts. A slice that runs past the end just stops there.",
    ),
)
def minibatches(m, batch_size, rng):
    """One shuffle, cut into slices, uses every row exactly once and mixes them differently in
    each epoch. A slice stops at the end of the array, so the short last batch needs no special
    care, even when `batch_size` is larger than `m`.
    """
    order = rng.permutation(m)
    batches = []
    for first in range(0, m, batch_size):
        batches.append(order[first : first + batch_size])
    return batches


def _sgd_epoch_cases(rng):
    batches = [np.array([2, 0]), np.array([1])]
    yield with_ones(floats(1, 2, 4)), floats(4, 1, 6), floats(1, 2), 0.1, batches
    for n, sizes, rate in [(3, [3, 3, 1], 0.05), (2, [4], 0.2), (4, [2, 4, 1, 3], 0.03)]:
        m = sum(sizes)
        batches = np.split(rng.permutation(m), np.cumsum(sizes)[:-1])
        yield (
            with_ones(random_values(rng, m, n - 1)),
            random_values(rng, m),
            random_values(rng, n),
            rate,
            batches,
        )


def _run_epoch(gradient, X, y, theta, rate, batches):
    for rows in batches:
        theta = theta - rate * gradient(X[rows], y[rows], theta)
    return theta


def _epoch_dividing_by(count):
    """Return a wrong answer that divides each batch's summed gradient by `count(y, batches)`."""
    return lambda X, y, theta, rate, batches: _run_epoch(
        lambda *a: matrix_gradient(*a) * len(a[1]) / count(y, batches), X, y, theta, rate, batches
    )


def _epoch_with_changed_batches(change):
    """Return a wrong answer that runs the epoch on `change(batches)`."""
    return lambda X, y, theta, rate, batches: sgd_epoch(X, y, theta, rate, change(batches))


def _epoch_with_all_gradients_at_start(X, y, theta, rate, batches, combine):
    return theta - rate * combine([matrix_gradient(X[b], y[b], theta) for b in batches], axis=0)


@exercise(
    cases=_sgd_epoch_cases,
    hints=(
        "This is ordinary descent, except that each step pretends that its batch is the whole "
        "data set.",
        "Loop over `batches`. `X[rows]` and `y[rows]` pick out one batch. Compute their gradient "
        "as in lesson 04, dividing by the number of rows in *this* batch, and step at once.",
    ),
    mistakes={
        "You divide each batch's gradient by the size of the whole data set. A mean over a batch "
        "divides by that batch's size.": _epoch_dividing_by(lambda y, batches: len(y)),
        "You divide every batch by the same size, but the batches are not all equally long.": [
            _epoch_dividing_by(lambda y, batches: len(batches[0])),
            _epoch_dividing_by(lambda y, batches: max(map(len, batches))),
        ],
        "You divide by the number of batches. A batch's mean divides by the rows in it.": (
            _epoch_dividing_by(lambda y, batches: len(batches))
        ),
        "Only the first batch gets a step. Is `return` inside the loop over the batches?": (
            _epoch_with_changed_batches(lambda batches: batches[:1])
        ),
        "Only the last batch has any effect. Each step must happen inside the loop, and start "
        "where the one before ended.": _epoch_with_changed_batches(lambda batches: batches[-1:]),
        "One batch is skipped. Every batch gets a step, a short one too.": [
            _epoch_with_changed_batches(lambda batches: batches[1:]),
            _epoch_with_changed_batches(lambda batches: batches[:-1]),
            _epoch_with_changed_batches(
                lambda batches: [b for b in batches if len(b) >= len(batches[0])]
            ),
        ],
        "The rows of `X` and the entries of `y` do not match. Pick both with the batch's row "
        "numbers.": lambda X, y, theta, rate, batches: _run_epoch(
            lambda rows, _, t: matrix_gradient(rows, y[: len(rows)], t), X, y, theta, rate, batches
        ),
        "Every step uses all the rows. Pick out the batch's own rows of `X` and `y`.": (
            _epoch_with_changed_batches(lambda batches: [np.concatenate(batches)] * len(batches))
        ),
        "You step after every row. Take one step for each batch, with its mean gradient.": (
            _epoch_with_changed_batches(lambda batches: np.concatenate(batches)[:, None])
        ),
        "Every gradient is measured at the starting theta. Each batch should see theta as the "
        "batch before left it.": [
            partial(_epoch_with_all_gradients_at_start, combine=np.sum),
            partial(_epoch_with_all_gradients_at_start, combine=np.mean),
            _epoch_with_changed_batches(lambda batches: [np.concatenate(batches)]),
        ],
        NO_LEARNING_RATE: lambda X, y, theta, rate, batches: sgd_epoch(X, y, theta, 1, batches),
        **adapt_mistakes(_run_epoch, gradient_mistakes()),
    },
)
def sgd_epoch(X, y, theta, learning_rate, batches):
    """Each batch gives an estimate of the full gradient, and we step on it straight away, so the
    next batch starts from a better place. Dividing by the batch's own size keeps that estimate
    on the right scale, for a short batch too.
    """
    for rows in batches:
        residuals = X[rows] @ theta - y[rows]
        gradient = X[rows].T @ residuals / len(rows)
        theta = theta - learning_rate * gradient
    return theta


CALLS, LOSS_GOAL = 2000, 0.01


@lru_cache(2 * CALLS)  # Grading uses the same batches for every student.
def _make_batch(best, stds, noise, k):
    """Generate the 20 rows of batch `k`, with independent features."""
    rng = np.random.default_rng([len(best), k])
    X = rng.normal(size=(20, len(best))) * stds
    return X, X @ best + rng.normal(0, noise, 20)


def _batch_gradient(best, stds, noise, theta, k):
    return matrix_gradient(*_make_batch(best, stds, noise, index(k)), theta)


def _settle_down_cases(rng):
    for n, noise in [(40, 2), (30, 2)]:
        best, stds = rng.normal(0, 20, n), np.linspace(0.6, 1.2, n)
        gradient = partial(_batch_gradient, tuple(best.tolist()), tuple(stds.tolist()), noise)
        budget = Budget("the gradient at theta of mini-batch k", gradient, calls=CALLS)
        yield budget, np.zeros(n), Unseen((best, stds))


@np.errstate(all="ignore")  # A run that diverged returns huge numbers.
def _judge_settle_down(theta, gradient, start, unseen):
    best, stds = unseen
    if shape(theta) != start.shape:
        return f"Return one theta, with the shape of `start`, which is {start.shape}."
    error = np.array(theta, dtype=float) - best
    excess_losses = (stds * error) ** 2 / 2  # how much each parameter adds to the minimum loss
    gap = excess_losses.sum()
    if gap <= LOSS_GOAL:
        return None
    if not gap <= np.sum((stds * (start - best)) ** 2) / 2:
        return "Your run diverged. Step against the gradient, and begin with a lower learning rate."
    # Noise puts parameters on both sides of their best values. A run that is too slow leaves them
    # on the side where they started.
    if excess_losses[error * (start - best) > 0].sum() > 0.85 * gap:
        advice = (
            "The run has not arrived yet. Use all the calls, with a new `k` each time. Begin with "
            "a higher learning rate, or keep it high for longer."
        )
    else:
        advice = "Much of that is the noise floor. Keep the rate high at first, and end it lower."
    return f"Your loss is {gap:.3g} above the minimum, and the goal is {LOSS_GOAL}. {advice}"


@exercise(
    cases=_settle_down_cases,
    judge=_judge_settle_down,
    hints=(
        "A high learning rate arrives, and a low one has a low noise floor. Plot the practice "
        "loss against the step on a logarithmic axis, to see when a rate has done all it can.",
        r"Let the rate decay as $\alpha_0 / (1 + k / K)$. Choose $\alpha_0$ about as large as is "
        "stable, and then $K$ so that the last rate is about 0.0025.",
    ),
)
def settle_down(gradient, start):
    """The early steps are long enough to cover the distance, and the late ones are short enough
    to average the noise of many batches. Many schedules work. So does another method: keep the
    rate high, and return the mean of the second half of the path, which jitters round the minimum.
    """
    theta = start
    for step in range(2000):
        theta = theta - 0.2 / (1 + step / 25) * gradient(theta, step)
    return theta
