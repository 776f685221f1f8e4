"""The rules by which a run is judged, as properties and as the cases that once broke them."""

import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcourse as gd

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = st.integers(0, 9999)
RULES = st.sampled_from([None, gd.Momentum(0.5), gd.Momentum(0.9), gd.Adam()])
RATES = st.floats(-2, 1.5).map(lambda power: 10**power)
STEPS = st.sampled_from([1, 3, 14, 60, 300])
TOLERANCES = st.sampled_from([None, 1e-2, 1e-5])
# A value and its gradient: a bowl, a well in a plain, walls of even slope, and many hollows.
LANDSCAPES = st.sampled_from(
    [
        (lambda t: t @ (t * [1, 4]) / 2, lambda t: t * [1, 4]),
        (lambda t: -np.exp(-t @ t), lambda t: 2 * t * np.exp(-t @ t)),
        (lambda t: np.hypot(1, t).sum(), lambda t: t / np.hypot(1, t)),
        (lambda t: t @ t / 20 - np.cos(2 * t).sum(), lambda t: t / 10 + 2 * np.sin(2 * t)),
    ]
)


def cases(examples):
    return settings(derandomize=True, deadline=None, max_examples=examples)


def start_of(seed):
    return np.random.default_rng(seed).normal(size=2)


def regression(seed, noise=1.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 3)) * rng.uniform(0.3, 3, 3)
    y = 5 + x @ rng.normal(size=3) + noise * rng.normal(size=40)
    return gd.LeastSquares(gd.models.linear, x, y)


def unknown(loss, constant=0):
    """The same loss, with nothing to say that it is a quadratic."""
    return gd.Function(lambda theta: loss(theta) + constant, loss.gradient, m=len(loss.y))


@cases(300)
@given(LANDSCAPES, SEEDS, RATES, STEPS, RULES, TOLERANCES, st.sampled_from([-1e6, -3, 1000, 1e9]))
def test_adding_a_constant_changes_no_status(landscape, seed, rate, steps, rule, tolerance, c):
    value, gradient = landscape
    plain, raised = (
        gd.descend(
            gd.Function(f, gradient), start_of(seed), rate, steps, rule=rule, tolerance=tolerance
        )
        for f in (value, lambda t: value(t) + c)
    )
    assert (plain.status, plain.steps) == (raised.status, raised.steps)


@cases(150)
@given(SEEDS, RATES, STEPS, RULES, TOLERANCES, st.sampled_from([None, 1, 8]), st.booleans())
def test_a_constant_schedule_is_judged_as_its_number(seed, rate, steps, rule, tol, size, known):
    loss = regression(seed) if known else unknown(regression(seed))
    number, schedule = (
        gd.descend(loss, np.zeros(4), given, steps, rule=rule, tolerance=tol, batch_size=size)
        for given in (rate, lambda step: rate)
    )
    assert (number.status, number.reason) == (schedule.status, schedule.reason)


@cases(300)
@given(LANDSCAPES, SEEDS, RATES, RULES, st.integers(2, 13), st.sampled_from([0, 1e4, 1e12]))
def test_converged_is_true_even_of_a_numerical_gradient(landscape, seed, rate, rule, digits, c):
    value, gradient = landscape
    start, tolerance = start_of(seed), 10.0**-digits
    trace = gd.descend(lambda t: value(t) + c, start, rate, 60, rule=rule, tolerance=tolerance)
    if trace.status == "converged":
        assert np.linalg.norm(gradient(trace.theta)) < tolerance
        assert value(trace.theta) <= value(start) + 1e-9
    else:
        assert trace.status == "diverged" or trace.steps == 60


@cases(200)
@given(SEEDS, st.sampled_from([0, 0.5, 0.9, 0.99]), st.floats(0.01, 0.9999), STEPS)
def test_the_swings_of_a_stable_rate_are_not_divergence(seed, beta, share, steps):
    loss = regression(seed)
    rate = share * 2 * (1 + beta) / np.linalg.eigvalsh(loss.hessian)[-1]
    proven, unproven = (
        gd.descend(each, np.zeros(4), rate, steps, rule=gd.Momentum(beta))
        for each in (loss, unknown(loss))
    )
    assert proven.status == "stopped"
    assert unproven.status == "stopped" or unproven.losses[-1] > 3 * unproven.losses[0]


