"""Load and validate an assignment: a teacher's lesson, its exercise file and its points."""

import math
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from gdcourse.core.messages import abridged

from ..homework import loading
from ..running import exercise_cells, finding, notebooks, scratch
from .answer_keys import AnswerKeys
from .result import NotebookResult


@dataclass(frozen=True)
class Assignment:
    path: Path
    lesson: NotebookNode
    points: dict[str, float]  # for each exercise that counts
    answer_keys: AnswerKeys
    files: dict[str, Path | bytes]  # the files that the lesson needs, with solutions removed

    def score(self, result: NotebookResult) -> float:
        return sum(self.points[name] * verdict.passed for name, verdict in result.verdicts.items())

    def describe(self) -> str:
        worth = [f"{name} ({points:g})" for name, points in self.points.items()]
        return f"{self.path.name} is out of {sum(self.points.values()):g}: {abridged(worth)}."


def read(path: Path, exercises: Path | None) -> Assignment:
    """Load an assignment. Raise a ValueError if a mistake in it would cause wrong grades."""
    if not (path.is_file() and finding.is_notebook(path)):
        raise ValueError(f"{path} is not a notebook: name your lesson first")
    lesson = notebooks.read(path)
    code = notebooks.code(lesson)
    imported_files = loading.find_exercise_files(code, path.parent)
    if forgotten := [
        file for file in imported_files if not exercises or file.name != exercises.name
    ]:
        raise ValueError(
            f"{path.name} imports exercises of your own: add --exercises {forgotten[0]}"
        )
    answer_keys = AnswerKeys(loading.load_all([exercises] if exercises else []), code)
    for file in answer_keys.files:
        if file.is_handout:
            raise ValueError(f"{file.path} is the students' version: give --exercises your own")
        for name, reason in answer_keys.handouts[file.path.name].left_out.items():
            raise ValueError(
                f"{path.name} uses {name} from {file.path.name}, which students cannot be given: "
                f"{reason}. Define what they need in the lesson itself"
            )
    points = _points(path, lesson, answer_keys)
    # Scan the handouts and not the original exercise file, whose data and imports are private.
    student_code = "\n".join(
        [code, *(each.content.decode() for each in answer_keys.handouts.values())]
    )
    names = scratch.possible_paths(student_code) - {".", "./"}
    named = scratch.collect_files(path.parent, names, 1000, 100 * 2**20, omit=answer_keys.handouts)
    named = {name: file for name, file in named.items() if not file.samefile(path)}
    return Assignment(path, lesson, points, answer_keys, answer_keys.without_solutions(named))


def _points(path: Path, lesson: NotebookNode, answer_keys: AnswerKeys) -> dict[str, float]:
    """Return the points for each graded exercise, from the lesson's metadata."""
    found = exercise_cells.find_exercises(lesson)
    if unknown := [
        exercise.name for exercise in found if exercise.name not in answer_keys.exercises
    ]:
        advice = "Check the spelling" if answer_keys.files else "Name your file with --exercises"
        raise ValueError(f"{path.name} sets {abridged(unknown)}, which no file declares. {advice}")
    graded = [exercise.name for exercise in found if exercise.listed]
    graded = graded or [
        exercise.name for exercise in found if exercise.name != exercise_cells.WARM_UP
    ]
    graded = graded or [exercise.name for exercise in found]
    if not graded:
        raise ValueError(f"{path.name} sets no exercise")
    if unlisted := [
        each.name
        for each in found
        if each.name in answer_keys.teacher_exercises and each.name not in graded
    ]:
        raise ValueError(
            f"the metadata of {path.name} does not list {abridged(unlisted)} under "
            '"exercises". Add it there, with 0 under "points" if it is only for practice'
        )
    settings = lesson.metadata.get("gdcourse")
    points = settings.get("points", {}) if isinstance(settings, dict) else {}
    if not isinstance(points, dict):
        raise ValueError(f'in {path.name}, write the points as "points": {{"{graded[0]}": 2}}')
    for name, worth in points.items():
        if name not in graded:
            raise ValueError(
                f'{path.name} gives points for {name}, which is not in its "exercises"'
            )
        if type(worth) not in (int, float) or not 0 <= worth < math.inf:
            raise ValueError(f"the points for {name} must be a number, 0 or more, not {worth!r}")
    return {name: points.get(name, 1) for name in graded}
