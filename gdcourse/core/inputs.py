"""Convert a caller's arguments to arrays and numbers, or raise a `ValueError` that names them."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from .messages import abridged

Array = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]


def floats(name: str, value: Any) -> Array:
    """Return `value` as an array of floats, which may be the caller's own array.

    Handouts of format version 2 may call this function, so its name and module must stay.
    """
    try:
        array = np.asanyarray(value)
        if value is None or array.dtype.kind in "cmM":
            raise TypeError(f"got {'None' if value is None else array.dtype}")
        if array.dtype == object and hasattr(value, "isna"):  # float() refuses pandas' own NA
            array = np.where(value.isna(), np.nan, array)
        if type(array) is not np.ndarray:  # a masked entry is missing, whatever lies under it
            array = np.ma.filled(array.astype(float), np.nan)
        return np.asarray(array, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be real numbers, in rows of equal length: {error}") from None


def as_finite_floats(name: str, value: Any) -> Array:
    """Return `value` as `floats` does, and raise unless it is finite and not empty."""
    array = floats(name, value)
    if array.size == 0:
        raise ValueError(f"{name} is empty (shape {array.shape}); it needs at least one row")
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(np.atleast_1d(array)))[0])
        found = np.atleast_1d(array)[place]
        where = f"row {place[0]}" + (f", column {place[1]}" if len(place) > 1 else "")
        raise ValueError(f"{name} has {found} in {where} (counting from 0); it must be finite")
    return array


def check_result(name: str, value: Any, shape: Shape, meaning: str) -> Array:
    """Return what the caller's function gave, with `shape`. One column counts as a flat list."""
    array = floats(f"what {name} returns", value)
    if array.shape == shape:
        return array
    if array.shape == (*shape, 1) or (*array.shape, 1) == shape:
        return array.reshape(shape)
    raise ValueError(f"{name} returned shape {array.shape}; it must be {shape}, {meaning}")


def call_and_check(
    name: str, callback: Callable[..., Any], given: tuple[Any, ...], shape: Shape, meaning: str
) -> Any:
    """Call the caller's own function, and return its result with `shape`."""
    try:
        value = callback(*given)
    except OverflowError:  # the math module's way of saying infinity
        return np.full(shape, np.inf)
    is_plain_float = isinstance(value, float) and not shape
    return value if is_plain_float else check_result(name, value, shape, meaning)


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def as_vector(name: str, value: Any) -> Array:
    """Return one number, a list or a single column as shape (n,)."""
    array = as_finite_floats(name, value)
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} has shape {array.shape}; it must be a flat list or one column")
    return array.reshape(-1)


def as_x_and_y(x: Any, y: Any) -> tuple[Array, Array]:
    """Return features of shape (m,) or (m, d), and targets of shape (m,)."""
    x, y = as_finite_floats("x", x), as_vector("y", y)
    if x.ndim not in (1, 2):
        raise ValueError(f"x has shape {x.shape}; it must be (m,) or (m, d), one row an example")
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows and y has {len(y)}; they must have equally many")
    return x, y


def as_class_labels(y: Any, classes: int) -> Array:
    """Return `y` as `as_vector` does, and raise unless each entry is a class number, from 0."""
    if others := [
        label for label in dict.fromkeys(np.ravel(y).tolist()) if label not in range(classes)
    ]:
        wanted = "0 and 1" if classes == 2 else f"the whole numbers from 0 to {classes - 1}"
        raise ValueError(f"y must hold only {wanted}, but it has {abridged(others, 5, repr)}")
    return as_vector("y", y)


def as_row_numbers(picked: Any, m: int) -> Array:
    """Return a row number, a list of them, a slice or a mask as a flat array of row numbers."""
    if not m:
        raise ValueError("rows cannot be picked, since this objective has no rows")
    if np.asarray(picked).dtype.kind != "i":
        picked = np.arange(m)[picked]
    if not np.size(picked):
        raise ValueError("rows must pick at least one row; got none")
    return np.ravel(picked)


def as_whole_number(name: str, value: Any, least: int) -> int:
    """Return a whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}")
    return int(value)


def as_positive(name: str, value: Any) -> float:
    """Return a finite number above zero."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above 0; got {value!r}")
    return float(value)


def as_fraction(name: str, value: Any) -> float:
    """Return a number from 0 up to, but not including, 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise ValueError(f"{name} must be a number, at least 0 and below 1; got {value!r}")
    return float(value)


def check_callable(name: str, value: Any) -> Callable[..., Any]:
    """Return `value`, or raise if it is not a function."""
    if not callable(value):
        raise ValueError(f"{name} must be a function; got {type(value).__name__}")
    return value
