"""Exercises for 01_gradients."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import math
from functools import partial

import numpy as np

from ..checking.arguments import Budget, Formula, Unseen
from ..checking.declaration import exercise
from .shared import (
    BOWL_GRADIENT,
    COUPLED_BOWL_GRADIENT,
    NO_LEARNING_RATE,
    PARABOLA_GRADIENT,
    STEPS_GO_UPHILL,
    explain_bad_parameters,
    floats,
    random_orthogonal_axes,
    random_values,
)


@exercise(
    hints=(
        r"Find the slope as a formula in $\theta$ first. Only then put in $\theta = 2$.",
        r"Take the terms one at a time. The slope of $\theta^n$ is $n\theta^{n-1}$, and the slope "
        r"of a constant times $\theta$ is that constant.",
    ),
    mistakes={
        "That is the height of the curve at 2. The question is how steep it is there.": 4,
        "That is the slope of θ³ alone. The term −2θ has a slope too.": 12,
        "The term −2θ is subtracted, so its slope is negative.": 14,
        "Look again at −2θ. It is a straight line, so its slope does not depend on θ.": 8,
        "When the power of θ³ comes down in front, the power left behind drops by one.": 22,
    },
)
def slope_at_a_point():
    r"""The slope of $\theta^3$ is $3\theta^2$ and the slope of $-2\theta$ is $-2$. At
    $\theta = 2$ they add up to $12 - 2 = 10$: near that point the function rises about ten times
    as fast as $\theta$ does.
    """
    return 3 * 2**2 - 2


@exercise(
    cases=lambda rng: [
        (floats(2, 5),),
        (floats(-3, 1),),
        *((random_values(rng, 2),) for _ in range(4)),
    ],
    hints=(
        "The gradient has one entry for each parameter. To find one, treat the other parameter "
        "as a fixed number.",
        r"With $\theta_1$ fixed, $g$ is a constant times $\theta_0^2$, plus a constant. With "
        r"$\theta_0$ fixed, $g = (\theta_0^2 + 3)\,\theta_1$ is a straight line in $\theta_1$.",
    ),
    mistakes={
        "That is the value of g. The gradient is its two slopes.": (
            lambda t: t[0] ** 2 * t[1] + 3 * t[1]
        ),
        "Both slopes are right, but in the wrong order. The one for `theta[0]` comes first.": (
            lambda t: [t[0] ** 2 + 3, 2 * t[0] * t[1]]
        ),
        "You added the two slopes. The gradient keeps them apart, as a vector.": (
            lambda t: 2 * t[0] * t[1] + t[0] ** 2 + 3
        ),
        "The first slope has lost θ₁. A constant that multiplies a term stays in its slope.": (
            lambda t: [2 * t[0], t[0] ** 2 + 3]
        ),
        "You treat θ₀²·θ₁ as if it were θ₀² alone. It holds both parameters, so θ₁ stays in the "
        "first slope, and the term adds to the second slope too.": lambda t: [2 * t[0], 3],
        "That is only the first slope. Put both inside square brackets: `np.array([a, b])`.": (
            lambda t: 2 * t[0] * t[1]
        ),
        "The first slope has lost the factor that comes down from the square.": (
            lambda t: [t[0] * t[1], t[0] ** 2 + 3]
        ),
        "The term 3·θ₁ does not change when θ₀ moves, so it adds nothing to the first slope.": [
            lambda t: [2 * t[0] * t[1] + 3, t[0] ** 2 + 3],
            lambda t: [2 * t[0] * t[1] + 3 * t[1], t[0] ** 2 + 3],
        ],
        "θ₁ appears in both terms of g, and your second slope counts only one of them.": [
            lambda t: [2 * t[0] * t[1], t[0] ** 2],
            lambda t: [2 * t[0] * t[1], 3],
        ],
        "The signs are reversed. The gradient points uphill.": (
            lambda t: [-2 * t[0] * t[1], -(t[0] ** 2) - 3]
        ),
    },
)
def gradient_by_hand(theta):
    r"""Hold $\theta_1$ still: $3\theta_1$ is then a constant with no slope, and
    $\theta_0^2\theta_1$ has slope $2\theta_0\theta_1$. Hold $\theta_0$ still: both terms are
    constants times $\theta_1$, so the slope is $\theta_0^2 + 3$.
    """
    return np.array([2 * theta[0] * theta[1], theta[0] ** 2 + 3])


def _numerical_gradient_cases(rng):
    yield Formula("t[0]**2 + 3*t[0]*t[1]", lambda t: t[0] ** 2 + 3 * t[0] * t[1]), floats(1, 2)
    yield Formula("t[0]**3", lambda t: t[0] ** 3), floats(2)
    yield Formula("t[0] * t[1] * t[2]", lambda t: t[0] * t[1] * t[2]), floats(1.5, -2, 0.7)
    yield Formula("np.sum(np.exp(t))", lambda t: np.sum(np.exp(t))), random_values(rng, 4)
    # This function oscillates quickly, so a large h gives the wrong derivative.
    yield Formula("np.sin(30 * t[0])", lambda t: np.sin(30 * t[0])), floats(0)
    # This function is so steep that a result scaled down by mistake still differs from zero.
    yield Formula("1e12 * t[0]", lambda t: 1e12 * t[0]), floats(0)
    # On a smooth function, a small h hides the error of a one-sided difference, or of not restoring
    # the point. At a kink that error is the same for every h, so this case shows it.
    text = "abs(t[0]) + abs(2*t[0] + t[1]) + 3*t[1]"
    yield Formula(text, lambda t: abs(t[0]) + abs(2 * t[0] + t[1]) + 3 * t[1]), floats(0, 0)


def _finite_differences(function, point, h=1e-5, up=1, down=-1, divisor=2, leftover=0):
    """Return central differences, or a wrong version of them if the defaults are changed.

    The function is evaluated at `up * h` and `down * h` from the point, and the difference is
    divided by `divisor * h`. After each parameter, the point stays moved by `leftover * h`.
    """
    slopes = []
    for nudge in h * np.eye(len(point)):
        slopes.append(
            (function(point + up * nudge) - function(point + down * nudge)) / (divisor * h)
        )
        point = point + leftover * nudge
    return np.array(slopes)


@exercise(
    cases=_numerical_gradient_cases,
    tolerance=2e-3,
    hints=(
        "You already know how to measure one slope: nudge up, nudge down, and divide the rise by "
        "the run. Do that once for each parameter, leaving the others where they are.",
        "Loop over `j`. Each time, make an array of zeros with `1e-5` in place "
        "`j`. Call `function` at `point` plus that array and at `point` minus it. The two places "
        "are two nudges apart.",
    ),
    mistakes={
        "You nudge to one side only. That is a one-sided difference, and far less accurate than a "
        "central one, which looks the same distance to both sides.": [
            partial(_finite_differences, down=0, divisor=1),
            partial(_finite_differences, up=0, divisor=1),
        ],
        "Your slopes are twice what they should be. How far apart are the two places where you "
        "measure the function?": partial(_finite_differences, divisor=1),
        "Your slopes are half what they should be: your two places are one nudge apart, but you "
        "divide by two nudges. Does the downward nudge start from the original point?": [
            partial(_finite_differences, down=0),
            partial(_finite_differences, up=0),
        ],
        "The signs are reversed. The rise is the value ahead minus the value behind.": partial(
            _finite_differences, divisor=-2
        ),
        "One parameter's nudge is still there when you measure the next. Start each measurement "
        "from the original point.": [
            partial(_finite_differences, leftover=-1),
            partial(_finite_differences, leftover=1),
            lambda f, p: [(f(p + n) - f(p - n)) / 2e-5 for n in 1e-5 * np.tri(len(p))],
        ],
        "Every slope comes out as exactly zero, so the two places you compare are the same. "
        "`up = point` makes no copy, and an array of integers cannot hold a small nudge.": (
            lambda f, p: 0 * p
        ),
        # Two mistakes share this message, because they give the same results with different values
        # of h.
        "Your slopes are far too small, because the rise is not divided by the run. Either the "
        "division is missing or its brackets are: Python reads `rise / 2 * h` as "
        "`(rise / 2) * h`.": [
            partial(_finite_differences, h=h, divisor=divisor)
            for h in (1e-3, 1e-4, 1e-5, 1e-6, 1e-7)
            for divisor in (2 / h**2, 2 / h, 1 / h)
        ],
        "The method is right, but the nudge is too large to follow a function that bends quickly. "
        "Try one near 0.00001.": [
            partial(_finite_differences, h=h) for h in (1, 0.5, 0.1, 0.05, 0.01)
        ],
        "You nudge all the parameters at once, which mixes their slopes together. Move one at a "
        "time.": [
            lambda f, p: (f(p + 1e-5) - f(p - 1e-5)) / 2e-5,
            lambda f, p: np.full(len(p), (f(p + 1e-5) - f(p - 1e-5)) / 2e-5),
        ],
        "Only the first parameter gets a slope. Is `return` inside the loop?": [
            lambda f, p: _finite_differences(f, p) * (np.arange(len(p)) == 0),
            lambda f, p: _finite_differences(f, p)[:1],
        ],
        "Your loop skips a parameter. It must visit them all, from 0 to the last.": [
            lambda f, p: np.r_[0, _finite_differences(f, p)[1:]],
            lambda f, p: np.r_[_finite_differences(f, p)[:-1], 0],
            lambda f, p: _finite_differences(f, p)[1:],
            lambda f, p: _finite_differences(f, p)[:-1],
        ],
    },
)
def numerical_gradient(function, point):
    """Each entry of the gradient is the slope along one axis, so each pass nudges one parameter
    and leaves the rest alone. The run, between the two places, is two nudges. Looking to both
    sides makes the errors from the curve's bend cancel. `point + move` is a new array of
    floats, so the caller's `point` is untouched, and may even hold integers.
    """
    nudge = 1e-5
    gradient = np.zeros(len(point))
    for j in range(len(point)):
        move = np.zeros(len(point))
        move[j] = nudge
        gradient[j] = (function(point + move) - function(point - move)) / (2 * nudge)
    return gradient


def _walk_with_last_point_in(rows):
    """Return a wrong answer in which these rows of the path are overwritten by its last point."""

    def walk(*arguments):
        path = np.array(fix_the_walk(*arguments))
        path[rows] = path[-1]
        return path

    return walk


@exercise(
    cases=lambda rng: [
        (BOWL_GRADIENT, floats(4, 2), 0.1, 2),
        (PARABOLA_GRADIENT, floats(-1), 0.3, 5),
        (COUPLED_BOWL_GRADIENT, random_values(rng, 3), 0.2, 4),
        (BOWL_GRADIENT, random_values(rng, 2), 0.05, 1),
    ],
    hints=(
        "Print the path that the function returns. The last point is right. What about the "
        "others, and how many different arrays did the loop really make?",
        "`append` stores the array itself, not a snapshot of it, and `-=` then changes that same "
        "array. Make each step produce a new array.",
    ),
    mistakes={
        "Every point in your path is the last point. The list holds one array many times over, "
        "and each step changes that array in place.": _walk_with_last_point_in(slice(None)),
        "Nearly: only the first entry is wrong. It is still the very array that the loop goes on "
        "to change, so the start gets overwritten.": [
            _walk_with_last_point_in(0),
            lambda g, s, rate, n: [
                fix_the_walk(g, s, rate, 1)[1],
                *fix_the_walk(g, s, rate, n)[1:],
            ],
        ],
        "The start is safe now, but the later entries are all one array, which each step "
        "changes.": _walk_with_last_point_in(slice(1, None)),
        "The start is missing from the path.": lambda *a: fix_the_walk(*a)[1:],
        "The path stops one point short. It should hold the start and then a point for every "
        "step.": lambda *a: fix_the_walk(*a)[:-1],
        "The start is in the path twice and the last point is missing. Record each point after "
        "the step that reaches it.": lambda g, s, rate, n: [s, *fix_the_walk(g, s, rate, n - 1)],
        "You take one step too many.": lambda g, s, rate, n: fix_the_walk(g, s, rate, n + 1),
        "The walk ends after one step. Is `return` inside the loop?": (
            lambda *a: fix_the_walk(*a)[:2]
        ),
        "That is only where the walk ends. Return every point visited.": (
            lambda *a: fix_the_walk(*a)[-1]
        ),
        "Every step uses the gradient at the start. Measure it afresh at each new point.": (
            lambda g, s, rate, n: fix_the_walk(lambda t: g(s), s, rate, n)
        ),
        STEPS_GO_UPHILL: lambda g, s, rate, n: fix_the_walk(g, s, -rate, n),
        NO_LEARNING_RATE: lambda g, s, rate, n: fix_the_walk(g, s, 1, n),
    },
)
def fix_the_walk(gradient, start, learning_rate, steps):
    """`theta -= ...` changes the existing array, and the list held that one array again and
    again, so every entry showed the last point. `theta = theta - ...` builds a new array at
    each step and leaves the earlier ones as they were.
    """
    theta = np.array(start, dtype=float)
    path = [theta]
    for _ in range(steps):
        theta = theta - learning_rate * gradient(theta)
        path.append(theta)
    return path


def _make_valley(bottom, axes, offset):
    """Return a function that is not quadratic, and is about as steep as the lesson's example."""
    steepness = np.linspace(2.5, 0.65, len(bottom))

    def height(theta):
        coordinates = axes @ (theta - bottom)
        return offset + steepness @ (coordinates**2 / 4 + np.sqrt(1 + coordinates**2) / 2)

    return height


