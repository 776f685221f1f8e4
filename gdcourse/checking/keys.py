"""An answer key: the cases, and what the solution and each known mistake give on them."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from .results import close, flat, is_number
from .running import CallResult, Case, Function, attempt


@dataclass(frozen=True)
class Key:
    """Each sequence has an entry for each case. `Exercise.key` makes one."""

    name: str
    parameters: Sequence[str] = ()
    tolerance: float = 1e-6
    cases: Sequence[Case] = ()
    expected: Sequence[CallResult] = ()
    solution_takes_integers: Sequence[bool] = ()
    solution_mixes_column_and_flat: Sequence[bool] = ()
    also_right: Sequence[Sequence[CallResult]] = ()
    mistakes: Mapping[str, Sequence[Sequence[CallResult]]] = field(default_factory=dict)
    judge: Callable[..., str | None] | None = None
    unseen_values: Sequence[Case] = ()  # what the judge gets after the arguments
    is_challenge: bool = False  # only its goal counts, and not how the answer gets there
    accepts_lists: bool = False
    hidden_cases: Container[int] = ()  # the numbers of the cases that no verdict may show
    is_from_handout: bool = False  # these are a homework's samples
    expected_is_example: bool = (
        False  # `expected` shows the form of a right result, and cannot decide
    )


class OnEach(Sequence[Any]):
    """What a function gives for each case, worked out once and only if it is asked for."""

    def __init__(self, function: Callable[[Case], Any], cases: Sequence[Case]) -> None:
        self._item = cache(lambda number: function(cases[number]))
        self._length = len(cases)

    def __getitem__(self, number: Any) -> Any:
        return self._item(number)

    def __len__(self) -> int:
        return self._length


def agree(actual: CallResult, other: CallResult, tolerance: float) -> bool:
    values = as_shaped(actual.value, other.value), as_shaped(other.value, actual.value)
    return actual.error == other.error and close(*values, tolerance)


def as_shaped(value: Any, other: Any) -> Any:
    """Beside a number, an array of one entry is that entry, as `r.T @ r` gives for a column."""
    return flat(value)[0] if is_number(other) and len(flat(value)) == 1 else value


def as_lists(case: Case) -> Case:
    return tuple(a.tolist() if isinstance(a, np.ndarray) else a for a in case)


def as_integers(case: Case) -> Case:
    """Return a case with its arrays of whole numbers as np.array([0, 0]) would hold them."""
    return tuple(a.astype(int) if _is_whole(a) else a for a in case)


def takes_integers(solution: Function, tolerance: float, case: Case) -> bool:
    """Say whether a case has arrays of whole numbers, and the solution takes them as integers."""
    if not any(map(_is_whole, case)):
        return False
    return agree(attempt(solution, as_integers(case)), attempt(solution, case), tolerance)


def _is_whole(a: Any) -> bool:
    if not isinstance(a, np.ndarray) or a.dtype != float:
        return False
    return bool(np.all(abs(a) < 1e6) and np.all(a == a.round()))
