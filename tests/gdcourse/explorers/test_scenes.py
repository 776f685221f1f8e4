"""What each explorer draws and says, against answers worked out here without `descend`."""

import itertools
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdcourse as gd
from tests.gdcourse.explorers.shared import drawn

THREE, LINE, ENGEL = gd.datasets.three_points(), gd.datasets.line(), gd.datasets.engel()
STANDARD = [(column - column.mean()) / column.std() for column in (ENGEL.x, ENGEL.y)]


def assert_run(ax, points, expected, atol=1e-9):
    """Every step inside the frame is drawn, and so is the one that leaves it."""
    expected = np.asarray(expected, dtype=float)
    if expected.ndim == 1:
        expected = np.column_stack([np.arange(len(expected)), expected])
    inside = np.array([ax.viewLim.contains(*point) for point in expected])
    shown = np.flatnonzero(np.isfinite(points).all(axis=1))
    assert {0, *np.flatnonzero(inside), *np.flatnonzero(inside[:-1]) + 1} <= {*shown}
    assert_allclose(points[shown], expected[shown], rtol=1e-6, atol=atol)


def assert_line(points, theta):
    x, y = points[np.isfinite(points).all(axis=1)].T
    assert np.ptp(x) > 1
    assert_allclose(y, theta[0] + theta[1] * x, atol=1e-6)


def assert_arrow(ax, tail, vector):
    arrow = ax.collections[-1]
    assert_allclose([*arrow.get_offsets()[0], *arrow.U, *arrow.V], [*tail, *vector], atol=1e-9)


def assert_contours(ax, hessian):
    points = drawn(ax, "contours of J")
    heights = np.einsum("ij,jk,ik->i", points, hessian, points)
    for ring in heights.reshape(-1, np.isnan(heights).argmax() + 1):
        assert_allclose(ring[:-1], ring[0])


def line_run(x, y, start, rate, steps, batches=None):
    """The path of a straight line's mean-loss descent, and J along it."""
    path = [np.array(start, dtype=float)]
    for rows in itertools.islice(batches or itertools.repeat(slice(None)), steps):
        residual = path[-1][0] + path[-1][1] * x[rows] - y[rows]
        path.append(path[-1] - rate * np.array([residual.mean(), (residual * x[rows]).mean()]))
    return np.array(path), np.array([np.mean((a + b * x - y) ** 2) / 2 for a, b in path])


def tangent_line(text, ax, theta, nudge):
    height, slope = theta**3 - 3 * theta, 3 * theta**2 - 3
    chord = slope + 3 * theta * nudge + nudge**2
    assert_allclose(drawn(ax, "θ"), [[theta, height]])
    assert_line(drawn(ax, "tangent"), [height - slope * theta, slope])
    assert_line(drawn(ax, "chord to θ + nudge"), [height - chord * theta, chord])
    assert f"tangent): {slope:z.3f}" in text and f"chord: {chord:z.3f}" in text
    assert ("local maximum" in text) == (theta == -1)
    assert ("left" in text) == (slope > 0)
    return theta == 1


def direction_dial(text, left, right, angle):
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    assert_arrow(left, [2, 1], [cos, sin])
    assert left.get_aspect() == 1
    assert_allclose(drawn(right, "slope in this direction"), [[angle, 4 * cos + 6 * sin]])
    assert_allclose(right.lines[0].get_xydata()[round(angle)], [angle, 4 * cos + 6 * sin])
    assert f"{4 * cos + 6 * sin:.3f}" in text
    return 234 <= angle <= 238


def fit_by_hand(text, left, right, slope, intercept):
    fitted = intercept + slope * ENGEL.x
    assert_line(drawn(left, "your line"), [intercept, slope])
    assert_allclose(drawn(left, "residuals")[::3].T, [ENGEL.x, ENGEL.y])
    assert_allclose(drawn(left, "residuals")[1::3].T, [ENGEL.x, fitted])
    assert_allclose(drawn(right, "your θ"), [[intercept, slope]])
    assert_allclose(drawn(right, "minimum"), [[147.47538852, 0.48517842]])
    loss = np.mean((fitted - ENGEL.y) ** 2) / 2
    assert f"Your line has J = {loss:,.0f}" in text and "best line has J = 6,455" in text
    return loss < 1.02 * 6454.9


