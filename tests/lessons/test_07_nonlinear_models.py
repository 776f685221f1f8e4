"""What lesson 07 says, held against what its own code computes."""

import numpy as np
import pytest
from pytest import approx

import gdcourse as gd
from gdcourse.checking.calls import MAX_CHALLENGE_LINES
from gdcourse.exercises import registry
from tests.lessons.course import panels, variables
from tests.lessons.retyping import with_rate

LESSON = "07_nonlinear_models"


def maps(at):
    return [at.clean_loss, at.saddle]


def quoted(at):
    noise = abs(at.noisy.y - at.clean.y).max()
    [tea] = registry["predict_the_tea"].solution(at.tea_minutes, at.tea_degrees, np.array([45]))
    cups = list(registry["predict_the_tea"].cases(np.random.default_rng(0)))
    return [
        rf"3\sin({at.noisy.truth[1]}x)$, with noise of up to {noise:.1f}",
        f"$(3, {at.clean.truth[1]})$",
        f"from ${list(at.paths)[1].removeprefix('from ')}$",
        rf"2\pi/4 \approx {2 * np.pi / 4:.2f}",
        "mini-batches of 20 rows",
        f"since {int(at.co2.x[0])}",
        f"beyond {int(at.co2.x[-1])}",
        f"After 45 minutes it was at {tea:.1f} °C",
        f"up to {max(cup[2].max() for cup in cups):.0f} minutes",
        f"{MAX_CHALLENGE_LINES // 40:,} steps",  # of up to 40 lines each
    ]


def test_one_start_is_trapped_at_a_true_local_minimum():
    at = variables(LESSON)
    trapped, free = (path[-1] for path in at.paths.values())
    assert trapped == approx([0.487, 0.751], abs=1e-3)
    assert trapped == approx(at.fit_wave(at.clean.x, at.clean.y, [1, 1], 0.003, 20_000))
    assert free == approx([3, 1.5])
    assert at.clean_loss(-free) == approx(0)
    assert curvatures(at.clean_loss, trapped).min() > 0.1


def curvatures(loss, theta):
    slopes = [gd.numerical_gradient(lambda t, j=j: loss.gradient(t)[j], theta) for j in range(2)]
    return np.linalg.eigvalsh(slopes)


def test_zeros_are_a_saddle():
    at = variables(LESSON)
    low, high = curvatures(at.clean_loss, [0, 0])
    assert low < -1 and high > 1 and not at.from_zeros.theta.any()
    assert at.escape.path[1:] == approx(at.escape.path[:-1] * [0.8, 1.2])


def test_a_linear_models_loss_along_any_line_is_the_parabola_given():
    loss, rng = variables(LESSON).line_loss, np.random.default_rng(0)
    for theta, u, (s, _) in rng.normal(size=(20, 3, 2)):
        r, c = loss.X @ theta - loss.y, loss.X @ u
        parabola = loss(theta) + s * np.mean(r * c) + s**2 / 2 * np.mean(c**2)
        assert loss(theta + s * u) == approx(parabola)


def test_frequency_runs_the_same_way_in_both_panels():
    left, right = [ax for ax in panels(LESSON) if ax.get_ylabel() == "frequency θ₁"]
    assert left.get_ylim() == right.get_ylim()


def test_mini_batches_do_not_rescue_the_run_but_a_good_start_does():
    at = variables(LESSON)
    frequencies = gd.descend(at.loss, [1, 1], 0.003, 5000, batch_size=20).path[2000:, 1]
    assert abs(frequencies - 0.751).max() < 0.05
    assert gd.descend(at.loss, [1, 1.57], 0.003, 5000).theta == approx([3, 1.5], abs=0.02)
    assert at.scores.min() <= at.loss([3, 1.5]) and 0.2 < np.mean(at.scores < 0.01) < 0.5


def test_single_rows_cross_a_hill_now_and_then_in_either_direction():
    at, rng = variables(LESSON), np.random.default_rng(0)
    height, frequency = np.ones((2, 200))
    for _ in range(5000):
        rows = rng.integers(len(at.noisy.y), size=200)
        x = at.noisy.x[rows]
        step = 0.003 * (at.wave(x, [height, frequency]) - at.noisy.y[rows])
        height, frequency = [height, frequency] - step * at.wave_jacobian(x, [height, frequency]).T
    left, rescued = abs(frequency - 0.75) > 0.3, abs(frequency - 1.5) < 0.2
    assert 0 < rescued.sum() < left.sum() < 100


def test_the_air_is_fitted_as_well_as_its_linear_twin_allows():
    at = variables(LESSON)
    t, turn = (at.co2.x - 1980) / 10, 2 * np.pi * at.co2.x
    twin = np.column_stack([t**0, t, t**2, np.sin(turn), np.cos(turn)])
    exact = twin @ np.linalg.lstsq(twin, at.co2.y)[0]
    assert at.air(at.co2.x, at.air_fit.theta) == approx(exact, abs=0.01)


@pytest.mark.parametrize(
    "typed", ["rate = 0.003", "start, 0.003", "0.2, steps", "0.005,", "0.1, st"]
)
def test_a_diverging_rate_is_called_diverged(typed):
    assert "diverged" in with_rate(LESSON, typed, 50)


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_no_polynomial_predicts_the_tea(degree):
    def polynomial(x, y, later):
        return np.polyval(np.polyfit(x, y, degree), later)

    assert gd.check("predict_the_tea", polynomial).status == "wrong"


def test_the_solution_has_a_wide_margin_on_any_draw():
    tea = registry["predict_the_tea"]
    for seed in range(4):
        for *cup, truth in tea.cases(np.random.default_rng(seed)):
            assert tea.solution(*cup) == approx(truth.value, abs=0.6)
