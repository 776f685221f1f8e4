"""The explorers of lessons 14 and 15, against answers worked out here."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdcourse as gd
from tests.gdcourse.explorers.shared import cached_explorer, drawn, explorer_at

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(("std", "width"), [(0.05, 32), (0.2, 64), (0.6, 128)])
def test_starting_weights_shows_each_layers_sizes(std, width):
    explorer, rng = explorer_at("starting_weights", std=std, width=width), np.random.default_rng(0)
    digits, outputs = gd.datasets.digits(), []
    a, sizes = digits.x[:10] / 16, [64, *[width] * 10, 10]
    weights = [std * rng.normal(size=shape) for shape in zip(sizes, sizes[1:])]
    for W in weights[:-1]:
        outputs.append(a := np.maximum(a @ W, 0))
    h = np.exp(a @ weights[-1] - (a @ weights[-1]).max(axis=1, keepdims=True))
    back, slopes = (h / h.sum(axis=1, keepdims=True) - np.eye(10)[digits.y[:10].astype(int)]), []
    for W, output in zip(weights[::-1], outputs[::-1]):
        back = back @ W.T * (output > 0)
        slopes.insert(0, back.mean(axis=0))
    for ax, each in zip(explorer.figure.axes, [outputs, slopes]):
        expected = [np.sqrt(np.mean(values**2)) for values in each]
        assert_allclose(drawn(ax, f"_{ax.get_title()}")[:, 1], expected, rtol=1e-6)
        assert ax.get_ylim()[0] < min(expected) and max(expected) < ax.get_ylim()[1]
    growth = np.linalg.norm(outputs[-1]) / np.linalg.norm(outputs[0])
    assert f"are {growth:.3g} times" in explorer.reading.text


@pytest.mark.parametrize("width", [32, 64, 128])
def test_he_initialisation_meets_the_goal_and_its_neighbours_do_not(width):
    for scale in 0.8, 1, 1.25:
        explorer = explorer_at("starting_weights", width=width, std=scale * np.sqrt(2 / width))
        assert explorer.reading.met == (scale == 1)


def loss(theta):
    return np.hypot(1, theta[0]) + np.hypot(1, 2 * theta[1]) - 2


def test_each_method_takes_its_own_first_step():
    start = np.array([0.8, -0.3])
    left, right = explorer_at("newton_or_descent", start_0=0.8, start_1=-0.3).figure.axes
    g = gd.numerical_gradient(loss, start)
    H = [gd.numerical_gradient(loss, start + nudge) - g for nudge in 1e-4 * np.eye(2)]
    rate = next(
        a for a in 3 / 2 ** np.arange(9) if loss(start - a * g) < loss(start) - a * g @ g / 10
    )
    moves = {"descent": g / 4, "line search": rate * g, "Newton": 1e-4 * np.linalg.solve(H, g)}
    for name, move in moves.items():
        path = drawn(left, f"_{name}")
        assert_allclose(path[:2], [start, start - move], atol=1e-3)
        assert_allclose(drawn(right, name)[:3, 1], loss(path[:3].T))
        assert f"{name} {loss(path[-1]):.2g}" in cached_explorer("newton_or_descent").reading.text


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ((0, 0), "converges"),
        ((0.95, 0.45), "converges"),
        ((1, 0.2), "to and fro"),
        ((0.3, -0.5), "to and fro"),
        ((1, 0.55), "Newton diverged"),
        ((1.05, 0), "Newton diverged"),
        ((-2, 1), "Newton diverged"),
    ],
)
def test_the_goal_is_the_border_of_where_newton_converges(start, words):
    reading = explorer_at("newton_or_descent", start_0=start[0], start_1=start[1]).reading
    assert words in reading.text
    assert reading.met == (words == "to and fro")
