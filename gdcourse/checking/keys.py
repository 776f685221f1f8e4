"""The answer key: an exercise's test cases, and the right and wrong results on them."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from .calls import CallResult, Case, Function, call_on_case
from .values import flatten, is_close, is_number


@dataclass(frozen=True)
class AnswerKey:
    """Everything that is needed to check an answer. `Exercise.key` creates one.

    `expected`, `unseen_values` and the `solution_` fields have one entry for each case.
    `also_right` and `mistakes` hold a list like `expected` for each right or wrong function.
    """

    name: str
    parameters: Sequence[str] = ()  # the names of the solution's arguments
    tolerance: float = 1e-6
    cases: Sequence[Case] = ()
    expected: Sequence[CallResult] = ()  # the solution's results
    # Whether the solution also works when the case's arrays hold integers.
    solution_takes_integers: Sequence[bool] = ()
    # Whether the solution itself subtracts a column of shape (m, 1) and an array of shape (m,).
    solution_mixes_column_and_flat: Sequence[bool] = ()
    also_right: Sequence[Sequence[CallResult]] = ()
    mistakes: Mapping[str, Sequence[Sequence[CallResult]]] = field(default_factory=dict)
    judge: Callable[..., str | None] | None = None
    unseen_values: Sequence[Case] = ()  # what the judge gets after the arguments
    is_challenge: bool = False  # if True, any method that reaches the goal passes
    accepts_lists: bool = False  # if True, an answer that works only on lists also passes
    hidden_cases: Container[int] = ()  # the indices of cases that a verdict must not show
    is_from_handout: bool = False  # if True, the cases are only samples, and grading uses others
    # If True, `expected` only shows what a right result looks like, so an answer that differs from
    # it may still be right.
    expected_is_example: bool = False


class LazyResults(Sequence[Any]):
    """The results of `function` on each case. Each is computed on first use and then kept."""

    def __init__(self, function: Callable[[Case], Any], cases: Sequence[Case]) -> None:
        self._result_at = cache(lambda index: function(cases[index]))
        self._length = len(cases)

    def __getitem__(self, index: Any) -> Any:
        return self._result_at(index)

    def __len__(self) -> int:
        return self._length


def results_agree(actual: CallResult, other: CallResult, tolerance: float) -> bool:
    """Return whether two calls gave close values, or raised the same type of error."""
    values = (
        unwrap_single_number(actual.value, other.value),
        unwrap_single_number(other.value, actual.value),
    )
    return actual.error == other.error and is_close(*values, tolerance)


def unwrap_single_number(value: Any, other: Any) -> Any:
    """If `other` is a number and `value` is an array with one entry, return that entry.

    Otherwise return `value`. This accepts `r.T @ r`, which has shape (1, 1) when `r` is a column.
    """
    return flatten(value)[0] if is_number(other) and len(flatten(value)) == 1 else value


def as_lists(case: Case) -> Case:
    """Return the case with its arrays converted to lists."""
    return tuple(
        argument.tolist() if isinstance(argument, np.ndarray) else argument for argument in case
    )


def as_integers(case: Case) -> Case:
    """Return the case with each float array of whole numbers converted to an integer array."""
    return tuple(
        argument.astype(int) if _is_float_array_of_whole_numbers(argument) else argument
        for argument in case
    )


def works_with_integers(solution: Function, tolerance: float, case: Case) -> bool:
    """Return whether the case has arrays of whole numbers that the solution accepts as integers."""
    if not any(map(_is_float_array_of_whole_numbers, case)):
        return False
    return results_agree(
        call_on_case(solution, as_integers(case)), call_on_case(solution, case), tolerance
    )


def _is_float_array_of_whole_numbers(argument: Any) -> bool:
    if not isinstance(argument, np.ndarray) or argument.dtype != float:
        return False
    return bool(np.all(abs(argument) < 1e6) and np.all(argument == argument.round()))
