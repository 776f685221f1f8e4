"""Format numbers for the read-outs."""

from __future__ import annotations

from typing import Any

from ...core.trace import DIVERGED, Trace


def format_pair(vector: Any, decimals: int = 3) -> str:
    """Format two numbers as (a, b), with a fixed number of decimals to keep the width steady."""
    return "({:z.{d}f}, {:z.{d}f})".format(*vector, d=decimals)


def format_loss(trace: Trace, step: int) -> str:
    """Format J at a step, and say if the run diverged. Such a run may end before that step."""
    value = f"{trace.losses[step]:.3g}" if step <= trace.steps else "too large to show"
    return value + (" (diverged)" if trace.status == DIVERGED else "")
