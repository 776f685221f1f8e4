"""Exercises for 03_loop_gd."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

from functools import partial, reduce

import numpy as np

from ..checking.arguments import Budget
from ..checking.calls import Function
from ..checking.declaration import exercise
from .lesson01 import fix_the_walk
from .shared import (
    BOWL_GRADIENT,
    COUPLED_BOWL_GRADIENT,
    NO_LEARNING_RATE,
    PARABOLA_GRADIENT,
    UPDATES_ONE_BY_ONE,
    Mistakes,
    adapt_mistakes,
    design_matrix_cases,
    explain_bad_parameters,
    floats,
    gradient_mistakes,
    line_cases,
    random_orthogonal_axes,
    random_values,
    with_ones,
)


@exercise(
    hints=(
        "Start with the three residuals of the line $2 + x$. Both slopes come from those same "
        "three numbers.",
        r"The slope for $\theta_0$ is the mean of the residuals, and the slope for $\theta_1$ is "
        "the mean of residual times $x$. Take 0.1 times each slope away from its parameter.",
    ),
    mistakes={
        "That step goes uphill. Both slopes are negative, and a step subtracts them.": [
            1.9,
            2.2 / 3,
        ],
        "You measured θ₁'s slope after moving θ₀. Measure both at the start.": [2.1, 1 + 0.74 / 3],
        "You added up the rows without dividing by how many there are.": [2.3, 1.8],
        "That is the gradient. Now use it to take the step.": [-1, -8 / 3],
        "That is the change in θ. Where does it take you from (2, 1)?": [0.1, 0.8 / 3],
        "Your step is twice too long. The half in J cancels the 2 from the square.": [2.2, 4.6 / 3],
        "Your step is half as long as it should be. The half in J has cancelled.": [2.05, 3.4 / 3],
        "In the slope for θ₁, each residual is multiplied by its own x.": [
            lambda: [2.1, 1.1],
            lambda: [2.1, 1.2],
        ],
        "The numbers are right, but θ₀ comes first.": [3.8 / 3, 2.1],
        "That is the step from (0, 0). This one starts at (2, 1).": [0.5, 3.4 / 3],
        NO_LEARNING_RATE: [3, 11 / 3],
    },
)
def step_by_hand():
    r"""The line $2 + x$ predicts 3, 4 and 5, so the residuals are $0$, $-1$ and $-2$. Their mean
    is $-1$, and the mean of residual times $x$ is $-8/3$. Both slopes are negative, so both
    parameters grow: $\theta = (2.1, 1.27)$.
    """
    return [2 - 0.1 * (0 - 1 - 2) / 3, 1 - 0.1 * (0 * 1 - 1 * 2 - 2 * 3) / 3]


def _gradient(X, y, theta):
    return X.T @ (X @ theta - y) / len(y)


def _update_one_parameter_at_a_time(X, y, theta, rate, direction=1):
    for j in range(len(theta))[::direction]:
        theta[j] -= rate * _gradient(X, y, theta)[j]
    return theta


def _update_after_each_row(X, y, theta, rate, mean):
    for row, target in zip(X, y):
        theta = theta - rate * (row @ theta - target) * row / (len(y) if mean else 1)
    return theta


_ONE_AT_A_TIME_UPDATES: list[Function] = [
    _update_one_parameter_at_a_time,
    partial(_update_one_parameter_at_a_time, direction=-1),
]
_STEP_MISTAKES: Mistakes = {
    **adapt_mistakes(lambda wrong, X, y, t, rate: t - rate * wrong(X, y, t), gradient_mistakes()),
    NO_LEARNING_RATE: [lambda X, y, t, rate: t - _gradient(X, y, t)],
    "You move theta after each row. One step looks at all the rows from the same point, and "
    "only then moves.": [partial(_update_after_each_row, mean=mean) for mean in (True, False)],
    "That is the gradient, or the change it causes. Return where the step takes theta.": [
        lambda X, y, t, rate: _gradient(X, y, t),
        lambda X, y, t, rate: rate * _gradient(X, y, t),
        lambda X, y, t, rate: -rate * _gradient(X, y, t),
    ],
    "The parameters come back as they went in. Return the new ones.": [lambda X, y, t, rate: t],
    "Only the first parameter moves. Is `return` inside the loop over the parameters?": [
        lambda X, y, t, rate: np.r_[(t - rate * _gradient(X, y, t))[0], t[1:]],
        lambda X, y, t, rate: np.r_[(t - rate * _gradient(X, y, t))[0], 0 * t[1:]],
        lambda X, y, t, rate: (t - rate * _gradient(X, y, t))[:1],
    ],
}
_RATES = (0.1, 0.05, 0.3, 0.02, 0.5, 0.2, 0.01)


@exercise(
    cases=lambda rng: [
        (x, y, *t.tolist(), rate) for (x, y, t), rate in zip(line_cases(rng), _RATES)
    ],
    lists=True,
    hints=(
        "Try it on the step you just worked by hand. Which parameter comes out wrong, and what "
        "line is in force when its slope is measured?",
        "The `gradient1` line uses `theta0`, which has already moved. Finish measuring both "
        "slopes before you change either parameter.",
    ),
    mistakes=adapt_mistakes(
        lambda wrong, x, y, t0, t1, rate: wrong(with_ones(x), y, floats(t0, t1), rate),
        {UPDATES_ONE_BY_ONE: _ONE_AT_A_TIME_UPDATES, **_STEP_MISTAKES},
    ),
)
def fix_the_update(x, y, theta0, theta1, learning_rate):
    """The gradient is all the slopes at one point. The faulty version moved `theta0` first, so
    it measured the second slope on a different line. Measure everything, then move everything.
    """
    m = len(y)
    gradient0 = sum(theta0 + theta1 * x[i] - y[i] for i in range(m)) / m
    gradient1 = sum((theta0 + theta1 * x[i] - y[i]) * x[i] for i in range(m)) / m
    theta0 = theta0 - learning_rate * gradient0
    theta1 = theta1 - learning_rate * gradient1
    return theta0, theta1


@exercise(
    cases=lambda rng: [(*table, rate) for table, rate in zip(design_matrix_cases(rng), _RATES)],
    lists=True,
    hints=(
        "With its column of ones, `X` lets you treat the intercept like any other parameter. Keep "
        "one running total for each column, and leave `theta` alone until all are complete.",
        "For each row `i`, add up `theta[j] * X[i][j]` over `j` to get the prediction, and "
        "subtract `y[i]`. Then add that residual times `X[i][j]` to total `j`. After the last "
        "row, divide the totals by $m$ and take the step.",
    ),
    mistakes={
        f"{UPDATES_ONE_BY_ONE} Beware that `new = theta` makes no copy: it is a second "
        "name for the same list or array.": _ONE_AT_A_TIME_UPDATES,
        **_STEP_MISTAKES,
        "Each row's prediction is added to the one before. Set it back to zero for each row.": (
            lambda X, y, t, rate: t - rate * X.T @ ((X @ t).cumsum() - y) / len(y)
        ),
        "Your totals lose their fractions. An array made from whole numbers, such as "
        "`np.array([0, 0])`, can hold nothing else; `np.zeros` makes one of floats.": [
            lambda X, y, t, rate: t - rate * np.trunc(X.T @ (X @ t - y)) / len(y),
            lambda X, y, t, rate: t - rate * np.trunc(_gradient(X, y, t)),
            lambda X, y, t, rate: (
                t
                - rate * reduce(lambda a, b: np.trunc(a + b), X * (X @ t - y)[:, None], 0) / len(y)
            ),
        ],
        "You add the intercept twice. `X` already has its column of ones.": (
            lambda X, y, t, rate: t - rate * _gradient(X, y - t[0], t)
        ),
    },
)
def loop_step(X, y, theta, learning_rate):
    """Each row has one residual, and it pulls on each parameter in proportion to that row's
    feature. The column of ones makes this true of the intercept as well. `theta` is only read
    inside the loops, so every slope is measured at the same point, and the last line builds a
    new list, so the caller's is left as it was.
    """
    m, n = len(y), len(theta)
    gradient = [0.0] * n
    for i in range(m):
        prediction = 0.0
        for j in range(n):
            prediction += theta[j] * X[i][j]
        residual = prediction - y[i]
        for j in range(n):
            gradient[j] += residual * X[i][j] / m
    return [theta[j] - learning_rate * gradient[j] for j in range(n)]


def _count_steps(
    gradient, theta, rate, tolerance, max_steps, size=np.linalg.norm, first=0, extra=0, end=0
):
    """Count the steps until the gradient is small, or miscount them if the defaults are changed.

    `size` measures the gradient, and is first tested at step `first`. `extra` is added to the
    count. If the gradient never gets small, the result is `max_steps + end`, or None if `end` is
    None.
    """
    for steps in range(max_steps):
        if steps >= first and size(gradient(theta)) < tolerance:
            return steps + extra
        theta = theta - rate * gradient(theta)
    return None if end is None else max_steps + end


def _count_steps_until_theta_is_small(gradient, start, rate, tolerance, max_steps):
    path = fix_the_walk(gradient, start, rate, max_steps)
    return next((k for k, theta in enumerate(path) if np.linalg.norm(theta) < tolerance), max_steps)


@exercise(
    # Every run converges eventually, so an answer that ignores max_steps still ends.
    cases=lambda rng: [
        (PARABOLA_GRADIENT, floats(11), 0.5, 1.5, 10),
        (BOWL_GRADIENT, floats(3, -4), 0.1, 0.01, 100),
        (BOWL_GRADIENT, floats(0.01, 0), 0.1, 0.1, 50),
        (BOWL_GRADIENT, floats(3, 4), 0.01, 0.001, 20),
        (BOWL_GRADIENT, floats(-2, 1), 0.02, 3.5, 60),
        (COUPLED_BOWL_GRADIENT, floats(2, -2, -1), 0.1, 0.2, 80),
        (PARABOLA_GRADIENT, floats(11), 0.5, 1.5, 4),
    ],
    hints=(
        "Take the usual loop and add one question before each step: is the ground here already "
        "flat enough?",
        "Loop with `for steps in range(max_steps)`. First find the gradient's length, the square "
        "root of the sum of its squares. If that is below `tolerance`, return `steps`; otherwise "
        "take a step. What should be returned if the loop runs out?",
    ),
    mistakes={
        "Your count is one too high. Count the steps already taken when the gradient is first "
        "found to be short enough; at a flat start that is none.": [
            partial(_count_steps, extra=1),
            partial(_count_steps, extra=1, end=1),
        ],
        "Your count is one too low. A loop counter that starts at 0 is one behind the number of "
        "steps once the step has been taken.": [
            partial(_count_steps, extra=-1),
            partial(_count_steps, extra=-1, first=1),
            partial(_count_steps, extra=-1, first=1, end=-1),
            lambda *a: max(partial(_count_steps, extra=-1)(*a), 0),
        ],
        "You always take a step before looking. The start may already be flat.": partial(
            _count_steps, first=1
        ),
        "Your loop carries on past `max_steps`.": [
            lambda g, s, rate, tolerance, max_steps: _count_steps(g, s, rate, tolerance, 1000),
            partial(_count_steps, end=1),
        ],
        "When the steps run out before the ground is flat, the result should be `max_steps`.": [
            partial(_count_steps, end=None),
            partial(_count_steps, end=-1),
        ],
        "You compare the squared length with the tolerance. A square root is missing.": partial(
            _count_steps, size=lambda g: g @ g
        ),
        "That is not the gradient's length, which comes from Pythagoras: square, add, and take "
        "the root.": [
            partial(_count_steps, size=size)
            for size in (
                lambda g: abs(g).max(),
                lambda g: abs(g).sum(),
                lambda g: abs(g).mean(),
                lambda g: abs(g.sum()),
                lambda g: abs(g[0]),
                np.sum,
                np.max,
            )
        ],
        "`len` counts an array's entries. The length wanted here is that of the arrow.": partial(
            _count_steps, size=len
        ),
        "You test the length of the step. Test the gradient itself, before the learning rate "
        "shrinks it.": [
            lambda g, s, rate, tolerance, max_steps: _count_steps(
                g, s, rate, tolerance / rate, max_steps
            ),
            lambda g, s, rate, tolerance, max_steps: _count_steps(
                g, s, rate, tolerance / rate, max_steps, extra=1
            ),
        ],
        "You test the length of theta. It is the gradient that shrinks to zero at a minimum.": (
            _count_steps_until_theta_is_small
        ),
        # These causes all give the same counts, so the diagnosis cannot choose among them.
        "Unless the start is flat, you always return `max_steps`. Check that theta moves "
        "downhill, that the gradient is measured afresh each time, and that the last `return` is "
        "outside the loop.": lambda g, s, rate, *limits: _count_steps(g, s, 0, *limits),
        "You never take more than one step. Is `return` inside the loop?": [
            lambda g, s, rate, tolerance, max_steps: _count_steps(g, s, rate, tolerance, 1),
            lambda g, s, rate, tolerance, max_steps: _count_steps(g, s, rate, tolerance, 1) or None,
        ],
    },
)
def steps_until_flat(gradient, start, learning_rate, tolerance, max_steps):
    """Looking before stepping means that `steps` is the number of steps already taken, and that
    a flat start gives 0. The limit matters as much as the tolerance: with too large a rate the
    gradient never shrinks, and a loop with no limit would run for ever.
    """
    theta = np.array(start, dtype=float)
    for steps in range(max_steps):
        slopes = gradient(theta)
        if np.linalg.norm(slopes) < tolerance:
            return steps
        theta = theta - learning_rate * slopes
    return max_steps


def _quadratic_loss_and_gradient(bottom, hessian):
    return lambda t: (t - bottom) @ hessian @ (t - bottom) / 2, lambda t: hessian @ (t - bottom)


def _reach_the_loss_cases(rng):
    # With these curvatures, no round learning rate is just below the stability limit, where the
    # loss would fall very slowly.
    for n, steepest in [(2, 3.7), (3, 130), (2, 0.12), (4, 9000), (5, 45)]:
        axes, start = random_orthogonal_axes(rng, n), random_values(rng, n)
        hessian = axes @ np.diag(np.geomspace(steepest, steepest / 8, n)) @ axes
        loss, gradient = _quadratic_loss_and_gradient(start + axes @ rng.uniform(1, 2, n), hessian)
        yield Budget("an unknown loss", loss, 300), Budget("its gradient", gradient, 300), start


def _judge_reach_the_loss(result, loss, _gradient, start):
    if complaint := explain_bad_parameters(result, len(start)):
        return complaint
    with np.errstate(all="ignore"):
        first, last = loss(start), loss(result)
    if last < 0.001:
        return None
    if last == first:
        advice = "Theta has not moved. Return the last point of your run."
    elif last < first:
        advice = (
            "The loss fell too slowly. Is the learning rate much smaller than this problem "
            "allows, or did the trials leave too few steps for the real run?"
        )
    else:
        advice = (
            "If the run diverged, its learning rate is too large for this problem. No one value "
            "suits them all. Use `loss` to see whether a step has helped."
        )
    return f"The loss went from {first:.3g} to {last:.3g}, and the goal is 0.001. {advice}"


@exercise(
    cases=_reach_the_loss_cases,
    judge=_judge_reach_the_loss,
    hints=(
        "Your function must find the learning rate for itself. What does the loss do when the "
        "learning rate is too large? You can ask for the loss before you accept a step.",
        "Either write the lesson's recipe as a loop, with about 5 steps for each trial and 200 "
        "for the real run. Or start with a learning rate of 10, and whenever a step would raise "
        "the loss, stay where you are and halve the learning rate.",
    ),
)
def reach_the_loss(loss, gradient, start):
    """A step that raises the loss shows that the learning rate is too large, so we refuse that
    step and halve the learning rate. Fewer than 20 halvings cover the whole range, which leaves
    most of the budget for steps that help. The lesson's recipe of short trial runs passes too.
    """
    theta, learning_rate = np.array(start, dtype=float), 10
    lowest = loss(theta)
    for _ in range(250):
        trial = theta - learning_rate * gradient(theta)
        trial_loss = loss(trial)
        if trial_loss < lowest:
            theta, lowest = trial, trial_loss
        else:
            learning_rate = learning_rate / 2
    return theta
