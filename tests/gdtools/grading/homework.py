"""Made-up lessons and submissions, and the guide's own worked assignment."""

import csv
import json
import re
import textwrap
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from gdcourse.exercises import registry
from gdtools.running import exercise_cells, notebooks

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return list(map(textwrap.dedent, re.findall(rf"```{language}\n(.*?) *```", text, re.DOTALL)))


def notebook(*cells, **settings):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return new_notebook(cells=cells, metadata={"gdcourse": settings} if settings else {})


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = nbformat.writes(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def answered(path, answer=lambda name: registry[name].code):
    """Read a lesson, and put `answer(name)` in the place of each stub."""
    lesson = notebooks.read(path)
    for task in exercise_cells.find_exercises(lesson):
        cell = lesson.cells[task.cell]
        cell.source = f"{answer(task.name)}\n\n{cell.source.splitlines()[-1]}"
    return lesson


def worked_assignment(folder):
    """Write the guide's exercise file and lesson."""
    save(folder / "my_exercises.py", blocks("writing-exercises.md", "python")[0])
    settings = json.loads(blocks("grading.md", "json")[0])["gdcourse"]
    return save(folder / "homework.ipynb", notebook(*blocks("grading.md", "python"), **settings))


def rows_of(path, key="student"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