def _walk_to_the_bottom_cases(rng):
    for n in (2, 3, 5, 4):
        start = random_values(rng, n)
        bottom = start + rng.choice([-1, 1], n) * rng.uniform(1, 2, n)
        height = _make_valley(bottom, random_orthogonal_axes(rng, n), rng.uniform(-20, 20))
        yield Budget("an unknown valley", height, calls=600), start, Unseen(bottom)


def _judge_walk_to_the_bottom(result, height, start, bottom):
    if complaint := explain_bad_parameters(result, len(start)):
        return complaint
    distance = math.dist(result, bottom)
    if distance <= 0.01:
        return None
    if math.dist(result, start) < 1e-9:
        advice = "It has not moved. Return the last point of the walk."
    elif distance > 100 or height(result) > height(start):
        advice = (
            "It is higher than the start. Check that you step against the gradient, and then try "
            "a smaller learning rate."
        )
    else:
        advice = (
            "Print the last few points of your walk in the practice valley. If they still move "
            "one way, raise the learning rate or use more of the budget. If they jump back and "
            "forth, lower it."
        )
    return (
        f"Your point is {distance:.3g} from the minimum, and the goal is 0.01. "
        f"The start was {math.dist(start, bottom):.3g} away. {advice}"
    )


@exercise(
    cases=_walk_to_the_bottom_cases,
    judge=_judge_walk_to_the_bottom,
    hints=(
        "A walk downhill needs a gradient, and you can measure one from heights alone. How many "
        "heights does one gradient cost, and so how many iterations can you afford?",
        "A numerical gradient costs `2 * len(start)` heights, so with 5 parameters you can afford "
        "60 iterations. A learning rate of 0.1 is too slow for so few. Try larger ones in the "
        "practice valley, and print how far from its minimum each walk ends.",
    ),
)
def walk_to_the_bottom(height, start):
    """This is gradient descent with a numerical gradient. Each iteration costs two heights for
    each parameter, and that decides how many we can afford. The learning rate was found by trial
    in the practice valley: 0.1 does not arrive in time, and 1 jumps from side to side for ever.
    """
    theta = np.array(start, dtype=float)
    n = len(theta)
    for _ in range(600 // (2 * n)):
        gradient = np.zeros(n)
        for j in range(n):
            move = np.zeros(n)
            move[j] = 1e-5
            gradient[j] = (height(theta + move) - height(theta - move)) / 2e-5
        theta = theta - 0.4 * gradient
    return theta
