"""Add notes on exercises that are graded "not tried" but that the student may have worked on."""

from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from gdcourse.checking.display import NOT_TRIED

from ..running import code_cells, exercise_cells, notebooks
from .result import NotebookResult

Stubs = dict[str, set[str]]  # exercise name -> its definitions in the unedited lesson


def exercise_stubs(lessons: Iterable[NotebookNode]) -> Stubs:
    """Return the placeholder definitions that the lessons give for each exercise."""
    stubs: Stubs = {}
    for lesson in lessons:
        for exercise in exercise_cells.find_exercises(lesson):
            definitions = _definitions(lesson, exercise.name)
            # Skip an exercise that the teacher's copy has already answered.
            if any(map(exercise_cells.PLACEHOLDER.search, definitions)):
                stubs.setdefault(exercise.name, set()).update(definitions)
    return stubs


def add_notes(result: NotebookResult, notebook: NotebookNode, stubs: Stubs) -> NotebookResult:
    untried = [name for name, verdict in result.verdicts.items() if verdict.status == NOT_TRIED]
    notes = [f"{name} {note}" for name in untried for note in _notes_for(notebook, name, stubs)]
    return NotebookResult(result.verdicts, result.notes + notes)


def _notes_for(notebook: NotebookNode, name: str, stubs: Stubs) -> Iterator[str]:
    definitions, cells = _definitions(notebook, name), code_cells.parse(notebook)
    if stubs.get(name) and definitions - stubs[name]:
        yield "was edited, but still has a `...` or a `raise NotImplementedError`"
    for index, cell in enumerate(notebook.cells):
        runs = index in cells and any(name in each.binds for each in cells[index].statements)
        if not runs and exercise_cells.defines_name(cell.source, name):
            where = "as a comment or inside other code" if index in cells else "which is not code"
            yield f"is in {notebooks.describe_cell(cell, index)}, {where}, so it was not run"
            return
    if not definitions:
        yield "is missing: nothing has that name"


def _definitions(notebook: NotebookNode, name: str) -> set[str]:
    all_statements = code_cells.statements_by_position(code_cells.parse(notebook)).values()
    return {each.text for each in all_statements if name in each.binds}
