"""Print the progress of a long run."""

import sys
import time
from collections.abc import Iterator

QUIET_SECONDS = 10.0  # a shorter run prints nothing
STEPS_PER_CLOCK_CHECK = 16


def range_with_progress(first: int, steps: int) -> Iterator[int]:
    """Count as `range` does. After `QUIET_SECONDS`, print the step number once a second."""
    due, line = time.monotonic() + QUIET_SECONDS, ""
    try:
        for block in range(first, steps, STEPS_PER_CLOCK_CHECK):
            if time.monotonic() > due:
                due, line = time.monotonic() + 1, f"step {block:,} of {steps:,}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield from range(block, min(block + STEPS_PER_CLOCK_CHECK, steps))
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
