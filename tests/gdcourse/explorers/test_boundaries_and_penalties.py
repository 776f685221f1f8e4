"""The explorers of lessons 10 and 11, against the lessons' own code."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gdcourse as gd
from tests.gdcourse.explorers.shared import drawn, explorer_at
from tests.lessons.course import variables


@pytest.mark.parametrize("name", ["move_the_boundary", "steps_and_penalty"])
def test_the_goal_starts_unmet_and_the_legend_fits(name):
    explorer = getattr(gd.explorers, name)()
    assert not explorer.reading.met
    assert explorer.figure.legends[0].get_window_extent().width < explorer.figure.bbox.width


@pytest.mark.parametrize(
    ("angle", "shift", "steepness", "met"),
    [(45, 0, 6, True), (45, 0, 3, False), (0, -1.5, 0.5, False), (225, 1.5, 12, False)],
)
def test_move_the_boundary(angle, shift, steepness, met):
    at = variables("10_classification")
    explorer = explorer_at("move_the_boundary", angle=angle, shift=shift, steepness=steepness)
    reading, (left, right) = explorer.reading, explorer.figure.axes
    theta = steepness * np.array([-shift, np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    entropy = gd.CrossEntropy(gd.models.linear, at.birds.x, at.y)(theta)
    squared = np.mean((at.sigmoid(at.X @ theta) - at.y) ** 2) / 2
    assert reading.met == met
    assert f"entropy {entropy:.3f}, squared error {squared:.3f}" in reading.text
    assert f"{at.accuracy(at.X, at.y, theta):.1%}" in reading.text
    for label, h in {"_boundary": 0.5, "h = 0.1": 0.1, "h = 0.9": 0.9}.items():
        assert_allclose(at.sigmoid(theta[0] + drawn(left, label)[:2] @ theta[1:]), h)
    chosen = [drawn(right, name)[angle // 5] for name in ("cross-entropy", "squared error")]
    assert_allclose([chosen, drawn(right, "_chosen")], [[[angle, entropy], [angle, squared]]] * 2)
    assert all(right.viewLim.contains(*point) for point in chosen)


@pytest.mark.parametrize(
    ("steps", "strength", "met"),
    [(1, 0, False), (20, 0, True), (30_000, 0, False), (30_000, 0.03, True), (30_000, 2, False)],
)
def test_steps_and_penalty(steps, strength, met):
    at = variables("11_regularisation")
    explorer = explorer_at("steps_and_penalty", steps=steps, strength=strength)
    reading, (left, right) = explorer.reading, explorer.figure.axes
    theta = at.decayed[strength] if strength else at.path[steps]
    seen, unseen = at.loss(at.X, at.y, theta), at.loss(at.X_val, at.y_val, theta)
    assert reading.met == met
    assert f"{seen:.4f}, validation loss {unseen:.4f}" in reading.text
    x, h = drawn(left, "fit").T
    assert_allclose(h, at.design(x) @ theta, atol=1e-8)
    assert_allclose(drawn(right, "_chosen"), [[steps, seen], [steps, unseen]])
    assert dict(drawn(right, "validation"))[steps] == pytest.approx(unseen)
