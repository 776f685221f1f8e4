"""Lesson 11's fits against independent ones, and what it says in words."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import gdcourse as gd
from gdcourse.exercises import lesson11, registry
from tests.lessons.course import variables

LESSON = "11_regularisation"


def quoted(at):
    three = gd.datasets.three_points()
    _, slope = at.decay_step(np.c_[np.ones(3), three.x], three.y, three.truth, 0.1, 0.5)
    return [
        f"model of {at.X.shape[1]} parameters",
        f"$0.3^2 / 2 = {0.3**2 / 2}$",
        f"the {0.3**2 / 2} of the noise",
        rf"$\alpha = 0.1$ and $s = 0.5$, a step gives $(1,\; {1 - 0.1 * 0.5} \times 2) = "
        rf"(1,\; {slope})$",
        f"set of {len(at.H)} weights",
        f"the {len(at.y)} training rows",
        f"gets {len(at.strengths)} candidates",
        r"(\theta_2 - 10)",
        "add 100 to every target, the fit should just move up by 100",
        rf"$1 / ({at.RATE} \times 0.03) \approx {1 / (at.RATE * 0.03):.0f}$",
        f"takes {at.grain_x.shape[1]} correlated",
        "only 100 samples",
        "first 100 rows",
        "`noise=0.01`",
        f"at most {lesson11._ALLOWED_RMSE_RATIO - 1:.0%} above",
    ]


def test_the_training_loss_always_falls_and_the_validation_loss_turns_up():
    at = variables(LESSON)
    assert (np.diff(np.mean((at.path @ at.X.T - at.y) ** 2, axis=1)) < 0).all()
    assert at.best_step == 17, "the figure's label points at this step"
    assert at.validation_losses[-1] > 4 * min(at.validation_losses) > 4 * 0.045
    assert at.path[-1][1:].max() > 1.5 and at.path[-1][1:].min() < -1.5
    assert abs(at.path[20]).max() < 0.4


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(st.integers(1, 9), st.integers(1, 6), st.floats(0.01, 5), st.integers(0, 1000))
def test_the_gradient_the_step_and_the_solution_fit_the_penalised_loss(m, n, strength, seed):
    at, rng = variables(LESSON), np.random.default_rng(seed)
    X = np.c_[np.ones(m), rng.normal(size=(m, n))]
    y, theta = rng.normal(size=m), rng.normal(size=n + 1)

    def slopes(point):
        return gd.numerical_gradient(
            lambda t: at.loss(X, y, t) + strength / 2 * t[1:] @ t[1:], point
        )

    assert_allclose(at.ridge_gradient(X, y, theta, strength), slopes(theta), atol=1e-7)
    assert_allclose(
        at.decay_step(X, y, theta, 0.1, strength), theta - slopes(theta) / 10, atol=1e-7
    )
    assert_allclose(slopes(at.ridge(X, y, strength)), 0, atol=1e-7)
    moved = at.ridge(X, y + 100, strength) - at.ridge(X, y, strength)
    assert_allclose(moved, [100] + [0] * n, atol=1e-7)


def test_the_two_cures_are_alike_but_not_equal():
    at = variables(LESSON)
    assert_allclose(at.X[:, 1:].mean(axis=0), 0, atol=1e-15)
    gaps = at.kept_by_stopping - at.kept_by_penalty
    assert gaps.min() > 0 and 0.1 < gaps.max() < 0.25
    curve = at.design(at.grid)
    assert abs(curve @ (at.path[67] - at.decayed[0.03])).max() < 0.3


def test_the_flat_directions_hold_the_overfitting():
    at = variables(LESSON)
    flat = at.directions[:, at.curvatures < 0.03]
    trimmed = at.path[-1] - np.r_[0, flat @ flat.T @ at.path[-1][1:]]
    assert at.loss(at.X_val, at.y_val, trimmed) < at.validation_losses[-1] / 3
    truth = np.sin(at.train.x) - np.sin(at.train.x).mean()
    sharp = at.X[:, 1:] @ at.directions[:, at.curvatures >= 0.03]
    assert np.var(sharp @ np.linalg.lstsq(sharp, truth, rcond=None)[0]) > 0.95 * np.var(truth)


def test_both_cures_work_on_other_data_sets():
    at = variables(LESSON)
    long, early, decay = np.median(at.results, axis=0)
    assert long > 3 * max(early, decay) and early == approx(decay, rel=0.1)
    assert (at.results[:, :1] > at.results[:, 1:]).all()
    assert np.mean(at.results[:, 1] < at.results[:, 2]) > 0.7
    assert at.experiment(np.random.default_rng(2))[::2] == approx(
        [at.loss(at.design(at.test.x), at.test.y, t) for t in list(at.finalists.values())[::2]]
    )


def test_a_penalty_gives_separable_data_a_minimum():
    loss = gd.CrossEntropy(gd.models.linear, [-2, -1, 1, 3], [0, 0, 1, 1])
    penalised = gd.Function(lambda t: loss(t) + 0.1 / 2 * t[1] ** 2)
    assert gd.descend(penalised, [0, 0], 1, 500, tolerance=1e-7).status == "converged"


def test_the_lasso_has_reached_its_minimum():
    at = variables(LESSON)
    slopes, weights = at.gradient(at.X, at.y, at.lasso)[1:], at.lasso[1:]
    assert abs(slopes[weights == 0]).max() < 0.02
    assert_allclose(slopes[weights != 0], -0.02 * np.sign(weights[weights != 0]), atol=1e-5)


def test_the_challenge_needs_a_choice_and_can_be_met_on_any_draw():
    challenge = registry["predict_the_grain"]
    for seed in range(6):
        met_by_one_strength = True
        for *arguments, unseen in challenge.cases(np.random.default_rng(seed)):
            results = [challenge.solution(*arguments), *lesson11._ridge_predictions(*arguments)]
            met = [not challenge.judge(h.tolist(), *arguments, unseen.value) for h in results]
            assert met[0]
            met_by_one_strength &= np.array(met[1:])
        assert not met_by_one_strength.any()


@pytest.mark.peers
def test_scikit_learn_finds_the_same_ridge_and_lasso():
    from sklearn.linear_model import Lasso, Ridge

    at = variables(LESSON)
    x = at.X[:, 1:]
    for strength in 0.03, 2:
        peer = Ridge(alpha=strength * len(x)).fit(x, at.y)  # Its loss is a sum.
        for ours in at.decayed[strength], at.ridge(at.X, at.y, strength):
            assert_allclose(ours, [peer.intercept_, *peer.coef_], atol=1e-9)
    peer = Lasso(alpha=0.02, tol=1e-12, max_iter=10**6).fit(x, at.y)
    assert_allclose(at.lasso, [peer.intercept_, *peer.coef_], atol=2e-3)
    assert np.array_equal(at.lasso[1:] == 0, peer.coef_ == 0)
