"""Notice what looks like work on an exercise that counts as not tried."""

from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from gdcourse.checking.display import NOT_TRIED

from ..running import code_cells, notebooks, tasks
from .result import Result

Stubs = dict[str, set[str]]


def stubs_of(lessons: Iterable[NotebookNode]) -> Stubs:
    """Give the statements with which lessons define each of their exercises' names."""
    stubs: Stubs = {}
    for lesson in lessons:
        for task in tasks.set_in(lesson):
            written = _definitions(lesson, task.name)
            if any(map(tasks.BLANK.search, written)):  # a teacher's own copy may be filled in
                stubs.setdefault(task.name, set()).update(written)
    return stubs


def with_traces(result: Result, notebook: NotebookNode, stubs: Stubs) -> Result:
    untried = [name for name, verdict in result.verdicts.items() if verdict.status == NOT_TRIED]
    notes = [f"{name} {note}" for name in untried for note in _traces(notebook, name, stubs)]
    return Result(result.verdicts, result.notes + notes)


def _traces(notebook: NotebookNode, name: str, stubs: Stubs) -> Iterator[str]:
    written, cells = _definitions(notebook, name), code_cells.parse(notebook)
    if stubs.get(name) and written - stubs[name]:
        yield "was edited, but still has a `...` or a `raise NotImplementedError`"
    for index, cell in enumerate(notebook.cells):
        runs = index in cells and any(name in each.binds for each in cells[index].statements)
        if not runs and tasks.defines(cell.source, name):
            where = "as a comment or inside other code" if index in cells else "which is not code"
            yield f"is in {notebooks.describe(cell, index)}, {where}, so it was not run"
            return
    if not written:
        yield "is missing: nothing has that name"


def _definitions(notebook: NotebookNode, name: str) -> set[str]:
    every = code_cells.statements(code_cells.parse(notebook)).values()
    return {each.text for each in every if name in each.binds}
