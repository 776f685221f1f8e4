"""The answer keys for grading, which are never sent to a student's process."""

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
from ..homework.loading import ExerciseFile, exercise_file_context
from ..running import scratch

GRADING_SEED = 982_451_653  # `gd.check` uses the seed 0


class AnswerKeys:
    """The answer keys of the course's exercises and a teacher's, and the teacher's handouts.

    `code` is the lesson's source. It determines which data and helpers the handouts include.
    """

    def __init__(self, files: Iterable[ExerciseFile] = (), code: str = "") -> None:
        self.files = list(files)
        self.teacher_exercises = {
            name: each for file in self.files for name, each in file.exercises.items()
        }
        self.exercises = registry | self.teacher_exercises
        self._private = {module for file in self.files for module in file.modules}
        self._keys: dict[str, AnswerKey] = {}
        self.handouts: dict[str, Handout] = {}
        for file in self.files:  # eagerly, so that a faulty file is reported before grading
            self.handouts[file.path.name] = handout(file, code)
            with exercise_file_context(file.path):
                for name in file.exercises:
                    self.key(name)

    def key(self, name: str) -> AnswerKey:
        """Return the key for grading: the cases that `gd.check` shows, followed by hidden ones."""
        if name not in self._keys:
            exercise = self.exercises[name]
            has_no_hidden_cases = isinstance(exercise, WithheldExercise) or not exercise.cases
            self._keys[name] = (
                exercise.key() if has_no_hidden_cases else self._key_with_hidden_cases(exercise)
            )
        return self._keys[name]

    def is_importable(self, value: Any) -> bool:
        return literals.is_importable(value, self._private)

    def without_solutions(self, files: scratch.Files) -> dict[str, Path | bytes]:
        """Return the files with the handouts added, and every copy of an exercise file removed."""
        originals = {file.path.read_bytes() for file in self.files}

        def is_original(source: Path | bytes) -> bool:
            if isinstance(source, bytes) or source.stat().st_size not in map(len, originals):
                return False
            return source.read_bytes() in originals

        kept = {name: source for name, source in files.items() if not is_original(source)}
        return kept | {name: each.content for name, each in self.handouts.items()}

    def _key_with_hidden_cases(self, exercise: Any) -> AnswerKey:
        default_cases = exercise.generate_cases()
        samples = {
            name: indices
            for each in self.handouts.values()
            for name, indices in each.samples.items()
        }
        visible = samples.get(exercise.name, range(len(default_cases)))
        cases = [default_cases[index] for index in visible]
        cases += [case for index, case in enumerate(default_cases) if index not in visible]
        grading_cases = exercise.generate_cases(GRADING_SEED)
        if exercise.name not in self.teacher_exercises and not _has_random_cases(exercise):
            # Perturbing could make a teacher's fixed cases invalid, so some of those are hidden
            # instead.
            grading_cases = [tuple(map(_perturbed, case)) for case in grading_cases]
        grading_cases = [case for case in grading_cases if _solution_succeeds(exercise, case)]
        if (
            exercise.key(default_cases).is_challenge
            and _has_random_cases(exercise)
            and len(grading_cases) == len(default_cases)
        ):
            cases, visible = [], []  # Challenges are slow, and the grading cases alone are enough.
        cases += grading_cases
        return replace(exercise.key(cases), hidden_cases=range(len(visible), len(cases)))


def _has_random_cases(exercise: Any) -> bool:
    rng = np.random.default_rng(0)
    before = rng.bit_generator.state
    list(exercise.cases(rng))
    return rng.bit_generator.state != before


def _perturbed(argument: Any) -> Any:
    """Scale fractional values by 0.87. Whole numbers may be labels or ones, so they are kept."""
    if not isinstance(argument, float | np.ndarray) or np.asarray(argument).dtype != float:
        return argument
    perturbed = np.where(argument == np.round(argument), argument, 0.87 * argument)
    return perturbed if isinstance(argument, np.ndarray) else float(perturbed)


def _solution_succeeds(exercise: Exercise, case: Any) -> bool:
    """Return whether the solution gives a finite result. A random matrix may be singular."""
    with suppress(ValueError):
        numbers = [v for v in flatten(exercise.run_solution(case).value) if isinstance(v, float)]
        return bool(np.isfinite(numbers).all())
    return False