@cases(200)
@given(
    SEEDS, st.floats(0.01, 0.5), STEPS, RULES, st.sampled_from([1, 4]), st.sampled_from([0, 1e6])
)
def test_the_jitter_of_healthy_sgd_is_not_divergence(seed, share, steps, rule, size, noise):
    loss = regression(seed, noise)
    best = np.linalg.lstsq(loss.X, loss.y)[0]
    rate = share / (loss.X**2).sum(axis=1).max() * (1 - getattr(rule, "beta", 0))
    assert gd.descend(loss, best, rate, steps, rule=rule, batch_size=size).status == "stopped"


@cases(100)
@given(SEEDS, st.floats(1.3, 50), st.sampled_from([None, 4]), st.sampled_from([0, 0.9]))
def test_an_unstable_rate_diverges_and_the_advice_is_new(seed, excess, size, beta):
    loss = regression(seed)
    rate = excess * 2 * (1 + beta) / np.linalg.eigvalsh(loss.hessian)[-1]
    for objective in (loss, unknown(loss, 1000)):
        trace = gd.descend(
            objective, np.zeros(4), rate, 60, rule=gd.Momentum(beta), batch_size=size
        )
        assert trace.status == "diverged" or trace.losses[-1] < 1e6 * trace.losses[0] and size
        if advised := re.search(r"below ([\d.e-]+),", trace.reason):
            assert float(advised[1]) == pytest.approx(rate / excess, rel=1e-5)


def test_a_gradient_that_is_lost_in_rounding_proves_nothing():
    for tolerance in (None, 1e-6):
        trace = gd.descend(lambda t: 1e12 + (t[0] - 3) ** 2, [0], 0.1, 1000, tolerance=tolerance)
        assert trace.status == "stopped" and "lost in rounding" in repr(trace)
    given = gd.Function(lambda t: 1e12 + (t[0] - 3) ** 2, lambda t: 2 * (t - 3))
    trace = gd.descend(given, [0], 0.1, 1000, tolerance=1e-6)
    assert (trace.status, trace.reason, *trace.theta) == ("converged", "", pytest.approx(3))


@pytest.mark.parametrize("tolerance", [None, 1e-6])
@pytest.mark.parametrize("constant", [0, 1000])
@pytest.mark.parametrize(
    ("f", "start", "rate", "steps", "reason"),
    [
        (lambda t: 1 - np.exp(-(t[0] ** 2)), 0.2, 50, 500, "ran away"),
        (lambda t: t[0] ** 3, -1, 0.1, 10, "no minimum"),
        (lambda t: -np.exp(t[0]), 1, 1, 2, "no minimum"),
        (lambda t: t[0] ** 2, 1, 1.1, 30, "ran away"),
        (lambda t: math.hypot(1, t[0]), 1, 100, 50, "ran away"),
        (lambda t: t[0] ** 2, 1, 100, 500, "cut off at step 23. Try a smaller"),
        (lambda t: -(t[0] ** 2), 1, 1, 500, "no minimum"),
        (lambda t: t[0] - np.log(t[0]), 5, 9, 3, "Step 1 met NaN"),
    ],
)
def test_a_diverged_run_says_why(f, start, rate, steps, reason, constant, tolerance):
    trace = gd.descend(lambda t: f(t) + constant, start, rate, steps, tolerance=tolerance)
    assert trace.status == "diverged" and reason in repr(trace).splitlines()[-1]
    assert np.isfinite(trace.losses).all()


