"""Run a lesson in a scratch copy, and collect what its pages need from the kernel."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from threading import Event
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from gdcourse.core.messages import abridged

from ..homework import loading
from ..homework.handout import handout
from ..running import code_cells, kernels, notebooks, scratch, tasks
from . import downloads

_FIRST = "from gdtools.publishing.in_kernel import watch; watch(); del watch"
_LAST_CELL = "# the explorers' sweeps\nfrom gdtools.publishing.in_kernel import report\nreport()"


@dataclass(frozen=True)
class Lesson:
    path: Path
    downloads: dict[str, bytes]  # the notebook, unrun, and then the teacher's exercise files
    cells: list[NotebookNode]
    sweeps: dict[str, dict[str, Any]]  # by execution count: a name, controls and frames
    exercises: dict[int, dict[str, dict[str, Any]]]  # by cell, then by name: hints, code and why
    tables: dict[str, Any]  # what it read of the course's data, for the live book

    @property
    def exercise_cells(self) -> list[list[Any]]:
        """For each cell that sets exercises: its index, and then their names."""
        return [[index, *names] for index, names in self.exercises.items()]

    @property
    def code(self) -> list[str]:
        """Each cell as plain Python, for the live book. Prose is empty."""
        cells = code_cells.parse(NotebookNode(cells=self.cells))
        return [cells[i].source if i in cells else "" for i in range(len(self.cells))]


def exercise_files(paths: list[Path], named: Path | None, solutions: bool) -> dict[str, bytes]:
    """Give the teacher's exercise files by name, as they are to be published."""
    code = "\n".join(notebooks.code(notebooks.read(path)) for path in paths)
    files = [*loading.imported_by(code, paths[0].parent), *filter(None, [named])]
    if solutions:
        return {file.name: file.read_bytes() for file in files}
    return {file.path.name: handout(file, code).content for file in loading.load_all(files)}


def run(
    path: Path, exercises: dict[str, bytes], solutions: bool, address: str, stop: Event
) -> Lesson:
    """Run a lesson beside `exercises`, so that no output can show what they withhold."""
    notebook = notebooks.read(path)
    notebooks.clear(notebook)
    if notebook.cells and downloads.SET_UP in notebook.cells[0].metadata.get("tags", []):
        del notebook.cells[0]  # this lesson was itself a download
    named = scratch.named_in(notebooks.code(notebook))
    offered = {path.name: downloads.standing_alone(notebook, address)}
    needed = named | {file.name for file in scratch.gather(path.parent, named, 0, 0).values()}
    offered |= {name: content for name, content in exercises.items() if name in needed}
    notebook.cells.append(new_code_cell(_LAST_CELL))
    beside = scratch.gather(path.parent, named | {"."}, most_files=10_000, most_bytes=2**30)
    files = {name: exercises.get(file.name, file) for name, file in beside.items()}
    with scratch.holding(files | exercises) as copy:
        try:
            kernels.execute(notebook, copy, stop, _FIRST)
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from None
    found = notebook.cells.pop().outputs[-1].data["application/json"]
    if found["solved"] and not solutions:
        raise ValueError(
            f"{path.name} would publish the solution of {abridged(found['solved'])}. Name its file "
            "with --exercises and keep it beside the lesson, or add --with-solutions"
        )
    folded: dict[int, dict[str, dict[str, Any]]] = {}
    for task in tasks.set_in(notebook):
        if task.cell is not None and task.name in found["exercises"]:
            folded.setdefault(task.cell, {})[task.name] = found["exercises"][task.name]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            for holder in (output, output.get("data", {})):
                for key in [key for key in holder if key.startswith(("text", "evalue"))]:
                    holder[key] = _without_paths(holder[key], copy)
    return Lesson(path, offered, notebook.cells, found["sweeps"], folded, found["tables"])


def _without_paths(text: str, copy: Path) -> str:
    """Hide this machine's folders, which warnings and printed paths would publish."""
    project = Path(__file__).parents[2]
    folders = [copy, project, Path.home(), *map(Path, (sys.prefix, sys.base_prefix, gettempdir()))]
    for folder in sorted((str(f) for f in folders if f.name), key=len, reverse=True):
        # A Windows path is printed with single, doubled or forward slashes.
        pattern = r"[/\\]+".join(map(re.escape, re.split(r"[/\\]", folder)))
        text = re.sub(rf"(?<![\w/]){pattern}\b", "…", text)
    return text
