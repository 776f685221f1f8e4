"""Thousands of runs whose truth is known, over every kind of objective and optimizer.

The truth comes from what `descend` is never told: each problem's true minimum, and a rate that is
safe for it. A run is healthy if its rate is safe or if it ends below its start. It is ruined if it
ends with twenty times the excess loss of both its start and the problem's cold start.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pytest

import gdcourse as gd

pytestmark = pytest.mark.filterwarnings("error")
RULES = [None, gd.Momentum(0.5), gd.Momentum(0.9), gd.Adam()]


@dataclass
class Problem:
    objective: Any
    start: Any
    safe_rate: float  # for plain descent, even on small batches
    safe_adam_rate: float
    lowest: float = 0.0


def as_function(problem, constant):
    loss = problem.objective
    function = gd.Function(lambda theta: loss(theta) + constant, loss.gradient, m=loss.m)
    return Problem(function, problem.start, problem.safe_rate, problem.safe_adam_rate, constant)


def linear(kind, x, y, adam_rate, reduction="mean"):
    loss = kind(gd.models.linear, x, y, reduction)
    rate = 0.5 / (loss.X**2).sum(axis=1).max() / (1 if reduction == "mean" else len(y))
    return Problem(loss, np.zeros(loss.n), rate, adam_rate)


def network(sizes, activation, x, y, seed):
    net = gd.Network(sizes, activation)
    return Problem(net.loss(x, y), net.start(seed), 0.05, 0.02)


def saturation(rng):
    def jacobian(x, t):
        return np.column_stack([1 - np.exp(-t[1] * x), t[0] * x * np.exp(-t[1] * x)])

    model = gd.Model(lambda x, t: t[0] * (1 - np.exp(-t[1] * x)), jacobian)
    x = np.linspace(0.5, 10, 30)
    y = model.predict(x, [5, 0.4]) + rng.normal(0, 0.1, 30)
    return Problem(gd.LeastSquares(model, x, y), [8, 1], 0.005, 0.03)


def rosenbrock(t):
    return (1 - t[0]) ** 2 + 100 * (t[1] - t[0] ** 2) ** 2


def problems(seed):
    rng = np.random.default_rng(seed)
    x, noise = rng.normal(size=(40, 3)) * rng.uniform(0.3, 3, 3), rng.normal(size=40)
    y = 5 + x @ rng.normal(size=3)
    raw, is_male = rng.normal([17, 4200], [2, 800], (40, 2)), rng.integers(0, 2, 40)
    digits, spirals, sine = gd.datasets.digits(), gd.datasets.spirals(60), gd.datasets.sine()
    found = {
        "noisy plane": linear(gd.LeastSquares, x, y + noise, 0.1),
        "exact plane": linear(gd.LeastSquares, x, y, 0.1),
        "summed loss": linear(gd.LeastSquares, x, y + noise, 0.1, "sum"),
        "pure noise": linear(gd.LeastSquares, x, noise, 0.05),
        "house prices": linear(gd.LeastSquares, x, 1e5 * (y + noise), 1e4),
        "logistic": linear(gd.CrossEntropy, x, (y + noise > 5) * 1, 0.1),
        "raw logistic": linear(gd.CrossEntropy, raw, is_male, 1e-4),
        "sine": Problem(gd.LeastSquares(gd.models.sine, sine.x, sine.y), [1, 1.4], 0.002, 0.02),
        "saturation": saturation(rng),
        "digits": network([64, 16, 10], "relu", digits.x[:60] / 16, digits.y[:60], seed),
        "spirals": network([2, 8, 2], "tanh", spirals.x, spirals.y, seed),
        "bowl": Problem(lambda t: t[0] ** 2 + 3 * t[1] ** 2, rng.normal(size=2) + 2, 0.2, 0.1),
        "valley": Problem(lambda t: (t[0] ** 2 + 100 * t[1] ** 2) / 2 - 7, [10, 1], 0.01, 0.1, -7),
        "rosenbrock": Problem(rosenbrock, [-1.2, 1], 5e-4, 0.02),
        "even slopes": Problem(lambda t: np.hypot(1, t - 3).sum(), rng.normal(size=2), 1, 0.1, 2),
    }
    found["plane as a function"] = as_function(found["noisy plane"], 1000)
    found["noise as a function"] = as_function(found["pure noise"], -50)
    found["prices as a function"] = as_function(found["house prices"], 0)
    found["logistic as a function"] = as_function(found["logistic"], 0)
    return found


def runs(problem, seed):
    """Yield each run and its truth, from a cold start and from an earlier run's end."""
    rng = np.random.default_rng(seed)
    warm_up = gd.descend(problem.objective, problem.start, problem.safe_rate, 400)
    sizes = [None, 2, 16] if warm_up.objective.m else [None]
    for rule, start, size in product(RULES, [problem.start, warm_up.theta], sizes):
        safe = problem.safe_adam_rate
        if rule != gd.Adam():
            safe = problem.safe_rate * (1 - getattr(rule, "beta", 0))
        for factor in 1, 10 ** rng.uniform(-1, 0), *10 ** rng.uniform(0, 5, 3):
            steps = int(rng.choice([1, 2, 5, 20, 100]))
            options = {"rule": rule, "batch_size": size, "seed": seed}
            trace = gd.descend(problem.objective, start, factor * safe, steps, **options)
            first, last = (trace.objective(theta) - problem.lowest for theta in trace.path[[0, -1]])
            if trace.steps < steps or last > 20 * max(first, warm_up.losses[0] - problem.lowest):
                yield trace, "ruined"
            elif factor <= 1 or (last < first and not factor * safe > (trace.limit or np.inf)):
                yield trace, "healthy"
            else:
                yield trace, "unclear"


def count(name, seed):
    counts = Counter()
    for trace, truth in runs(problems(seed)[name], seed):
        counts[truth, trace.status] += 1
        first, last = map(trace.objective, trace.path[[0, -1]])
        if abs(last - first) > 1e-12 * (1 + abs(first)):
            assert ("above its start" in repr(trace).splitlines()[0]) == (last > first)
    return counts


@pytest.mark.parametrize("name", problems(0))
def test_ruined_runs_diverge_and_healthy_ones_do_not(name):
    counts = count(name, seed=0)
    assert counts["healthy", "diverged"] == counts["ruined", "stopped"] == 0
    assert counts["healthy", "stopped"] >= 10 and counts["ruined", "diverged"] >= 5
