"""Exercises for 04_vectorized_gd."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import numpy as np

from ..checking.arguments import Unseen
from ..checking.checker import COLUMN_MINUS_FLAT
from ..checking.declaration import exercise
from ..checking.values import shape
from .shared import (
    NO_INTERCEPT,
    averaging_mistakes,
    design_matrix_cases,
    floats,
    gradient_mistakes,
    random_values,
    with_ones,
)


@exercise(
    hints=(
        "Think of `thetas` as seven parameter vectors standing side by side. What does `X` make "
        "of one of them?",
        "In `(a, b) @ (b, c)` the two inner sizes must match, and they are summed away. The outer "
        "two remain, in the same order.",
    ),
    mistakes={
        "The sizes are right, but in the wrong order. The rows come from the left factor.": (7, 50),
        "The 4 is the size that the two factors share. It is summed over and disappears.": [
            lambda: (50, 4),
            lambda: (4, 7),
            lambda: (4, 4),
            lambda: (50, 4, 7),
            lambda: (50, 4, 4, 7),
        ],
        "That would be right for one parameter vector. Here there are seven.": [
            lambda: (50,),
            lambda: (50, 1),
        ],
        "That is how many entries there are. A shape gives the rows and the columns.": 350,
    },
)
def product_shape():
    """Each of the 50 rows of `X` meets each of the 7 columns of `thetas`, and each meeting sums
    4 products into one number. So column `k` of the result holds the 50 predictions of
    parameter vector `k`: seven models tried in one product.
    """
    return (50, 7)


@exercise(
    cases=design_matrix_cases,
    hints=(
        "Follow the shapes. The residuals are `(m,)`, `X` is `(m, n)`, and the gradient must come "
        "out as `(n,)`.",
        "`X @ theta - y` gives the residuals. Entry `j` of the gradient pairs them with *column* "
        "`j` of `X`, but `@` works along the rows of its left factor. `X.T` turns columns into "
        "rows. Then remember the mean.",
    ),
    mistakes={
        **gradient_mistakes(),
        "`X` needs transposing in the second product. As it stands that product fits only when "
        "`X` is square, and is wrong even then.": lambda X, y, t: X @ (X @ t - y) / len(y),
        "You multiply with `*`, entry by entry, and nothing adds up over the rows. `@` multiplies "
        "and adds.": [
            lambda X, y, t: X.T * (X @ t - y) / len(y),
            lambda X, y, t: X * (X @ t - y)[:, None] / len(y),
        ],
        "You add up over the parameters too. The gradient keeps one slope for each.": [
            lambda *a: matrix_gradient(*a).sum(),
            lambda *a: matrix_gradient(*a).mean(),
            lambda X, y, t: matrix_gradient(X, y, t).mean() * len(y),
        ],
        "You divide by the number of entries in `X`. The mean is over its rows alone.": (
            lambda X, y, t: X.T @ (X @ t - y) / X.size
        ),
        "Brackets are missing: `@` is done before `-`, so `y` is subtracted too late.": (
            lambda X, y, t: (X.T @ X @ t - y) / len(y)
        ),
    },
)
def matrix_gradient(X, y, theta):
    """`X @ theta` is the loop that made each prediction. `X.T @ residuals` is the loop that
    added residual times feature over the rows, for every column at once:
    `(n, m) @ (m,)` gives `(n,)`, one slope for each parameter.
    """
    residuals = X @ theta - y
    return X.T @ residuals / len(y)


@exercise(
    cases=design_matrix_cases,
    hints=(
        "Print `residuals.shape`. With $m$ rows there should be $m$ residuals. How many are there?",
        "`X @ theta` has become a column, `(m, 1)`, while `y` is flat, `(m,)`. Find the line that "
        "made it a column, and ask whether you need that line at all.",
    ),
    mistakes={
        COLUMN_MINUS_FLAT: [
            lambda X, y, t: np.sum(((X @ t)[:, None] - y) ** 2) / (2 * len(y)),
            lambda X, y, t: np.mean(((X @ t)[:, None] - y) ** 2) / 2,
        ],
        "The shapes are right now, but the half in J has gone.": lambda *a: 2 * fix_the_shapes(*a),
        NO_INTERCEPT: lambda X, y, t: fix_the_shapes(X[:, 1:], y, t[1:]),
        **averaging_mistakes(lambda X, y, t: (X @ t - y) ** 2 / 2),
    },
)
def fix_the_shapes(X, y, theta):
    """Reshaping `theta` made the predictions a column, `(m, 1)`. Subtracting a flat `y` from a
    column does not fail: NumPy compares every prediction with every target, and the sum runs
    over $m^2$ numbers. Keep all vectors flat and there is one residual a row.
    """
    residuals = X @ theta - y
    return np.sum(residuals**2) / (2 * len(y))


@exercise(
    cases=lambda rng: [
        (floats(10, 6), floats(5), floats(4)),
        *(
            (random_values(rng, d + 1), 5 * random_values(rng, d), 4 + random_values(rng, d))
            for d in (2, 1, 3, 5)
        ),
    ],
    hints=(
        r"Write out the fitted line for one feature, $\phi_0 + \phi_1 (x - \mu) / \sigma$, with "
        r"mean $\mu$ and standard deviation $\sigma$. Multiply out the bracket. What multiplies "
        "$x$, and what is left over?",
        "Each new slope is the old slope divided by its feature's standard deviation. Each feature "
        "also leaves behind its new slope times its mean, and all of those come off the intercept.",
    ),
    mistakes={
        "The slopes are right, but the intercept must change too: subtracting the means moved the "
        "place where x is zero.": lambda t, mean, s: np.r_[t[0], t[1:] / s],
        "You multiply the slopes by the standard deviation σ. One unit of x is only 1/σ of a "
        "standardised unit.": [
            lambda t, mean, s: undo_scaling(t, mean, 1 / s),
            lambda t, mean, s: np.r_[t[0] - t[1:] / s @ mean, t[1:] * s],
            lambda t, mean, s: np.r_[t[0], t[1:] * s],
        ],
        "The intercept's correction has the wrong sign. The mean was subtracted from x.": (
            lambda t, mean, s: undo_scaling(t, -mean, s)
        ),
        "The intercept's correction uses the old slopes. It needs them in the data's units.": (
            lambda t, mean, s: np.r_[t[0] - t[1:] @ mean, t[1:] / s]
        ),
        "The intercept is right, but the slopes are still in standardised units.": (
            lambda t, mean, s: np.r_[t[0] - t[1:] / s @ mean, t[1:]]
        ),
        "That works for one feature. With several, the intercept needs the sum of all their "
        "corrections.": [
            lambda t, mean, s: np.r_[t[0] - (t[1:] / s * mean)[0], t[1:] / s],
            lambda t, mean, s: np.r_[t[0] - (t[1:] / s * mean)[-1], t[1:] / s],
            lambda t, mean, s: np.r_[t[0] - (t[1:] / s * mean).mean(), t[1:] / s],
            lambda t, mean, s: np.r_[t[0] - t[1:] / s * mean, t[1:] / s],
            lambda t, mean, s: undo_scaling(t[:2], mean[:1], s[:1]),
        ],
        "That is how to turn standardised data back. Parameters change differently: put the "
        "standardised x into the line's formula and multiply out.": (
            lambda t, mean, s: np.r_[t[0], t[1:] * s + mean]
        ),
        "On an array, `+` adds to every entry; it does not join. Use `np.append`.": (
            lambda t, mean, s: undo_scaling(t, mean, s)[0] + t[1:] / s
        ),
        "The intercept is missing. It belongs at the front.": lambda *a: undo_scaling(*a)[1:],
    },
)
def undo_scaling(phi, mean, spread):
    r"""With mean $\mu_j$ and standard deviation $\sigma_j$, multiplying out gives

    $$\phi_0 + \sum_j \phi_j \frac{x_j - \mu_j}{\sigma_j}
    = \Big(\phi_0 - \sum_j \frac{\phi_j}{\sigma_j}\mu_j\Big) + \sum_j \frac{\phi_j}{\sigma_j} x_j.$$

    What multiplies $x_j$ is its new slope, and the bracket is the new intercept. The model and
    its predictions are the same; only the units differ.
    """
    slopes = phi[1:] / spread
    intercept = phi[0] - slopes @ mean
    return np.append(intercept, slopes)


PRICE_GOAL = 15


def _predict_prices_cases(rng):
    # Area, year built, distance to the centre, the street's burglary rate, and rooms.
    means, stds = floats(110, 1980, 6000, 0.02, 5), floats(30, 20, 2000, 0.005, 1)
    for m, features in [(300, 3), (800, 5), (500, 4)]:
        effects = floats(60, 30, -40, -25, 20)[:features] * rng.uniform(0.8, 1.2, features)
        z = rng.normal(size=(m + 200, features))
        # The new houses are better than the training houses, so an answer that standardises them by
        # their own mean is wrong.
        z[m:] += np.sign(effects) * 0.6
        x = means[:features] + stds[:features] * z
        prices = 400 + z @ effects + rng.normal(0, 10, m + 200)
        prices_with_typos = prices[:m] * np.where(rng.random(m) < 0.05, 10, 1)
        yield x[:m], prices_with_typos, x[m:], Unseen(prices[m:])


@np.errstate(all="ignore")  # A run that diverged returns huge numbers.
def _judge_predict_prices(predictions, x, y, new_x, prices):
    if shape(predictions) != prices.shape:
        return f"Return one price for each row of `new_x`, as a flat array of shape {prices.shape}."
    residuals = np.array(predictions, dtype=float) - prices
    rmse = np.sqrt(np.mean(residuals**2))
    if rmse < PRICE_GOAL:
        return None
    if not rmse < 10 * prices.mean():
        return (
            "Your predictions are huge, or not numbers at all. Standardise each column of `x` by "
            "itself, add the ones afterwards, and treat `new_x` in the same way. If you have, "
            "lower the learning rate."
        )
    least_squares = with_ones(new_x) @ np.linalg.lstsq(with_ones(x), y)[0]
    if np.allclose(predictions, least_squares, rtol=0.02):
        advice = "That is the least-squares fit, which the mistyped prices pull far too high."
    elif abs(np.mean(predictions) - np.median(y)) < PRICE_GOAL and residuals.std() < PRICE_GOAL:
        advice = (
            "The slopes are good, but the level is not. Did you standardise `new_x` with its own "
            "mean? It needs the mean and standard deviation of `x`."
        )
    elif np.mean(predictions) < 0.9 * np.median(y):
        advice = (
            "Your prices are too low. Are the features standardised, with a column of ones beside "
            "them? If so, the run has not arrived: with signs for residuals, a step moves the "
            "intercept by the learning rate at most."
        )
    else:
        advice = (
            "Is each column standardised by itself? On the sample, print the mean absolute "
            "residual as you go. If it still falls, take more steps. If it jumps, lower the rate."
        )
    return f"Your RMSE is {rmse:,.1f}, and the goal is below {PRICE_GOAL}. {advice}"


@exercise(
    cases=_predict_prices_cases,
    judge=_judge_predict_prices,
    hints=(
        "Standardise, descend, predict. `x.mean(axis=0)` and `x.std(axis=0)` give one number for "
        "each column, and broadcasting does the rest. Use those same numbers for `new_x`.",
        "With `Z` the standardised design matrix, the gradient is "
        "`Z.T @ np.sign(Z @ phi - y) / len(y)`. Its entries are 1 in size at most, and the "
        "intercept has to travel several hundred. So try a rate near 1 and a few thousand steps.",
    ),
)
def predict_prices(x, y, new_x):
    """Under the absolute loss a mistyped price pulls on the fit no harder than any other row.
    That loss has no normal equations, but descent needs only its gradient. Standardising lets
    one learning rate suit every column, and the new houses go through the same formula as the
    old ones, so there is nothing to undo.
    """
    mean, std = x.mean(axis=0), x.std(axis=0)
    Z = np.column_stack([np.ones(len(x)), (x - mean) / std])
    phi = np.zeros(Z.shape[1])
    for _ in range(2000):
        phi = phi - 1.0 * Z.T @ np.sign(Z @ phi - y) / len(y)
    return phi[0] + (new_x - mean) / std @ phi[1:]
