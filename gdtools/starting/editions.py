"""The course's notebooks as a learner gets them, and how to tell which edition a copy came from.

Each copy is stamped with its lesson's name and a fingerprint of every cell. So a renamed copy is
still known, and whatever cell has no such fingerprint is the learner's own work.
"""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode

from ..course_files import GLOSSARY, GLOSSARY_NOTEBOOK, LESSONS
from ..running import notebooks, tasks


@dataclass(frozen=True)
class Origin:
    lesson: str  # the name of its file in the course
    cells: list[str]  # the fingerprints of the cells that it came with


def fingerprint(text: str) -> str:
    return sha256(text.strip().encode(errors="replace")).hexdigest()[:8]


def current() -> dict[str, NotebookNode]:
    """Return today's lessons and the glossary by file name, unrun and stamped."""
    found = {path.name: notebooks.read(path) for path in sorted(LESSONS.glob("*.ipynb"))}
    found[GLOSSARY_NOTEBOOK] = notebooks.glossary_notebook(GLOSSARY.read_text(encoding="utf-8"))
    for name, notebook in found.items():
        notebooks.clear(notebook)
        notebook.metadata.gdcourse.update(lesson=name, cells=" ".join(_fingerprints(notebook)))
    return found


def origin(copy: NotebookNode, today: dict[str, NotebookNode]) -> Origin | None:
    """Say which lesson this is a copy of, if it is one."""
    match copy.metadata:
        case {"gdcourse": {"lesson": str(lesson), "cells": str(cells)}}:
            return Origin(lesson, cells.split())
    # With no stamp it is a first edition, or came from the book: take the one that it is most like.
    known = [Origin(name, _fingerprints(notebook)) for name, notebook in today.items()]
    known += [Origin(name, cells.split()) for name, cells in first_edition().items()]
    own = set(_fingerprints(copy))
    best = max(known, key=lambda each: len(own & set(each.cells)) / len(set(each.cells)))
    return best if len(own & set(best.cells)) > len(best.cells) / 3 else None


def is_outdated(copy: NotebookNode, origin: Origin, today: dict[str, NotebookNode]) -> bool:
    """A teacher's version, with exercises of its own, has no newer edition here."""
    newest = today.get(origin.lesson)
    if newest is None or origin.cells == _fingerprints(newest):
        return False
    ours = {task.name for task in tasks.set_in(newest)}
    return all(task.name in ours for task in tasks.set_in(copy) if task.listed)


@cache
def first_edition() -> dict[str, str]:
    """The fingerprints of version 0.1.0, whose copies have no stamp."""
    return json.loads(Path(__file__).with_name("first_edition.json").read_bytes())


def _fingerprints(notebook: NotebookNode) -> list[str]:
    return [fingerprint(cell.source) for cell in notebook.cells]
