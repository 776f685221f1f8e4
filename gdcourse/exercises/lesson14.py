"""Exercises for 14_training_in_practice."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

from functools import partial

import numpy as np

from .. import datasets
from ..checking.arguments import Budget, Formula, Unseen
from ..checking.declaration import exercise
from ..checking.values import shape
from ..core.networks import Network
from .shared import floats, random_values


@exercise(
    hints=(
        "First find the factor for one layer. What do the 200 terms do to the mean square, and "
        "what does the ReLU do?",
        r"One layer multiplies the size by $\sqrt{n\sigma^2/2}$. Each of the four does so again.",
    ),
    mistakes={
        "That is the factor for one layer. There are four.": 3,
        "The layers' factors are multiplied together, and not added.": 12,
        "You left out the ReLU, which halves the mean square in each layer.": 324,
        "That is the factor for the mean square. The size is its root.": 6561,
        "That is what one layer does to the mean square. Take the root, and use four layers.": 9,
        "The mean square grows with the square of the standard deviation.": 900,
    },
)
def growth_by_hand():
    r"""One layer multiplies the mean square by $200 \cdot 0.09 / 2 = 9$, and so the size by 3. Four
    layers give $3^4 = 81$. He initialisation would use the standard deviation 0.1.
    """
    return (200 * 0.3**2 / 2) ** (4 / 2)


def _mean_gradient(targets, room, theta, rows):
    if not 1 <= np.size(rows) <= room:
        raise ValueError(f"gradient takes from 1 to {room} rows, and was given {np.size(rows)}")
    return theta - targets[np.atleast_1d(rows)].mean(axis=0)


def _accumulate_cases(rng):
    for count, room, n in [(3, 2, 2), (6, 3, 1), (7, 3, 2), (2, 5, 3), (9, 4, 4)]:
        gradient = partial(_mean_gradient, random_values(rng, 12, n), room)
        yield (
            Formula("the gradient", gradient),
            random_values(rng, n),
            rng.permutation(12)[:count],
            room,
        )


def _accumulate_combining_by(combine):
    """Return an answer that splits the rows correctly, then calls `combine(gradients, counts)`."""

    def answer(gradient, theta, rows, room):
        pieces = np.split(rows, range(room, len(rows), room))
        counts = np.array([len(piece) for piece in pieces])
        return combine(np.array([gradient(theta, piece) for piece in pieces]), counts)

    return answer


@exercise(
    cases=_accumulate_cases,
    hints=(
        "Cut `rows` into pieces, as you did for mini-batches. The last piece may be shorter. "
        "Should it count as much as the others?",
        "A piece's mean times its length is its sum. Add up those sums, and divide by `len(rows)`.",
    ),
    mistakes={
        "You give every piece the same weight, so the rows of a short last piece count too much.": (
            _accumulate_combining_by(lambda means, counts: means.mean(axis=0))
        ),
        "You add up the pieces' means. Weight each by its share of the rows.": (
            _accumulate_combining_by(lambda means, counts: means.sum(axis=0))
        ),
        "That is the sum over the rows. Divide it by their number.": (
            _accumulate_combining_by(lambda means, counts: counts @ means)
        ),
        "Each piece's gradient is a mean already. Multiply it by the piece's length first.": (
            _accumulate_combining_by(lambda means, counts: means.sum(axis=0) / counts.sum())
        ),
        "Only one piece is counted. Add each to a running total, and return after the loop.": [
            _accumulate_combining_by(lambda means, counts: means[0]),
            _accumulate_combining_by(lambda means, counts: means[-1]),
        ],
        "You pass positions, such as 0 and 1, to `gradient`. Pass the entries of `rows`.": (
            lambda gradient, theta, rows, room: accumulate(
                gradient, theta, np.arange(len(rows)), room
            )
        ),
        "The last piece may have fewer than `room` rows. Weight it by its own length.": (
            lambda gradient, theta, rows, room: _accumulate_combining_by(
                lambda means, counts: means.sum(axis=0) * room / len(rows)
            )(gradient, theta, rows, room)
        ),
    },
)
def accumulate(gradient, theta, rows, room):
    """The gradient of a mean is the mean of the gradients, so it can be collected piece by piece.
    Weighting each piece by its length makes every row count the same.
    """
    total = 0
    for first in range(0, len(rows), room):
        piece = rows[first : first + room]
        total = total + len(piece) * gradient(theta, piece)
    return total / len(rows)


def _shifted_trapezoid(warmup_shift, cooldown_shift):
    """Return a wrong schedule whose warm-up is late, or whose cool-down is early, by some steps."""

    def rates(peak, warmup, cooldown, steps):
        t = np.arange(steps)
        rise = np.where(t < warmup, (t + 1 - warmup_shift) / warmup, 1)
        return (
            peak * rise * np.where(t < steps - cooldown, 1, (steps - t - cooldown_shift) / cooldown)
        )

    return rates


@exercise(
    cases=lambda rng: [
        (6, 2, 3, 7),
        *(
            (round(rng.uniform(0.1, 0.9), 2), *counts)
            for counts in [(1, 1, 3), (4, 2, 6), (3, 5, 12), (5, 4, 20)]
        ),
    ],
    hints=(
        "Make three lists and join them. In the example they are `[3, 6]`, `[6, 6]` and "
        "`[6, 4, 2]`. What share of the peak is each number?",
        "The rise is `peak * k / warmup` for k from 1 up to `warmup`. The fall is "
        "`peak * k / cooldown` for k from `cooldown` down to 1. The peak fills the other steps.",
    ),
    mistakes={
        "Your first learning rate is 0, which wastes a step. Begin at `peak / warmup`.": (
            _shifted_trapezoid(1, 0)
        ),
        "Your last learning rate is 0, which wastes a step. End at `peak / cooldown`.": (
            _shifted_trapezoid(0, 1)
        ),
        "Both of your ramps touch 0, which wastes two steps. Compare with the example.": (
            _shifted_trapezoid(1, 1)
        ),
        "`np.linspace` includes both of its ends, so your ramps touch 0. Ask it for one more "
        "number, and leave out the 0.": lambda peak, warmup, cooldown, steps: [
            *np.linspace(0, peak, warmup),
            *[peak] * (steps - warmup - cooldown),
            *np.linspace(peak, 0, cooldown),
        ],
        "Those are shares of the peak. Multiply them by `peak`.": (
            lambda peak, *counts: trapezoid(1, *counts)
        ),
        "The two ramps have each other's lengths.": (
            lambda peak, warmup, cooldown, steps: trapezoid(peak, cooldown, warmup, steps)
        ),
    },
)
def trapezoid(peak, warmup, cooldown, steps):
    """At each step, take the lowest of the rising line, the flat top and the falling line. Unlike
    a cosine, the flat top does not depend on `steps`, so you can decide during a run when to stop.
    """
    return [peak * min((t + 1) / warmup, 1, (steps - t) / cooldown) for t in range(steps)]


def _clip_by(norm, max_factor=1.0):
    """Return an answer that scales each array by the limit divided by `norm(array, arrays)`."""
    return lambda arrays, limit: [
        g * min(max_factor, limit / (norm(g, arrays) + 1e-6)) for g in arrays
    ]


def _norm_of_one_array(g, arrays):
    return np.linalg.norm(g)


def _norm_of_all_arrays(g, arrays):
    return np.linalg.norm([np.linalg.norm(each) for each in arrays])


@exercise(
    cases=lambda rng: [
        ([floats(3), floats(4)], 1),
        ([floats(1, -2), floats(2)], 5),
        ([random_values(rng, 2, 3), random_values(rng, 3) + 4], 1.5),
        (
            [
                random_values(rng, 3, 2),
                random_values(rng, 2) + 4,
                random_values(rng, 2, 4),
                random_values(rng, 4),
            ],
            2,
        ),
        ([random_values(rng, 3, 2), random_values(rng, 2) + 4], 40),
    ],
    tolerance=1e-4,
    hints=(
        "What does this do to a gradient that is already short? And do all the arrays shrink by "
        "the same factor?",
        "Add up the squares of all the entries of all the arrays, and take the root. From that "
        "one norm find one factor, which is never above 1.",
    ),
    mistakes={
        "Every array is brought to the length `limit`. That stretches short gradients, and changes "
        "the direction of the whole.": _clip_by(_norm_of_one_array, max_factor=np.inf),
        "Short gradients are now left alone, but each array still has its own factor, which "
        "changes the direction of the whole.": _clip_by(_norm_of_one_array),
        "The arrays now share one factor, but a short gradient is still stretched to the limit.": (
            _clip_by(_norm_of_all_arrays, max_factor=np.inf)
        ),
        "You add up the arrays' norms. Add up their squares, and then take the root.": (
            _clip_by(lambda g, arrays: sum(map(np.linalg.norm, arrays)))
        ),
        "That is the square of the norm. Take its root.": (
            _clip_by(lambda g, arrays: _norm_of_all_arrays(g, arrays) ** 2)
        ),
        "You cut each slope on its own, which changes the direction. Scale them all alike.": (
            lambda arrays, limit: [np.clip(g, -limit, limit) for g in arrays]
        ),
    },
)
def fix_the_clipping(arrays, limit):
    """One factor for all the arrays keeps the direction of the whole gradient. It is never above 1,
    so a short gradient is left alone, and steps can still shrink near a minimum.
    """
    norm = np.sqrt(sum(np.sum(g**2) for g in arrays))
    return [g * min(1, limit / (norm + 1e-6)) for g in arrays]


_ACCURACY_GOAL, _TEST_ROWS = 0.97, 500


def _read_the_digits_cases(rng):
    # The split is fixed, because accuracy varies between splits by as much as a hidden layer adds.
    # On this split, a linear classifier misses the goal and a network reaches it. Each seed
    # reorders the training rows, the pixels and the classes.
    digits = datasets.digits()
    test, train = np.split(np.random.default_rng(230).permutation(len(digits.y)), [_TEST_ROWS])
    x, y = digits.x[:, rng.permutation(64)] / 16, rng.permutation(10)[digits.y.astype(int)]
    train = rng.permutation(train)

    def gradient(theta, rows, sizes):
        return Network(sizes).loss(x[train[rows]], y[train[rows]]).gradient(theta)

    def cost(theta, rows, sizes=None):
        if sizes is None:
            raise TypeError("gradient needs three things: gradient(theta, rows, sizes)")
        if np.max(rows) >= len(train):
            raise IndexError(f"there is no row {np.max(rows)}. Draw the rows from range(m)")
        return -(-len(train[rows]) // 32)

    yield Budget("the gradient", gradient, 400, cost), len(train), Unseen((x[test], y[test]))


def _judge_read_the_digits(result, gradient, m, test):
    if not isinstance(result, list) or len(result) != 2:
        return "Return two things: the list `sizes`, and then the flat `theta`."
    (sizes, theta), (x, y) = result, test
    try:
        network = Network(sizes)
    except (ValueError, TypeError):
        return "Return `sizes` first: a list of whole numbers, as for `gd.Network`."
    if (sizes[0], sizes[-1]) != (64, 10):
        return "`sizes` must begin with 64, for the pixels, and end with 10, for the classes."
    if shape(theta) != (network.n,):
        return f"With these sizes, `theta` must be a flat array of {network.n:,} numbers."
    try:
        accuracy = np.mean(network.predict(x, np.array(theta, dtype=float)) == y)
    except ValueError:
        return "Your `theta` is huge or not finite, so the run diverged. Lower the learning rate."
    if accuracy > _ACCURACY_GOAL:
        return None
    if accuracy < 0.5:
        advice = "Little was learned. Check the starting weights and the step's sign and size."
    elif len(sizes) == 2:
        advice = "A linear classifier falls short here. Add a hidden layer."
    else:
        advice = "Tune the peak learning rate, let it decay, and try a wider hidden layer."
    return f"You read {accuracy:.1%} of the unseen pictures rightly, and need over 97%. {advice}"


@exercise(
    cases=_read_the_digits_cases,
    judge=_judge_read_the_digits,
    hints=(
        "400 steps are few, so each must count. Use `practice` to find how large a learning rate "
        "your network can bear. What should happen to that rate at the start, and at the end?",
        "One hidden layer of 128 units is enough. Start from `gd.Network(sizes).start()`, and use "
        "Adam on mini-batches of 32, with 40 steps of warm-up to about 0.03 and then cosine decay.",
    ),
)
def read_the_digits(gradient, m):
    """The hidden layer lifts the accuracy above a linear classifier's. A high peak rate gets far
    in few steps, the warm-up makes that peak safe, and the decay removes the noise at the end.
    """
    rng, width = np.random.default_rng(0), 128
    W1 = rng.normal(size=64 * width) * np.sqrt(2 / 64)
    W2 = rng.normal(size=width * 10) * np.sqrt(2 / width)
    theta, sizes = np.concatenate([W1, np.zeros(width), W2, np.zeros(10)]), [64, width, 10]

    epochs = np.concatenate([rng.permutation(m) for _ in range(400 * 32 // m + 1)])
    mean, square = 0, 0
    for t in range(1, 401):
        g = gradient(theta, epochs[32 * (t - 1) : 32 * t], sizes)
        mean, square = 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g**2
        rate = 0.03 * (t / 40 if t <= 40 else (1 + np.cos(np.pi * (t - 41) / 360)) / 2)
        theta = theta - rate * mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
    return sizes, theta
