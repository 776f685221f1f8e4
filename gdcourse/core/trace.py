"""The record of a run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .base import Objective
from .inputs import Array
from .messages import counted, format_vector

CONVERGED, STOPPED, DIVERGED = "converged", "stopped", "diverged"
ROUNDING = 1e-14  # numbers closer than this share of their size may differ by rounding alone


def ends_higher(start: Array, start_loss: float, end: Array, end_loss: float) -> bool:
    """Say whether the loss is higher at `end` than at `start`, by more than rounding errors."""
    is_higher = end_loss - start_loss > ROUNDING * abs(start_loss)
    return is_higher and bool(abs(end - start).max() > ROUNDING * abs(start).max())


@dataclass(frozen=True, eq=False)
class Trace:
    """Where a run went (`path`, row 0 the start), how it ended (`status`) and why (`reason`).

    `limit` is the largest stable rate, where it is known. A run by `fit`, or with `keep_every`,
    keeps only some of its steps, and `checkpoints` then holds the step number of each row.
    """

    objective: Objective
    path: Array
    status: str
    reason: str = ""
    limit: float | None = None
    checkpoints: Array | None = None

    @property
    def theta(self) -> Array:
        """A copy of the last point."""
        return self.path[-1].copy()

    @property
    def steps(self) -> int:
        """How many steps were taken."""
        return len(self.path) - 1 if self.checkpoints is None else int(self.checkpoints[-1])

    @cached_property
    def losses(self) -> Array:
        """J at each row of the path."""
        return self.objective.values(self.path)

    @np.errstate(all="ignore")
    def __repr__(self) -> str:
        first, last = self.objective(self.path[0]), self.objective(self.theta)
        heading = f"{self.status.capitalize()} after {counted(self.steps, 'step')}"
        if ends_higher(self.path[0], first, self.theta, last):
            heading += ", with the loss above its start"
        lines = [
            heading,
            f"theta  {format_vector(self.theta)}",
            f"J      {first:.6g} -> {last:.6g}",
            self.reason,
        ]
        return "\n  ".join(filter(None, lines))
