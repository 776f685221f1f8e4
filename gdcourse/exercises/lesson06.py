"""Exercises for 06_step_size_and_scaling."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import numpy as np
from numpy.linalg import eigvalsh, matrix_power

from ..checking.arguments import Unseen
from ..checking.declaration import exercise
from ..checking.values import is_number, shape
from .shared import floats, random_values, with_ones


@exercise(
    hints=(
        "Each parameter has its own parabola here. Which of the two would start to overshoot "
        "first as the rate goes up?",
        r"The curvature is the second derivative, so that of $a\,\theta^2$ is $2a$. A step "
        r"multiplies the error by $1 - \alpha\lambda$, where $\lambda$ is the curvature. At what "
        r"rate $\alpha$ does that reach $-1$ for the larger one?",
    ),
    # A rate just below the limit is also right. A rounded answer may differ by 5%, so this value
    # accepts rates up to the limit and none above it.
    also_right=[lambda: 0.1 / 1.05],
    mistakes={
        "The curvature is the second derivative, which is not the same as the number in front "
        "of θ².": 0.2,
        "That is the limit for the flatter direction. The sharper one blows up well before.": [
            lambda: 0.5,
            lambda: 1,
        ],
        "At that rate the sharp direction lands on its minimum in one step. A larger rate "
        "overshoots, and can still converge.": 0.05,
        "That is the best rate, which balances the two directions. The limit is higher.": 2 / 24,
        "That is the largest curvature. What rate does it allow?": 20,
    },
)
def largest_rate():
    r"""The second derivatives are 4 and 20. A step multiplies $\theta_1$ by $1 - 20\alpha$, which
    reaches $-1$ at $\alpha = 0.1$. The other direction could take rates up to 0.5, but one
    direction that grows is enough to ruin the run.
    """
    return 2 / 20


def _hessian_eigenvalues(X):
    return eigvalsh(X.T @ X / len(X))


def _balanced_rate(values):
    return 2 / (values.min() + values.max())


@exercise(
    cases=lambda rng: [
        (with_ones(floats(1, 2, 4)),),
        *(
            (with_ones(random_values(rng, m, d)),)
            for m, d in [(5, 2), (4, 3), (9, 4), (7, 2), (12, 3)]
        ),
    ],
    hints=(
        r"Each direction's error is multiplied by $1 - \alpha\lambda$ at every step. The best rate "
        "makes the flattest and the sharpest direction shrink equally fast.",
        r"Build the Hessian $X^\top X / m$ and get its eigenvalues from `np.linalg.eigvalsh`. Then "
        r"solve $1 - \alpha\lambda_{\min} = -(1 - \alpha\lambda_{\max})$ for $\alpha$.",
    ),
    mistakes={
        "That is the stability limit, where the sharpest direction stops shrinking.": lambda X: (
            2 / _hessian_eigenvalues(X)[-1]
        ),
        "That rate suits the sharpest direction alone. The best one takes account of the flattest "
        "too.": lambda X: 1 / _hessian_eigenvalues(X)[-1],
        "Your Hessian is that of the summed loss. J is a mean over the rows.": (
            lambda X: best_rate(X) / len(X)
        ),
        "You divide the Hessian by the number of columns. The mean is over the rows.": (
            lambda X: best_rate(X) * X.shape[1] / len(X)
        ),
        "Your rate is half the best one.": lambda X: best_rate(X) / 2,
        "Your rate is twice the best one. The half in J does not survive into the Hessian.": (
            lambda X: 2 * best_rate(X)
        ),
        "Only the smallest and the largest eigenvalue matter. You use others, which goes unnoticed "
        "with two columns.": [
            lambda X: 2 / _hessian_eigenvalues(X).sum(),
            lambda X: 1 / _hessian_eigenvalues(X).mean(),
            lambda X: 2 / _hessian_eigenvalues(X)[:2].sum(),
        ],
        "`np.linalg.eig` and `eigvals` do not sort the eigenvalues, so the first and last need not "
        "be the extremes.": lambda X: 2 / np.linalg.eigvals(X.T @ X / len(X))[[0, -1]].real.sum(),
        "You use the Hessian's entries. The curvatures are its eigenvalues.": [
            lambda X: _balanced_rate(np.diag(X.T @ X / len(X))),
            lambda X: _balanced_rate(X.T @ X / len(X)),
        ],
        "Brackets are missing round the sum in the denominator.": [
            lambda X: 2 / _hessian_eigenvalues(X)[0] + _hessian_eigenvalues(X)[-1],
            lambda X: 2 / _hessian_eigenvalues(X)[-1] + _hessian_eigenvalues(X)[0],
        ],
    },
)
def best_rate(X):
    r"""Raising the rate helps the flattest direction, whose factor is $1 - \alpha\lambda_{\min}$,
    but makes the sharpest overshoot, with factor $1 - \alpha\lambda_{\max}$. The run is as slow as
    the worse of the two, so the best rate makes them equal and opposite:
    $\alpha = 2 / (\lambda_{\min} + \lambda_{\max})$.
    """
    hessian = X.T @ X / len(X)
    curvatures = np.linalg.eigvalsh(hessian)
    return 2 / (curvatures.min() + curvatures.max())


def _jump_ahead_cases(rng):
    yield floats([2, 1], [1, 3]), floats(4, -2), 0.1, 2
    for n, rate, steps in [(3, 0.05, 7), (2, 0.2, 1), (1, 0.1, 4), (2, 0.1, 0), (4, 0.02, 30)]:
        root = random_values(rng, n, n).round()
        yield root.T @ root / 2 + np.eye(n), random_values(rng, n), rate, steps


@exercise(
    cases=_jump_ahead_cases,
    hints=(
        "The gradient is `H @ error`. Write one step as a single matrix times the error. What do "
        "several steps do?",
        r"One step multiplies the error by $I - \alpha H$. `np.eye` makes $I$, and "
        "`np.linalg.matrix_power` multiplies a matrix by itself. `**` does not.",
    ),
    mistakes={
        "`**` raises each entry to the power separately. You need repeated matrix products.": (
            lambda H, e, rate, n: (np.eye(len(e)) - rate * H) ** n @ e
        ),
        "`1 - matrix` subtracts from 1 in every entry. The identity matrix has ones only on its "
        "diagonal.": [
            lambda H, e, rate, n: matrix_power(1 - rate * H, n) @ e,
            lambda H, e, rate, n: (1 - rate * H) ** n @ e,
        ],
        "The sign is the wrong way round, so the error grows. A step subtracts the gradient.": (
            lambda H, e, rate, n: jump_ahead(H, e, -rate, n)
        ),
        "The learning rate plays no part in your result.": (
            lambda H, e, rate, n: jump_ahead(H, e, 1, n)
        ),
        "You take just one step, whatever `steps` is. If there is a loop, is `return` inside it?": [
            lambda H, e, rate, n: jump_ahead(H, e, rate, 1),
            lambda H, e, rate, n: jump_ahead(H, e, rate, 1) if n else None,
        ],
        "You are one step out. After 0 steps the error is the one you were given.": [
            lambda H, e, rate, n: jump_ahead(H, e, rate, n + 1),
            lambda H, e, rate, n: jump_ahead(H, e, rate, n - 1),
            lambda H, e, rate, n: jump_ahead(H, e, rate, max(n - 1, 0)),
            lambda H, e, rate, n: jump_ahead(H, e, rate, max(n, 1)),
        ],
        "That is one long step. The gradient changes along the way, so the steps multiply.": (
            lambda H, e, rate, n: jump_ahead(H, e, rate * n, 1)
        ),
        "The matrix is right. Now apply it to `error`, with `@`.": [
            lambda H, e, rate, n: matrix_power(np.eye(len(e)) - rate * H, n),
            lambda H, e, rate, n: matrix_power(np.eye(len(e)) - rate * H, n) * e,
        ],
    },
)
def jump_ahead(H, error, learning_rate, steps):
    r"""A step takes the error $e$ to $e - \alpha H e = (I - \alpha H)\,e$. The matrix is the same
    at every step, so $k$ steps are its $k$-th power. `matrix_power` gets there by repeated
    squaring: a million steps cost fewer than 40 matrix products.
    """
    one_step = np.eye(len(error)) - learning_rate * H
    return np.linalg.matrix_power(one_step, steps) @ error


@exercise(
    cases=lambda rng: [
        (floats([1, 100], [2, 400], [6, 100]),),
        *(
            (random_values(rng, m, d) * 10 ** np.arange(d) + 5,)
            for m, d in [(3, 3), (5, 1), (8, 4)]
        ),
    ],
    also_right=[lambda x: (x - x.mean(0)) / x.std(0, ddof=1)],
    hints=(
        "Print `x.mean()` for a table with two columns. How many means do you get, and how many "
        "do you need?",
        "With no argument, `mean` and `std` pool every number in the table. `axis=0` makes them "
        "run down the rows and give one result for each column.",
    ),
    mistakes={
        "You use one mean and one standard deviation for the whole table, so the columns stay as "
        "unlike as they were. Each needs its own.": lambda x: (x - x.mean()) / x.std(),
        "Each column has its own mean now, but they still share one standard deviation.": [
            lambda x: (x - x.mean(0)) / x.std(),
            lambda x: (x - x.mean(0)) / (x - x.mean(0)).std(),
        ],
        "Each column has its own standard deviation now, but they still share one mean.": (
            lambda x: (x - x.mean()) / x.std(0)
        ),
        "You work along each row, mixing different features. Work down each column.": [
            lambda x: fix_the_scaling(x.T).T,
            lambda x: (x - x.mean(1)) / x.std(1),
        ],
        "You divide by the variance. The standard deviation is its square root.": (
            lambda x: (x - x.mean(0)) / x.var(0)
        ),
        "Brackets are missing, so only the mean is divided by the standard deviation.": (
            lambda x: x - x.mean(0) / x.std(0)
        ),
        "The columns are scaled but not centred.": lambda x: x / x.std(0),
        "The columns are centred but not scaled.": lambda x: x - x.mean(0),
    },
)
def fix_the_scaling(x):
    """Without `axis=0`, NumPy pools the whole table into one mean and one standard deviation.
    Every column is then shrunk by the same factor, and one that was a hundred times wider than
    another still is. With it, each column ends with mean 0 and standard deviation 1.
    """
    return (x - x.mean(axis=0)) / x.std(axis=0)


STEPS = 60


def _set_up_descent_cases(rng):
    # No fixed learning rate passes: the case with 2 features needs a high one, and the case with 12
    # diverges unless it is low.
    for features, correlation in [(2, 0.91), (5, 0.6), (12, 0.42)]:
        # The columns are exactly orthogonal, so the case is equally hard for every seed.
        columns = np.linalg.qr(rng.normal(size=(300, 1 + features)))[0] * np.sqrt(300)
        common_part, independent_parts = columns[:, :1], columns[:, 1:]
        z = np.sqrt(correlation) * common_part + np.sqrt(1 - correlation) * independent_parts
        x = (z + rng.uniform(-9, 9, features)) * 10.0 ** (np.arange(features) % 5 - 1)
        y = 10 + z @ (-1.0) ** np.arange(features) + z[:, 0] + rng.normal(0, 0.7, 300)
        yield x, Unseen(y)


def _judge_set_up_descent(result, x, y):
    if not (isinstance(result, list) and len(result) == 2 and is_number(result[1])):
        return "Return two things: the design matrix, and then the learning rate."
    if len(size := shape(result[0]) or ()) != 2 or size[0] != len(x):
        return "The design matrix should be a table with one row for each row of `x`."
    Z, rate = np.array(result[0], dtype=float), result[1]
    if not (abs(Z) < 1e100).all():
        return "Your design matrix holds NaN or huge numbers. Did you standardise the ones too?"

    def loss(X, theta):
        return np.mean((X @ theta - y) ** 2) / 2

    goal = 1.01 * loss(with_ones(x), np.linalg.lstsq(with_ones(x), y)[0])
    curvatures = _hessian_eigenvalues(Z)
    if loss(Z, np.linalg.lstsq(Z, y)[0]) > goal:
        return "No parameters fit well with your matrix. It needs the ones, and every feature."
    if not 0 < rate < 2 / curvatures[-1]:
        return (
            f"With {x.shape[1]} features your run cannot converge. The rate is {rate:.3g}, and it "
            f"must be above 0 and below your matrix's stability limit, {2 / curvatures[-1]:.3g}."
        )
    theta = np.zeros(Z.shape[1])
    for _ in range(STEPS):
        theta = theta - rate * Z.T @ (Z @ theta - y) / len(y)
    if loss(Z, theta) <= goal:
        return None
    if curvatures[-1] > 50 * curvatures[0]:
        advice = "Your matrix is too ill-conditioned for any rate. Centre and scale each column."
    else:
        advice = (
            f"Your rate is {rate * curvatures[-1] / 2:.0%} of the stability limit. Which "
            "direction's factor is nearest to 1 in size, the flattest or the sharpest?"
        )
    return (
        f"With {x.shape[1]} features your loss ends at {loss(Z, theta):.3g}, and the goal is "
        f"{goal:.3g}. {advice}"
    )


@exercise(
    cases=_set_up_descent_cases,
    judge=_judge_set_up_descent,
    hints=(
        "The Hessian has no targets in it. So you can make its condition number small, and find "
        "its eigenvalues, from `x` alone.",
        "Standardise each column, and then add the ones. The features are still correlated, so "
        "work out the rate from the eigenvalues of *that* matrix's Hessian.",
    ),
)
def set_up_descent(x):
    r"""Standardising removes the part of the condition number that comes from the units. The
    correlations remain, and they make $\lambda_{\max}$ different for each table, so the rate has
    to be calculated. We stay a tenth below the formula, so that the sharp direction dies quickly.
    """
    Z = np.column_stack([np.ones(len(x)), (x - x.mean(axis=0)) / x.std(axis=0)])
    curvatures = np.linalg.eigvalsh(Z.T @ Z / len(Z))
    return Z, 0.9 * 2 / (curvatures[0] + curvatures[-1])
