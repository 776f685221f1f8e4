"""Exercises for 07_nonlinear_models."""

# `gd.solution` shows these solutions to learners, so they have no type annotations.
# ruff: noqa: ANN001, ANN002, ANN201, ANN202
# mypy: allow-untyped-defs

import numpy as np

from ..checking.arguments import Formula, Unseen
from ..checking.declaration import exercise
from ..checking.values import shape
from .shared import floats, random_values


@exercise(
    hints=(
        "Differentiate with respect to one parameter at a time. Here $x$ is just a fixed number.",
        r"$h$ is $\theta_0$ times something that does not contain $\theta_0$. For $\theta_1$ use "
        r"the chain rule: the slope of the square, times the slope of $x - \theta_1$ with respect "
        r"to $\theta_1$.",
    ),
    mistakes={
        "The second entry has the wrong sign. What happens to x − θ₁ when θ₁ goes up?": [4, 8],
        "The second entry has lost a factor: it needs both θ₀ and the 2 from the square.": [
            lambda: [4, -4],
            lambda: [4, -2],
        ],
        "The second entry has lost both a factor and the sign that the chain rule brings.": [4, 4],
        "The first entry is h itself. Its slope with respect to θ₀ no longer contains θ₀.": [8, -8],
        "The numbers are right, but the one for θ₀ comes first.": [-8, 4],
        "That is the prediction h. A row of the Jacobian holds its two slopes.": 8,
    },
)
def jacobian_row():
    r"""$\partial h/\partial\theta_0 = (x - \theta_1)^2 = 4$, and
    $\partial h/\partial\theta_1 = -2\theta_0(x - \theta_1) = -8$. The minus sign comes from inside
    the bracket: raising $\theta_1$ slides the parabola's lowest point towards $x = 3$, so the
    prediction there falls.
    """
    return [(3 - 1) ** 2, -2 * 2 * (3 - 1)]


def _jacobian_cases(rng):
    yield floats(1, 2), floats(3, 2, 1)
    for m in (3, 5, 1, 7):
        yield random_values(rng, m), random_values(rng, 3) / 2 + 0.025


def _sine_jacobian_with(second_factor, third_factor):
    """Return a wrong Jacobian whose columns 2 and 3 are the cosine times these factors.

    Each factor is a function of (x, theta).
    """

    def jacobian(x, t):
        sin, cos = np.sin(t[1] * x + t[2]), np.cos(t[1] * x + t[2])
        return np.column_stack([sin, second_factor(x, t) * cos, third_factor(x, t) * cos])

    return jacobian


_TRANSPOSED = "Rows and columns are swapped. The Jacobian has a row for each x."


@exercise(
    cases=_jacobian_cases,
    hints=(
        "Check each column against central differences, with parameters that are not 1. A "
        "missing factor of 1 is invisible. Two columns are wrong.",
        r"For $\theta_1$ and $\theta_2$ the chain rule gives $\theta_0\cos(\text{angle})$ times "
        "the slope of the angle with respect to that parameter. Work out those two slopes.",
    ),
    mistakes={
        "The columns for θ₁ and θ₂ are both still wrong. Each has lost a factor in the chain "
        "rule.": _sine_jacobian_with(lambda x, t: t[0], lambda x, t: 1),
        "The column for θ₂ is right now. The one for θ₁ still lacks the slope of the angle with "
        "respect to θ₁.": _sine_jacobian_with(lambda x, t: t[0], lambda x, t: t[0]),
        "The column for θ₁ is right now. The one for θ₂ should depend on how tall the wave is.": (
            _sine_jacobian_with(lambda x, t: t[0] * x, lambda x, t: 1)
        ),
        "In the column for θ₁ you differentiate the angle with respect to x. It is θ₁ that "
        "varies.": [
            _sine_jacobian_with(lambda x, t: t[0] * t[1], lambda x, t: t[0]),
            _sine_jacobian_with(lambda x, t: t[0] * t[1], lambda x, t: 1),
        ],
        "The column for θ₁ has lost the height of the wave.": [
            _sine_jacobian_with(lambda x, t: x, lambda x, t: t[0]),
            _sine_jacobian_with(lambda x, t: x, lambda x, t: 1),
        ],
        "θ₂ shifts the angle equally at every x, so its column has no factor of x.": (
            _sine_jacobian_with(lambda x, t: t[0] * x, lambda x, t: t[0] * x)
        ),
        "The last two columns have the wrong sign. The slope of sin is cos, with no minus.": (
            lambda *a: fix_the_jacobian(*a) * [1, -1, -1]
        ),
        _TRANSPOSED: lambda *a: fix_the_jacobian(*a).T,
    },
)
def fix_the_jacobian(x, theta):
    r"""Both $\theta_1$ and $\theta_2$ act through the angle, so both columns start with
    $\theta_0\cos(\text{angle})$. That is multiplied by the angle's own slope: $x$ for $\theta_1$,
    and 1 for $\theta_2$. The faulty version had lost the $x$ from one column and the $\theta_0$
    from the other.
    """
    angle = theta[1] * x + theta[2]
    slope = theta[0] * np.cos(angle)
    return np.column_stack([np.sin(angle), slope * x, slope])


