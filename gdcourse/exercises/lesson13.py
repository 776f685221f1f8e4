"""Exercises for 13_neural_networks."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

from functools import partial
from itertools import pairwise
from operator import itemgetter

import numpy as np

from ..checking import Unseen, exercise
from ..checking.values import shape
from ..core.networks import Network
from .shared import floats, random_values


@exercise(
    hints=(
        "Each column of $W_1$ belongs to one hidden unit. Work out the three sums, with their "
        "biases, and then apply the ReLU.",
        "The sums are $(3, -2, 2)$. What does the ReLU make of them? Each score is the dot product "
        "of the result with a column of $W_2$, plus a bias.",
    ),
    mistakes={
        "You left out the ReLU. One hidden unit is off, and gives 0.": [-2, -3],
        "There is no ReLU after the last layer. A score may be negative.": [2, 0],
        "The second biases, b₂, are missing.": [1, 4],
        "The first biases, b₁, are missing.": [1, 1],
        "Both sets of biases are missing.": [0, 6],
        "Add b₁ before the ReLU, and not after it.": [4, 0],
        "Those are the hidden units. The second layer turns them into two scores.": [3, 0, 2],
    },
)
def network_by_hand():
    """The sums are $(3, -2, 2)$, so the second unit is off and $a = (3, 0, 2)$. Its row of $W_2$
    plays no part for this input. The first score is the larger, so the answer is class 0.
    """
    return [3 * 1 + 0 * 2 + 2 * -1 + 1, 3 * 0 + 0 * 1 + 2 * 2 - 5]


def _deep_scores_cases(rng):
    first, second = (floats([1, -1]), floats(0, 1)), (floats([-2], [1]), floats(3))
    yield floats([2], [-1]), [first, second]
    for rows, sizes in (3, [2, 3]), (4, [3, 4, 2]), (1, [2, 5, 4, 3]), (5, [3, 3, 3, 3, 3]):
        yield (
            random_values(rng, rows, sizes[0]),
            [(random_values(rng, *s), random_values(rng, s[1])) for s in pairwise(sizes)],
        )


def _relu(z):
    return np.maximum(z, 0)


def _forward_pass(x, layers, hidden):
    """Return the scores, where `hidden(x @ W, b)` computes each hidden layer's output."""
    for W, b in layers[:-1]:
        x = hidden(x @ W, b)
    return x @ layers[-1][0] + layers[-1][1]


@exercise(
    cases=_deep_scores_cases,
    hints=(
        "Keep one variable for the current features. It starts as `x`, and each hidden layer "
        "replaces it. With a single pair in the list, there is no hidden layer.",
        "Loop over `layers[:-1]` with `np.maximum(a @ W + b, 0)`. Then apply `layers[-1]`, with "
        "no ReLU. Take care to write `np.maximum`: `np.max` does a different job.",
    ),
    mistakes={
        "The last layer has a ReLU too. Scores must be free to go below zero.": (
            lambda x, layers: _relu(deep_scores(x, layers))
        ),
        "There is no ReLU between your layers, so together they are one linear layer.": (
            partial(_forward_pass, hidden=lambda z, b: z + b)
        ),
        "The bias goes inside the ReLU, where it moves the unit's crease.": (
            partial(_forward_pass, hidden=lambda z, b: _relu(z) + b)
        ),
        "The biases are missing.": lambda x, layers: deep_scores(x, [(W, 0) for W, _ in layers]),
        "The given features go through a ReLU. Only the hidden layers' sums should.": (
            lambda x, layers: deep_scores(_relu(x), layers)
        ),
    },
)
def deep_scores(x, layers):
    """Each hidden layer makes new features out of the ones before. The last layer is the linear
    classifier, however many came before it.
    """
    a = x
    for W, b in layers[:-1]:
        a = np.maximum(a @ W + b, 0)
    W, b = layers[-1]
    return a @ W + b


def _layer_slopes_cases(rng):
    yield floats([1, 2]), floats([1, -1, 2], [1, -1, 0]), floats(0, 1, -1), floats([1, 10, -3])
    # One input to ReLU is exactly 0.
    yield floats([2, 1]), floats([1, 3], [-1, 1]), floats(-1, 2), floats([5, -2])
    for m, inputs, outputs in (4, 2, 3), (3, 3, 3), (5, 4, 1), (2, 1, 4):
        # Adding 0.005 keeps ReLU's inputs away from 0, where rounding would decide the derivative.
        b = random_values(rng, outputs) + 0.005
        yield (
            random_values(rng, m, inputs),
            random_values(rng, inputs, outputs),
            b,
            random_values(rng, m, outputs),
        )


