"""Check the arguments of `descend`, so that its loop can trust them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from . import inputs
from .base import Objective
from .batches import SAMPLINGS
from .inputs import Array
from .objectives import Function
from .optimizers import Adam, Momentum, PlainDescent

MAX_PATH_BYTES = 2**30


class LearningRate:
    """A number or a schedule, as a function of the step. It records its lowest and highest."""

    def __init__(self, given: Any) -> None:
        self.schedule = given if callable(given) else None
        first = (
            self._from_schedule(0) if self.schedule else inputs.as_positive("learning_rate", given)
        )
        self.first = self.lowest = self.highest = first

    def __call__(self, step: int) -> float:
        if not (self.schedule and step):
            return self.first
        rate = self._from_schedule(step)
        if rate < self.lowest:
            self.lowest = rate
        elif rate > self.highest:
            self.highest = rate
        return rate

    def _from_schedule(self, step: int) -> float:
        """Return the schedule's rate, which may be 0, as at the start of a warm-up."""
        assert self.schedule
        rate = self.schedule(step)
        if isinstance(rate, float) and 0 <= rate < math.inf:
            return rate
        name = f"learning_rate({step})"
        rate = float(inputs.check_result(name, rate, (), "one number"))
        return 0.0 if rate == 0 else inputs.as_positive(name, rate)


@dataclass(frozen=True, eq=False)
class Settings:
    """The checked arguments of `descend`, with the loss and the gradient at the start.

    `batches` yields each step's rows. For the full batch, those and `batch_size` are None.
    `tolerance` is 0 if none was given.
    """

    objective: Objective
    start: Array
    learning_rate: LearningRate
    steps: int
    batch_size: int | None
    batches: Iterator[Array | None]
    steps_per_epoch: int
    optimizer: PlainDescent | Momentum | Adam
    tolerance: float
    keep_every: int
    start_loss: float
    start_gradient: Array

    def path_row(self, step: int) -> int:
        """Return the row of the path for the theta of a run that ends after this step."""
        return math.ceil(step / self.keep_every)


def check_arguments(
    objective: Any,
    start: Any,
    learning_rate: Any,
    steps: Any,
    batch_size: Any,
    sampling: Any,
    rule: Any,
    tolerance: Any,
    seed: Any,
    keep_every: Any,
) -> Settings:
    """Return the settings, or raise a `ValueError` that names the argument at fault."""
    if not isinstance(objective, Objective):
        objective = Function(objective)
    if not (rule is None or isinstance(rule, Momentum | Adam)):
        raise ValueError(f"rule must be None, Momentum() or Adam(), with brackets; got {rule!r}")
    start, seed = objective.check_theta("start", start), inputs.as_whole_number("seed", seed, 0)
    keep_every = inputs.as_whole_number("keep_every", keep_every, 1)
    steps = _check_steps(steps, start, keep_every)
    size = _check_batch_size(objective.m, batch_size, sampling)
    return Settings(
        objective,
        start,
        LearningRate(learning_rate),
        steps,
        size,
        _batches(objective.m, size, sampling, seed),
        math.ceil(objective.m / size) if size else 1,
        rule or PlainDescent(),
        0.0 if tolerance is None else inputs.as_positive("tolerance", tolerance),
        keep_every,
        *_loss_and_gradient(objective, start, size),
    )


def _check_steps(steps: Any, start: Array, keep_every: int) -> int:
    steps = inputs.as_whole_number("steps", steps, 0)
    most = (MAX_PATH_BYTES // start.nbytes - 1) * keep_every
    if steps > most:
        raise ValueError(
            f"steps is {steps:,}, and the path would pass the limit of 1 GiB;"
            f" with {len(start):,} parameters it must be at most {most:,}. Or raise keep_every"
        )
    return steps


def _check_batch_size(m: int, batch_size: Any, sampling: Any) -> int | None:
    if not isinstance(sampling, str) or sampling not in SAMPLINGS:
        raise ValueError(f"sampling must be 'shuffle' or 'subset'; got {sampling!r}")
    if not m and (batch_size is not None or sampling != "shuffle"):
        raise ValueError(
            "batch_size and sampling need a loss on data, or Function(value, gradient, m=...);"
            " this objective has no rows"
        )
    size = m if batch_size is None else inputs.as_whole_number("batch_size", batch_size, 1)
    if size > m:
        raise ValueError(f"batch_size must be from 1 to {m}, the number of rows; got {size}")
    return None if size == m else size


def _batches(m: int, batch_size: int | None, sampling: str, seed: int) -> Iterator[Array | None]:
    if batch_size is None:
        return repeat(None)
    return SAMPLINGS[sampling](m, batch_size, np.random.default_rng(seed))


def _loss_and_gradient(
    objective: Objective, start: Array, batch_size: int | None
) -> tuple[float, Array]:
    """Evaluate the objective at the start. A failure there is bad input, not divergence."""
    try:
        loss = objective.value_at(start)
        gradient = objective.gradient_at(start, np.arange(batch_size) if batch_size else None)
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(
            f"the objective fails at start, of length {len(start)}: {error}"
        ) from error
    if not (math.isfinite(loss) and np.isfinite(gradient).all()):
        raise ValueError(
            f"at start {start} the loss is {loss} and its gradient {gradient}; both must be finite,"
            " as must a model's predictions and Jacobian"
        )
    return loss, gradient