def step_through(text, left, right, step):
    path, losses = line_run(THREE.x, THREE.y, [-2, 0], 0.1, step + 1)
    assert_line(drawn(left, "fit"), path[step])
    shown = [n for n in [0, 1, 2, 3, 4, *range(5, 46, 5)] if n < step]
    for points, n in zip(drawn(left, "earlier").reshape(-1, 3, 2), shown, strict=True):
        assert_line(points, path[n])
    contour = drawn(right, "contour through θ")
    heights = np.mean((contour[:, :1] + contour[:, 1:] * THREE.x - THREE.y) ** 2, axis=1) / 2
    assert_allclose(heights, losses[step])
    aside, _, ahead, *_ = drawn(right, "_right angle") - path[step]
    taken = path[-1] - path[step]
    assert_allclose([aside @ taken, ahead @ taken], [0, 0.2 * np.hypot(*taken)], atol=1e-9)
    assert right.get_aspect() == 1
    assert_run(right, drawn(right, "path"), path[:-1])
    assert_arrow(right, path[step], path[-1] - path[step])
    assert "θ = ({:.3f}, {:.3f})".format(*path[step]) in text
    assert "gradient = ({:.3f}, {:.3f})".format(*(path[step] - path[-1]) / 0.1) in text
    assert f"J = {losses[step]:.3g}" in text


def step_size(text, left, right, learning_rate, step):
    path, losses = line_run(THREE.x, THREE.y, [-2, 0], learning_rate, step)
    assert_run(left, drawn(left, "path"), path)
    assert_run(right, drawn(right, "_J"), losses)
    assert f"J is {losses[-1]:.3g}" in text
    assert ("diverged" in text) == (learning_rate > 0.3606)
    return losses[-1] < 0.005


def choose_start(text, left, right, step, start_intercept, start_slope):
    path, losses = line_run(LINE.x, LINE.y, [start_intercept, start_slope], 3e-4 * 100, step)
    assert_line(drawn(left, "starting line"), path[0])
    assert_line(drawn(left, "fit"), path[-1])
    assert_run(right, drawn(right, "path"), path)
    assert_allclose(drawn(right, "true value"), [[3, 1.5]])
    assert f"J = {100 * losses[-1]:,.2f}" in text


def gradient_cloud(text, ax, batch_size):
    x, y = STANDARD
    singles = np.column_stack([0.5 - y, (0.5 - y) * x])
    full, dots = singles.mean(axis=0), drawn(ax, "batch gradients")
    assert_arrow(ax, [0, 0], full)
    assert len(dots) > 200 and ax.get_aspect() == 1
    assert_allclose(dots.mean(axis=0), full)
    rmse = np.sqrt(dots.var(axis=0).sum())
    predicted = np.sqrt(singles.var(axis=0).sum() / batch_size * (235 - batch_size) / 234)
    assert rmse == pytest.approx(predicted, rel=0.1, abs=1e-9)
    assert f"{rmse:.3f}" in text


