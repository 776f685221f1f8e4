"""Convert, compare and format the values that answers return.

`to_builtin` converts arrays, tuples and generators to nested lists. The other functions here expect
values in that form.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from ..core.messages import abridged

MAX_TEXT_LENGTH = 400
# An iterator such as itertools.cycle never ends.
MAX_ITERATOR_ITEMS = 10_000


class RemoteObject:
    """A substitute for an object in another process, with that object's `repr` and attributes."""

    def __init__(self, text: str, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _text=text)

    def __repr__(self) -> str:
        return vars(self)["_text"]


def to_builtin(value: Any) -> Any:
    """Convert arrays and other sequences to nested lists of ordinary Python numbers."""
    if isinstance(value, Iterator):
        value = list(islice(value, MAX_ITERATOR_ITEMS))
    elif hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [to_builtin(item) for item in value]
    if isinstance(value, dict):
        return {key: to_builtin(item) for key, item in value.items()}
    if isinstance(value, complex) and value.imag == 0:  # newer NumPy's eigvals returns these
        return value.real
    if isinstance(value, Real) and not (isinstance(value, int) and abs(value) < 2**63):
        return float(value)
    return value


def flatten(value: Any) -> list[Any]:
    """Return the items of nested lists as one flat list, in order."""
    return (
        [leaf for item in value for leaf in flatten(item)] if isinstance(value, list) else [value]
    )


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def is_close(actual: Any, expected: Any, tolerance: float, rounded: bool = False) -> bool:
    """Return whether two values are equal within a relative tolerance.

    If `rounded` is True, `actual` may also be `expected` rounded to two decimal places.
    """
    if isinstance(actual, dict) and isinstance(expected, dict) and actual.keys() == expected.keys():
        actual, expected = [actual[key] for key in expected], list(expected.values())
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(
            is_close(a, e, tolerance, rounded) for a, e in zip(actual, expected)
        )
    if isinstance(actual, RemoteObject):
        return repr(actual) == repr(expected)
    if not (is_number(actual) and is_number(expected)):
        return type(actual) is type(expected) and bool(actual == expected)
    if math.isnan(expected):
        return math.isnan(actual)
    # A difference of just under 0.01 accepts both 1.46 and 1.47 for 1.4667. It is limited to 5% of
    # the value, so that 0 is not accepted for 0.004. If the value needs no rounding the limit is
    # 0.1%, so that 0.105 is not accepted for 0.1.
    relative_slack = 0.001 if math.isclose(expected, round(expected, 2)) else 0.05
    rounding_slack = min(0.009, relative_slack * abs(expected)) if rounded else 0
    return math.isclose(
        actual, expected, rel_tol=tolerance, abs_tol=max(rounding_slack, tolerance / 1000)
    )


def shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape of nested lists, or None if they are not a rectangular array of numbers."""
    if not isinstance(value, list):
        return () if is_number(value) else None
    shapes = {shape(item) for item in value} or {()}
    inner = shapes.pop()
    return None if shapes or inner is None else (len(value), *inner)


def format_value(value: Any) -> str:
    """Return a value as short text, with enough digits to show why it failed a comparison."""
    if isinstance(value, list):
        return truncate(f"[{abridged(value, MAX_TEXT_LENGTH, format_value)}]")
    if isinstance(value, np.random.Generator):
        return "a random generator"
    return f"{value + 0.0:.7g}" if isinstance(value, float) else truncate(repr(value))


def truncate(text: str) -> str:
    return text if len(text) <= MAX_TEXT_LENGTH else f"{text[:MAX_TEXT_LENGTH]} ..."
