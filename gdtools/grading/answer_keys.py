"""What the grader holds and a student's process does not: the answer keys."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gdcourse.checking.exercise_types import WithheldExercise
from gdcourse.checking.keys import AnswerKey
from gdcourse.checking.values import flatten
from gdcourse.exercises import Exercise, registry

from ..homework import literals
from ..homework.handout import Handout, handout
from ..homework.loading import ExerciseFile, running_code_of
from ..running import scratch

MARKING_SEED = 982_451_653  # `gd.check` draws with 0


class Scheme:
    """The course's exercises and a teacher's. `code` is the lesson's, which may use their file."""

    def __init__(self, files: Iterable[ExerciseFile] = (), code: str = "") -> None:
        self.files = list(files)
        self.own = {name: it for file in self.files for name, it in file.exercises.items()}
        self.exercises = registry | self.own
        self._private = {module for file in self.files for module in file.modules}
        self._keys: dict[str, AnswerKey] = {}
        self.handouts: dict[str, Handout] = {}
        for file in self.files:  # now, so that a fault in one stops the run before it starts
            self.handouts[file.path.name] = handout(file, code)
            with running_code_of(file.path):
                for name in file.exercises:
                    self.key(name)

    def key(self, name: str) -> AnswerKey:
        """Return the key for marks: the cases that `gd.check` shows, and then others."""
        if name not in self._keys:
            exercise = self.exercises[name]
            plain = isinstance(exercise, WithheldExercise) or not exercise.cases
            self._keys[name] = exercise.key() if plain else self._with_secret_cases(exercise)
        return self._keys[name]

    def is_shared(self, value: Any) -> bool:
        return literals.is_shared(value, self._private)

    def without_solutions(self, files: scratch.Files) -> dict[str, Path | bytes]:
        """Swap every copy of an exercise file for the students' version."""
        real = {file.path.read_bytes() for file in self.files}

        def is_real(source: Path | bytes) -> bool:
            if isinstance(source, bytes) or source.stat().st_size not in map(len, real):
                return False
            return source.read_bytes() in real

        kept = {name: source for name, source in files.items() if not is_real(source)}
        return kept | {name: each.content for name, each in self.handouts.items()}

    def _with_secret_cases(self, exercise: Any) -> AnswerKey:
        usual = exercise.generate_cases()
        samples = {name: it for each in self.handouts.values() for name, it in each.samples.items()}
        shown = samples.get(exercise.name, range(len(usual)))
        cases = [usual[number] for number in shown]
        cases += [case for number, case in enumerate(usual) if number not in shown]
        fresh = exercise.generate_cases(MARKING_SEED)
        if exercise.name not in self.own and not _draws(exercise):
            # A teacher's fixed cases are partly hidden instead, since a nudge might spoil them.
            fresh = [tuple(map(_nudged, case)) for case in fresh]
        fresh = [case for case in fresh if _is_fair(exercise, case)]
        if exercise.key(usual).is_challenge and _draws(exercise) and len(fresh) == len(usual):
            cases, shown = [], []  # Its cases are slow, and a fresh draw tells all that they would.
        cases += fresh
        return replace(exercise.key(cases), hidden_cases=range(len(shown), len(cases)))


def _draws(exercise: Any) -> bool:
    rng = np.random.default_rng(0)
    before = rng.bit_generator.state
    list(exercise.cases(rng))
    return rng.bit_generator.state != before


def _nudged(argument: Any) -> Any:
    """Shrink fractions a little. Whole numbers stay, as they may be labels or a column of ones."""
    if not isinstance(argument, float | np.ndarray) or np.asarray(argument).dtype != float:
        return argument
    nudged = np.where(argument == np.round(argument), argument, 0.87 * argument)
    return nudged if isinstance(argument, np.ndarray) else float(nudged)


def _is_fair(exercise: Exercise, case: Any) -> bool:
    """Leave out a draw that happens to defeat the solution, such as a singular matrix."""
    with suppress(ValueError):
        numbers = [v for v in flatten(exercise.run_solution(case).value) if isinstance(v, float)]
        return bool(np.isfinite(numbers).all())
    return False
