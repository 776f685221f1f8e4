"""Exercises for 15_beyond_the_gradient."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import numpy as np

from ..checking.arguments import Budget, Formula
from ..checking.declaration import exercise
from ..checking.values import shape
from .shared import design_matrix_cases, floats, random_values


@exercise(
    hints=(
        "Which of the three guarantees is for a loss that is convex, but not strongly convex?",
        "Set $LR^2/(2k)$ equal to 0.01, and solve for $k$.",
    ),
    mistakes={
        "The distance is squared in the bound.": 600,
        "The bound has a 2 under the line.": 3600,
        "The 2 belongs under the line, and not above it.": 7200,
        "You used the learning rate, 1 / L, where the bound has L.": 112.5,
        "That is the bound after one step. How many steps bring it down to 0.01?": 18,
    },
)
def promised_steps():
    r"""The bound is $4 \cdot 9 / (2k) = 18 / k$, which is 0.01 at $k = 1800$. Each further digit
    costs ten times the steps. A real run is usually much quicker.
    """
    return 4 * 3**2 / (2 * 0.01)


def _fix_the_search_cases(rng):
    square = Formula("t[0]**2", lambda t: t[0] ** 2)
    for rate, share in [(3.9, 0.1), (0.3, 0.1), (1.05, 0.1), (0.7, 0.5), (6.6, 0.4)]:
        yield square, floats(1), floats(2), rate, share
    bowl = Formula("t[0]**2 + 5 * t[1]**2", lambda t: t[0] ** 2 + 5 * t[1] ** 2)
    for share in (0.1, 0.3, 0.5, 0.8):
        theta = random_values(rng, 2) + 4
        yield bowl, theta, theta * [2, 10], round(rng.uniform(1, 9), 2), share


def _line_search_requiring(decrease, halvings=60):
    """Return a line search that requires the loss to fall by `decrease(share * rate, g)`."""

    def search(J, theta, g, rate, share):
        for _ in range(halvings):
            if J(theta - rate * g) > J(theta) - decrease(share * rate, g):
                rate = rate / 2
        return rate

    return search


@exercise(
    cases=_fix_the_search_cases,
    hints=(
        "Try it by pencil on the lesson's table. How often can it halve? Should the new loss be "
        "allowed to lie above the old one?",
        "Keep halving for as long as the test fails. The new loss must be *below* the old one, by "
        "`share * rate * (g @ g)`.",
    ),
    mistakes={
        "This halves at most once, and it accepts a step that raises the loss a little.": (
            _line_search_requiring(lambda step, g: -step * (g @ g), halvings=1)
        ),
        "It now halves as often as needed, but still accepts a step that raises the loss.": (
            _line_search_requiring(lambda step, g: -step * (g @ g))
        ),
        "The test is right now, but one halving may not be enough.": (
            _line_search_requiring(lambda step, g: step * (g @ g), halvings=1)
        ),
        "You accept any fall, however small. Ask for `share` of the predicted fall.": (
            _line_search_requiring(lambda step, g: 0)
        ),
        "You halve before you test. The first `rate` may be good enough already.": (
            lambda J, theta, g, rate, share: fix_the_search(J, theta, g, rate / 2, share)
        ),
        "Use the `share` that you are given, which is not always a tenth.": (
            lambda J, theta, g, rate, share: fix_the_search(J, theta, g, rate, 0.1)
        ),
    },
)
def fix_the_search(J, theta, g, rate, share):
    """The tangent predicts a fall, so its share is taken off the old loss. A first guess can be
    far too large, so the test must be repeated after every halving.
    """
    while J(theta - rate * g) > J(theta) - share * rate * (g @ g):
        rate = rate / 2
    return rate


def _secant_step_cases(rng):
    yield 3.0, 4.0, 5.0, 8.0
    for theta, slope in random_values(rng, 4, 2).tolist():
        moved, curvature = rng.choice([-2, -0.5, 1.5]), rng.choice([0.4, 2, 3])
        yield (
            theta,
            slope,
            float(round(theta + moved, 1)),
            float(round(slope + curvature * moved, 2)),
        )


@exercise(
    cases=_secant_step_cases,
    hints=(
        "The curvature is the slope of the slope. How did lesson 01 estimate a slope from two "
        "points?",
        "Divide the change in the slope by the change in `theta`, both in the same order. Then "
        "take Newton's step from `theta` with that curvature.",
    ),
    mistakes={
        "Your step goes the wrong way. Take both differences in the same order, and subtract "
        "the step.": lambda t, s, p, q: 2 * t - secant_step(t, s, p, q),
        "You multiply the slope by the curvature. Newton's method divides by it.": (
            lambda t, s, p, q: t - s * (s - q) / (t - p)
        ),
        "That is the curvature. Now use it to take a step.": lambda t, s, p, q: (s - q) / (t - p),
        "That is the step. Return the point that it leads to.": [
            lambda t, s, p, q: t - secant_step(t, s, p, q),
            lambda t, s, p, q: secant_step(t, s, p, q) - t,
        ],
        "Divide the change in the slope by the change in `theta`, to get a curvature.": (
            lambda t, s, p, q: t - s / (s - q)
        ),
        "`a / b / c` divides by both b and c. Put the whole curvature in brackets.": (
            lambda t, s, p, q: t - s / (s - q) / (t - p)
        ),
        "Step from `theta` with its own slope, and not with the previous one.": (
            lambda t, s, p, q: t - q * (t - p) / (s - q)
        ),
    },
)
def secant_step(theta, slope, previous, previous_slope):
    """Two slopes give a curvature, just as two heights give a slope. On a parabola the estimate is
    exact, so the step lands on the minimum. It costs no more than a step of descent.
    """
    curvature = (slope - previous_slope) / (theta - previous)
    return theta - slope / curvature


def _step_with_hessian(damped_hessian):
    """Return a step function that uses the matrix `damped_hessian(H, damping)`."""

    def step(theta, D, r, damping):
        matrix = damped_hessian(D.T @ D / len(D), damping)
        return theta - np.linalg.lstsq(matrix, D.T @ r / len(D))[0]

    return step


@exercise(
    cases=lambda rng: [
        (theta, D, r, round(rng.uniform(0.2, 0.9), 1)) for D, r, theta in design_matrix_cases(rng)
    ],
    hints=(
        "Which matrix adds the same amount to the curvature in every direction? `np.eye(n)` has "
        "ones on its diagonal and zeros elsewhere.",
        "Add `damping * np.eye(len(theta))` to `D.T @ D / m`. Give that and the gradient to "
        "`np.linalg.solve`, and take the result off `theta`.",
    ),
    mistakes={
        "You add `damping` to every entry of the matrix. It belongs only on the diagonal.": (
            _step_with_hessian(lambda H, damping: H + damping)
        ),
        "That is the plain Gauss-Newton step, with no damping.": _step_with_hessian(
            lambda H, damping: H
        ),
        "Divide both `D.T @ D` and the gradient by the number of rows, before you add the "
        "damping.": [
            lambda theta, D, r, damping: damped_step(theta, D, r, damping / len(D)),
            lambda theta, D, r, damping: damped_step(theta, D, r * len(D), damping),
            lambda theta, D, r, damping: damped_step(theta, D, r / len(D), damping / len(D)),
        ],
        "You add `damping * theta` to the gradient. Only the curvature changes here.": (
            lambda theta, D, r, damping: damped_step(0 * theta, D, r - D @ theta, damping)
        ),
        "You divide by the number of parameters. `m` is the number of rows of `D`.": (
            lambda theta, D, r, damping: damped_step(theta, D, r, damping * len(theta) / len(D))
        ),
        "Your step goes uphill. Take it off `theta`.": (
            lambda theta, D, r, damping: damped_step(theta, D, -r, damping)
        ),
        "That is the step. Return the point that it leads to.": [
            lambda theta, D, r, damping: damped_step(0 * theta, D, r, damping),
            lambda theta, D, r, damping: damped_step(0 * theta, D, -r, damping),
        ],
    },
)
def damped_step(theta, D, residuals, damping):
    """With no damping this is Gauss-Newton. With a lot, it is a step of gradient descent at the
    learning rate `1 / damping`. Curve-fitting libraries raise the damping after a step that fails,
    and lower it after one that succeeds.
    """
    m, n = D.shape
    return theta - np.linalg.solve(D.T @ D / m + damping * np.eye(n), D.T @ residuals / m)


def _to_the_bottom_case(rng, n):
    """Return an ill-conditioned logistic loss, its gradient and Hessian, and a distant start."""
    m, decay = 200, 0.001
    z = rng.normal(size=(m, n))
    signs = np.where(z @ rng.normal(size=n) + rng.logistic(size=m) > 0, 1, -1)
    mixing = np.geomspace(0.3, 30, n)[:, None] * np.linalg.qr(rng.normal(size=(n, n)))[0]
    X = signs[:, None] * z @ mixing

    def wrong_class_probability(theta):
        return np.exp(-np.logaddexp(0, X @ theta))

    def value(theta):
        return np.logaddexp(0, -X @ theta).mean() + decay / 2 * theta @ theta

    def gradient(theta):
        return decay * theta - wrong_class_probability(theta) @ X / m

    def hessian(theta):
        return (
            X.T * wrong_class_probability(theta) * (1 - wrong_class_probability(theta))
        ) @ X / m + decay * np.eye(n)

    return (
        Budget("the loss", value, calls=2000),
        Budget("the gradient", gradient, calls=40),
        Budget("the Hessian", hessian, calls=40),
        np.linalg.solve(mixing, rng.choice([-3, 3], n)).round(2),
    )


def _judge_to_the_bottom(theta, J, gradient, hessian, start):
    if shape(theta) != start.shape:
        return f"Return `theta` as a flat array, here of {len(start)} numbers."
    with np.errstate(all="ignore"):
        length, loss_increased = np.linalg.norm(gradient(theta)), not J(theta) <= J(start)
    if length < 1e-6:
        return None
    advice = (
        "The loss is higher than at the start, so some steps were too long. Test each one first."
        if loss_increased
        else "The valley is narrow, so use its curvature, and take full steps near the bottom. "
        "If you do both already, take more steps."
    )
    return f"Your gradient has length {length:.2g}, and the goal is 1e-06. {advice}"


@exercise(
    cases=lambda rng: [_to_the_bottom_case(rng, n) for n in (2, 3, 5, 8)],
    judge=_judge_to_the_bottom,
    hints=(
        "Descent is safe but slow in a narrow valley. Newton's method is quick, but not safe from "
        "a poor start. Can you take the direction from one idea, and the length from another?",
        "At each step, solve for Newton's direction. Try the full step, and halve it until `J` "
        "falls by enough. Stop when the gradient is short, and call `gradient` only once a step.",
    ),
)
def to_the_bottom(J, gradient, hessian, start):
    """This is damped Newton. On a strongly convex loss Newton's direction is always downhill, so
    the line search makes every step a gain. Near the minimum it accepts the full step, and the
    correct digits double.
    """
    theta = start
    for _ in range(40):
        g = gradient(theta)
        if np.linalg.norm(g) < 1e-6:
            break
        d, here, rate = np.linalg.solve(hessian(theta), g), J(theta), 1
        while J(theta - rate * d) > here - 0.1 * rate * (g @ d):
            rate = rate / 2
        theta = theta - rate * d
    return theta