def _cooling_jacobian_with(third_factor):
    """Return a wrong Jacobian whose column 3 is the exponential times `third_factor(x, theta)`."""
    return lambda x, t: np.column_stack(
        [x**0, np.exp(-t[2] * x), third_factor(x, t) * np.exp(-t[2] * x)]
    )


@exercise(
    cases=_jacobian_cases,
    hints=(
        "There is a column for each parameter, and each column has an entry for every $x$, even "
        "if they are all the same.",
        r"The columns for $\theta_0$ and $\theta_1$ are whatever multiplies them. For $\theta_2$, "
        r"the slope of $e^u$ is $e^u$ times the slope of $u = -\theta_2 x$. Join the three with "
        "`np.column_stack`; `np.ones(len(x))` may be useful.",
    ),
    mistakes={
        "The column for θ₂ has the wrong sign. The exponent is −θ₂·x.": _cooling_jacobian_with(
            lambda x, t: t[1] * x
        ),
        "The column for θ₂ lacks the slope of the exponent with respect to θ₂.": [
            _cooling_jacobian_with(lambda x, t: -t[1]),
            _cooling_jacobian_with(lambda x, t: t[1]),
        ],
        "The column for θ₂ has lost θ₁, which multiplies the exponential.": _cooling_jacobian_with(
            lambda x, t: -x
        ),
        "In the column for θ₂ you differentiate with respect to x. It is θ₂ that varies.": [
            _cooling_jacobian_with(lambda x, t: -t[1] * t[2]),
            _cooling_jacobian_with(lambda x, t: -t[1] * t[2] * x),
        ],
        "Look again at the column for θ₀. If θ₀ rises by 1, how much does each prediction rise?": [
            lambda x, t: cooling_jacobian(x, t) * [0, 1, 1],
            lambda x, t: cooling_jacobian(x, t) * [t[0], 1, 1],
            lambda x, t: cooling_jacobian(x, t)[:, 1:],
        ],
        "The column for θ₁ still contains θ₁. It should be only what multiplies θ₁.": (
            lambda x, t: cooling_jacobian(x, t) * [1, t[1], 1]
        ),
        "The minus sign inside the exponential has gone.": [
            lambda x, t: cooling_jacobian(x, t * [1, 1, -1]),
            lambda x, t: cooling_jacobian(-x, t),
        ],
        _TRANSPOSED: lambda *a: cooling_jacobian(*a).T,
    },
)
def cooling_jacobian(x, theta):
    r"""$\theta_0$ lifts every prediction equally, so its column is all ones. $\theta_1$ multiplies
    $e^{-\theta_2 x}$, so that is its column. $\theta_2$ sits in the exponent, and the chain rule
    brings down $-x$. That last column depends on the parameters: the model is not linear.
    """
    decay = np.exp(-theta[2] * x)
    return np.column_stack([np.ones(len(x)), decay, -theta[1] * x * decay])


