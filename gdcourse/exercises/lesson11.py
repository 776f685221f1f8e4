"""Exercises for 11_regularisation."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN003, ANN201, ANN202
# mypy: allow-untyped-defs

from functools import partial

import numpy as np

from ..checking.arguments import Unseen
from ..checking.declaration import exercise
from .shared import design_matrix_cases, explain_bad_predictions, floats, random_values, with_ones


def _early_stopping(
    losses, patience, *, resets=True, ties_improve=False, compares_with_previous=False
):
    """Return the index of the lowest loss seen, and the index at which training stops.

    The defaults are right, and each mistake changes one of them.
    """
    best = waited = k = 0
    for k in range(1, len(losses)):
        loss_to_beat = losses[k - 1 if compares_with_previous else best]
        if losses[k] < loss_to_beat or (ties_improve and losses[k] == loss_to_beat):
            waited *= not resets
            best = k if losses[k] <= losses[best] else best
        elif (waited := waited + 1) >= patience:
            break
    return best, k


def _best_index(losses, patience, **options):
    return _early_stopping(losses, patience, **options)[0]


@exercise(
    cases=lambda rng: [
        ([5, 3, 4, 4, 2], 2),
        ([5, 3, 4, 4, 2], 3),
        ([0.9, 0.7, 0.4], 1),
        ([0.2, 0.5, 0.6, 0.1], 2),
        ([9, 7, 8, 6, 7, 5, 6, 7, 4], 2),
        ([6, 2, 5, 4, 3, 1], 3),
        ([4, 3, 3, 3, 1], 2),
        ([8, 6, 7], 5),
        ([0.5], 1),
        *((rng.permutation(12).tolist(), patience) for patience in (1, 2, 4)),
        ([*range(rng.integers(13, 40), 0, -1), 2, 3, 0], 2),
    ],
    hints=(
        "As you go through the list, remember the position of the lowest loss so far. How can you "
        "tell from that how long you have been waiting?",
        "Start with `best = 0`. At each position `k`, if the loss is below `losses[best]`, set "
        "`best = k`. Then leave the loop if `k - best` has reached the patience.",
    ),
    mistakes={
        "You look at the whole list. A real run never sees the losses after the place where it "
        "stops.": lambda losses, patience: np.argmin(losses),
        "That is the position where the run stops. Return the position of the lowest loss.": (
            lambda losses, patience: _early_stopping(losses, patience)[1]
        ),
        "That is the lowest loss. Return its position.": (
            lambda losses, patience: losses[stop_early(losses, patience)]
        ),
        "Count the positions from 0.": lambda losses, patience: stop_early(losses, patience) + 1,
        "You wait for one check too many. Stop as soon as `patience` have failed.": (
            lambda losses, patience: stop_early(losses, patience + 1)
        ),
        "You stop too soon. It takes `patience` failures in a row.": [
            lambda losses, patience: _best_index(losses, patience - 1),
            lambda losses, patience: stop_early(losses, 1),
        ],
        "The failures must be in a row. Set their count back to 0 at each new lowest loss.": (
            partial(_best_index, resets=False)
        ),
        "A loss that only equals the lowest is no improvement.": partial(
            _best_index, ties_improve=True
        ),
        "You compare each loss with the one before it. Compare it with the lowest so far.": (
            partial(_best_index, compares_with_previous=True)
        ),
    },
)
def stop_early(losses, patience):
    """Every check since the lowest loss has failed, so `k - best` counts the failures in a row.
    A real run also keeps a copy of the parameters from that best check, and returns those.
    """
    best = 0
    for k, loss in enumerate(losses):
        if loss < losses[best]:
            best = k
        if k - best >= patience:
            break
    return best


def _gradient_with_penalty(penalty_gradient):
    """Return a wrong answer whose penalty term is `strength * penalty_gradient(weights, m)`."""
    return lambda X, y, theta, strength: (
        ridge_gradient(X, y, theta, 0) + strength * np.r_[0, penalty_gradient(theta[1:], len(y))]
    )


def _gradient_with_data_term_times(factor):
    """Return a wrong answer whose least-squares term is multiplied by `factor(m)`."""
    return lambda X, y, theta, strength: (
        factor(len(y)) * ridge_gradient(X, y, theta, 0) + strength * np.r_[0, theta[1:]]
    )


@exercise(
    cases=lambda rng: [
        (*table, strength)
        for table, strength in zip(design_matrix_cases(rng), [0.5, 2, 0.1, 3, 0.7, 1.5, 0])
    ],
    hints=(
        "The gradient of a sum is the sum of the gradients, and you know the first from lesson 04. "
        "Which parameters appear in the penalty?",
        r"The slope of $\frac{s}{2}\theta_j^2$ is $s\,\theta_j$. Compute the usual gradient, and "
        r"add that to every entry but the first.",
    ),
    mistakes={
        "You penalise the intercept too, so the fit would change if a constant were added to `y`. "
        "Leave `theta[0]` out of the penalty.": (
            lambda X, y, theta, strength: ridge_gradient(X, y, theta, 0) + strength * theta
        ),
        "That is the gradient of J alone. Add the penalty's.": _gradient_with_penalty(
            lambda w, m: 0 * w
        ),
        "The half in the penalty cancels the 2 from the square, so neither is left.": [
            _gradient_with_penalty(lambda w, m: 2 * w),
            _gradient_with_penalty(lambda w, m: w / 2),
        ],
        "You divide the penalty by the number of rows. Some books do, but ours is added after the "
        "mean is taken.": _gradient_with_penalty(lambda w, m: w / m),
        "The penalty has the wrong sign, so the weights would grow. It is added to the gradient, "
        "and the step then subtracts both.": _gradient_with_penalty(lambda w, m: -w),
        "You add the penalty itself, or its squares. Each weight needs its own slope.": [
            _gradient_with_penalty(lambda w, m: w**2),
            _gradient_with_penalty(lambda w, m: w**2 / 2),
            lambda X, y, t, s: ridge_gradient(X, y, t, 0) + s / 2 * np.sum(t[1:] ** 2),
        ],
        "You add up the weights. A weight's slope depends on that weight alone.": [
            _gradient_with_penalty(lambda w, m: 0 * w + w.sum()),
            lambda X, y, t, s: ridge_gradient(X, y, t, 0) + s * t[1:].sum(),
        ],
        "`theta[1:]` is one entry shorter than the gradient. Add the penalty's slopes to "
        "`gradient[1:]` alone.": lambda X, y, t, s: ridge_gradient(X, y, t, 0) + s * t[1:],
        "You set the intercept to 0 before predicting. It is left out of the penalty, but the "
        "predictions still need it.": lambda X, y, t, s: ridge_gradient(X, y, np.r_[0, t[1:]], s),
        "The intercept's slope is missing. It has no penalty, but J still depends on it.": (
            lambda *a: np.r_[0, ridge_gradient(*a)[1:]]
        ),
        "The penalty is right, but J is a mean. Divide its gradient by the number of rows.": (
            _gradient_with_data_term_times(lambda m: m)
        ),
        "The penalty is right, but J's gradient has the wrong sign. The residual is the prediction "
        "minus `y`.": _gradient_with_data_term_times(lambda m: -1),
    },
)
def ridge_gradient(X, y, theta, strength):
    """Each weight appears in one term of the penalty, whose slope is the strength times that
    weight. The intercept appears in none, so it keeps the slope that it had.
    """
    gradient = X.T @ (X @ theta - y) / len(y)
    gradient[1:] += strength * theta[1:]
    return gradient


@exercise(
    hints=(
        "Treat each weight alone. What is its curvature, and where is its minimum with no penalty?",
        r"The curvature is the second derivative, which is twice the number in front of the "
        r"square. Each weight keeps the share $\lambda / (\lambda + s)$ of its old value.",
    ),
    mistakes={
        "That is the minimum with no penalty.": [5, 10],
        "The curvature is twice the number in front of the square, and the penalty is half the "
        "strength times the square. One of those two factors is missing.": [10 / 3, 10 / 9],
        "Those are the shares that are kept. Multiply each by its weight's old value.": [0.8, 0.2],
        "That is how much each weight loses. What is left?": [1, 8],
        "There is no intercept here, so the first weight is penalised too.": [5, 2],
        "The weights do not shrink by the same factor. Each has its own curvature.": [2.5, 5],
        "The two weights are in the wrong order.": [2, 4],
    },
)
def shrink_by_hand():
    """The curvatures are 4 and 1/4, so the weights keep four fifths and one fifth of their values.
    The one that was the larger is now the smaller, because the loss hardly depends on it.
    """
    return [4 / (4 + 1) * 5, 0.25 / (0.25 + 1) * 10]


def _fix_the_choice_cases(rng):
    yield (
        with_ones(floats(1, 2, 3)),
        floats(2, 4, 6),
        floats([0, 3], [0, 2], [0, 1]),
        floats(0.01, 2, 5),
    )
    for m, n, best in [(6, 3, 2), (4, 2, 0), (7, 4, 3), (5, 3, 1)]:
        X = with_ones(random_values(rng, m, n - 1))
        thetas = np.outer([4, 3, 2, 1], random_values(rng, n)).round(1)
        strengths = floats(0.001, 0.3, 4, rng.integers(20, 100))
        yield X, (X @ thetas[best]).round(1) + 0.1, thetas, strengths


def _choose_strength_by(score):
    """Return a wrong answer that minimises `score(residuals, theta, strength)`."""
    return lambda X, y, thetas, strengths: strengths[
        np.argmin([score(X @ theta - y, theta, s) for theta, s in zip(thetas, strengths)])
    ]


@exercise(
    cases=_fix_the_choice_cases,
    hints=(
        "Suppose that two fits made exactly the same predictions. Would this function give them "
        "the same loss?",
        "The penalty is a tool for training. On new rows, only the residuals matter.",
    ),
    mistakes={
        "The penalty is part of your validation loss, so a fit is marked down for its strength "
        "even when it predicts well.": [
            _choose_strength_by(lambda r, theta, s: np.mean(r**2) + s * np.sum(theta[1:] ** 2)),
            _choose_strength_by(lambda r, theta, s: np.mean(r**2) + s * np.sum(theta**2)),
        ],
        "That is the best fit's position in the list. Return its strength.": (
            lambda *a: list(a[-1]).index(fix_the_choice(*a))
        ),
        "You choose the highest loss. The best fit has the lowest.": (
            _choose_strength_by(lambda r, theta, s: -np.mean(r**2))
        ),
    },
)
def fix_the_choice(X_val, y_val, thetas, strengths):
    """The penalty steers the training, and says nothing about how good a prediction is. It is also
    a different function for each strength, so with it the fits are not judged by the same rule.
    """
    losses = [np.mean((X_val @ theta - y_val) ** 2) / 2 for theta in thetas]
    return strengths[np.argmin(losses)]


_ALLOWED_RMSE_RATIO = 1.35


def _ridge_predictions(x, y, x_new):
    """Return ridge regression's predictions, in a row for each strength, the weakest first."""
    centred = x - x.mean(axis=0)
    eigenvalues, eigenvectors = np.linalg.eigh(centred.T @ centred / len(y))
    covariances = y @ centred @ eigenvectors / len(y)
    weights = covariances / (eigenvalues + np.geomspace(1e-8, 1e3, 45)[:, None]) @ eigenvectors.T
    return y.mean() + weights @ (x_new - x.mean(axis=0)).T


