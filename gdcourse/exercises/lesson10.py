"""Exercises for 10_classification."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import math
from functools import partial

import numpy as np

from ..checking.arguments import Unseen
from ..checking.declaration import exercise
from .shared import (
    NO_INTERCEPT,
    averaging_mistakes,
    explain_bad_predictions,
    floats,
    random_values,
    with_ones,
)


def _sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


@exercise(
    hints=(
        "There are two steps. Which score gives a probability of 0.9? Which $x$ gives that score?",
        r"Turn $1 / (1 + e^{-z}) = 0.9$ upside down, subtract 1, and take the logarithm of both "
        r"sides. Then solve $-3 + 2x = z$.",
    ),
    mistakes={
        "That is the decision boundary, where the probability is 0.5.": 1.5,
        "That makes the score 0.9. The probability is the sigmoid of the score.": 1.95,
        "That is the score that you need. Now find the `x` that gives it.": np.log(9),
        "There, class 0 has the probability 0.9. Check the signs.": (3 - np.log(9)) / 2,
        "Use the natural logarithm, `np.log`, and not the one to base 10.": (3 + np.log10(9)) / 2,
        "The logarithm does not undo the whole sigmoid. Get `exp(-z)` alone on one side first.": (
            (3 + np.log(0.9)) / 2
        ),
        "To undo the intercept of -3, add 3 to the score.": (np.log(9) - 3) / 2,
        "That is the probability at x = 0.9. The question goes the other way.": _sigmoid(-1.2),
    },
)
def sure_enough():
    r"""Solving $h = 1 / (1 + e^{-z})$ for the score gives $z = \log(h / (1 - h))$. So a score is
    the logarithm of the odds, and odds of 9 to 1 need $z = \log 9 = 2.197$. That is reached at
    $x = 2.599$.
    """
    return (np.log(0.9 / 0.1) + 3) / 2


def _logistic_gradient_cases(rng):
    yield with_ones(floats(1, 2, 4)), floats(0, 1, 1), floats(-1, 1)
    for m, n in [(5, 3), (4, 4), (2, 3), (1, 2), (4, 1), (9, 5)]:
        yield (
            with_ones(random_values(rng, m, n - 1)),
            1.0 * (np.arange(m) % 3 == 0),
            random_values(rng, n) / 2,
        )


def _gradient_with(derivative):
    """Return a gradient function, given a row's loss's derivative with respect to its score."""
    return lambda X, y, theta: X.T @ derivative(X @ theta, y) / len(y)


@exercise(
    cases=_logistic_gradient_cases,
    hints=(
        "Lesson 04's gradient multiplied each row's residual by its features, and took the mean. "
        "What takes the place of the residual here?",
        "Compute the scores `X @ theta`, and turn them into probabilities `h`. Then `h - y` holds "
        "one slope for each row, and `X.T` combines them into one for each parameter.",
    ),
    mistakes={
        "You use the raw scores as `h`, which gives the gradient of linear regression. Put them "
        "through the sigmoid first.": _gradient_with(lambda z, y: z - y),
        "The sign is the wrong way round, so descent would climb. The slope is `h - y`.": (
            _gradient_with(lambda z, y: y - _sigmoid(z))
        ),
        "Your sigmoid falls as the score rises. Its exponent is minus the score.": (
            _gradient_with(lambda z, y: _sigmoid(-z) - y)
        ),
        "The factor `h * (1 - h)` is already in `h - y`, where it has cancelled. With it, you have "
        "the gradient of the squared error.": (
            _gradient_with(lambda z, y: (_sigmoid(z) - y) * _sigmoid(z) * _sigmoid(-z))
        ),
        "The label is inside your sigmoid. Take the sigmoid of the score, and then subtract `y`.": (
            _gradient_with(lambda z, y: _sigmoid(z - y))
        ),
        "You round the probabilities to 0 or 1. The gradient needs them as they are.": (
            _gradient_with(lambda z, y: 1.0 * (z > 0) - y)
        ),
        "Your sigmoid needs brackets round its denominator. Python reads `1 / 1 + a` as `1 + a`.": (
            _gradient_with(lambda z, y: 1 + np.exp(-z) - y)
        ),
        "Those are the slopes against the scores, one for each row. Combine them with the "
        "features to get one for each parameter.": lambda X, y, theta: _sigmoid(X @ theta) - y,
        NO_INTERCEPT: lambda X, y, theta: logistic_gradient(X, y, np.r_[0, theta[1:]]),
        **averaging_mistakes(lambda X, y, theta: X * (_sigmoid(X @ theta) - y)[:, None]),
    },
)
def logistic_gradient(X, y, theta):
    """A row's loss has the slope $h - y$ against its score, and the score's slope against a
    parameter is that parameter's feature. `X.T @` multiplies the two and adds up the rows.
    """
    h = 1 / (1 + np.exp(-(X @ theta)))
    return X.T @ (h - y) / len(y)


def _row_losses(scores, y):
    return np.logaddexp(0, (1 - 2 * y) * scores)


def _loss_from_probabilities(scores, y, guard=lambda h: h):
    h = _sigmoid(scores)
    return -np.mean(y * np.log(guard(h)) + (1 - y) * np.log(guard(1 - h)))


def _loss_from_clipped_probabilities(scores, y, epsilon):
    h = np.clip(_sigmoid(scores), epsilon, 1 - epsilon)
    return -np.mean(np.log(np.where(y, h, 1 - h)))


_LOSSES_WITH_EPSILON = [
    loss
    for epsilon in 10.0 ** -np.arange(6, 17)
    for loss in (
        partial(_loss_from_probabilities, guard=partial(np.add, epsilon)),
        partial(_loss_from_probabilities, guard=partial(np.maximum, epsilon)),
        partial(_loss_from_clipped_probabilities, epsilon=epsilon),
    )
]


@exercise(
    cases=lambda rng: [
        (floats(0, 2, -1), floats(1, 0, 0)),
        *((random_values(rng, m), 1.0 * (np.arange(m) % 3 == 0)) for m in (1, 4, 7)),
        (floats(1000, -1000, 1), floats(1, 0, 1)),
        (floats(-1000, 2), floats(1, 1)),
        (floats(1000, -1000, 0), floats(0, 1, 1)),
    ],
    hints=(
        r"Write $1 - h$ as one fraction, and multiply its top and bottom by $e^z$. Compare the "
        r"result with the sigmoid.",
        r"$1 - h = 1 / (1 + e^z)$, so a row with $y = 0$ costs $\log(e^0 + e^z)$. A row with "
        r"$y = 1$ costs the same with $-z$. Use `np.logaddexp` for both, and let `y` choose.",
    ),
    mistakes={
        "You are right for small scores, but at ±1000 the probability is rounded to 0 or 1, or "
        "`exp` overflows. Go from the score to the loss with `np.logaddexp`.": [
            _loss_from_probabilities,
            lambda z, y: -np.mean(np.log(_sigmoid((2 * y - 1) * z))),
            lambda z, y: np.mean(np.log(1 + np.exp(z)) - y * z),
            lambda z, y: np.mean([math.log(1 + math.exp(a)) for a in (1 - 2 * y) * z]),
        ],
        "Keeping the probability away from 0 and 1 gives a finite loss, but the wrong one. A row "
        "that is wrong with a score of 1000 should cost 1000. Do not compute `h` at all.": (
            _LOSSES_WITH_EPSILON
        ),
        "`np.logaddexp` takes the exponents. The 1 in `1 + exp(z)` is `exp(0)`, so give it 0.": (
            lambda z, y: np.mean(np.logaddexp(1, (1 - 2 * y) * z))
        ),
        "`-log(1 - h)` is not 1 minus `-log(h)`. Write `1 - h` as one fraction first.": (
            lambda z, y: np.mean(np.where(y, np.logaddexp(0, -z), 1 - np.logaddexp(0, -z)))
        ),
        "The two labels are swapped. A large positive score should cost little when `y` is 1.": (
            lambda z, y: cross_entropy(z, 1 - y)
        ),
        "Your loss is negative. `np.logaddexp(0, -z)` is already minus the logarithm of `h`.": (
            lambda z, y: -cross_entropy(z, y)
        ),
        "Only the rows with `y = 1` count in your loss. The others cost `-log(1 - h)`.": (
            lambda z, y: np.mean(y * _row_losses(z, y))
        ),
        "You treat every row as if it had the same label. Let `y` choose each row's formula.": [
            lambda z, y: cross_entropy(z, 0 * y),
            lambda z, y: cross_entropy(z, 0 * y + 1),
        ],
        "A stray half has come along from the squared error. Cross-entropy has none.": (
            lambda z, y: cross_entropy(z, y) / 2
        ),
        "You put probabilities where the formula takes scores. Leave out the sigmoid.": (
            lambda z, y: cross_entropy(_sigmoid(z), y)
        ),
        "Those are the losses of the separate rows. Return their mean.": _row_losses,
        **averaging_mistakes(_row_losses),
    },
)
def cross_entropy(scores, y):
    r"""A row costs $\log(1 + e^{-z})$ if its label is 1, and $\log(1 + e^z)$ if it is 0. Neither
    needs $h$, so nothing is rounded to 0 or 1. A confidently wrong row costs about the size of
    its score.
    """
    if_one, if_zero = np.logaddexp(0, -scores), np.logaddexp(0, scores)
    return np.mean(y * if_one + (1 - y) * if_zero)


def _divide_by_sum(values, axis=1, keepdims=True):
    return values / values.sum(axis=axis, keepdims=keepdims)


def _shifted_exp(scores, axis=1, keepdims=True):
    return np.exp(scores - scores.max(axis=axis, keepdims=keepdims))


@exercise(
    cases=lambda rng: [
        (floats([0, 0, 0], [2, 1, 0]),),
        *((random_values(rng, m, k),) for m, k in [(3, 3), (1, 4), (5, 2)]),
        (floats([1000, 999, 0], [-1000, -1001, -1002]),),
        (floats([1000, -1000], [0, 1], [-1000, 1000]),),
    ],
    hints=(
        "Each row is a problem of its own. It needs its own largest score, and its own total.",
        "Subtract `scores.max(axis=1, keepdims=True)`, and take `np.exp`. A column of shape "
        "`(m, 1)` is broadcast along each row, so divide by the totals in the same way.",
    ),
    mistakes={
        "You are right for small scores, but `np.exp(1000)` overflows. Subtract each row's largest "
        "score first.": lambda z: _divide_by_sum(np.exp(z)),
        "You subtract the largest score of the whole table. A row far below it then becomes 0 / 0. "
        "Subtract each row's own largest score.": lambda z: _divide_by_sum(_shifted_exp(z, None)),
        "Subtracting the mean or the smallest score can still leave a huge one. Subtract each "
        "row's largest.": [
            lambda z: _divide_by_sum(np.exp(z - z.mean(axis=1, keepdims=True))),
            lambda z: _divide_by_sum(np.exp(z - z.min(axis=1, keepdims=True))),
        ],
        "Your whole table adds up to 1. Each row should, so divide by each row's own total.": [
            lambda z: _divide_by_sum(_shifted_exp(z), None),
            lambda z: _divide_by_sum(_shifted_exp(z, None), None),
            lambda z: _divide_by_sum(np.exp(z), None),
        ],
        "Your columns add up to 1. The classes lie along each row, which is `axis=1`.": [
            lambda z: _divide_by_sum(_shifted_exp(z), 0),
            lambda z: _divide_by_sum(_shifted_exp(z, 0), 0),
            lambda z: _divide_by_sum(np.exp(z), 0),
        ],
        "Without `keepdims=True`, the rows' totals or largest scores form a flat array, which "
        "NumPy matches with the columns. Keep them as a column, of shape (m, 1).": [
            lambda z: _divide_by_sum(_shifted_exp(z), keepdims=False),
            lambda z: _divide_by_sum(_shifted_exp(z, keepdims=False)),
            lambda z: _divide_by_sum(_shifted_exp(z, keepdims=False), keepdims=False),
        ],
        "Your rows do not add up to 1. Divide each by its total.": [_shifted_exp, _sigmoid],
        "You divide the scores themselves by their total, so a probability can be negative. Take "
        "`np.exp` first.": _divide_by_sum,
    },
)
def softmax(scores):
    """After the subtraction, each row's largest power is exactly 1. So nothing overflows, and no
    total is 0. The tiny powers may be rounded to 0, which does no harm.
    """
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


_ALLOWED_EXTRA_LOSS = 0.04


def _will_it_crack_cases(rng):
    # In the second case all the new temperatures are high, so an answer that standardises them by
    # their own mean is wrong.
    for centre, radius, coolest in [((1060, 11), (120, 4.5), 900), ((1150, 8), (140, 3.5), 1100)]:
        known = rng.uniform([900, 4], [1300, 16], size=(600, 2))
        x = np.vstack([known, rng.uniform([coolest, 4], [1300, 16], size=(2000, 2))]).round(1)
        truth = _sigmoid(3 * (((x - centre) / radius) ** 2).sum(axis=1) - 4)
        y = 1.0 * (rng.random(len(x)) < truth)
        yield x[:600], y[:600], x[600:], Unseen((y[600:], truth[600:]))


def _judge_will_it_crack(result, x, y, x_new, unseen):
    if complaint := explain_bad_predictions(result, len(x_new)):
        return complaint
    h, (labels, truth) = np.ravel(result), unseen
    if h.min() < 0 or h.max() > 1:
        return (
            f"Your results run from {h.min():.3g} to {h.max():.3g}, and a probability lies between "
            "0 and 1. Are these scores that have not been through the sigmoid?"
        )
    # The probability of each row's actual label, under the answer and under the true model.
    predicted, ideal = (np.where(labels, p, 1 - p) for p in (h, truth))
    if predicted.min() == 0:
        return (
            f"You gave a probability of exactly 0 to what happened to {np.sum(predicted == 0):,} "
            "new pots, so your cross-entropy is infinite. Return probabilities, not labels. If you "
            "did, the scores are huge: standardise the features, or lower the learning rate."
        )
    loss, goal = -np.log(predicted).mean(), _ALLOWED_EXTRA_LOSS - np.log(ideal).mean()
    if loss <= goal:
        return None
    accuracy = np.mean(predicted > 0.5)
    if accuracy < 0.3:
        advice = "Is that the probability that the pot stays whole?"
    elif accuracy < np.mean(ideal > 0.5) - 0.05:
        advice = (
            "The boundary is in the wrong place. Which features would let it bend round the whole "
            "pots? Standardise before you make them, and scale `x_new` exactly as you scaled `x`. "
            "If you have done all that, train for longer."
        )
    elif np.mean(np.maximum(h, 1 - h)) < accuracy:
        advice = (
            "The boundary is good, but the model is too unsure. Is the loss still falling? It "
            "falls much faster if you standardise before you make new features."
        )
    else:
        advice = "The boundary is good, but the model is too sure. Does the loss fall steadily?"
    return (
        f"Your cross-entropy on new pots is {loss:.3f}, and the goal is {goal:.3f} or less. "
        f"Your accuracy is {accuracy:.0%}. {advice}"
    )


@exercise(
    cases=_will_it_crack_cases,
    judge=_judge_will_it_crack,
    hints=(
        "No straight line goes round an oval. The score must be low in the middle and high on "
        "every side. Which simple function of a feature is like that?",
        "Standardise with the mean and standard deviation of `x`. Use five columns: ones, the two "
        "features, and their squares. Descend on the cross-entropy for a few thousand steps at "
        "rate 1. Then make the same columns from `x_new`, and return the sigmoid of their scores.",
    ),
)
def will_it_crack(x, y, x_new):
    """With the squares as extra features, the places where the score is 0 can form an oval. The
    model is still linear in theta, so its gradient is unchanged. Standardising before squaring
    keeps each feature from being almost collinear with its square.
    """

    def design(rows):
        scaled = (rows - x.mean(axis=0)) / x.std(axis=0)
        return np.column_stack([np.ones(len(rows)), scaled, scaled**2])

    X, theta = design(x), np.zeros(5)
    for _ in range(2000):
        h = 1 / (1 + np.exp(-(X @ theta)))
        theta = theta - X.T @ (h - y) / len(y)  # The learning rate is 1.
    return 1 / (1 + np.exp(-(design(x_new) @ theta)))
