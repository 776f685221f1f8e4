"""Lesson 10's values, its gradients, and what it says in words."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import gdcourse as gd
from gdcourse.exercises import lesson10, registry
from tests.lessons.course import code_cells, run, variables

LESSON = "10_classification"
generated = settings(derandomize=True, deadline=None, max_examples=15, database=None)


def maps(at):
    """Each boundary is the contour at one half of a model's probability."""
    thetas = [*at.stages.values(), at.after[100], at.after[100_000]]
    return [lambda point, t=theta: at.sigmoid(t[0] + point @ t[1:]) for theta in thetas]


def milder(at, gradient):
    """Count the steps to recover from a start that is half as sure as the lesson's."""
    theta, steps = np.array([0, -4, -4]), 0
    while at.accuracy(at.X, at.y, theta) <= 0.85:
        theta, steps = theta - gradient(at.X, at.y, theta), steps + 1
    return steps


def quoted(at):
    h = at.sigmoid(at.small_X @ [0, 1])
    true = np.where(at.small_y, h, 1 - h)
    rows = [f"| {a:.3g} | {b:.3g} | {-np.log(b):.3f} |" for a, b in zip(h, true)]
    powers = np.exp([2, 1, 0])
    a, b, c = powers / powers.sum()
    low, middle, high = h - at.small_y
    return [
        *rows,
        f"of {len(at.y)} birds",
        "a probability of 0.9",
        f"$z = 0$ and $h = {at.sigmoid(0)}$",
        f"$h - y = ({low:.3f}, {middle}, {high:.3f})$",
        rf"({low:.3f} - {-middle} + {high:.3f},\;\; -2 \times {low:.3f} + 2 \times {high:.3f}",
        f"every $h$ is {at.sigmoid(0)}",
        f"near {at.sigmoid(0)}",
        f"about {np.finfo(float).precision + 1} digits",
        f"$({powers[0]:.2f}, {powers[1]:.2f}, 1)$, with a total of {powers.sum():.2f}",
        f"$({a:.3f}, {b:.3f}, {c:.3f})$",
        f"$({a - 1:.3f}, {b:.3f}, {c:.3f})$",
        f"over {max(at.recoveries['squared error', 1][:-1]):.0%} right",
        f"near {np.log(10):.1f}",
        f"$\\log 10$ is about {np.log(10):.1f}",
        "by 10 changes",
        f"the number {np.e:.3f}",
        f"the steps are {milder(at, at.gradient)} and {milder(at, at.squared_gradient)}",
        "about 10 times",
        f"at most {lesson10._ALLOWED_EXTRA_LOSS} above",
    ]


def test_the_minimum_and_the_path_to_it():
    at = variables(LESSON)
    assert at.best == approx([0.18792921, 3.98301126, 4.24205891], abs=2e-8)
    assert at.loss(at.X, at.y, at.best) == approx(0.24675345, abs=1e-8)
    assert at.accuracy(at.X, at.y, at.best) == 297 / 333
    first = at.stages["after one step"]
    assert at.accuracy(at.X, at.y, first) > 297 / 333
    assert first @ at.best > 0.999 * np.linalg.norm(first) * np.linalg.norm(at.best)
    assert abs(at.sigmoid(at.X @ first) - 0.5).max() < 0.15
    ours = gd.CrossEntropy(gd.models.linear, at.birds.x, at.y)
    assert_allclose(gd.descend(ours, np.zeros(3), 1, 3000).theta, at.best)