def _predict_the_grain_cases(rng):
    for noise in (1, 0.01):
        contents = rng.normal(size=(600, 8))
        x = (contents * 0.6 ** np.arange(8)) @ rng.normal(size=(8, 80))
        x += rng.normal(0, noise, x.shape)
        x = (x - x.mean(axis=0)) / x.std(axis=0)
        y = 12 + contents.mean(axis=1) + rng.normal(0, noise / 3, len(x))
        yield x[:100], y[:100], x[100:], Unseen(y[100:])


def _judge_predict_the_grain(result, x, y, x_new, y_new):
    if complaint := explain_bad_predictions(result, len(x_new)):
        return complaint
    h, ridges = np.ravel(result), _ridge_predictions(x, y, x_new)
    ridge_rmses = np.sqrt(np.mean((ridges - y_new) ** 2, 1))
    rmse = np.sqrt(np.mean((h - y_new) ** 2))
    if rmse <= _ALLOWED_RMSE_RATIO * ridge_rmses.min():
        return None
    if rmse > 10 * y.std() + abs(y.mean()):
        advice = "Your run seems to have diverged. Correlated features need a small learning rate."
    elif abs(np.mean(h - y_new)) > rmse / 2:
        advice = "Your predictions are all too high or too low. Fit an intercept, with no penalty."
    elif np.linalg.norm(ridges - h, axis=1).argmin() < ridge_rmses.argmin():
        advice = (
            "Your fit follows the noise: these data need more regularisation. Choose how much on "
            "rows that the fit has not seen. If you stop early, start the intercept at `y.mean()`."
        )
    else:
        advice = (
            "Your fit is too cautious: these data need a weaker penalty, or more steps. Choose "
            "from a wide range, and then fit on all the rows."
        )
    return (
        f"On one data set your RMSE on the new rows is {rmse:.3g}, and the goal is "
        f"{_ALLOWED_RMSE_RATIO * ridge_rmses.min():.3g} or less. {advice}"
    )


