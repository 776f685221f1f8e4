"""Exercises for 08_momentum_and_adam."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import math
from functools import partial

import numpy as np

from ..checking.arguments import Budget, Unseen
from ..checking.declaration import exercise
from ..checking.values import shape
from .shared import NO_LEARNING_RATE, STEPS_GO_UPHILL, floats, random_values


@exercise(
    hints=(
        r"Work out the first few velocities from $v \leftarrow \beta v + g$. They grow, but by "
        "less each time. What must be true of $v$ once it has stopped changing?",
        r"A settled velocity satisfies $v = 0.9\,v + 2$. Solve for $v$. The step is the learning "
        "rate times that.",
    ),
    mistakes={
        "That is the velocity. The step is the learning rate times the velocity.": 20,
        "That is the first step, the same as plain descent's. The velocity then builds up.": 0.2,
        "That is the second step. The velocity goes on growing after it.": 0.38,
        "The gradient is added at full strength after the old velocity has been shrunk.": 1.8,
        "What the velocity loses at each step is the fraction 1 − β, not β.": 0.2 / 0.9,
        "That is for a gradient that changes sign at every step. This one is steady.": 0.2 / 1.9,
        "That is for a gradient of 1. This one is 2.": 1,
        "The size is right. A length has no sign.": -2,
        "That is how many times longer the step is than plain descent's. How long is that?": 10,
    },
)
def top_speed():
    r"""The velocity settles when what it loses, $(1 - \beta)v$, equals what it gains, $g$. So
    $v = g / (1 - \beta) = 20$, and the step is $0.1 \times 20 = 2$. On a steady slope, momentum
    with $\beta = 0.9$ ends up ten times as fast as plain descent.
    """
    return 0.1 * 2 / (1 - 0.9)


@exercise(
    cases=lambda rng: [
        (floats(1, 2), floats(3, -1), floats(2, 5), 0.1, 0.9),
        *(
            (random_values(rng, n), random_values(rng, n), random_values(rng, n), rate, beta)
            for n, rate, beta in [(1, 0.3, 0.6), (3, 0.05, 0.99), (4, 0.2, 0.0)]
        ),
    ],
    hints=(
        "There are two updates, and their order matters. Which one needs the result of the other?",
        "First the velocity: keep the fraction `beta` of it and add the gradient. Then take a "
        "step as usual, with the new velocity where the gradient used to be. Return both.",
    ),
    mistakes={
        "You step with the old velocity. Update the velocity first.": (
            lambda t, v, g, rate, b: (t - rate * v, b * v + g)
        ),
        "You step with the gradient, so the velocity has no effect on theta.": (
            lambda t, v, g, rate, b: (t - rate * g, b * v + g)
        ),
        "You return the old velocity, so no speed would ever build up.": (
            lambda t, v, g, rate, b: (t - rate * (b * v + g), v)
        ),
        "You weight the gradient by 1 − β. Some books do, but here it is added in full.": (
            lambda t, v, g, rate, b: momentum_step(t, v, (1 - b) * g, rate, b)
        ),
        "You put the learning rate inside the velocity. Some books do, but here the velocity "
        "collects plain gradients, and α comes in with the step.": [
            lambda t, v, g, rate, b: momentum_step(t, v, rate * g, 1, b),
            lambda t, v, g, rate, b: momentum_step(t, v, -rate * g, -1, b),
            lambda t, v, g, rate, b: momentum_step(t, v, rate * g, rate, b),
        ],
        "`beta` should shrink the old velocity, and nothing else.": [
            lambda t, v, g, rate, b: momentum_step(t, v, b * g, rate, 1),
            lambda t, v, g, rate, b: momentum_step(t, v, b * g, rate, b),
            lambda t, v, g, rate, b: momentum_step(t, v, g, rate, 1),
        ],
        "You use a fixed 0.9. Use the `beta` that is passed in.": (
            lambda t, v, g, rate, b: momentum_step(t, v, g, rate, 0.9)
        ),
        "You subtract the gradient from the velocity. Here the velocity adds gradients up, and it "
        "is the step that subtracts.": [
            lambda t, v, g, rate, b: momentum_step(t, v, -g, rate, b),
            lambda t, v, g, rate, b: momentum_step(t, v, -g, -rate, b),
        ],
        STEPS_GO_UPHILL: lambda t, v, g, rate, b: momentum_step(t, v, g, -rate, b),
        NO_LEARNING_RATE: lambda t, v, g, rate, b: momentum_step(t, v, g, 1, b),
        "Both results are right, but theta comes first.": lambda *a: momentum_step(*a)[::-1],
        "Return the velocity too. The next step needs it.": lambda *a: momentum_step(*a)[0],
    },
)
def momentum_step(theta, velocity, gradient, learning_rate, beta):
    """The velocity is a sum of past gradients in which each fades by `beta` at every step.
    Gradients that keep their direction add up, and those that change sign partly cancel.
    Updating it first lets the newest gradient count at once, so that `beta = 0` is plain descent.
    """
    velocity = beta * velocity + gradient
    theta = theta - learning_rate * velocity
    return theta, velocity


def _corrected_averages(values, beta, divisor, reuses_corrected=False):
    """Return the moving averages, each divided by `divisor(beta, t)` as its bias correction."""
    average, corrected = 0.0, []
    for t, value in enumerate(values, start=1):
        average = beta * average + (1 - beta) * value
        corrected.append(average / divisor(beta, t))
        average = corrected[-1] if reuses_corrected else average
    return corrected


@exercise(
    cases=lambda rng: [
        (floats(4, 4, 4), 0.5),
        *((random_values(rng, m), beta) for m, beta in [(4, 0.9), (1, 0.8), (9, 0.99)]),
    ],
    hints=(
        "Try it on values that are all the same. Every corrected average should then equal that "
        "value. Which is the first that does not?",
        "The correction makes up for the average having started at zero. It is only for the "
        "number that you report. What does the next pass of the loop start from?",
    ),
    mistakes={
        "The corrected value is fed back into the moving average, so the corrections pile up. "
        "The moving average itself should stay uncorrected.": partial(
            _corrected_averages, divisor=lambda b, t: 1 - b**t, reuses_corrected=True
        ),
        "These averages are not corrected at all, so the early ones are pulled towards zero.": (
            partial(_corrected_averages, divisor=lambda b, t: 1)
        ),
        "The correction is one step out. For the first value, t is 1.": [
            partial(_corrected_averages, divisor=lambda b, t: 1 - b ** (t - 1)),
            partial(_corrected_averages, divisor=lambda b, t: 1 - b ** (t + 1)),
        ],
        "The correction should fade as t grows: it is β alone that is raised to the power t.": [
            partial(_corrected_averages, divisor=lambda b, t: 1 - b),
            partial(_corrected_averages, divisor=lambda b, t: (1 - b) ** t),
            partial(_corrected_averages, divisor=lambda b, t: 1 - b * t),
        ],
        "You multiply by the correction, which makes small averages smaller still.": partial(
            _corrected_averages, divisor=lambda b, t: 1 / (1 - b**t)
        ),
        "There is only the first average. Is `return` inside the loop?": (
            lambda *a: fix_the_average(*a)[:1]
        ),
        "There is only the last average. Return one for each value.": [
            lambda *a: fix_the_average(*a)[-1],
            lambda *a: fix_the_average(*a)[-1:],
        ],
    },
)
def fix_the_average(values, beta):
    r"""After $t$ values, the weights in the moving average add up to $1 - \beta^t$, and dividing
    by that makes them add up to 1. This holds only for the uncorrected average. The faulty version
    stored the corrected number back, and so corrected the old values again at every step.
    """
    average = 0.0
    corrected = []
    for t, value in enumerate(values, start=1):
        average = beta * average + (1 - beta) * value
        corrected.append(average / (1 - beta**t))
    return corrected


def _adam_step_cases(rng):
    yield floats(1, 2), floats(0, 0), floats(0, 0), floats(4, -3), 1, 0.1
    for n, t, rate in [(3, 2, 0.05), (1, 7, 0.3), (4, 60, 0.01)]:
        yield (
            random_values(rng, n),
            random_values(rng, n),
            abs(random_values(rng, n)) + 0.1,
            random_values(rng, n),
            t,
            rate,
        )
    # The position of epsilon in the formula matters only when the gradient is as small as epsilon.
    yield floats(1, 2), floats(0, 0), floats(0, 0), floats(2e-8, 0), 1, 0.1


def _adam_variant(
    theta,
    mean,
    square,
    gradient,
    t,
    rate,
    betas=(0.9, 0.999),
    corrections=lambda b1, b2, t: (1 - b1**t, 1 - b2**t),
    root=lambda square: np.sqrt(square) + 1e-8,
    returned=lambda old, new, corrected: new,
):
    """Take one Adam step. The defaults are right, and each mistake changes one of them."""
    b1, b2 = betas
    new = b1 * mean + (1 - b1) * gradient, b2 * square + (1 - b2) * gradient**2
    corrected = [average / correction for average, correction in zip(new, corrections(b1, b2, t))]
    theta = theta - rate * corrected[0] / root(corrected[1])
    return theta, *returned((mean, square), new, corrected)


@exercise(
    cases=_adam_step_cases,
    hints=(
        "There are three stages: update the two moving averages, correct them for having started "
        "at zero, and step. The last exercise showed which version must be kept for next time.",
        r"Average the gradient with $\beta_1$ and its square with $\beta_2$. Divide each by its "
        r"own $1 - \beta^t$, under new names. The step is α times the corrected mean, over "
        r"the root of the corrected square plus $\varepsilon$, which stays outside the root.",
    ),
    mistakes={
        "Neither average is corrected for having started at zero.": partial(
            _adam_variant, corrections=lambda b1, b2, t: (1, 1)
        ),
        "Only one of the two averages is corrected properly. Each needs its own β.": [
            partial(_adam_variant, corrections=lambda b1, b2, t: (1 - b1**t, 1)),
            partial(_adam_variant, corrections=lambda b1, b2, t: (1, 1 - b2**t)),
            partial(_adam_variant, corrections=lambda b1, b2, t: (1 - b1**t, 1 - b1**t)),
            partial(_adam_variant, corrections=lambda b1, b2, t: (1 - b2**t, 1 - b2**t)),
        ],
        "Your correction does not fade. β must be raised to the power `t`.": partial(
            _adam_variant, corrections=lambda b1, b2, t: (1 - b1, 1 - b2)
        ),
        "The correction is one step out. `t` already counts from 1.": partial(
            _adam_variant, corrections=lambda b1, b2, t: (1 - b1 ** (t + 1), 1 - b2 ** (t + 1))
        ),
        "The step is right, but you return the corrected averages. The next step needs the "
        "uncorrected ones.": partial(_adam_variant, returned=lambda old, new, corrected: corrected),
        "The step is right, but you return the old averages.": partial(
            _adam_variant, returned=lambda old, new, corrected: old
        ),
        "ε is inside the square root. It is added after the root is taken.": partial(
            _adam_variant, root=lambda square: np.sqrt(square + 1e-8)
        ),
        "ε is missing from the denominator, so a zero gradient gives 0 / 0.": partial(
            _adam_variant, root=np.sqrt
        ),
        "Your ε is ten times too large. In Python, ten to the power −8 is `1e-8`, not `10e-8`.": (
            partial(_adam_variant, root=lambda square: np.sqrt(square) + 10e-8)
        ),
        "The square root is missing, so the step depends on the scale of the gradient.": partial(
            _adam_variant, root=lambda square: square + 1e-8
        ),
        "Check the constants: β1 = 0.9 is for the mean, and β2 = 0.999 is for the square.": [
            partial(_adam_variant, betas=betas) for betas in [(0.999, 0.9), (0.9, 0.99), (0.9, 0.9)]
        ],
        STEPS_GO_UPHILL: lambda *a: adam_step(*a[:-1], -a[-1]),
        "Return the two averages too. The next step needs them.": lambda *a: adam_step(*a)[0],
    },
)
def adam_step(theta, mean, square, gradient, t, learning_rate):
    """The mean says which way the gradient has been pointing, and the root of the mean square
    says how large it has been. Their ratio does not depend on the gradient's scale, so each
    parameter's first step is about `learning_rate` long. The corrections are used for this step
    only, and the plain averages are handed on.
    """
    beta1, beta2, epsilon = 0.9, 0.999, 1e-8
    mean = beta1 * mean + (1 - beta1) * gradient
    square = beta2 * square + (1 - beta2) * gradient**2
    corrected_mean = mean / (1 - beta1**t)
    corrected_square = square / (1 - beta2**t)
    theta = theta - learning_rate * corrected_mean / (np.sqrt(corrected_square) + epsilon)
    return theta, mean, square


def _cross_the_ravine_cases(rng):
    for n, largest_curvature, distance in [
        (2, 300, 4),
        (3, 0.5, 200),
        (5, 90_000, 0.2),
        (10, 20, 10),
    ]:
        axes = np.linalg.qr(rng.normal(size=(n, n))).Q
        hessian = axes * np.geomspace(largest_curvature / 400, largest_curvature, n) @ axes.T
        # The start is far from the minimum in the flattest direction, and also some way from it in
        # the steepest.
        error = axes @ np.r_[3, np.full(n - 2, 0.3), 1]
        start = random_values(rng, n)
        minimum = start - distance * error / np.linalg.norm(error)

        def gradient(theta, hessian=hessian, minimum=minimum):
            return hessian @ (theta - minimum)

        yield Budget("the gradient of a hidden ravine", gradient, calls=200), start, Unseen(minimum)


def _judge_cross_the_ravine(result, gradient, start, minimum):
    if shape(result) != start.shape:
        return f"Return only the last theta, which here has {len(start)} numbers."
    remaining = math.dist(result, minimum) / math.dist(start, minimum)
    if remaining <= 0.01:
        return None
    if remaining <= 1:
        return (
            f"You end at {remaining:.1%} of the starting distance, and the goal is 1%. "
            "Plot your path "
            "on the practice ravine. If it is still on its way, raise β or the learning rate. If "
            "it is still swinging, lower β. The learning rate must suit each ravine's curvature."
        )
    return (
        "You end further from the minimum than you began, so the run has probably diverged. The "
        "stability limit depends on the largest curvature. How could you measure that?"
    )


@exercise(
    cases=_cross_the_ravine_cases,
    judge=_judge_cross_the_ravine,
    hints=(
        r"You need the largest curvature, $\lambda_{\max}$. A curvature is the change in the "
        "gradient divided by the distance moved. High on a wall, the gradient points almost "
        "straight across the ravine, which is the direction of the largest curvature.",
        "Move a short distance along the first gradient, and ask for a second. The length of "
        r"their difference, over that distance, is about $\lambda_{\max}$. Spend the rest on "
        r"momentum, with $\alpha = 1/\lambda_{\max}$ and $\beta$ between 0.9 and 0.95.",
    ),
)
def cross_the_ravine(gradient, start):
    r"""Two gradients measure the curvature across the ravine, and that sets the learning rate. The
    measurement can only be too low, but momentum's stability limit leaves room for that. Plain
    descent would need about $\kappa = 400$ steps to cover even most of the way. Momentum needs a
    few times $\sqrt\kappa = 20$.
    """
    theta = np.array(start, dtype=float)
    first = gradient(theta)
    second = gradient(theta + 0.001 * first / np.linalg.norm(first))
    curvature = np.linalg.norm(second - first) / 0.001
    velocity = 0
    for _ in range(198):
        velocity = 0.9 * velocity + gradient(theta)
        theta = theta - velocity / curvature
    return theta
