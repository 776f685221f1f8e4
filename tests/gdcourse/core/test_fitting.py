import re
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gdcourse as gd
from gdcourse.core.shortcuts import minimum

pytestmark = pytest.mark.filterwarnings("error")
YEARS = np.arange(1950.0, 2020.0)


def standardised(x):
    centred = x - x[0] - (x - x[0]).mean(axis=0)
    return centred / centred.std(axis=0)


def assert_matches_lstsq(x, y):
    z, result = standardised(x), gd.fit(x, y)
    slopes = np.linalg.lstsq(z, y - y.mean(), rcond=1e-11)[0]
    assert_allclose(result.theta[1:] * (x - x[0]).std(axis=0), slopes, 0, 1e-7 * abs(slopes).max())
    rounding = 1e-14 * (abs(x) @ abs(result.theta[1:]) + abs(y)).max()
    assert_allclose(result.predict(x), y.mean() + z @ slopes, 0, 1e-7 * y.std() + rounding)
    assert result.trace.status == "converged"
    return result


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, 9999), st.integers(1, 12), st.floats(0, 4), st.sampled_from([0, 1e-3, 1]))
def test_matches_lstsq_whatever_the_scales_and_offsets(seed, d, digits, noise):
    rng = np.random.default_rng(seed)
    m = d + rng.integers(2, 80)
    turn = np.linalg.qr(rng.normal(size=(d, d)))[0]
    z = rng.normal(size=(m, d)) * np.logspace(0, -digits, d) @ turn
    x = (z + 10.0 ** rng.integers(0, 13, d)) * 10.0 ** rng.integers(-60, 60, d)
    y = z @ rng.normal(size=d) + noise * rng.normal(size=m) + 10.0 ** rng.integers(0, 9)
    assume(np.linalg.cond(standardised(x)) ** 2 < 1e8)
    result = assert_matches_lstsq(x, y * 10.0 ** rng.integers(-60, 60))
    assert result.constant == result.redundant == ()


def test_raw_years_and_their_squares():
    trace = assert_matches_lstsq(np.c_[YEARS, YEARS**2], np.sin(YEARS / 20)).trace
    assert trace.steps > 1e6 and len(trace.path) == len(trace.checkpoints) < 30
    assert (np.diff(trace.losses) < 1e-12).all()


def test_the_checkpoints_lie_on_a_path_of_plain_descent():
    data = gd.datasets.plane()
    z = standardised(data.x)
    trace, loss = gd.fit(z, data.y).trace, gd.LeastSquares(gd.models.linear, z, data.y)
    rate = (trace.path[0, 1] - trace.path[1, 1]) / loss.gradient(trace.path[0])[1]
    plain = gd.descend(loss, trace.path[0], lambda step: rate, trace.steps)
    assert_allclose(trace.path, plain.path[trace.checkpoints], atol=1e-12)


def test_an_ordinary_fit_calls_no_solver(monkeypatch):
    for name in ("lstsq", "solve", "inv", "pinv", "qr", "svd", "cholesky", "eigh", "eigvalsh"):
        monkeypatch.delattr(np.linalg, name)
    result = gd.fit([100, 200, 300], [3, 5, 7])
    assert_allclose(result.theta, [1, 0.02])
    assert "theta  [1, 0.02]" in repr(result)


@pytest.mark.parametrize("constant", [[0, 0, 0], [0.1] * 3, [0.3, 0.1 + 0.2, 0.3], [1e300] * 3])
def test_a_constant_column_is_named(constant):
    result = gd.fit(np.c_[constant, [1, 2, 3]], [3, 5, 7], names=["floor", "area"])
    assert_allclose(result.theta, [1, 0, 2])
    assert result.constant == ("floor",) and "floor" in repr(result) and "area" not in repr(result)


@pytest.mark.parametrize("copy", [lambda a: a, lambda a: -a, lambda a: 1.8 * a + 32])
def test_a_repeated_column_is_named(copy):
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    frame = pd.DataFrame({"a": a, "b": b, "again": copy(a)})
    assert assert_matches_lstsq(frame.to_numpy(), y).redundant == ("column 0", "column 2")
    assert repr(gd.fit(frame, y)).endswith(": a, again")


def test_a_copy_that_differs_only_by_rounding_counts_as_repeated():
    a, y = np.random.default_rng(0).normal(size=(2, 30))
    result = gd.fit(np.c_[a, a + 1e8], y)
    assert len(result.redundant) == 2
    assert_allclose(result.predict(np.c_[a, a + 1e8]), gd.fit(a, y).predict(a), atol=1e-6)


@pytest.mark.parametrize("m", [40, 100_000])
def test_a_full_one_hot_set(m):
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(size=m), np.eye(4)[rng.integers(0, 4, m)]]
    result = assert_matches_lstsq(x, x @ np.arange(5) + rng.normal(size=m))
    assert result.redundant == ("column 1", "column 2", "column 3", "column 4")


def test_a_repeated_column_beside_a_narrow_valley():
    x, y = np.c_[YEARS, YEARS**2, np.cos(YEARS)], np.sin(YEARS / 20)
    assert assert_matches_lstsq(x[:, [0, 1, 2, 2]], y).redundant == ("column 2", "column 3")


@pytest.mark.parametrize(("m", "d"), [(2, 2), (5, 9), (20, 200)])
def test_more_columns_than_rows(m, d):
    rng = np.random.default_rng(0)
    result = assert_matches_lstsq(rng.normal(size=(m, d)), rng.normal(size=m))
    assert len(result.redundant) == d and len(repr(result)) < 500


