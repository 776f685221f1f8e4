"""Exercises for 09_your_own_data."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import numpy as np

from ..checking.arguments import Unseen
from ..checking.declaration import exercise
from ..checking.values import shape
from .shared import explain_bad_row_numbers, floats, random_values


def _judge_hold_out(split, m, test_size, rng):
    if not isinstance(split, list) or len(split) != 2:
        return "Return two arrays of row numbers: the training rows, then the test rows."
    if complaint := explain_bad_row_numbers(split, m):
        return complaint
    train, test = split
    if len(set(train)) < len(train) or len(set(test)) < len(test):
        return "A row appears twice in the same part. Draw without replacement, or shuffle."
    if set(train) & set(test):
        return "Some rows are in both parts, so the test would include rows that the fit has seen."
    if len(train) + len(test) < m:
        return "Some rows are in neither part."
    if len(test) != test_size:
        if len(train) == test_size:
            return "The parts are the wrong way round. The training rows come first."
        return "The test part should have exactly `test_size` rows."
    # A few random rows can be evenly spaced by chance, but 12 almost never are.
    if test_size >= 12 and len(set(np.diff(sorted(test)))) == 1:
        return (
            "The test rows are not a random choice. Files are often sorted, so a block or a "
            "regular pattern of rows can be unlike the rest."
        )
    return None


@exercise(
    cases=lambda rng: [
        (m, size, np.random.default_rng(m))
        for m, size in [
            (5, 2),
            (8, 1),
            (7, 5),
            (10, 5),
            (60, 15),
            (47, 13),
            rng.integers([30, 12], [99, 25]).tolist(),
        ]
    ],
    judge=_judge_hold_out,
    hints=(
        "Every row must land in exactly one part, and chance must decide which. You did something "
        "very like this to make mini-batches.",
        "Shuffle all the row numbers once with `rng.permutation(m)`, and cut the result at "
        "`test_size`. Mind which piece you return first.",
    ),
)
def hold_out(m, test_size, rng):
    """One shuffle cut in two puts every row in exactly one part. The shuffle matters because
    files are often sorted: the last rows of a table may all be one species, or one year.
    """
    order = rng.permutation(m)
    return order[test_size:], order[:test_size]


def _standardise_using(mean_of, std_of, ddof=0):
    """Return an answer that takes the mean and the std from the "train", "test" or "all" rows."""

    def scale(train, test):
        rows = {"train": train, "test": test, "all": np.vstack([train, test])}
        return (test - rows[mean_of].mean(0)) / rows[std_of].std(0, ddof=ddof)

    return scale


@exercise(
    cases=lambda rng: [
        (floats([1, 10], [5, 30]), floats([4, 50], [9, 20])),
        *(
            (random_values(rng, m, d), random_values(rng, k, d) + 1)
            for m, k, d in [(5, 3, 1), (3, 1, 3), (8, 4, 2)]
        ),
    ],
    also_right=[_standardise_using("train", "train", ddof=1)],
    hints=(
        "The test rows stand in for data that have not arrived yet. Which numbers in this "
        "function could you not have known when you made the fit?",
        "The mean and the standard deviation are part of the fitted model. Compute both from "
        "`x_train` alone, column by column, and apply them to `x_test`.",
    ),
    mistakes={
        "The test rows help to set the mean and the standard deviation, so they leak into the "
        "model that they are meant to test.": _standardise_using("all", "all"),
        "The mean is right now, but the test rows still affect the standard deviation.": [
            _standardise_using("train", "all"),
            _standardise_using("train", "test"),
        ],
        "The standard deviation is right now, but the test rows still affect the mean.": [
            _standardise_using("all", "train"),
            _standardise_using("test", "train"),
        ],
        "You scale the test rows by their own mean and standard deviation. The model was "
        "fitted in the training rows' units, and understands no others.": _standardise_using(
            "test", "test"
        ),
        "You pool all the columns. Each needs its own mean and standard deviation.": [
            lambda train, test: (test - train.mean()) / train.std(),
            lambda train, test: (test - train.mean(0)) / train.std(),
            lambda train, test: (test - train.mean()) / train.std(0),
        ],
        "Those are the training rows. Return the test rows, scaled the same way.": (
            lambda train, test: fix_the_leak(train, train)
        ),
    },
)
def fix_the_leak(x_train, x_test):
    """The mean and the standard deviation are learned from data, just as theta is, so they must
    come from the training rows alone. The scaled test columns will not have exactly mean 0 and
    standard deviation 1, and that is right: new data would not have them either.
    """
    return (x_test - x_train.mean(axis=0)) / x_train.std(axis=0)


@exercise(
    hints=(
        "The model has never seen millimetres. What does 221 mm look like in the units that it "
        "was fitted in?",
        r"Standardise first: take off the mean and divide by the standard deviation. Put the "
        r"result into $\theta_0 + \theta_1 x$. The mass was never scaled, so that is in grams.",
    ),
    mistakes={
        "You gave the model raw millimetres. It expects a standardised length.": 4200 + 700 * 221,
        "You took off the mean, but did not divide by the standard deviation.": 18_900,
        "You divided by the standard deviation, but did not take off the mean first.": 4200
        + 700 * 221 / 14,
        "That is how much heavier than average the bird is. Add the intercept.": 1050,
        "This wing is longer than the mean, so its standardised length is positive.": 3150,
        "That is the standardised length. Now put it into the model.": 1.5,
        "The intercept comes first in theta, and the slope second.": 700 + 4200 * 1.5,
    },
)
def predict_in_grams():
    r"""A wing of 221 mm is $21 / 14 = 1.5$ standard deviations above the mean. Each adds 700 g
    to the 4,200 g predicted for an average wing, which gives 5,250 g. New data must always go
    through the same scaling as the training data.
    """
    return 4200 + 700 * (221 - 200) / 14


def _sum_of_squares(values):
    return np.sum(values**2)


@exercise(
    cases=lambda rng: [
        (floats(2, 4, 5), floats(1, 4, 7)),
        *((random_values(rng, m), random_values(rng, m) + 2) for m in (2, 5, 12)),
    ],
    hints=(
        "$R^2$ compares two models: yours, and one that ignores $x$ and always predicts the mean "
        "of $y$. Find the sum of squared residuals for each.",
        "Divide your model's sum of squares by that of `y - np.mean(y)`. That is the share of the "
        "variation which is left unexplained, and $R^2$ is the rest.",
    ),
    mistakes={
        "That is the share left unexplained. R² is the share explained.": (
            lambda h, y: 1 - r_squared(h, y)
        ),
        "The variation to be explained is that of `y` about its own mean. Your denominator uses "
        "the predictions.": [
            lambda h, y: r_squared(y, h),
            lambda h, y: 1 - _sum_of_squares(h - y) / _sum_of_squares(y - h.mean()),
            lambda h, y: 1 - _sum_of_squares(h - y) / _sum_of_squares(h - y.mean()),
        ],
        "Your denominator measures `y` from zero. Measure it from its mean.": (
            lambda h, y: 1 - _sum_of_squares(h - y) / _sum_of_squares(y)
        ),
        "One of the two totals is a mean and the other is a sum. They must be of the same kind.": [
            lambda h, y: 1 - _sum_of_squares(h - y) / y.var(),
            lambda h, y: 1 - np.mean((h - y) ** 2) / _sum_of_squares(y - y.mean()),
        ],
        "You compare the two RMSEs. R² compares the squared errors, with no root.": (
            lambda h, y: 1 - np.sqrt(1 - r_squared(h, y))
        ),
        "You square the predictions. A residual r is the prediction minus the target.": (
            lambda h, y: 1 - _sum_of_squares(h) / _sum_of_squares(y - y.mean())
        ),
        "A stray half has come along from J. R² has none.": (
            lambda h, y: 1 - (1 - r_squared(h, y)) / 2
        ),
        "That formula is safe only for a linear least-squares fit on its training rows. On other "
        "rows it can flatter bad predictions, so work from the residuals.": [
            lambda h, y: np.corrcoef(h, y)[0, 1] ** 2,
            lambda h, y: _sum_of_squares(h - y.mean()) / _sum_of_squares(y - y.mean()),
            lambda h, y: 1 - np.var(h - y) / y.var(),
        ],
        "The fraction is upside down. Your model's errors go on top.": (
            lambda h, y: 1 - _sum_of_squares(y - y.mean()) / _sum_of_squares(h - y)
        ),
        "You add the residuals and then square. Square each one first.": (
            lambda h, y: 1 - np.sum(h - y) ** 2 / _sum_of_squares(y - y.mean())
        ),
        "Do not cut the result off at zero. R² is negative for a model that is worse than the "
        "mean, and that is worth knowing.": lambda h, y: max(0, r_squared(h, y)),
    },
)
def r_squared(predictions, y):
    """The denominator is the squared error of the simplest model, which always predicts the mean.
    So 1 is a perfect fit, 0 is no better than the mean, and on held-out rows a negative value is
    possible. The units cancel, which makes $R^2$ easier to read than $J$.
    """
    unexplained = np.sum((predictions - y) ** 2)
    total = np.sum((y - np.mean(y)) ** 2)
    return 1 - unexplained / total


def _predict_any_file_cases(rng):
    """Yield linear and quadratic data sets, whose shapes do not reveal which is which."""
    # With 15 needless squared features on 40 rows, even one validation set shows the overfitting.
    for m, d, square_weight in [(24, 2, 6), (40, 15, 0), (200, 15, -0.8), (40, 15, 0)]:
        z = rng.normal(size=(m + 300, d))
        y = 2 * z[:, 0] - z[:, 1] + square_weight * z[:, 1] ** 2 + rng.normal(0, 0.5, len(z))
        x = z * rng.uniform(1, 50, d) + rng.uniform(0, 200, d)
        yield x[:m].round(2), (10 + y[:m]).round(2), x[m:].round(2), Unseen(10 + y[m:])


def _judge_predict_any_file(predictions, x, y, x_new, y_new):
    if shape(predictions) != y_new.shape:
        return "Return a flat array with one prediction for each row of `x_new`."

    def rmse(powers):
        def design(rows):
            return np.hstack([rows[:, :1] ** 0, *((rows - x.mean(0)) ** p for p in powers)])

        return np.sqrt(np.mean((design(x_new) @ np.linalg.lstsq(design(x), y)[0] - y_new) ** 2))

    answer_rmse = np.sqrt(np.mean((predictions - y_new) ** 2))
    linear_rmse, quadratic_rmse = rmse([1]), rmse([1, 2])
    if answer_rmse <= 1.25 * min(linear_rmse, quadratic_rmse):
        return None
    advice = (
        "The data bend."
        if quadratic_rmse < linear_rmse
        else "With so few rows, extra columns overfit."
    )
    return (
        f"On {len(y)} rows of {x.shape[1]} columns, your RMSE on the new rows is "
        f"{answer_rmse:.3g}, and the goal is {1.25 * min(linear_rmse, quadratic_rmse):.3g}. "
        f"{advice} Let validation choose the model."
    )


@exercise(
    cases=_predict_any_file_cases,
    judge=_judge_predict_any_file,
    hints=(
        "No one model suits every file. You cannot score on `x_new`, since you do not have its "
        "targets. Which rows can you score on?",
        "For the linear model and the one with squares, find the cross-validation RMSE on `x` and "
        "`y`. Fit the winner on all those rows, and predict `x_new`. The lesson's `choose` and "
        "`predict` can do it, if you wrap the arrays in a `gd.datasets.Dataset` with names.",
    ),
)
def predict_any_file(x, y, x_new):
    """Always using squares overfits the straight files, and never using them underfits the bent
    ones. Cross-validation tells which kind of file this is from the training rows alone.
    """

    def predict(squares, x, y, x_new):
        def design(rows):
            z = (rows - x.mean(axis=0)) / x.std(axis=0)
            return np.column_stack([np.ones(len(z)), z, *([z**2] if squares else [])])

        return design(x_new) @ np.linalg.lstsq(design(x), y)[0]

    def validation_error(squares):
        folds = [np.arange(len(y)) % 5 == k for k in range(5)]
        return sum(np.sum((predict(squares, x[~f], y[~f], x[f]) - y[f]) ** 2) for f in folds)

    return predict(min([False, True], key=validation_error), x, y, x_new)