@generated
@given(st.integers(1, 9), st.integers(1, 4), st.integers(2, 5), st.integers(0, 1000))
def test_each_gradient_matches_central_differences(m, n, classes, seed):
    at, rng = variables(LESSON), np.random.default_rng(seed)
    X, y, theta = rng.normal(size=(m, n)), rng.integers(2, size=m), rng.normal(size=n)
    for gradient, loss in [
        (at.gradient, lambda t: at.loss(X, y, t)),
        (at.logistic_gradient, lambda t: at.cross_entropy(X @ t, y)),
        (at.squared_gradient, lambda t: np.mean((at.sigmoid(X @ t) - y) ** 2) / 2),
    ]:
        assert_allclose(gradient(X, y, theta), gd.numerical_gradient(loss, theta), atol=1e-7)

    def softmax_loss(flat):
        table = flat.reshape(n + 1, classes)
        return -np.log(at.softmax(X @ table[:-1] + table[-1])[range(m), labels]).mean()

    labels, both = rng.integers(classes, size=m), rng.normal(size=(n + 1, classes))
    slopes = np.vstack(at.softmax_gradients(X, labels, both[:-1], both[-1]))
    assert_allclose(slopes.ravel(), gd.numerical_gradient(softmax_loss, both.ravel()), atol=1e-7)


def test_squared_error_stalls_from_a_wrong_start_but_not_from_zeros():
    at = variables(LESSON)
    steps = {key: len(accuracies) - 1 for key, accuracies in at.recoveries.items()}
    assert (steps["cross-entropy", 1], steps["squared error", 1]) == (23, 38_755)
    assert all(steps["squared error", r] > 300 * steps["cross-entropy", r] for r in (10, 100))
    assert np.mean(np.equal(at.recoveries["squared error", 1], at.y.mean())) > 0.7
    theta = np.array([0, -8, -8])
    for _ in range(5000):
        theta = theta - at.squared_gradient(at.X, at.y, theta)
    assert (at.X @ theta > 0).all()
    theta = np.zeros(3)
    for _ in range(300):
        theta = theta - at.squared_gradient(at.X, at.y, theta)
    assert at.accuracy(at.X, at.y, theta) > 0.88


def test_on_separable_data_theta_keeps_growing():
    at = variables(LESSON)
    lengths = [np.linalg.norm(theta) for theta in at.after.values()]
    assert lengths == approx([4.46, 7.39, 11.35, 16.67], abs=0.005)
    scores = at.gentoo_X @ at.after[100_000]
    assert at.cross_entropy(2 * scores, at.gentoo.y) < at.cross_entropy(scores, at.gentoo.y)
    assert at.wider.feature_names[3] == "species=Gentoo"


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_digits_are_learned_from_any_seed(seed):
    [cell] = [cell for cell in code_cells(LESSON) if "datasets.digits" in cell.source]
    names = dict(vars(variables(LESSON)))
    run(cell.source.replace("default_rng(0)", f"default_rng({seed})"), names)
    assert 0.945 < np.mean(names["guesses"] == names["digits"].y[names["test"]]) < 0.985
    zero = names["W"][:, 0].reshape(8, 8)
    assert zero[3:5, 3:5].min() == zero.min() < -zero.max() and zero[2:6, [2, 5]].mean() > 0


def test_the_challenge_can_be_met_on_any_draw():
    challenge = registry["will_it_crack"]
    for seed in range(1, 6):
        for *arguments, unseen in challenge.cases(np.random.default_rng(seed)):
            result = challenge.solution(*arguments).tolist()
            assert challenge.judge(result, *arguments, unseen.value) is None


@pytest.mark.peers
def test_scikit_learn_finds_the_same_classifiers():
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    at = variables(LESSON)
    peer = LogisticRegression(C=1e12, tol=1e-12, solver="newton-cg").fit(at.birds.x, at.y)
    assert_allclose(at.best, [*peer.intercept_, *peer.coef_[0]], atol=1e-6)
    assert at.loss(at.X, at.y, at.best) == approx(log_loss(at.y, peer.predict_proba(at.birds.x)))

    # The digits are almost separable, so only a penalised loss has a minimum to compare.
    x, y = at.pixels[:300], at.digits.y[:300]
    peer = LogisticRegression(C=1, tol=1e-10, solver="newton-cg").fit(x, y)
    W, b = peer.coef_.T, peer.intercept_
    assert_allclose(at.probabilities(x, W, b), peer.predict_proba(x))
    W_slopes, b_slopes = at.softmax_gradients(x, y, W, b)
    assert_allclose(np.vstack([W_slopes + W / len(y), b_slopes]), 0, atol=1e-7)
