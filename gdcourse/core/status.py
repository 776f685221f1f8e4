"""Decide whether a run converged, diverged or only stopped.

A run that blew up diverged. Otherwise the stability limit decides, where one is proven. Everywhere
else the outcome does, whatever the optimizer: a run diverged if it ended far worse than it began.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from contextlib import suppress

import numpy as np

from .inputs import Array
from .optimizers import PlainDescent
from .settings import Settings
from .trace import CONVERGED, DIVERGED, STOPPED, Trace, ends_higher

BLOW_UP_GROWTH = 1e50  # a run is cut off once theta has grown this many times
MAX_LOSS = 1e300
FAR_WORSE = 10  # times the starting loss
FAR_LOWER = 1e6  # times the range of a function's values near the start

_NO_MINIMUM = "The loss was falling faster and faster, so there may be no minimum."


def norm(vector: Array) -> float:
    """Return a vector's length. On a short one, `hypot` is quicker and cannot overflow."""
    return math.hypot(*vector.tolist()) if len(vector) < 100 else float(np.linalg.norm(vector))


class Monitor:
    """Tells the loop when to stop early, and gives the finished run its status."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.objective = settings, settings.objective
        first_step = settings.learning_rate.first * norm(settings.start_gradient)
        self.max_squared_norm = np.square(BLOW_UP_GROWTH * max(1, norm(settings.start), first_step))
        curvature = 0 if settings.batch_size else self.objective.curvature
        self.limit = (
            settings.optimizer.stability_limit(curvature) if 0 < curvature < np.inf else None
        )

    def has_converged(self, step: int, theta: Array, gradient: Array | None = None) -> bool:
        """Say whether the full gradient is below the tolerance, at no higher a loss."""
        settings = self.settings
        if not settings.tolerance or step % settings.steps_per_epoch:
            return False
        if gradient is None or settings.batch_size:
            gradient = self.objective.gradient_at(theta)
        margin = settings.tolerance - norm(gradient)
        if not (margin > 0 and margin > self.objective.gradient_error(theta)):
            return False
        loss = self.objective.value_at(theta)
        return math.isfinite(loss) and not self._is_above_start(theta, loss)

    def has_blown_up(self, theta: Array) -> bool:
        """Say whether theta is enormous or NaN."""
        return not theta.dot(theta) < self.max_squared_norm

    def finish(self, buffer: Array, steps: int) -> Trace:
        """Return the `Trace` of a run of `steps` steps, whose path is at the top of `buffer`."""
        path, every = buffer[: self.settings.path_row(steps) + 1], self.settings.keep_every
        end, step_numbers = path[-1], np.minimum(np.arange(len(path)) * every, steps)
        if self.has_blown_up(end):
            status, reason = DIVERGED, ""
        elif self.has_converged(steps, end):
            status, reason = CONVERGED, ""
        elif self._is_proven_stable():
            status, reason = STOPPED, self._remark_on_oscillation(end)
        elif reason := self._why_diverged(end):
            status = DIVERGED
        else:
            status, reason = STOPPED, self._remark_on_rounding(end)
        if status == DIVERGED and self._overflows(end):
            # Cut the path at the first such row, found without computing every loss.
            row = bisect_left(path, True, 1, len(path) - 1, key=self._overflows)
            reason = self._why_blown_up(step_numbers[row], path[row - 1], path[row])
            path = path[:row]
        if len(path) < len(buffer):
            path = path.copy()  # frees the rows that were never used
        checkpoints = step_numbers[: len(path)] if every > 1 else None
        return Trace(self.objective, path, status, reason, self.limit, checkpoints)

    def _overflows(self, theta: Array) -> bool:
        """Say whether theta or its loss is NaN, infinite or nearly so."""
        return self.has_blown_up(theta) or not abs(self.objective.value_at(theta)) < MAX_LOSS

    def _is_above_start(self, theta: Array, loss: float) -> bool:
        return ends_higher(self.settings.start, self.settings.start_loss, theta, loss)

    def _why_blown_up(self, step: int, before: Array, after: Array) -> str:
        """Say what went wrong between the last usable point of the path and the next."""
        if np.isnan(after).any() or (
            not self.has_blown_up(after) and math.isnan(self.objective.value_at(after))
        ):
            return (
                f"Step {step:,} met NaN (not a number). Look for a log, root or division that fails"
                " near this theta; a smaller learning rate may keep clear of it."
            )
        has_fallen = any(self._try_value_at(p) < self.settings.start_loss for p in (before, after))
        if has_fallen and self.objective.zero_prediction_loss is None:
            return _NO_MINIMUM
        return f"It ran away, and was cut off at step {step:,}. {self._advice()}"

    def _why_diverged(self, end: Array) -> str:
        """Say why a run that ended here diverged, or return "" if it did not."""
        if not (end != self.settings.start).any():
            return ""
        if self._is_past_limit(self.settings.learning_rate.lowest):
            return f"Its learning rate is past the stability limit. {self._advice()}"
        loss = self.objective.value_at(end)
        is_far_worse = self._is_above_start(end, loss) and loss > self._highest_acceptable_loss()
        if is_far_worse or not abs(loss) < MAX_LOSS:
            return f"It ran away: the loss ended far above its start. {self._advice()}"
        return _NO_MINIMUM if self._falls_without_bound(end, loss) else ""

    def _is_past_limit(self, rate: float) -> bool:
        return self.limit is not None and rate > self.limit * (1 + 1e-12)

    def _is_proven_stable(self) -> bool:
        rate = self.settings.learning_rate
        return bool(
            self.limit and rate.lowest == rate.highest and not self._is_past_limit(rate.highest)
        )

    def _highest_acceptable_loss(self) -> float:
        """Return the loss above which a run has ended far worse than it began.

        That is `FAR_WORSE` times the starting loss, both measured from the lowest possible. But a
        healthy run that starts at the minimum wanders many times higher than that, so it must also
        be worse than the baseline, which is the loss of predicting 0.
        """
        lowest, baseline = 0.0, self.objective.zero_prediction_loss
        if baseline is None:  # a plain function has no known zero or unit, so both are estimated
            nearby = self._values_near_start()
            lowest, baseline = min(*nearby, *map(self._line_search, self._offsets())), max(nearby)
        return max(lowest + FAR_WORSE * (self.settings.start_loss - lowest), baseline)

    def _values_near_start(self) -> list[float]:
        """Return the function's values at the start, at zeros, and to either side of the start."""
        start = self.settings.start
        others = map(self._try_value_at, [np.zeros_like(start), *(start + self._offsets())])
        return [self.settings.start_loss, *filter(math.isfinite, others)]

    def _line_search(self, offset: Array) -> float:
        """Double an offset from the start for as long as the function falls. Return its value."""
        lowest = self.settings.start_loss
        while -math.inf < (value := self._try_value_at(self.settings.start + offset)) < lowest:
            lowest, offset = value, 2 * offset
        return lowest

    def _offsets(self) -> Array:
        """Return two opposite moves, of half of each parameter's size and at least a half."""
        sizes = np.maximum(abs(self.settings.start), 1) / 2
        return np.outer([-1, 1], np.copysign(sizes, self.settings.start_gradient))

    def _try_value_at(self, theta: Array) -> float:
        """Evaluate the caller's function at a point of our choosing, where it may be undefined."""
        with suppress(Exception):
            return self.objective.value_at(theta)
        return math.nan

    def _falls_without_bound(self, end: Array, loss: float) -> bool:
        """Say whether a plain function has fallen enormously, on a slope that keeps steepening."""
        settings = self.settings
        fall, distance = settings.start_loss - loss, norm(end - settings.start)
        if not 2 * norm(settings.start_gradient) * distance < fall:
            return False
        if self.objective.zero_prediction_loss is not None:
            return False
        if norm(self.objective.gradient_at(end)) * distance < fall:
            return False
        return bool(fall > FAR_LOWER * np.ptp(self._values_near_start()))

    def _advice(self) -> str:
        if self._is_past_limit(self.settings.learning_rate.highest):
            return f"Keep the learning rate below {self.limit:.6g}, the largest stable rate."
        return "Try a smaller learning rate, and check the gradient."

    def _remark_on_oscillation(self, end: Array) -> str:
        """Explain a rise in the loss at a stable rate. Under plain descent there can be none."""
        can_rise = not isinstance(self.settings.optimizer, PlainDescent)
        if can_rise and self._is_above_start(end, self.objective.value_at(end)):
            return (
                "The learning rate is within the stability limit, so this is only an oscillation."
            )
        return ""

    def _remark_on_rounding(self, end: Array) -> str:
        """Say so if rounding errors kept a run from converging, or from moving at all."""
        error = self.objective.gradient_error(end)
        needed = self.settings.tolerance or norm(self.settings.start_gradient)
        if error > needed and error > norm(self.objective.gradient_at(end)):
            return "The numerical gradient is lost in rounding here. Give Function the gradient."
        return ""
