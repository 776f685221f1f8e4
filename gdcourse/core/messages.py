"""Format lists, counts and vectors for messages."""

from collections.abc import Callable
from typing import Any


def abridged(items: Any, most: int = 20, write: Callable[[Any], str] = str) -> str:
    """List the first `most` items, each as `write` gives it, and count the rest.

    >>> abridged(range(1, 2001), 3)
    '1, 2, 3 and 1,997 more'
    """
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(write, items[:most])) + more


def counted(number: int, noun: str) -> str:
    """Write "1 step" or "2,000 steps"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_vector(numbers: Any) -> str:
    """Write a vector in square brackets, with six significant digits."""
    return f"[{abridged(numbers, 12, '{:.6g}'.format)}]"