def _layer_gradients(
    x, W, b, slope, relu_backward=lambda z, s: s * (z > 0), bias_gradient=lambda s, slope: s.sum(0)
):
    """Return the gradients for W, b and x. Each mistake changes one of the defaults."""
    s = relu_backward(x @ W + b, slope)
    return x.T @ s, bias_gradient(s, slope), s @ W.T


def _gradients_with_parameters_averaged(x, W, b, slope):
    W_gradient, b_gradient, x_gradient = _layer_gradients(x, W, b, slope)
    return W_gradient / len(x), b_gradient / len(x), x_gradient


@exercise(
    cases=_layer_slopes_cases,
    hints=(
        "There are three operations: `@`, `+` and the ReLU. Go back through them in reverse "
        "order. Each result must have the shape of the array that it belongs to.",
        "Through the ReLU, multiply `slope` by `(x @ W + b > 0)`. Call that `S`. The bias was "
        "broadcast over the rows, and the two rules for `@` use `S` and a transpose.",
    ),
    mistakes={
        "You have skipped the ReLU. A unit that is off passes no slope back.": (
            partial(_layer_gradients, relu_backward=lambda z, s: s)
        ),
        "Whether a unit is on depends on its sum, `x @ W + b`, and not on the sign of the slope.": (
            partial(_layer_gradients, relu_backward=lambda z, s: _relu(s))
        ),
        "You multiply by the ReLU's value. Its local slope is 1 where it is on.": (
            partial(_layer_gradients, relu_backward=lambda z, s: s * _relu(z))
        ),
        "A unit whose sum is exactly 0 counts as off: use `>`, and not `>=`.": (
            partial(_layer_gradients, relu_backward=lambda z, s: s * (z >= 0))
        ),
        "The three slopes are right, but not their order: `W`, then `b`, then `x`.": (
            lambda *layer: itemgetter(2, 0, 1)(_layer_gradients(*layer))
        ),
        "The bias helps to decide whether a unit is on, and you have left it out there.": (
            lambda x, W, b, slope: _layer_gradients(x, W, 0, slope)
        ),
        "Do not divide by the number of rows. If the loss is a mean, `slope` already says so.": [
            partial(_layer_gradients, bias_gradient=lambda s, slope: s.mean(0)),
            lambda x, W, b, slope: _layer_gradients(x, W, b, slope / len(x)),
            _gradients_with_parameters_averaged,
        ],
        "The slope at `b` must have the shape of `b`. It was broadcast, so sum over the rows.": [
            partial(_layer_gradients, bias_gradient=lambda s, slope: s),
            partial(_layer_gradients, bias_gradient=lambda s, slope: s.sum()),
            partial(_layer_gradients, bias_gradient=lambda s, slope: s.sum(0, keepdims=True)),
        ],
        "The slope at `b` must come back through the ReLU too.": (
            partial(_layer_gradients, bias_gradient=lambda s, slope: slope.sum(0))
        ),
    },
)
def layer_slopes(x, W, b, slope):
    """These are the tape's rules, in the tape's order. The slope at `x` is what the layer before
    would receive, so a loop over this function is backpropagation for a network of any depth.
    """
    S = slope * (x @ W + b > 0)
    return x.T @ S, S.sum(axis=0), S @ W.T


def _fix_the_start_cases(rng):
    for inputs, outputs in (50, 20), (8, 200), (int(rng.integers(100, 150)), 10):
        yield inputs, outputs, np.random.default_rng(rng.integers(1000))


def _judge_fix_the_start(result, inputs, outputs, rng):
    if not isinstance(result, list) or [*map(shape, result)] != [(inputs, outputs), (outputs,)]:
        return "Return `W`, of shape `(inputs, outputs)`, and then `b`, of shape `(outputs,)`."
    W, b = map(np.array, result)
    if b.any():
        return "The biases were right: they start at zero."
    if (W[:, :1] == W).all():
        return "Every unit has the same weights, so they start as copies. Draw each one afresh."
    if (W[0] == W).all():
        return "Each unit gives all its inputs the same weight. Draw each one afresh."
    he_std = np.sqrt(2 / inputs)
    if not abs(W.mean()) < W.std() / 4:
        return "The weights should be centred on zero, with about as many negative as positive."
    if not 0.85 < W.std() / he_std < 1.15:
        return (
            f"The units differ now, but the weights' standard deviation is {W.std():.2g}. With "
            f"{inputs} inputs, He initialisation has about {he_std:.2g}."
        )
    return None


