"""The course's data: made-up experiments, and real sets whose credits are in data/README.md."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from .core import models
from .core.inputs import Array
from .core.messages import abridged, counted

_FOLDER = Path(__file__).parent / "data"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `x`, of shape (m,) or (m, d), and targets `y`, of shape (m,).

    Made-up data also know the parameters that made them (`truth`) and their usual `start`.
    """

    x: Array
    y: Array
    feature_names: tuple[str, ...] = ("x",)
    target_name: str = "y"
    truth: Array | None = None
    start: Array | None = None

    def rows(self, picked: Any) -> Self:
        """Return some of the rows, picked by number or by a mask, under the same names."""
        return replace(self, x=self.x[picked], y=self.y[picked])

    def __repr__(self) -> str:
        rows = counted(np.size(self.y), "row")
        return f"{rows}: {self.target_name} against {abridged(self.feature_names)}"


def three_points() -> Dataset:
    """Three points on y = 1 + 2 x, few enough for pencil and paper."""
    x = np.array([1.0, 2.0, 3.0])
    return Dataset(x, 1 + 2 * x, truth=np.array([1.0, 2.0]), start=np.zeros(2))


def plane() -> Dataset:
    """32 points within 0.5 of the plane y = 8 + x1 + x2, and a random start."""
    draws = np.random.RandomState(23455)
    start, x, noise = draws.rand(3) * 10, draws.rand(32, 2) * 10, draws.rand(32) - 0.5
    y = 8 + x[:, 0] + x[:, 1] + noise
    return Dataset(x, y, ("x₁", "x₂"), truth=np.array([8.0, 1.0, 1.0]), start=start)


def _experiment(model: models.Model, noise: float, seed: int, start: Array) -> Dataset:
    x, truth = np.linspace(-10, 10, 100), np.array([3.0, 1.5])
    y = model.predict(x, truth) + np.random.RandomState(seed).uniform(-noise, noise, len(x))
    return Dataset(x, y, truth=truth, start=start)


def line(noise: float = 1.0, seed: int = 0) -> Dataset:
    """100 points within `noise` of y = 3 + 1.5 x."""
    return _experiment(models.linear, noise, seed, np.zeros(2))


def parabola(noise: float = 0.1, seed: int = 0) -> Dataset:
    """100 points within `noise` of y = 3 x + 1.5 x**2."""
    return _experiment(models.parabola, noise, seed, np.ones(2))


def sine(noise: float = 0.1, seed: int = 0) -> Dataset:
    """100 points within `noise` of y = 3 sin(1.5 x)."""
    return _experiment(models.sine, noise, seed, np.ones(2))


def spirals(m: int = 200, noise: float = 0.03, seed: int = 0) -> Dataset:
    """Two spirals of classes 0 and 1, which wind round each other within about 1 of the origin."""
    y, radius = np.arange(m) % 2, np.linspace(0.1, 1, m)
    angle = 3 * np.pi * radius + np.pi * y
    x = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return Dataset(
        x + np.random.RandomState(seed).normal(0, noise, x.shape), y, ("x₁", "x₂"), "class"
    )


def path(name: str) -> Path:
    """Return the CSV file behind "engel", "penguins", "co2" or "digits"."""
    files = {file.stem: file for file in sorted(_FOLDER.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"name must be one of {', '.join(files)}; got {name!r}")
    return files[name]


def _columns(name: str, *columns: str) -> list[Array]:
    """Read numeric columns of a shipped file, without the rows where one is blank."""
    table = np.genfromtxt(path(name), delimiter=",", names=True, encoding="utf-8")
    chosen = np.array([table[column] for column in columns])
    return list(chosen[:, np.isfinite(chosen).all(axis=0)])


def engel() -> Dataset:
    """Yearly income and spending on food of 235 working households, as Engel studied in 1857."""
    income, food = _columns("engel", "income", "foodexp")
    return Dataset(income, food, ("income (francs)",), "food (francs)")


def penguins() -> Dataset:
    """Flipper length and body mass of 342 Antarctic penguins."""
    flipper, mass = _columns("penguins", "flipper_length_mm", "body_mass_g")
    return Dataset(flipper, mass, ("flipper length (mm)",), "body mass (g)")


def co2() -> Dataset:
    """Weekly carbon dioxide at Mauna Loa, 1958 to 2001, against the year as a decimal."""
    stamps, ppm = _columns("co2", "date", "co2")
    dates = np.array([f"{s[:4]}-{s[4:6]}-{s[6:8]}" for s in stamps.astype(str)], "datetime64[D]")
    return Dataset(1970 + dates.astype(float) / 365.2425, ppm, ("year",), "CO₂ (ppm)")


def digits() -> Dataset:
    """1,797 handwritten digits. A row is 8 x 8 pixels, line by line, from 0 (blank) to 16."""
    table = np.loadtxt(path("digits"), delimiter=",")
    names = tuple(f"pixel {number}" for number in range(64))
    return Dataset(table[:, :64], table[:, 64].astype(int), names, "digit")
