"""`gdcourse assign`: write the lesson, the handout and the data files for students."""

from copy import deepcopy
from pathlib import Path
from threading import Event

from gdcourse.core.messages import abridged

from ..running import exercise_cells, notebooks, scratch
from ..running.output import OutputFolder
from . import assignment
from .assignment import Assignment
from .notebook_grader import open_grader


def assign(lesson: Path, exercises: Path | None, out: Path, timeout: float) -> int:
    homework = assignment.read(lesson, exercises)
    if out.resolve() in [path.resolve().parent for path in filter(None, [lesson, exercises])]:
        raise ValueError(f"{out} holds your own files: give --out a folder of its own")
    if outside := [name for name in homework.files if name.startswith("..")]:
        raise ValueError(f"{lesson.name} reads {abridged(outside)}: move that into its own folder")
    named = scratch.possible_paths(notebooks.code(homework.lesson))
    if exercises and exercises.name not in named:
        raise ValueError(f"{lesson.name} never imports your file: add `import {exercises.stem}`")
    _refuse_solved(homework, timeout)

    notebook = deepcopy(homework.lesson)
    notebooks.clear_outputs(notebook)
    files = {lesson.name: notebooks.encode(notebook)}
    for name, source in homework.files.items():
        files[name] = source if isinstance(source, bytes) else source.read_bytes()
    OutputFolder(out, "assign").write(files)
    print(homework.describe())
    for handout in homework.answer_keys.handouts.values():
        for name, samples in handout.samples.items():
            if not samples and homework.answer_keys.key(name).parameters:
                print(f"gd.check has no sample case for {name}: draw some of its cases from rng.")
    print(f"Hand out what is in {out}: {abridged(list(files))}.")
    return 0


def _refuse_solved(homework: Assignment, timeout: float) -> None:
    """Grade the lesson itself, and raise a ValueError if an exercise passes or a cell fails."""
    lesson, teacher_exercises = homework.lesson, homework.answer_keys.teacher_exercises
    names = [
        each.name
        for each in exercise_cells.find_exercises(lesson)
        if each.name in teacher_exercises or each.name in homework.points
    ]
    with open_grader(homework.answer_keys, timeout) as grader:
        result = grader.grade(lesson, names, homework.files, Event())
    if solved := [name for name, verdict in result.verdicts.items() if verdict.passed]:
        raise ValueError(
            f"{homework.path.name} already holds the answer to {abridged(solved)}. "
            "Put `...` in its place"
        )
    if result.notes:
        raise ValueError(f"{homework.path.name} does not run as students get it: {result.notes[0]}")
