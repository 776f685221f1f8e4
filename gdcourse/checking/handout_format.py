"""The file format of a handout: the students' version of a teacher's exercise file.

A handout is Python code: `HEADER`, then any data and functions that it needs, then one call of
`withheld` for each exercise. Students keep these files, so never rename or remove a name that
`HEADER` imports, a keyword of `withheld`, or a field of `Outcome`, `Formula` or `Budget`.
To add one, increase `HANDOUT_FORMAT`, and give it a default so that older handouts still load.

A handout may also contain pickles of the course's public functions and objects, such as `gd.check`
or a `gd.Network`. A pickle names the module that defines the function or class, so each of those
must stay importable from its module.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .calls import CallResult, Case
from .exercise_types import WithheldExercise
from .keys import AnswerKey
from .lookup import registry

HANDOUT_FORMAT = 2

# The handout itself compares the versions, before it imports names that an older course may lack.
# A handout that states no version has format 2, and so has a course without HANDOUT_FORMAT.
HEADER = f'''"""Keep this file beside the notebook. `gd.check` and `gd.hint` need it."""

import gdcourse

_FORMAT_VERSION = {HANDOUT_FORMAT}
if _FORMAT_VERSION > getattr(gdcourse.exercises, "HANDOUT_FORMAT", 2):
    raise ImportError(
        "This exercise file was written by a newer version of the course. "
        "Upgrade the course (the gdcourse package), and then restart the kernel."
    )

import functools
import importlib
import pickle

import numpy as np

from gdcourse.exercises import Budget, Formula, Outcome, withheld'''
# The names from HEADER that the source code of a stored value may use.
IMPORTED_NAMES = ("functools", "importlib", "pickle", "np", "Budget", "Formula")


@dataclass(frozen=True)
class Outcome:
    """The stored form of a `CallResult`."""

    value: Any = None
    error: str = ""  # the name of the exception's class, if the call raised one
    changed: Sequence[int] = ()  # the positions of the arguments that the call changed
    drew: bool = False  # whether the call used a random generator among its arguments


def withheld(
    name: str,
    *,
    hints: Sequence[str] = ("", ""),
    parameters: Sequence[str] = (),
    tolerance: float = 1e-6,
    cases: Sequence[Case] = (),
    is_challenge: bool = False,
    lists: bool = False,
    expected: Sequence[Outcome] = (),
    takes_integers: Sequence[bool] = (),
    subtracts_across: Sequence[bool] = (),
    also_right: Sequence[Sequence[Outcome]] = (),
    mistakes: Mapping[str, Sequence[Sequence[Outcome]]] | None = None,
    sealed: bool = False,
) -> None:
    """Register an exercise from a handout. `AnswerKey` explains the field each keyword sets."""
    key = AnswerKey(
        name,
        parameters=parameters,
        tolerance=tolerance,
        cases=cases,
        is_challenge=is_challenge,
        accepts_lists=lists,
        expected=_from_stored(expected),
        solution_takes_integers=takes_integers,
        solution_mixes_column_and_flat=subtracts_across,
        also_right=list(map(_from_stored, also_right)),
        mistakes={text: list(map(_from_stored, each)) for text, each in (mistakes or {}).items()},
        expected_is_example=sealed,
        is_from_handout=True,
    )
    registry[name] = WithheldExercise(hints, key)


def to_keywords(hints: Sequence[str], key: AnswerKey) -> dict[str, Any]:
    """Return the keyword arguments of the `withheld` call that stores these hints and this key."""
    keywords = {
        "hints": hints,
        "expected": _to_stored(key.expected),
        "sealed": key.expected_is_example,
    }
    if not key.parameters:  # The answer is a value to predict, so there are no cases.
        return keywords
    return keywords | {
        "parameters": key.parameters,
        "tolerance": key.tolerance,
        "cases": key.cases,
        "is_challenge": key.is_challenge,
        "lists": key.accepts_lists,
        "takes_integers": list(key.solution_takes_integers),
        "subtracts_across": list(key.solution_mixes_column_and_flat),
        "also_right": list(map(_to_stored, key.also_right)),
        "mistakes": {text: list(map(_to_stored, each)) for text, each in key.mistakes.items()},
    }


def _from_stored(outcomes: Iterable[Outcome]) -> list[CallResult]:
    return [
        CallResult(each.value, each.error, changed=each.changed, used_generator=each.drew)
        for each in outcomes
    ]


def _to_stored(results: Iterable[CallResult]) -> list[Outcome]:
    return [Outcome(each.value, each.error, each.changed, each.used_generator) for each in results]
