"""The two kinds of exercise: one with its solution, and one whose solution is withheld."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .arguments import Budget, Unseen, answer_arguments, unseen_values
from .calls import (
    MAX_CHALLENGE_LINES,
    CallResult,
    Case,
    Function,
    call_on_case,
    mixes_column_and_flat,
)
from .keys import AnswerKey, LazyResults, works_with_integers

Cases = Callable[["np.random.Generator"], Iterable[tuple[Any, ...]]]


@dataclass(frozen=True)
class Exercise:
    """An exercise with its solution. The `exercise` decorator explains the other fields."""

    name: str
    solution: Function
    code: str  # the solution's code, as `gd.solution` shows it
    why: str  # the solution's docstring
    hints: tuple[str, ...]
    cases: Cases | None
    mistakes: Mapping[str, Sequence[Function]]
    also_right: Sequence[Function]
    judge: Callable[..., str | None] | None
    tolerance: float
    lists: bool

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def generate_cases(self, seed: int = 0) -> list[Case]:
        """Return the test cases for a seed. `gd.check` uses 0. A prediction has one empty case."""
        cases = list(self.cases(np.random.default_rng(seed))) if self.cases else [()]
        if not cases:
            raise ValueError(f"{self.name} has no cases, so any answer would pass")
        if not all(
            isinstance(c, tuple) and len(answer_arguments(c)) == len(self.parameters) for c in cases
        ):
            raise ValueError(f"Each case of {self.name} must be a tuple of {self.parameters}")
        return cases

    def run_solution(self, case: Case) -> CallResult:
        """Run the solution on a case. Raise a ValueError if it fails or its judge rejects it."""
        result = call_on_case(self.solution, answer_arguments(case), MAX_CHALLENGE_LINES)
        if result.value is None:
            raise ValueError(f"The solution of {self.name} returns no result. {result.message}")
        if self.judge and (
            complaint := self.judge(result.value, *answer_arguments(case), *unseen_values(case))
        ):
            raise ValueError(f"The judge of {self.name} rejects its solution: {complaint}")
        return result

    def key(self, cases: Sequence[Case] | None = None) -> AnswerKey:
        """Return the answer key for these cases, or by default for the cases of `gd.check`."""
        full_cases = self.generate_cases() if cases is None else cases
        cases = list(map(answer_arguments, full_cases))

        def results_of(functions: Sequence[Function]) -> list[Sequence[CallResult]]:
            return [LazyResults(partial(call_on_case, function), cases) for function in functions]

        return AnswerKey(
            name=self.name,
            parameters=self.parameters,
            tolerance=self.tolerance,
            cases=cases,
            expected=LazyResults(self.run_solution, full_cases),
            solution_takes_integers=LazyResults(
                partial(works_with_integers, self.solution, self.tolerance), cases
            ),
            solution_mixes_column_and_flat=LazyResults(
                partial(mixes_column_and_flat, self.solution), cases
            ),
            also_right=results_of(self.also_right),
            mistakes={text: results_of(functions) for text, functions in self.mistakes.items()},
            judge=self.judge,
            unseen_values=list(map(unseen_values, full_cases)),
            is_challenge=any(
                isinstance(item, Budget | Unseen) for case in full_cases for item in case
            ),
            accepts_lists=self.lists,
        )


@dataclass(frozen=True)
class WithheldExercise:
    """An exercise loaded from a handout. It has hints and sample results, but no solution."""

    hints: Sequence[str]
    sample_key: AnswerKey

    def key(self) -> AnswerKey:
        return self.sample_key