def _best_of_restarts_cases(rng):
    # The loss has a local minimum near each whole number. `run` rounds in place of running gradient
    # descent, so that a learner can work out its result by hand.
    text = "np.sum((t - 2)**2 + 20 * np.sin(np.pi * t)**2) + 1"
    loss = Formula(text, lambda t: np.sum((t - 2) ** 2 + 20 * np.sin(np.pi * t) ** 2) + 1)
    run = Formula(
        "ends at the nearest whole numbers, or from beyond 10 at inf, where the loss is nan",
        lambda t: np.where(abs(t) > 10, np.inf, t.round()),
    )
    for starts in [
        floats([0.1], [2.4], [4.9], [3.1]),
        floats([1.6, 2.3], [0.1, 3.9], [5.2, -1]),
        floats([-3.2, 0.1], [4.1, 4.2], [0.9, 2.4]),
        floats([12.5], [5.8], [2.6], [-1.1]),
        floats([4.2, 0.3], [1.3, 2.8], [0.5, 30], [6.1, 5.7]),
        floats([-7.3, 8.2, 0.4]),
        floats([10.1], [-8.2], [-9.3]),  # The first start has a lower loss than any end point.
    ]:
        yield loss, run, starts
    # A loss can be any size. This case catches an answer that starts its best loss at a large
    # number and not at infinity.
    yield Formula(f"1e20 * ({text})", lambda t: 1e20 * loss(t)), run, floats([4.1], [2.8], [-0.3])


def _restarts_choosing_by(choose):
    """Return a wrong answer that picks the run with the index `choose(final_losses)`."""

    def best(loss, run, starts):
        ends = [run(start) for start in starts]
        return ends[choose(np.array([loss(end) for end in ends]))]

    return best


def _restarts_with_finite_initial_best(otherwise):
    """Return a wrong answer that gives `otherwise(run, starts)` if no loss is below 1e20."""

    def best(loss, run, starts):
        end = best_of_restarts(loss, run, starts)
        return end if loss(end) < 1e20 else otherwise(run, starts)

    return best


@exercise(
    cases=_best_of_restarts_cases,
    hints=(
        "Run from every start, and keep a note of the best end point so far and of its loss. "
        "Then think about what a comparison with `nan` gives.",
        "Any comparison with `nan` is `False`. So if the best loss begins as `np.inf`, and you "
        "replace it only when a new loss is *smaller*, a `nan` can never get in. `min` and "
        "`np.argmin` give no such promise.",
    ),
    mistakes={
        "A run whose loss is `nan` can win. `min` and `np.argmin` do not skip one, and neither "
        "does `!= np.nan`, which is always true.": [
            _restarts_choosing_by(np.argmin),
            _restarts_choosing_by(lambda losses: min(range(len(losses)), key=losses.__getitem__)),
        ],
        "You leave out the `nan` losses but not their runs, so the positions in your two lists no "
        "longer match.": _restarts_choosing_by(lambda losses: np.argmin(losses[~np.isnan(losses)])),
        "You keep the highest loss. The best fit has the lowest.": _restarts_choosing_by(
            np.nanargmax
        ),
        "You always return the first run. Is `return` inside the loop?": [
            _restarts_choosing_by(lambda losses: 0),
            _restarts_choosing_by(lambda losses: np.flatnonzero(losses >= 0)[0]),
        ],
        "You always return the last run. When a run is the best so far, note its loss as well as "
        "its end point, and return the one you noted.": [
            _restarts_choosing_by(lambda losses: -1),
            _restarts_choosing_by(lambda losses: np.flatnonzero(losses >= 0)[-1]),
        ],
        "That is the lowest loss. Return the theta that has it.": (
            lambda loss, run, starts: loss(best_of_restarts(loss, run, starts))
        ),
        "That is where the best run began. Return where it ended.": (
            lambda loss, run, starts: starts[np.nanargmin([loss(run(s)) for s in starts])]
        ),
        "You compare the losses at the starts. A poor start can lead to the best valley, so "
        "compare where the runs end.": [
            lambda loss, run, starts: run(min(starts, key=loss)),
            lambda loss, run, starts: min(starts, key=loss),
        ],
        "A start can come back as your result, although no run ended there. Only end points "
        "may compete.": lambda loss, run, starts: min([starts[0], *map(run, starts)], key=loss),
        "No run wins when every loss is large. Does your best loss begin as a fixed number? A "
        "loss can be of any size, so begin with `np.inf`.": [
            _restarts_with_finite_initial_best(lambda run, starts: None),
            _restarts_with_finite_initial_best(lambda run, starts: starts[0]),
            _restarts_with_finite_initial_best(lambda run, starts: run(starts[0])),
        ],
        "One start is never tried.": [
            lambda loss, run, starts: best_of_restarts(loss, run, starts[1:]),
            lambda loss, run, starts: best_of_restarts(loss, run, starts[:-1]),
        ],
    },
)
def best_of_restarts(loss, run, starts):
    """Descent finds the bottom of whichever valley it starts in, so we try several starts and
    compare where they end. A run that diverged may have a loss of `nan`. Since `nan < best_loss`
    is always `False`, beginning at infinity keeps such a run out with no extra test.
    """
    best_theta = None
    best_loss = np.inf
    for start in starts:
        theta = run(start)
        if loss(theta) < best_loss:
            best_theta = theta
            best_loss = loss(theta)
    return best_theta