def test_momentum_just_inside_its_limit_has_only_stopped():
    plane = gd.datasets.plane()
    loss = gd.LeastSquares(gd.models.linear, plane.x, plane.y)
    proven, unproven = (
        gd.descend(objective, plane.start, lambda s: 0.0667, 14, rule=gd.Momentum())
        for objective in (loss, unknown(loss))
    )
    assert proven.losses[-1] > 100 * proven.losses[0] and "only an oscillation" in proven.reason
    assert repr(proven).startswith("Stopped after 14 steps, with the loss above its start\n")
    assert unproven.status == "diverged"  # With no proof, the outcome decides.


def test_a_run_thrown_onto_a_plateau_has_not_converged_and_says_that_it_rose():
    trace = gd.descend(lambda t: 1 - np.exp(-(t[0] ** 2)), 0.5, 20, 500, tolerance=1e-6)
    assert repr(trace).startswith("Stopped after 500 steps, with the loss above its start\n")


def test_a_thinned_path_still_tells_of_no_minimum():
    trace = gd.descend(lambda t: -(t[0] ** 2), [1], 0.5, 1000, keep_every=500)
    assert trace.status == "diverged" and "no minimum" in trace.reason


def test_ruined_classifiers_diverge():
    table = gd.read_table(gd.datasets.path("penguins"), "sex", ["bill_depth_mm", "body_mass_g"])
    loss = gd.CrossEntropy(gd.models.linear, table.x, table.y)
    trace = gd.descend(loss, np.zeros(3), 0.1, 200, rule=gd.Momentum())
    assert trace.status == "diverged" and trace.losses[-1] > 1e4
    digits, network = gd.datasets.digits(), gd.Network([64, 64, 10])
    loss = network.loss(digits.x / 16, digits.y)
    assert gd.descend(loss, network.start(), 100, 200, batch_size=32).status == "diverged"


@pytest.mark.parametrize(
    ("f", "start", "rate"),
    [
        (lambda t: (t[0] - 1e9) ** 2, 0, 0.1),  # a distant minimum
        (lambda t: t[0] ** 4 - t[0] ** 2, 1e-4, 0.1),  # leaving a hilltop
        (lambda t: (t[0] ** 2 - 1e8) ** 2, 1, 1e-9),  # a very wide double well
    ],
)
def test_a_long_fall_to_a_minimum_is_not_divergence(f, start, rate):
    assert gd.descend(f, start, rate, 100).status == "stopped"


def test_a_function_need_not_be_defined_where_the_run_never_went():
    trace = gd.descend(lambda t: t[0] - math.log(t[0]), 1.001, 0.1, 1, rule=gd.Adam())
    assert trace.status == "stopped" and trace.losses[1] > trace.losses[0]


def test_a_model_that_returns_nan_in_mid_run_is_told_the_step():
    def predict(x, theta):
        return x * theta[0] if theta[0] < 1.5 else x * np.nan

    loss = gd.LeastSquares(gd.Model(predict, lambda x, theta: x), [1], [2])
    trace = gd.descend(loss, [0], 0.25, 100)  # 2 - 2 * 0.75**k passes 1.5 at k = 5
    assert (trace.status, trace.steps) == ("diverged", 4)
    assert trace.reason.startswith("Step 5 met NaN")


def test_a_run_that_stays_at_the_minimum_has_not_diverged_at_any_rate():
    loss = gd.LeastSquares(gd.models.linear, [1, 2, 3], [3, 5, 7])
    assert gd.descend(loss, [1, 2], 10, 99).status == "stopped"


@pytest.mark.parametrize("sampling", ["shuffle", "subset"])
def test_any_objective_with_rows_takes_mini_batches(sampling):
    loss = regression(0)
    own, packaged = (
        gd.descend(each, np.zeros(4), 0.02, 50, batch_size=7, sampling=sampling)
        for each in (unknown(loss), loss)
    )
    assert np.array_equal(own.path, packaged.path)
    assert np.array_equal(unknown(loss).gradient(np.ones(4)), loss.gradient(np.ones(4)))
    with pytest.raises(ValueError, match="gradient must be a function"):
        gd.Function(loss, m=40)
