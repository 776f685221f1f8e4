"""The two kinds of exercise: one with its solution, and one whose solution is withheld."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .arguments import Budget, Unseen, given, unseen
from .keys import Key, OnEach, takes_integers
from .running import CHALLENGE_LINES, CallResult, Case, Function, attempt, subtracts_across

Cases = Callable[["np.random.Generator"], Iterable[tuple[Any, ...]]]


@dataclass(frozen=True)
class Exercise:
    """One exercise. `exercise` makes it, and says what the fields mean."""

    name: str
    solution: Function
    code: str
    why: str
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

    def draw(self, seed: int = 0) -> list[Case]:
        """Return the cases for a seed. `gd.check` uses 0. A prediction has one case, of nothing."""
        cases = list(self.cases(np.random.default_rng(seed))) if self.cases else [()]
        if not cases:
            raise ValueError(f"{self.name} has no cases, so any answer would pass")
        if not all(isinstance(c, tuple) and len(given(c)) == len(self.parameters) for c in cases):
            raise ValueError(f"Each case of {self.name} must be a tuple of {self.parameters}")
        return cases

    def expected(self, case: Case) -> CallResult:
        """Run the solution. If that fails, the fault is the author's, and no verdict is fair."""
        outcome = attempt(self.solution, given(case), CHALLENGE_LINES)
        if outcome.value is None:
            raise ValueError(f"The solution of {self.name} returns no result. {outcome.message}")
        if self.judge and (complaint := self.judge(outcome.value, *given(case), *unseen(case))):
            raise ValueError(f"The judge of {self.name} rejects its solution: {complaint}")
        return outcome

    def key(self, cases: Sequence[Case] | None = None) -> Key:
        """Return what answers are judged against: on these cases, or on those of `gd.check`."""
        whole = self.draw() if cases is None else cases
        cases = list(map(given, whole))

        def outcomes(functions: Sequence[Function]) -> list[Sequence[CallResult]]:
            return [OnEach(partial(attempt, function), cases) for function in functions]

        return Key(
            name=self.name,
            parameters=self.parameters,
            tolerance=self.tolerance,
            cases=cases,
            expected=OnEach(self.expected, whole),
            solution_takes_integers=OnEach(
                partial(takes_integers, self.solution, self.tolerance), cases
            ),
            solution_mixes_column_and_flat=OnEach(partial(subtracts_across, self.solution), cases),
            also_right=outcomes(self.also_right),
            mistakes={text: outcomes(functions) for text, functions in self.mistakes.items()},
            judge=self.judge,
            unseen_values=list(map(unseen, whole)),
            is_challenge=any(isinstance(item, Budget | Unseen) for case in whole for item in case),
            accepts_lists=self.lists,
        )


@dataclass(frozen=True)
class Withheld:
    """An exercise as `gdcourse assign` hands it out: hints and sample results, but no solution."""

    hints: Sequence[str]
    samples: Key

    def key(self) -> Key:
        return self.samples
