"""The descent loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from . import progress
from .inputs import Array
from .optimizers import Adam, Momentum
from .settings import Settings, check_arguments
from .shortcuts import doubling
from .status import Monitor
from .trace import Trace


def take_steps(settings: Settings, monitor: Monitor, path: Array, first: int) -> int:
    """Fill in `path` from step `first` onwards, and return how many steps the run took."""
    theta, taken = path[first], first
    direction = settings.optimizer.new_run(len(theta))  # for plain descent, it returns the gradient
    for step, rows in zip(progress.range_with_progress(first, settings.steps), settings.batches):
        gradient = settings.objective.gradient_at(theta, rows)
        if monitor.has_converged(step, theta, gradient):
            break

        theta = theta - settings.learning_rate(step) * direction(gradient)

        taken = step + 1
        if taken % settings.keep_every == 0:
            path[taken // settings.keep_every] = theta
        if monitor.has_blown_up(theta):
            break
    path[settings.path_row(taken)] = theta
    return taken


@np.errstate(all="ignore")  # a run that overflows says so in its status
def descend(
    objective: Any,
    start: Any,
    learning_rate: float | Callable[[int], float],
    steps: int,
    *,
    batch_size: int | None = None,
    sampling: str = "shuffle",
    rule: Momentum | Adam | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    keep_every: int = 1,
) -> Trace:
    """Repeat theta = theta - learning_rate * gradient, and return the whole run.

    `objective` is a loss, a `Function` or a plain function of theta. `learning_rate` is a number or
    a function of the step, counted from 0. `rule` is the optimizer: `Momentum()`, `Adam()`, or None
    for plain descent. With a `batch_size`, `sampling` is "shuffle" (epochs) or "subset" (fresh rows
    each step), and `seed` fixes the batches. With a `tolerance`, the run ends once the length of
    the full gradient is below that. A run that blows up does not raise: its status is "diverged".
    To save memory, `keep_every=50` keeps only each fiftieth point of the path, and the last.

    >>> descend(lambda theta: (theta[0] - 3) ** 2, [0], 0.25, 100, tolerance=1e-3)
    Converged after 13 steps
      theta  [2.99963]
      J      9 -> 1.3411e-07
    """
    settings = check_arguments(
        objective,
        start,
        learning_rate,
        steps,
        batch_size,
        sampling,
        rule,
        tolerance,
        seed,
        keep_every,
    )
    monitor = Monitor(settings)
    path = np.empty((settings.path_row(settings.steps) + 1, len(settings.start)))
    path[0] = settings.start
    # For a linear model, a shortcut may compute many steps at once.
    steps_done = doubling.fill_path(settings, path, monitor.max_squared_norm)
    return monitor.finish(path, take_steps(settings, monitor, path, steps_done))
