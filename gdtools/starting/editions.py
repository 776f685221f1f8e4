"""Prepare the lessons for a learner, and identify the lesson and edition of an existing copy.

Each copy's metadata records the lesson's name and a fingerprint (hash) of each cell. This
identifies a renamed copy, and any cell with another fingerprint is the learner's own work.
"""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode

from ..course_files import GLOSSARY, GLOSSARY_NOTEBOOK, LESSONS
from ..running import exercise_cells, notebooks


@dataclass(frozen=True)
class Origin:
    lesson: str  # the lesson's file name in the course
    cells: list[str]  # the fingerprints of the copy's original cells


def fingerprint(text: str) -> str:
    return sha256(text.strip().encode(errors="replace")).hexdigest()[:8]


def current() -> dict[str, NotebookNode]:
    """Return the current lessons and glossary by file name, with fingerprints and no outputs."""
    found = {path.name: notebooks.read(path) for path in sorted(LESSONS.glob("*.ipynb"))}
    found[GLOSSARY_NOTEBOOK] = notebooks.glossary_notebook(GLOSSARY.read_text(encoding="utf-8"))
    for name, notebook in found.items():
        notebooks.clear_outputs(notebook)
        notebook.metadata.gdcourse.update(lesson=name, cells=" ".join(_fingerprints(notebook)))
    return found


def origin(copy: NotebookNode, current_lessons: dict[str, NotebookNode]) -> Origin | None:
    """Return the lesson and edition that a notebook was copied from, or None if it matches none."""
    match copy.metadata:
        case {"gdcourse": {"lesson": str(lesson), "cells": str(cells)}}:
            return Origin(lesson, cells.split())
    # A copy from version 0.1.0 or from the book has no fingerprints. Choose the closest match.
    known = [Origin(name, _fingerprints(notebook)) for name, notebook in current_lessons.items()]
    known += [Origin(name, cells.split()) for name, cells in first_edition().items()]
    copy_fingerprints = set(_fingerprints(copy))
    best = max(
        known, key=lambda each: len(copy_fingerprints & set(each.cells)) / len(set(each.cells))
    )
    return best if len(copy_fingerprints & set(best.cells)) > len(best.cells) / 3 else None


def is_outdated(
    copy: NotebookNode, origin: Origin, current_lessons: dict[str, NotebookNode]
) -> bool:
    """Return whether a newer edition exists. A copy with a teacher's exercises has none."""
    newest = current_lessons.get(origin.lesson)
    if newest is None or origin.cells == _fingerprints(newest):
        return False
    course_exercises = {exercise.name for exercise in exercise_cells.find_exercises(newest)}
    return all(
        exercise.name in course_exercises
        for exercise in exercise_cells.find_exercises(copy)
        if exercise.listed
    )


@cache
def first_edition() -> dict[str, str]:
    """Return the fingerprints of version 0.1.0, whose copies do not record their own."""
    return json.loads(Path(__file__).with_name("first_edition.json").read_bytes())


def _fingerprints(notebook: NotebookNode) -> list[str]:
    return [fingerprint(cell.source) for cell in notebook.cells]