@exercise(
    cases=_predict_the_grain_cases,
    judge=_judge_predict_the_grain,
    hints=(
        "No single strength suits every data set, so your function must choose one each time. It "
        "has no targets for `x_new`. Where can it get a validation set?",
        "Add a column of ones. For each strength in `np.geomspace(1e-6, 100, 17)`, fit on some of "
        "the rows and score on the others. Five folds, as in lesson 09, give a steadier choice "
        "than one split. Fit again on all the rows with the best strength, and predict.",
    ),
)
def predict_the_grain(x, y, x_new):
    """The noisier the data, the more of the flat directions should be left out, so the best
    strength differs by a factor of hundreds or more between these data sets. Cross-validation
    finds it from the given rows alone.
    """
    X, fold = np.column_stack([np.ones(len(x)), x]), np.arange(len(y)) % 5

    def ridge(X, y, strength):
        added = np.diag([0] + [strength] * (X.shape[1] - 1))
        return np.linalg.solve(X.T @ X / len(y) + added, X.T @ y / len(y))

    def validation_error(strength):
        total = 0
        for k in range(5):
            theta = ridge(X[fold != k], y[fold != k], strength)
            total += np.sum((X[fold == k] @ theta - y[fold == k]) ** 2)
        return total

    theta = ridge(X, y, min(np.geomspace(1e-6, 100, 17), key=validation_error))
    return theta[0] + x_new @ theta[1:]