def _predict_the_tea_cases(rng):
    minutes = np.arange(0.0, 31, 2)
    # `later` never has three entries, so a returned theta cannot be mistaken for temperatures.
    for coldest, later in [(18, floats(45, 90)), (0, floats(40, 90)), (28, floats(50, 85))]:
        room, initial, cooling_rate = rng.uniform([coldest, 75, 0.075], [coldest + 8, 95, 0.11])
        measured, future = (
            room + (initial - room) * np.exp(-cooling_rate * x) for x in (minutes, later)
        )
        yield (
            minutes,
            (measured + rng.uniform(-0.2, 0.2, len(measured))).round(1),
            later,
            Unseen(future),
        )


def _judge_predict_the_tea(result, minutes, temperatures, later, truth):
    if shape(result) != later.shape:
        return f"Return {len(later)} temperatures, one for each time in `later`."
    errors = np.array(result, dtype=float) - truth
    if not np.all(abs(errors) < 1000):
        return (
            "Your predictions are huge or `nan`, so the descent has probably diverged. Check the "
            "Jacobian, rescale the data so that its columns are alike in size, or lower the "
            "learning rate."
        )
    worst = np.argmax(abs(errors))
    if abs(errors[worst]) <= 1:
        return None
    return (
        f"At {later[worst]:g} minutes your prediction is {abs(errors[worst]):.2f} °C too "
        f"{'warm' if errors[worst] > 0 else 'cold'}, and the goal is 1 °C. If more steps "
        "change your predictions, the descent has not finished. If not, plot your fit with the "
        "readings, and check that `later` is in the units that you fitted in."
    )


@exercise(
    cases=_predict_the_tea_cases,
    judge=_judge_predict_the_tea,
    hints=(
        r"Fit all three parameters, with the Jacobian of exercise 3. In minutes and degrees, its "
        r"column for $\theta_2$ is hundreds of times as large as the others, so the loss is "
        "ill-conditioned. Change the units, as in lesson 06.",
        r"Divide the times by 10 and the temperatures by 100. $\theta_0$ is where the tea ends up, "
        r"so start it at the last reading, $\theta_1$ at the first reading minus the last, and "
        r"$\theta_2$ at 1. Take 3,000 steps at a learning rate of 0.5. Use the same units for "
        "`later`, and turn the predictions back into degrees.",
    ),
)
def predict_the_tea(minutes, temperatures, later):
    r"""In tens of minutes and hundreds of degrees, all three columns of the Jacobian are at most
    about 1 in size, so one learning rate suits them. The start is read from the data. A parabola
    can roughly follow the readings, but only the right model levels off at $\theta_0$, the
    temperature of the surroundings, and that is what a prediction far ahead depends on.
    """
    x, y = minutes / 10, temperatures / 100
    theta = np.array([y[-1], y[0] - y[-1], 1])
    for _ in range(3000):
        decay = np.exp(-theta[2] * x)
        residuals = theta[0] + theta[1] * decay - y
        jacobian = np.column_stack([np.ones(len(x)), decay, -theta[1] * x * decay])
        theta = theta - 0.5 * jacobian.T @ residuals / len(y)
    return 100 * (theta[0] + theta[1] * np.exp(-theta[2] * later / 10))
