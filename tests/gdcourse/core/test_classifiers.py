"""Cross-entropy and the network, against central differences and known values."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import gdcourse as gd
from gdcourse.core import progress

pytestmark = pytest.mark.filterwarnings("error")
LINEAR = gd.models.linear


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([LINEAR, gd.models.sine]), st.integers(1, 30), st.integers(0, 999))
def test_cross_entropy_is_the_textbooks_and_so_is_its_gradient(model, m, seed):
    rng = np.random.default_rng(seed)
    x, y, theta = rng.normal(size=m), rng.random(m) < 0.5, rng.normal(size=2)
    loss, h = gd.CrossEntropy(model, x, y), 1 / (1 + np.exp(-model.predict(x, theta)))
    assert loss(theta) == pytest.approx(-np.mean(np.log(np.where(y, h, 1 - h))))
    assert gd.CrossEntropy(model, x, y, "sum")(theta) == pytest.approx(m * loss(theta))
    rows = rng.permutation(m)[: 1 + m // 3]
    batch = gd.CrossEntropy(model, x[rows], y[rows])
    assert_allclose(loss.gradient(theta, rows), gd.numerical_gradient(batch, theta), 1e-6, 1e-8)


@pytest.mark.parametrize("size", [1e3, 1e100, 1.7e308])
def test_cross_entropy_is_finite_at_any_score(size):
    loss = gd.CrossEntropy(LINEAR, [-1, 1], [0, 1])
    assert (loss([0, size]), loss([0, -size])) == (0, size)
    assert [loss.gradient([0, s]).tolist() for s in (size, -size)] == [[0, 0], [0, -1]]


@pytest.mark.parametrize(
    ("y", "named"),
    [
        ([-1, 1, -1], "has -1$"),
        ([1, 2, 0.5], "2.0, 0.5"),
        (["no", "yes", "no"], "'no', 'yes'"),
        ([0, 1, np.nan], "nan"),
    ],
)
def test_other_labels_are_refused_by_name(y, named):
    for form in (list, pd.Series):
        with pytest.raises(ValueError, match=f"only 0 and 1, .*{named}"):
            gd.CrossEntropy(LINEAR, [1, 2, 3], form(y))


def test_the_penguins_sex_has_its_known_minimum_by_every_optimizer():
    table = pd.read_csv(gd.datasets.path("penguins")).dropna(subset="sex")
    x = table[["bill_depth_mm", "body_mass_g"]]
    loss = gd.CrossEntropy(LINEAR, (x - x.mean()) / x.std(ddof=0), table.sex == "male")
    trace = gd.descend(loss, np.zeros(3), 1 / 0.368004, 2000, tolerance=1e-10)
    assert (trace.status, trace.steps) == ("converged", 994)
    assert_allclose(trace.theta, [0.18792921, 3.98301126, 4.24205891], atol=1e-7)
    assert trace.losses[-1] == pytest.approx(0.24675345, abs=1e-8)
    for rule in (None, gd.Momentum(), gd.Adam()):
        noisy = gd.descend(loss, np.zeros(3), gd.decay(0.5, 200), 3000, batch_size=32, rule=rule)
        assert loss(noisy.theta) < 0.248


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.integers(2, 5), min_size=2, max_size=5),
    st.sampled_from(["relu", "tanh"]),
    st.integers(0, 999),
)
def test_backpropagation_agrees_with_central_differences(sizes, activation, seed):
    rng, network = np.random.default_rng(seed), gd.Network(sizes, activation)
    x, y = rng.normal(size=(7, sizes[0])), rng.integers(0, sizes[-1], 7)
    theta, loss = rng.normal(size=network.n), network.loss(x, y)
    assert loss(theta) == pytest.approx(
        -np.log(network.probabilities(x, theta)[range(7), y]).mean()
    )
    assert_allclose(loss.gradient(theta), gd.numerical_gradient(loss, theta, 1e-6), 1e-5, 1e-7)
    assert_allclose(
        loss.gradient(theta, [4, 1]), network.loss(x[[4, 1]], y[[4, 1]]).gradient(theta)
    )
    assert np.isfinite([loss(1e20 * theta), *loss.gradient(1e20 * theta)]).all()


def test_a_network_by_hand():
    network = gd.Network([1, 2, 2])
    theta = np.array([1, -1, 0, 1, 1, 2, 3, 4, 0, -1.0])
    assert [part.tolist() for part in network.forward(np.array([[2.0]]), theta)] == [
        [[2]],
        [[2, 0]],
        [[2, 3]],
    ]
    assert network.predict([[2], [-2]], theta).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("sizes", "scale", "low", "high"),
    [([64, 10], 1, 0.94, 0.98), ([64, 64, 10], 1, 0.96, 0.99), ([64, 64, 10], 0, 0.05, 0.12)],
)
def test_the_digits_are_learned_unless_the_start_is_zeros(sizes, scale, low, high):
    digits, network = gd.datasets.digits(), gd.Network(sizes)
    assert digits.x.shape == (1797, 64) and digits.x.max() == 16 and set(digits.y) == set(range(10))
    test, train = map(digits.rows, np.split(np.random.default_rng(0).permutation(1797), [360]))
    loss, start = network.loss(train.x / 16, train.y), network.start(scale=scale)
    trace = gd.descend(loss, start, 0.005, 1350, batch_size=32, rule=gd.Adam(), keep_every=45)
    assert low < np.mean(network.predict(test.x / 16, trace.theta) == test.y) < high
    assert (trace.status, len(trace.path)) == ("stopped", 31)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gd.Network(64), "sizes must be a list"),
        (lambda: gd.Network([2, 0, 2]), "each of sizes"),
        (lambda: gd.Network([2, 8, 1]), "number of classes.*2 or more"),
        (lambda: gd.Network([2, 2], "sigmoid"), "activation must be"),
        (lambda: gd.Network([2, 3]).loss(np.ones((2, 2)), [1, 3]), "from 0 to 2, but it has 3"),
        (
            lambda: gd.Network([2, 3]).loss(np.ones((2, 5)), [0, 1]),
            r"\(2, 5\); it must be \(m, 2\)",
        ),
        (lambda: gd.Network([2, 3]).predict([[1, 2]], [0, 0]), r"must be \(9,\)"),
        (lambda: gd.descend(abs, 1, 0.1, 5, keep_every=0), "keep_every must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(2, 40), st.integers(0, 150), st.sampled_from([0.01, 0.3, 20]))
def test_a_thinned_path_is_part_of_the_whole_one(every, steps, rate):
    loss = gd.LeastSquares(LINEAR, [1, 2, 3], [3, 5, 7])
    whole, thin = (
        gd.descend(loss, [0, 0], lambda step: rate, steps, tolerance=0.01, keep_every=k)
        for k in (1, every)
    )
    assert thin.status == whole.status
    assert_array_equal(thin.path, whole.path[thin.checkpoints])
    if whole.status != "diverged":
        assert thin.checkpoints.tolist() == [*range(0, whole.steps, every), whole.steps]


def test_only_a_long_run_shows_its_progress(capsys, monkeypatch):
    gd.descend(lambda t: t @ t, [1], 0.1, 100)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    gd.descend(lambda t: t @ t, [1], 0.1, 100)
    assert capsys.readouterr().err.startswith("\rstep 0 of 100")


@pytest.mark.parametrize(("value", "message"), [(np.nan, "theta has nan"), (1e200, "overflow")])
def test_a_ruined_network_predicts_nothing(value, message):
    network = gd.Network([2, 4, 2])
    for method in (network.predict, network.probabilities):
        with pytest.raises(ValueError, match=message):
            method([[1, 2]], np.full(network.n, value))
