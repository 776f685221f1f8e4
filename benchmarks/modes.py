"""Each other thing that the numerical files do, against the plain NumPy way to do it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import gdcourse as gd
from gdcourse.core.inputs import Array

from .problems import linear_loss
from .timing import duration, seconds, table

Case = tuple[str, Callable[[], Any], Callable[[], Any]]
STEPS, RATE = 2_000, 0.001


def against_loop(
    name: str, objective: Any, gradient: Callable[[Array], Array], n: int, **options: Any
) -> Case:
    """The loop takes as many steps of the same rule, and checks nothing."""
    rate, rule = options.pop("learning_rate", RATE), options.get("rule")

    def loop() -> Array:
        path, direction = np.ones((STEPS + 1, n)), rule and rule.new_run(n)
        for step in range(STEPS):
            slope = gradient(path[step])
            size = rate(step) if callable(rate) else rate
            path[step + 1] = path[step] - size * (direction(slope) if direction else slope)
        return path

    def ours() -> Array:
        return gd.descend(objective, np.ones(n), rate, STEPS, **options).path

    return f"descend, {name}", ours, loop


def linear_descents(m: int, n: int) -> Iterator[Case]:
    loss, rng = linear_loss(m, n), np.random.default_rng(0)

    def full(theta: Array) -> Array:
        return (loss.X @ theta - loss.y) @ loss.X / m

    def subset(theta: Array) -> Array:
        rows = rng.choice(m, 16, replace=False)
        batch = loss.X[rows]
        return (batch @ theta - loss.y[rows]) @ batch / 16

    for name, gradient, options in [
        ("plain", full, {}),
        ("tolerance", full, {"tolerance": 1e-9}),
        ("schedule", full, {"learning_rate": gd.decay(RATE, 500)}),
        ("Momentum", full, {"rule": gd.Momentum()}),
        ("Adam", full, {"rule": gd.Adam()}),
        ("subsets of 16", subset, {"batch_size": 16, "sampling": "subset"}),
    ]:
        yield against_loop(f"{m:,} x {n}, {name}", loss, gradient, n, **options)


def other_descents() -> Iterator[Case]:
    data, model = gd.datasets.sine(), gd.models.sine

    def sine(theta: Array) -> Array:
        return (model.predict(data.x, theta) - data.y) @ model.jacobian(data.x, theta) / 100

    def bowl(theta: Array) -> float:
        return theta[0] ** 2 + 3 * theta[1] ** 2

    def differences(theta: Array) -> Array:
        return np.array([bowl(theta + h) - bowl(theta - h) for h in 1e-5 * np.eye(2)]) / 2e-5

    yield against_loop("sine model", gd.LeastSquares(model, data.x, data.y), sine, 2)
    yield against_loop("plain function", bowl, differences, 2)


def losses(name: str, loss: gd.LeastSquares, thetas: Array) -> Case:
    def ours() -> Array:  # a new loss each time, so that nothing is remembered
        return gd.LeastSquares(loss.model, loss.x, loss.y).values(thetas)

    def each() -> list[float]:
        return [np.mean((loss.X @ theta - loss.y) ** 2) / 2 for theta in thetas]

    return name, ours, each


def fits(m: int, n: int) -> Case:
    loss = linear_loss(m, n)
    name = f"fit, {m:,} x {n} (against lstsq)"
    return name, lambda: gd.fit(loss.x, loss.y), lambda: np.linalg.lstsq(loss.X, loss.y)


def cases() -> Iterator[Case]:
    yield from linear_descents(100, 3)
    yield from linear_descents(20_000, 12)
    yield from other_descents()
    for m, n, steps in [(32, 3, 24_001), (100_000, 20, 1_000)]:
        loss = linear_loss(m, n)
        path = gd.descend(loss, np.zeros(n), RATE, steps).path
        yield losses(f"trace.losses, {m:,} x {n}, {steps:,} steps", loss, path)
    grid = np.mgrid[-2:2:100j, -2:2:100j].reshape(2, -1).T
    yield losses("100 x 100 grid, 100,000 rows", linear_loss(100_000, 2), grid)
    yield from (fits(m, n) for m, n in [(300, 4), (1_000_000, 20), (5_000, 500)])


def run() -> None:
    rows = []
    for name, ours, plain in cases():
        mine, theirs = seconds(ours, budget=1), seconds(plain, budget=1)
        rows.append([name, duration(mine), duration(theirs), f"{theirs / mine:.2f}x"])
    table(["case", "gdcourse", "plain NumPy", "NumPy / ours"], rows)