@exercise(
    cases=_fix_the_start_cases,
    judge=_judge_fix_the_start,
    hints=(
        "Print `W` for a small layer. How many random numbers were drawn? Then compare `W.std()` "
        "with the formula.",
        "`rng.normal()` gives one number unless you pass a `size`. And `2 / inputs` is the "
        "variance, which is the square of the standard deviation.",
    ),
)
def fix_the_start(inputs, outputs, rng):
    """One random number, copied into every weight, leaves the symmetry unbroken. Each weight
    needs its own. Multiplying a draw by a number sets its standard deviation, so take the root.
    """
    W = rng.normal(size=(inputs, outputs)) * np.sqrt(2 / inputs)
    return W, np.zeros(outputs)


_PATTERNS = (
    lambda u, v: abs(abs(u - 0.15) - 0.55) < 0.3,
    lambda u, v: (u - 0.2) * (v + 0.1) > 0,
    lambda u, v: np.sin(5 * u + 0.3) > 0,
    lambda u, v: np.cos(5.5 * u + 0.5) > 0,
    lambda u, v: np.sin(5 * u - 0.2) < 0,
)


def _four_units_cases(rng):
    # Each pattern is rotated differently, so that no single starting theta works for all of them.
    for turns, pattern in enumerate(_PATTERNS):
        x = rng.uniform(-1, 1, (2300, 2)).round(3)
        angle = turns * np.pi / 2 + (-1) ** (turns // 2) * rng.uniform(0.25, 0.45)
        cos, sin = np.cos(angle), np.sin(angle)
        y = pattern(x @ [cos, sin], x @ [-sin, cos]).astype(int)
        yield x[:300], y[:300], Unseen((x[300:], y[300:]))


def _judge_four_units(theta, x, y, test_set):
    network = Network([2, 4, 2])
    if shape(theta) != (network.n,):
        return f"Return the flat theta of `gd.Network([2, 4, 2])`, which has {network.n} numbers."
    try:
        training_accuracy, test_accuracy = (
            np.mean(network.predict(x, theta) == y) for x, y in [(x, y), test_set]
        )
    except ValueError:
        return "Your theta holds `nan`, `inf` or huge numbers. Did the run diverge?"
    if test_accuracy >= 0.9:
        return None
    advice = (
        "It is close. Train for longer, or look for a run with a lower loss."
        if training_accuracy >= 0.9
        else "So it has not fitted even those. Is the run unfinished, or is it stuck?"
    )
    return (
        f"Your network gets {test_accuracy:.1%} of new points right, and the goal is 90%. "
        f"On its training points it gets {training_accuracy:.1%}. {advice}"
    )


@exercise(
    cases=_four_units_cases,
    judge=_judge_four_units,
    hints=(
        "Train on the sample from ten different seeds, and print each final loss. A wide network "
        "would not care about the seed. Does this one?",
        "With no spare units, you need the restarts of lesson 07. Run Adam at a learning rate of "
        "about 0.03 for 1,000 steps, from 20 or more seeds, and keep the lowest training loss.",
    ),
)
def four_units(x, y):
    """Four units are enough, but from many starts descent wastes one of them. So restart, and
    keep the lowest loss. This version needs only NumPy. With the package, each run is just
    `gd.descend(network.loss(x, y), network.start(seed), 0.03, 1000, rule=gd.Adam())`.
    """
    rng, one_hot, best, lowest = np.random.default_rng(0), np.eye(2)[y], None, np.inf
    for _ in range(40):
        theta, mean, square = rng.normal(size=22), 0, 0
        for t in range(1, 401):
            W1, b1, W2, b2 = np.split(theta, [8, 12, 20])
            a = np.maximum(x @ W1.reshape(2, 4) + b1, 0)
            scores = a @ W2.reshape(4, 2) + b2
            log_h = scores - np.logaddexp(scores[:, :1], scores[:, 1:])
            S2 = (np.exp(log_h) - one_hot) / len(y)
            S1 = S2 @ W2.reshape(4, 2).T * (a > 0)
            g = np.concatenate([(x.T @ S1).ravel(), S1.sum(0), (a.T @ S2).ravel(), S2.sum(0)])
            mean, square = 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g**2
            size = np.sqrt(square / (1 - 0.999**t)) + 1e-8
            theta = theta - 0.1 * mean / (1 - 0.9**t) / size
        J = -np.sum(one_hot * log_h) / len(y)
        if lowest > J:
            best, lowest = theta, J
        if lowest < 0.08:  # Good enough.
            break
    return best
