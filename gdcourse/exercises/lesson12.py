"""Exercises for 12_backpropagation."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import math
from functools import partial
from operator import add

import numpy as np

from ..checking import Budget, Unseen, exercise
from ..checking.values import shape as shape_of
from .shared import floats, random_values


@exercise(
    hints=(
        "Two nodes have two arrows leaving them, so each collects two slopes. Finish a node before "
        "you pass its slope further back.",
        "The forward pass gives $u = 6$ and $v = 3$. The slope at $v$ is the value of $u$. Then "
        "$u$ collects from $J$ and from $v$, and $a$ collects from $u$ and from $v$.",
    ),
    mistakes={
        "The node u is used twice, by v and by J. You have counted only one of those arrows.": [
            lambda: [3, 0, 9],
            lambda: [6, 6, 18],
            lambda: [3, 6, 9],
            lambda: [6, 12, 18],
        ],
        "The slopes at u and b are right. But a is used twice, by u and by v, and you have "
        "counted only one of those arrows.": [lambda: [9, 18, 27], lambda: [9, -6, 27]],
        "The slopes at u and b are right. In v = u − a, the local slope from a is −1.": [9, 24, 27],
        "In a product, each factor's local slope is the value of the other factor.": [
            lambda: [9, 21, 18],
            lambda: [9, 24, 18],
        ],
        "You passed the slope at u back too early, before it had collected from both v and J.": [
            lambda: [9, 0, 9],
            lambda: [9, 6, 18],
        ],
        "Those are the values, from the forward pass. Now go backward from J.": [6, 3, 2],
    },
)
def backward_by_hand():
    r"""Forward, $u = 6$, $v = 3$ and $J = 18$. Backward, the slope at $v$ is $u = 6$. Then $u$
    collects 3 from $J$ and 6 from $v$, and $a$ collects $9 \times 2$ from $u$ and $-6$ from $v$.
    As a check, $J = a^2 b (b - 1)$, whose slope with respect to $a$ is $2ab(b - 1) = 12$.
    """
    return [3 + 6, (3 + 6) * 2 - 6, (3 + 6) * 3]


def _backward_pass_cases(rng):
    yield [("a", "b", 2), ("b", "J", 3)], ["a", "b"]
    yield [("a", "b", 2), ("a", "J", 5), ("b", "J", 3)], ["a"]
    yield [("a", "b", 4), ("a", "b", 4), ("b", "J", -1), ("c", "J", 0.5)], ["c", "a", "b"]
    # The names are not in alphabetical order, so an answer that sorts them fails.
    for nodes in "xwrhJ", "tapeskfJ":
        tape = [
            (nodes[source], nodes[result], round(rng.uniform(1.1, 3), 1) * (-1) ** source)
            for result in range(1, len(nodes))
            for source in (int(rng.integers(result)), result - 1)
        ]
        yield tape, list(nodes[:3])


def _backward_pass_variant(
    tape, names, *, order=reversed, combine=add, term=lambda s, local: s * local, initial=(0, 1)
):
    """Run a backward pass. The defaults are right, and each mistake changes one of them.

    `initial` holds the starting derivative of every other node, and then that of J.
    """
    slopes = {"J": initial[1]}
    for source, result, local in order(tape):
        arriving = term(slopes.get(result, initial[0]), local)
        slopes[source] = combine(slopes.get(source, initial[0]), arriving)
    return [slopes[name] for name in names]


@exercise(
    cases=_backward_pass_cases,
    hints=(
        "Do what the table of the backward pass does. What is the slope at J before you begin, and "
        "what is it at every other node?",
        'Start from `slopes = {"J": 1}`. For each `source, result, local` in `reversed(tape)`, add '
        "`slopes[result] * local` to the slope at `source`. `slopes.get(source, 0)` gives 0 for a "
        "node that has none yet.",
    ),
    mistakes={
        "A node that is used twice keeps only one of its slopes. Add each new one to what the "
        "node already has: `+=`, not `=`.": [
            partial(_backward_pass_variant, combine=lambda old, new: new),
            partial(_backward_pass_variant, combine=lambda old, new: old or new),
        ],
        "You go through the tape from first to last, so nodes pass their slopes on before they "
        "have any. Start at the end.": partial(_backward_pass_variant, order=iter),
        "Every slope is 0. The pass must start with a slope of 1 at J.": partial(
            _backward_pass_variant, initial=(0, 0)
        ),
        "Only J starts with a slope of 1. Every other node starts at 0.": partial(
            _backward_pass_variant, initial=(1, 1)
        ),
        "You add up the local slopes alone. Multiply each by the slope at its result first.": (
            partial(_backward_pass_variant, term=lambda s, local: local)
        ),
        "The local slopes play no part in your result.": partial(
            _backward_pass_variant, term=lambda s, local: s
        ),
        "Along a route, slopes multiply. They add only where two routes meet.": (
            partial(_backward_pass_variant, term=add)
        ),
        "Where two routes meet, their slopes add. They multiply only along a route.": (
            partial(_backward_pass_variant, combine=lambda old, new: (old or 1) * new)
        ),
    },
)
def backward_pass(tape, names):
    """A node's outgoing arrows were all recorded after its incoming ones. So in reverse, it has
    collected its whole slope before it passes any of it back.
    """
    slopes = {"J": 1}
    for source, result, local in reversed(tape):
        slopes[source] = slopes.get(source, 0) + slopes[result] * local
    return [slopes[name] for name in names]


def _undo_broadcasting_cases(rng):
    yield floats([1, 4], [2, 0], [3, -1]), (2,)
    for broadcast_shape, shape in [
        ((3, 2), (3, 1)),
        ((3, 2), (1, 2)),
        ((3, 2), (3, 2)),
        ((3, 2), ()),
        ((3, 3), (3,)),
        ((4,), (1,)),
        ((2, 3), (1, 1)),
        ((2, 3, 4), (3, 1)),
        ((2, 3, 2), (2,)),
    ]:
        yield random_values(rng, *broadcast_shape), shape


def _sum_added_axes(slope, shape):
    return slope.sum(axis=tuple(range(slope.ndim - len(shape))))


def _axes_of_size_one(shape):
    return tuple(axis for axis, size in enumerate(shape) if size == 1)


def _sum_without_keepdims(slope, shape):
    return _sum_added_axes(slope, shape).sum(axis=_axes_of_size_one(shape))


def _sum_only_one_added_axis(slope, shape):
    slope = slope.sum(axis=0) if slope.ndim > len(shape) else slope
    return slope.sum(axis=_axes_of_size_one(shape), keepdims=True)


@exercise(
    cases=_undo_broadcasting_cases,
    hints=(
        "Work in two stages. First give `slope` the right number of axes, `len(shape)`. It may "
        "have several too many. Then compare its shape with `shape`, one axis at a time.",
        "While `slope.ndim > len(shape)`, sum over axis 0. Then, for each axis where `shape` has "
        "a 1, sum over that axis with `keepdims=True`.",
    ),
    mistakes={
        "You take the mean of the copies' slopes. Routes add, so take their sum.": (
            lambda slope, shape: undo_broadcasting(slope, shape) * math.prod(shape) / slope.size
        ),
        "The added axes are undone, but not those that were stretched from size 1.": (
            _sum_added_axes
        ),
        "The numbers are right, but a stretched axis has vanished. It must keep its size of 1: "
        "use `keepdims=True`.": _sum_without_keepdims,
        "You remove only one added axis, and there may be several. Repeat until `slope` has "
        "`len(shape)` axes.": _sum_only_one_added_axis,
        "You always sum over the first axis. That is right only for a flat row that was added to "
        "a table. Let `shape` decide.": lambda slope, shape: slope.sum(axis=0),
    },
)
def undo_broadcasting(slope, shape):
    """Every copy of an entry is one more route from it to $J$, with a local slope of 1. NumPy
    lines shapes up at their right-hand ends, so the axes that it added are the first ones.
    """
    while slope.ndim > len(shape):
        slope = slope.sum(axis=0)
    for axis, size in enumerate(shape):
        if size == 1:
            slope = slope.sum(axis=axis, keepdims=True)
    return slope


def _fix_the_picking_cases(rng):
    yield floats(1, 10, 100), np.array([2, 0, 2]), 4
    yield floats(0.5, -2), np.array([1, 0]), 2
    for m, count in (3, 7), (6, 6), (1, 3):
        yield random_values(rng, count), rng.integers(m, size=count), m


def _keep_last_of_repeated_indices(slope, picked, m):
    return [dict(zip(picked, slope)).get(position, 0) for position in range(m)]


@exercise(
    cases=_fix_the_picking_cases,
    hints=(
        "Draw the arrows from `a` to `a[[2, 0, 2]]`. How many leave `a[2]`?",
        "An entry that was picked twice must collect both slopes. Loop over the picks, and add "
        "one at a time.",
    ),
    mistakes={
        "An entry that is picked twice keeps only its last slope. Writing `+=` with a list of "
        "positions does not cure this, because NumPy still writes to each position only once. "
        "Add the slopes one at a time.": _keep_last_of_repeated_indices,
        "An entry that is picked twice gets the mean of its slopes. Routes add.": (
            lambda slope, picked, m: (
                fix_the_picking(slope, picked, m) / np.bincount(picked, minlength=m).clip(1)
            )
        ),
        "`slope` has one entry for each pick, and not for each entry of `a`. The first slope "
        "belongs to the first pick, and so on.": (
            lambda slope, picked, m: np.bincount(picked, slope[picked], m)
        ),
        "You count how often each entry is picked. Each pick should add its own slope.": (
            lambda slope, picked, m: np.bincount(picked, minlength=m)
        ),
    },
)
def fix_the_picking(slope, picked, m):
    """This is the `=` for `+=` bug. An entry that is picked twice has two routes to $J$, and
    one that is never picked has none. `np.add.at(slope_at_a, picked, slope)` does the loop's job.
    Language models use this rule when they look up the same word twice in one sentence.
    """
    slope_at_a = np.zeros(m)
    for position, arriving in zip(picked, slope):
        slope_at_a[position] += arriving
    return slope_at_a


def _simulate_hour(leak, power, temperature, setting):
    """Return the next temperature, and its derivatives by the temperature and by the setting.

    Heat is lost faster at higher temperatures, and the heater's output has an upper limit.
    """
    above, heat = float(temperature) - 5, math.tanh(float(setting) / 3)
    later = 5 + above - leak * above * (1 + abs(above) / 20) + power * heat
    return later, 1 - leak * (1 + abs(above) / 10), power * (1 - heat**2) / 3


def _right_and_wrong_gradients(hour, settings, wanted):
    """Return the gradient, and the wrong gradients by their explanations, from the Jacobian."""
    temperature, derivatives, jacobian_rows, differences = 10.0, np.zeros(len(settings)), [], []
    for k, setting in enumerate(settings):
        temperature, by_temperature, by_setting = hour(temperature, setting)
        derivatives = derivatives * by_temperature
        derivatives[k] = by_setting
        jacobian_rows.append(derivatives)
        differences.append(temperature - wanted[k])
    jacobian, residuals = np.array(jacobian_rows), np.array(differences)
    right, direct = residuals @ jacobian, jacobian.diagonal()
    return right, {
        "You count each setting's effect on its own hour alone. That hour's temperature is also "
        "used by the next hour.": residuals * direct,
        "Only the last hour's residual reaches the settings. Every temperature is used twice: by "
        "the next hour, and by the loss.": residuals[-1] * jacobian[-1],
        "The slopes of later hours come back unchanged. Each must be multiplied by the local "
        "slope from `temperature` on the way.": residuals[::-1].cumsum()[::-1] * direct,
        "The slopes are in reverse order.": right[::-1],
        "The sign is wrong. The residual is the temperature minus the wanted one.": -right,
        "Your slopes are twice too large. The loss has a half in front.": 2 * right,
        "The loss here is a sum over the hours, and not a mean.": right / len(right),
    }


def _greenhouse_gradient_cases(rng):
    for hours in 3, 1, 24, 200:
        hour = partial(_simulate_hour, rng.uniform(0.05, 0.15), rng.uniform(3, 5))
        settings, wanted = random_values(rng, hours) / 2 + 2, random_values(rng, hours) + 20
        simulator = Budget("a simulator", hour, calls=3 * hours)
        yield (
            simulator,
            settings,
            wanted,
            Unseen(_right_and_wrong_gradients(hour, settings, wanted)),
        )


def _judge_greenhouse_gradient(result, hour, settings, wanted, gradients):
    if shape_of(result) != settings.shape:
        return f"Return a flat list or array with one slope for each setting: {len(settings)} here."
    right, wrong = gradients
    agrees = partial(np.isclose, result, rtol=1e-4, atol=1e-4)
    if agrees(right).all():
        return None
    last = np.flatnonzero(~agrees(right))[-1]
    advice = next(
        (diagnosis for diagnosis, gradient in wrong.items() if agrees(gradient).all()),
        "Compare your result on the sample with central differences, last hour first.",
    )
    return (
        f"The last wrong slope is for `settings[{last}]`: yours is {result[last]:.5g}, and it "
        f"should be {right[last]:.5g}. {advice}"
    )


@exercise(
    cases=_greenhouse_gradient_cases,
    judge=_judge_greenhouse_gradient,
    hints=(
        "Central differences would run the whole simulation twice for each setting. One forward "
        "pass is enough, if you keep what it returns. Which two arrows leave each temperature?",
        "Go through the hours backward, carrying the slope at the temperature. At each hour, add "
        "that hour's residual to it. Multiply it by one local slope to get the setting's slope, "
        "and by the other to carry it an hour back.",
    ),
)
def greenhouse_gradient(hour, settings, wanted):
    """Each temperature feeds the loss and the next hour, so its slope is its own residual plus
    what comes back from the future. That takes one call for each setting, where central differences
    would take 400 for each of 200. It is called backpropagation through time. With `Number`, make
    `hour` an operation that returns `Number(later, (temperature, first), (setting, second))`.
    """
    temperature, tape = 10.0, []
    for setting, target in zip(settings, wanted):
        temperature, from_temperature, from_setting = hour(temperature, setting)
        tape.append((temperature - target, from_temperature, from_setting))

    slope, gradient = 0.0, []
    for residual, from_temperature, from_setting in reversed(tape):
        slope += residual
        gradient.append(slope * from_setting)
        slope *= from_temperature
    return gradient[::-1]