def batch_and_rate(text, left, right, learning_rate, batch_size):
    steps = 1000 // batch_size
    batches = gd.core.batches.SAMPLINGS["subset"](235, batch_size, np.random.default_rng(0))
    path, losses = line_run(*STANDARD, [-1.5, -1], learning_rate, steps, batches)
    least = (1 - np.corrcoef(STANDARD)[0, 1] ** 2) / 2
    assert_run(left, drawn(left, "path"), path)
    rows = np.arange(steps + 1) * batch_size
    assert_run(right, drawn(right, "_J"), np.column_stack([rows, losses - least]))
    above = losses[-max(1, steps // 10) :].mean() / least - 1
    assert ("diverged" if learning_rate > 2 else f"{above:z,.2%}") in text
    return above < 0.05


def stability_limit(text, left, right, learning_rate, curvature):
    factors = 1 - learning_rate * np.array([1, curvature])
    path = [-4, 1] * factors ** np.arange(31)[:, None]
    assert_run(left, drawn(left, "path"), path)
    assert_run(right, drawn(right, "θ₀"), path[:, 0])
    assert_run(right, drawn(right, "θ₁"), path[:, 1])
    assert_contours(left, np.diag([1, curvature]))
    assert all(f"{factor:z.3f}" in text for factor in factors)
    assert ("diverged" in text) == (learning_rate > 2 / curvature)
    met = 0.97 * 2 / curvature <= learning_rate < 2 / curvature
    assert (f"2 / c = {2 / curvature:.3g}" in text) == met
    return met


def feature_scale(text, left, right, scale, shift):
    x = scale * (LINE.x + shift * LINE.x.std())
    X = np.column_stack([np.ones(100), x])
    best, [squares], *_ = np.linalg.lstsq(X, LINE.y)
    hessian, needed = X.T @ X / 100, int(text.split()[-1].replace(",", ""))
    path, losses = line_run(x, LINE.y, [0, 0], 2 / hessian.trace(), max(200, needed))
    excess = losses - squares / 200
    assert_run(left, drawn(left, "path"), (path[:201] - best) / np.hypot(*best))
    assert_run(right, drawn(right, "_J"), excess[:201])
    assert_contours(left, hessian)
    assert needed == np.argmax(excess < 1e-6)
    assert f"Condition number: {np.linalg.cond(hessian):,.2f}" in text
    return np.linalg.cond(hessian) < 1.2


def basin_map(text, left, right, start_frequency, start_amplitude):
    data = gd.datasets.sine(noise=0)
    loss = gd.LeastSquares(gd.models.sine, data.x, data.y)
    # This explorer has a gradient of its own, so here the ordinary run is the independent answer.
    trace = gd.descend(loss, [start_amplitude, start_frequency], 0.005, 1500)
    assert_run(right, drawn(right, "path"), trace.path[::5], atol=1e-4)
    x, y = drawn(left, "fit")[:-1].T
    assert_allclose(y, trace.theta[0] * np.sin(trace.theta[1] * x), atol=1e-3)
    assert f"J = {loss(trace.theta):.3f}" in text
    marks = drawn(right, "finds the best fit").tolist(), drawn(right, "does not").tolist()
    assert [1, 1.4] in marks[0] and [1, 1] in marks[1]
    assert ("global minimum" in text) == (loss(trace.theta) < 0.02) != ("stuck" in text)
    return loss(trace.theta) < 0.02


def race(text, right, *lanes, step, momentum_rate, beta, adam_rate):
    curvatures, paths = np.array([1, 100]), [np.array([[-4.0, 1.0]] * 3)]
    velocity = mean = square = 0
    for t in range(1, step + 1):
        plain, heavy, adam = paths[-1] * curvatures
        velocity = beta * velocity + heavy
        mean, square = 0.9 * mean + 0.1 * adam, 0.999 * square + 0.001 * adam**2
        scaled = mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
        paths.append(paths[-1] - [0.019 * plain, momentum_rate * velocity, adam_rate * scaled])
    ends = {}
    for name, lane, path in zip(["plain", "momentum", "Adam"], lanes, np.swapaxes(paths, 0, 1)):
        losses = path**2 @ curvatures / 2
        assert_run(lane, drawn(lane, f"_{name}"), path)
        assert_run(right, drawn(right, name), losses)
        assert f"{name} {losses[-1]:.3g}" in text or losses[-1] > 1e100
        ends[name] = losses[-1]
    assert ("diverged" in text) == (momentum_rate > 2 * (1 + beta) / 100)
    return step == 100 and ends["momentum"] < 1e-9


# Each explorer's check, which returns whether the goal should count as met, and a way to meet it.
GOAL_SETTINGS = {
    tangent_line: {"theta": 1},
    direction_dial: {"angle": 236},
    fit_by_hand: {"slope": 0.485, "intercept": 150},
    step_through: None,
    step_size: {"learning_rate": 0.3},
    choose_start: None,
    gradient_cloud: None,
    batch_and_rate: {"learning_rate": 0.9, "batch_size": 235},
    stability_limit: {"learning_rate": 0.246},
    feature_scale: {"scale": 0.17},
    basin_map: {"start_frequency": 1.4},
    race: {"momentum_rate": 4 / 121, "beta": 81 / 121},  # The textbook tuning.
}


@cache
def explorer_and_defaults(check):
    explorer = getattr(gd.explorers, check.__name__)()
    return explorer, explorer.settings


def verify(check, **changes):
    """Move the sliders from their defaults, check the picture, and say whether the goal is met."""
    explorer, defaults = explorer_and_defaults(check)
    for name, value in (defaults | changes).items():
        explorer.controls[name].value = value
    assert explorer.settings == pytest.approx(defaults | changes)
    with np.errstate(all="ignore"):
        met = bool(check(explorer.reading.text, *explorer.figure.axes, **explorer.settings))
    assert explorer.reading.met == met
    return met


def positions(check):
    return {
        name: control.positions
        for name, control in explorer_and_defaults(check)[0].scene.controls.items()
    }


def nearest(check, **wanted):
    return {n: min(positions(check)[n], key=lambda p: abs(p - v)) for n, v in wanted.items()}


def test_every_explorer_is_checked():
    not_explorers = {"Explorer", "Reading", "controls", "explorer", "pens"}
    others = set(gd.explorers.__all__) - not_explorers - {check.__name__ for check in GOAL_SETTINGS}
    tests = "".join(file.read_text("utf-8") for file in Path(__file__).parent.glob("test_*.py"))
    assert {name for name in others if name not in tests} == set()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("check", GOAL_SETTINGS)
def test_each_control_at_both_ends_and_the_middle(check):
    explorer, _ = explorer_and_defaults(check)
    frames = [ax.viewLim.bounds for ax in explorer.figure.axes]
    for name, values in positions(check).items():
        pictures = set()
        for value in values[0], values[len(values) // 2], values[-1]:
            verify(check, **{name: value})
            pictures.add(bytes(explorer.image.value))
        assert len(pictures) == 3
    for end in 0, -1:
        verify(check, **{name: values[end] for name, values in positions(check).items()})
    assert [ax.viewLim.bounds for ax in explorer.figure.axes] == frames


@pytest.mark.parametrize("check", GOAL_SETTINGS)
def test_goal_starts_unmet_and_is_within_the_sliders_reach(check):
    assert not verify(check)
    assert bool(explorer_and_defaults(check)[0].scene.goal) == bool(GOAL_SETTINGS[check])
    if GOAL_SETTINGS[check]:
        assert verify(check, **nearest(check, **GOAL_SETTINGS[check]))


@pytest.mark.parametrize(
    ("check", "settings"),
    [
        (tangent_line, {"theta": -1}),
        (tangent_line, {"theta": 1.05}),
        (direction_dial, {"angle": 56}),
        (direction_dial, {"angle": 239}),
        (fit_by_hand, {"slope": 0.5, "intercept": 150}),
        (step_size, {"learning_rate": 0.35}),
        (step_size, {"learning_rate": 0.25}),
        (step_size, {"learning_rate": 0.3, "step": 2}),
        (batch_and_rate, {"learning_rate": 0.45, "batch_size": 235}),
        (stability_limit, {"learning_rate": 0.24}),
        (stability_limit, {"learning_rate": 0.25}),
        (stability_limit, {"learning_rate": 0.251}),
        (feature_scale, {"scale": 0.19}),
        (race, {"momentum_rate": 0.02, "beta": 0.7}),
    ],
)
def test_a_near_miss_does_not_meet_the_goal(check, settings):
    assert not verify(check, **settings)


@pytest.mark.parametrize("check", GOAL_SETTINGS)
def test_no_axis_label_meets_a_legend(check):
    figure = explorer_and_defaults(check)[0].figure
    for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
        room = legend.get_window_extent()
        assert not any(room.overlaps(ax.xaxis.label.get_window_extent()) for ax in figure.axes)


@pytest.mark.parametrize("check", GOAL_SETTINGS)
def test_nothing_is_cut_off_by_the_pictures_edge(check):
    figure = getattr(gd.explorers, check.__name__)().figure
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())


def test_the_stability_limit_is_within_reach_at_every_curvature():
    for c in positions(stability_limit)["curvature"]:
        rate = nearest(stability_limit, learning_rate=0.985 * 2 / c)
        assert verify(stability_limit, curvature=c, **rate)
