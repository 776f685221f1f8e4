"""Exercises for 02_loss_function."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import math

import numpy as np

from ..checking.arguments import Unseen
from ..checking.declaration import exercise
from .shared import (
    adapt_mistakes,
    averaging_mistakes,
    explain_bad_parameters,
    floats,
    gradient_mistakes,
    line_cases,
    random_values,
    with_ones,
)

_NO_HALF = "That is the whole mean squared error. J is half of it."
_NOT_SQUARED = "The residuals are not squared, so misses above and below the line can cancel."
_ABSOLUTE_VALUES = "That uses the size of each residual. J uses its square."
_SQUARED_AFTER_SUM = (
    "You add the residuals and then square. Square each one first, so none can cancel."
)


@exercise(
    hints=(
        "Make a table with a row for each point: $x$, the prediction $2 + x$, the true $y$, and "
        "the residual.",
        "The first point lies on the line, so its residual is 0. Square all three residuals, add "
        "them, and divide by $2m$ with $m = 3$.",
    ),
    mistakes={
        _NO_HALF: 5 / 3,
        "You have halved the sum of squares, but not divided by the number of points.": 5 / 2,
        "That is the sum of the squared residuals. J is half their mean.": 5,
        _NOT_SQUARED: [lambda: -1 / 2, lambda: -1],
        _ABSOLUTE_VALUES: 1 / 2,
        _SQUARED_AFTER_SUM: 9 / 6,
        "All three points count in m, even one that the line hits exactly.": 5 / 4,
        "That is the loss of the line 1 + 2x. The intercept comes first in θ.": 0,
        "Your predictions leave out the intercept.": 29 / 6,
    },
)
def loss_by_hand():
    r"""The line $2 + x$ predicts 3, 4 and 5 where the data say 3, 5 and 7. The residuals are
    $0$, $-1$ and $-2$, their squares add up to 5, and $J = 5 / (2 \cdot 3) \approx 0.83$.
    """
    return (0**2 + (-1) ** 2 + (-2) ** 2) / (2 * 3)


@exercise(
    cases=lambda rng: [
        (floats(3, 5, 9), floats(4, 1, 6)),
        *((random_values(rng, m), random_values(rng, m)) for m in (2, 5, 1, 12)),
    ],
    hints=(
        "Do what you did by hand, in the same order: residuals, squares, total, divide.",
        "`predictions - y` gives all the residuals at once, and `** 2` squares each. Add them up "
        "and divide by $2m$, where $m$ is `len(y)`. Mind the brackets round $2m$.",
    ),
    mistakes={
        _NO_HALF: lambda h, y: np.mean((h - y) ** 2),
        "That is the sum of the squared residuals. J is half their mean.": (
            lambda h, y: np.sum((h - y) ** 2)
        ),
        "You halve twice. Is the half inside the square, where it gets squared too?": (
            lambda h, y: np.mean((h - y) ** 2) / 4
        ),
        _NOT_SQUARED: [lambda h, y: np.mean(h - y) / 2, lambda h, y: np.mean(y - h) / 2],
        _ABSOLUTE_VALUES: lambda h, y: np.mean(abs(h - y)) / 2,
        _SQUARED_AFTER_SUM: [
            lambda h, y: np.sum(h - y) ** 2 / (2 * len(y)),
            lambda h, y: np.mean(h - y) ** 2 / 2,
        ],
        "You square before you subtract. It is the whole residual that gets squared.": [
            lambda h, y: np.mean(h**2 - y**2) / 2,
            lambda h, y: np.mean(h - y**2) / 2,
        ],
        "You return a number for each row. J is one number for the whole data set.": [
            lambda h, y: (h - y) ** 2 / (2 * len(y)),
            lambda h, y: (h - y) ** 2 / 2,
        ],
        **averaging_mistakes(lambda h, y: (h - y) ** 2 / 2),
    },
)
def half_mse(predictions, y):
    """Squaring stops misses in opposite directions from cancelling. Dividing by $m$ lets us
    compare data sets of different sizes. The half does not move the minimum; it is there to
    cancel the 2 that appears when we differentiate the square.
    """
    residuals = predictions - y
    return np.sum(residuals**2) / (2 * len(y))


def _gradient_for_line(gradient, x, y, theta):
    return gradient(with_ones(x), y, theta)


_SWAPPED = "Both entries are right, but in the wrong order. The intercept's comes first."


@exercise(
    cases=line_cases,
    hints=(
        "Compare the function with `gd.numerical_gradient` on three points, entry by entry. "
        "There are two separate bugs.",
        r"Set the code beside $\partial J / \partial\theta_1 = \frac{1}{m}\sum_i (h_i - y_i)\,x_i$."
        " Which way round is the subtraction? Does each residual meet its own $x_i$ before the "
        "mean is taken?",
    ),
    mistakes={
        "Two bugs are still there. One gives both entries the wrong sign. The other is in the "
        "second entry, where the order of averaging and multiplying matters.": (
            lambda x, y, t: np.mean(y - t[0] - t[1] * x) * floats(1, x.mean())
        ),
        _SWAPPED: lambda *a: fix_the_gradient(*a)[::-1],
        "One entry has the right sign and the other does not. Both use the same residuals.": [
            lambda *a: fix_the_gradient(*a) * [1, -1],
            lambda *a: fix_the_gradient(*a) * [-1, 1],
        ],
        **adapt_mistakes(_gradient_for_line, gradient_mistakes()),
    },
)
def fix_the_gradient(x, y, theta):
    """The residual is the prediction minus $y$; the other way round, the gradient points
    downhill and descent climbs. And the gradient's second entry is the mean of the
    products, not the product of the means: a miss at a large $x$ pulls harder on the line's
    tilt than the same miss near zero.
    """
    residuals = (theta[0] + theta[1] * x) - y
    return np.array([np.mean(residuals), np.mean(residuals * x)])


@exercise(
    cases=line_cases,
    hints=(
        "Follow the derivation for the squared loss, and change one link of the chain. What is "
        "the slope of $|r|$ when $r$ is positive? And when it is negative?",
        "The slope of $|r|$ is $+1$ or $-1$, which `np.sign` gives you. It takes the place of the "
        "residual in both entries of the squared loss's gradient.",
    ),
    mistakes={
        "That is the gradient of the squared loss. The slope of |r| does not grow with r.": (
            fix_the_gradient
        ),
        "You use |r| itself where the chain rule needs its slope.": [
            lambda x, y, t: abs(t[0] + t[1] * x - y) @ with_ones(x) / len(y),
            lambda x, y, t: abs((t[0] + t[1] * x - y)[:, None] * with_ones(x)).mean(0),
        ],
        "That is the loss itself. Its gradient has two entries, one for each parameter.": (
            lambda x, y, t: np.mean(abs(t[0] + t[1] * x - y))
        ),
        "That is only the entry for the intercept. The gradient has one for θ₁ as well.": (
            lambda *a: absolute_gradient(*a)[0]
        ),
        "You take the sign after averaging. Each row has a sign of its own.": (
            lambda *a: np.sign(fix_the_gradient(*a))
        ),
        "`x` is inside the sign, where its size is lost. Only the residual is inside |r|.": (
            lambda x, y, t: np.sign((t[0] + t[1] * x - y)[:, None] * with_ones(x)).mean(0)
        ),
        "Rows with a negative residual add nothing to your gradient, but |r| has a slope there "
        "too.": lambda x, y, t: (t[0] + t[1] * x > y) @ with_ones(x) / len(y),
        _SWAPPED: lambda *a: absolute_gradient(*a)[::-1],
        **adapt_mistakes(_gradient_for_line, gradient_mistakes(np.sign)),
    },
)
def absolute_gradient(x, y, theta):
    """The chain rule works as before, but the slope of $|r|$ is the sign of $r$, where the slope
    of $r^2/2$ was $r$ itself. So a point pulls equally hard however far it is from the line,
    which is why an outlier moves this fit so much less.
    """
    signs = np.sign(theta[0] + theta[1] * x - y)
    return np.array([np.mean(signs), np.mean(signs * x)])


def _past_the_outliers_cases(rng):
    # Each case has a line, and the amounts to add to some rows of y. In the last two cases the
    # outliers are within the range of the other targets, so only their residuals reveal them.
    for (intercept, slope), outliers in [
        ((1, 2), {27: 20, 28: 25}),
        ((-2.5, -1), {3: 30, 8: 12, 14: 45, 15: 9, 22: 18, 26: 60}),
        ((2, 0.5), {1: -14, 4: -8, 12: 25, 24: 11, 29: 16}),
        ((0.5, -2.8), {0: -12, 3: -9, 6: -8, 23: 7, 25: 10, 28: 11}),
        ((-1.5, 2.6), {2: 9, 4: 12, 7: 6, 9: 7}),
    ]:
        line = intercept * rng.uniform(-1, 1), slope
        # x is evenly spaced, so that the outliers are never the only points at one end.
        x = (np.linspace(-2.9, 2.9, 30) + random_values(rng, 30) / 30).round(2)
        new_x = random_values(rng, 200)
        y, new_y = (with_ones(rows) @ line + rng.normal(0, 0.2, len(rows)) for rows in (x, new_x))
        y[list(outliers)] += list(outliers.values())
        order = rng.permutation(30)
        yield x[order], y[order].round(2), Unseen((new_x, new_y))


def _judge_past_the_outliers(result, x, y, new_rows):
    if complaint := explain_bad_parameters(result, 2):
        return complaint
    new_x, new_y = new_rows

    def rmse(theta):
        return math.dist(with_ones(new_x) @ theta, new_y) / math.sqrt(len(new_y))

    if rmse(result) < 0.5:
        return None
    if math.dist(result, np.polyfit(x, y, 1)[::-1]) < 0.1:
        advice = "That is the least-squares line, and the outliers have pulled it away."
    elif rmse(result[::-1]) < 0.5:
        advice = "The two numbers are in the wrong order. The intercept comes first."
    else:
        slope, intercept = np.polyfit(new_x, new_y, 1)
        advice = (
            f"Your intercept is off by {result[0] - intercept:+.2g} and your slope by "
            f"{result[1] - slope:+.2g}. Try your method on the practice rows. Do outliers still "
            "pull on the line? If you descend, has the run arrived, and has it stopped jumping?"
        )
    return f"On new rows your line has an RMSE of {rmse(result):.3g}, and the goal is 0.5. {advice}"


@exercise(
    cases=_past_the_outliers_cases,
    judge=_judge_past_the_outliers,
    hints=(
        "The squared loss lets a few large residuals decide the line. Which loss in this lesson "
        "preferred the line through the good points? Lesson 01 showed how to walk down any loss.",
        "Start at `np.zeros(2)`, and repeat `theta = theta - learning_rate * gradient` with the "
        "gradient of Exercise 4. That gradient does not shrink near the minimum, so keep the "
        "learning rate small: try 0.05, for 300 iterations.",
    ),
)
def past_the_outliers(x, y):
    """This is gradient descent on the absolute loss. A row's pull depends on the sign of its
    residual and not on its size, so a few outliers cannot outweigh the many good rows. The steps
    do not shrink at the minimum, so the line keeps moving a little, and a small learning rate
    keeps that movement small. Another good method is to drop the row with the largest residual,
    fit again, and repeat.
    """
    theta = np.zeros(2)
    for _ in range(300):
        signs = np.sign(theta[0] + theta[1] * x - y)
        theta = theta - 0.05 * np.array([np.mean(signs), np.mean(signs * x)])
    return theta
