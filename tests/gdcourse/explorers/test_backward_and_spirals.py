"""The explorers of lessons 12 and 13, against answers worked out here."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdcourse as gd
from gdcourse.explorers.scenes.backpropagation import _text_outline
from tests.gdcourse.explorers.shared import cached_explorer, drawn, explorer_at

SPIRALS = gd.datasets.spirals()


def finite_points(ax, label):
    points = drawn(ax, label)
    return points[np.isfinite(points).all(axis=1)]


def assert_written(ax, label, texts):
    [numbers] = [part for part in ax.collections if part.get_gid() == label]
    assert numbers.get_paths() == [_text_outline(text) for text in texts.split()]


@pytest.mark.parametrize("name", ["backward_steps", "spiral_network"])
def test_the_goal_starts_unmet(name):
    assert not getattr(gd.explorers, name)().reading.met


def test_the_graph_shows_the_numbers_worked_out_by_hand():
    graph = explorer_at("backward_steps", step=8, w=3).figure.axes[0]
    assert_written(graph, "value", "2 3 6 1 5 25 9 34")
    assert_written(graph, "local slope", "×2 ×3 ×1 ×−1 ×10 ×6 ×1 ×1")
    assert_written(graph, "slope so far", "30 26 10 −10 10 1 1 1")
    assert "From h back to w: 6 + 10 × 2 = 26." in cached_explorer("backward_steps").reading.text


@pytest.mark.parametrize("w", [-1, 0, 0.3, 0.4, 0.5, 3])
def test_w_gets_the_penaltys_gradient_and_then_the_residuals(w):
    for step, slope in enumerate([0, 0, 0, *[2 * w] * 5, 10 * w - 4]):
        explorer = explorer_at("backward_steps", step=step, w=w)
        assert explorer.reading.text.replace("−", "-").endswith(f" {round(slope, 2):zg}.")
        run, height = finite_points(explorer.figure.axes[1], "_slope").T
        assert_allclose(height, 5 * w**2 - 4 * w + 1 + slope * (run - w), atol=1e-9)
        assert explorer.reading.met == (step == 8 and w == 0.4)


@pytest.mark.parametrize(("width", "seed", "step"), [(2, 0, 0), (8, 3, 100), (32, 1, 50)])
def test_the_picture_is_of_the_network_that_the_sliders_name(width, seed, step):
    explorer = explorer_at("spiral_network", width=width, seed=seed, step=step)
    left, right = explorer.figure.axes
    network = gd.Network([2, width, 2])
    loss = network.loss(SPIRALS.x, SPIRALS.y)
    theta = gd.descend(loss, network.start(seed), 0.03, step, rule=gd.Adam()).theta
    (W1, b1), (W2, b2) = network.layers(theta)

    def score_difference(x):
        return (np.maximum(x @ W1 + b1, 0) @ W2 + b2) @ [-1, 1]

    wrong = (score_difference(SPIRALS.x) > 0) != SPIRALS.y
    assert f"J = {loss(theta):.2f}, and {200 - wrong.sum()} of 200" in explorer.reading.text
    assert_allclose(finite_points(left, "wrong"), SPIRALS.x[wrong])
    assert_allclose(finite_points(right, "_J")[-1], [step, loss(theta)])
    dots = finite_points(left, "_creases").reshape(width, -1, 2)
    assert_allclose(np.einsum("uej,ju->eu", dots, W1) + b1, 0, atol=1e-9)
    assert (abs(dots[:, [0, -1]]).max(axis=2) > 1.199).all()  # Both ends reach the frame.
    boundary = score_difference(finite_points(left, "decision boundary"))
    assert len(boundary) > 50 and np.median(abs(boundary)) < 1e-3 and abs(boundary).max() < 0.2


def test_eight_units_need_luck_and_thirty_two_do_not():
    def right(width):
        for seed in range(4):
            explorer = explorer_at("spiral_network", width=width, seed=seed, step=1000)
            count = 200 - len(finite_points(explorer.figure.axes[0], "wrong"))
            assert explorer.reading.met == (width <= 8 and count >= 190)
            yield count

    assert max(*right(2), *right(4)) < 160
    assert min(right(8)) < 160 and max(right(8)) >= 194
    assert min(right(32)) >= 198