def test_one_row_and_constant_targets():
    assert gd.fit([[1, 2]], [5]).theta.tolist() == [5, 0, 0]
    assert_allclose(gd.fit([1, 2, 4], [0.1] * 3).theta, [0.1, 0], atol=1e-15)


def least_loss(x, y):
    """By `lstsq`, on columns that span the same space as those fitted but are far from parallel."""
    X = np.c_[np.ones(len(y)), x]
    return np.mean((X @ np.linalg.lstsq(X, y)[0] - y) ** 2) / 2


def reached(x, y):
    return np.mean((gd.fit(x, y).predict(x) - y) ** 2) / 2


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 9999), st.floats(2, 9.5))
def test_nearly_repeated_columns_reach_the_minimum(seed, digits):
    a, b, other, y = np.random.default_rng(seed).normal(size=(4, 50))
    x = np.c_[a, other, a + 10**-digits * b]
    assert reached(x, y) == pytest.approx(least_loss(np.c_[a, other, b], y), rel=1e-5)


@pytest.mark.parametrize("places", range(1, 17))
def test_centimetres_beside_rounded_inches(places):
    rng = np.random.default_rng(places)
    cm = rng.normal(170, 10, 200).round(1)
    x, y = np.c_[cm, (cm / 2.54).round(places)], 0.9 * cm + rng.normal(0, 5, 200)
    assert 0.95 < reached(x, y) / least_loss(cm, y) < 1 + 1e-9
    result = gd.fit(x, y, names=["cm", "inches"])
    assert result.redundant + result.nearly_redundant == (("cm", "inches") if places > 4 else ())


@pytest.mark.parametrize(("years", "degree"), [(np.arange(2015.0, 2025), 3), (YEARS, 4)])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_powers_of_raw_years(years, degree, noise):
    powers, u = np.arange(1, degree + 1), (years - years.mean()) / years.std()
    y = u**degree - u + noise * np.random.default_rng(0).normal(size=len(u))
    least = least_loss(u[:, None] ** powers, y)
    assert reached(years[:, None] ** powers, y) == pytest.approx(least, rel=1e-5, abs=1e-12)


def exact_least_loss(x, y):
    """Of the very floats given, by elimination in fractions."""
    table = np.vectorize(Fraction)(np.c_[np.ones(len(y)), x, y])
    sums = table.T @ table
    while len(sums) > 1:
        sums = sums[1:, 1:] - np.outer(sums[1:, 0], sums[0, 1:]) / sums[0, 0]
    return float(sums[0, 0]) / (2 * len(y))


def test_powers_of_timestamps_give_the_minimum_or_are_refused_by_name():
    outcomes, u = set(), np.linspace(-1, 1, 200)
    for days, noise in product([0.01, 0.3, 1, 2, 5, 30, 300], [0, 0.01, 1]):
        x = (1.7e9 + 43_200 * days * (u[:, None] + 1)) ** [1, 2, 3]
        y = 5 * u**3 - u + noise * np.random.default_rng(0).normal(size=200)
        try:
            loss = reached(x, y)
        except ValueError as error:
            assert re.search("column 0, column 1, column 2.*subtract its mean", str(error))
            outcomes.add("refused")
        else:
            # Columns that are named as redundant may leave what rounding would have fitted by luck.
            luck = 1.13 if gd.fit(x, y).redundant else 1.01
            assert loss < luck * exact_least_loss(x, y) + 1e-11
            outcomes.add("fitted")
    assert outcomes == {"refused", "fitted"}


def test_both_ways_to_the_minimum_follow_the_same_path(monkeypatch):
    data = gd.datasets.plane()
    squared = gd.fit(data.x, data.y).trace.path
    monkeypatch.setattr(minimum, "MAX_DOUBLINGS", 0)
    apart = gd.fit(data.x, data.y).trace.path
    assert_allclose(apart[[0, 1, 2, 3, -1]], squared[[0, 1, 2, 3, -1]], rtol=1e-10)


def test_a_data_sets_names_travel_with_its_rows_and_its_fit():
    engel = gd.datasets.engel()
    result = gd.fit(engel.rows(engel.x < 1000))
    assert (result.feature_names, result.target_name) == (("income (francs)",), "food (francs)")
    poor = engel.x < 1000
    assert_allclose(result.theta, np.polyfit(engel.x[poor], engel.y[poor], 1)[::-1])
    with pytest.raises(ValueError, match="y must be real numbers"):
        gd.fit(engel.x)


def test_predict_takes_rows_or_one_row():
    line, plane = gd.fit([1, 2, 3], [3, 5, 7]), gd.fit([[0, 0], [1, 0], [0, 1]], [1, 3, 4])
    for x, y in [(4, [9]), ([4, 5], [9, 11]), ([[4], [5]], [9, 11])]:
        assert_allclose(line.predict(x), y)
    assert_allclose(plane.predict([1, 1]), [6])
    for result, x in [(line, [[1, 2]]), (plane, [1, 2, 3, 4]), (plane, [[1], [2]]), (plane, 1)]:
        with pytest.raises(ValueError, match="x has shape"):
            result.predict(x)


@pytest.mark.parametrize(
    ("x", "y", "names", "message"),
    [
        ([1, 2, 3], [3, np.nan, 7], None, "y has nan in row 1"),
        ([1, 2, 3], [3, 5, 7], ["a", "b"], "names has length 2; it must be 1"),
        (np.ones((2, 2001)), [1, 2], None, "2,001 columns.*at most 2,000"),
        ([1e-300, 2e-300], [0, 1e300], None, "too large"),
        ([-1.5e308, 1.5e308], [0, 1], None, "too large"),
    ],
)
def test_bad_input(x, y, names, message):
    with pytest.raises(ValueError, match=message):
        gd.fit(x, y, names=names)
