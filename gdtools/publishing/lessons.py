"""Run a lesson in a temporary folder, and collect the data that its pages need."""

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
from ..running import code_cells, exercise_cells, kernels, notebooks, scratch
from . import downloads

_SETUP_CODE = "from gdtools.publishing.in_kernel import prepare; prepare(); del prepare"
_LAST_CELL = "# the explorers' sweeps\nfrom gdtools.publishing.in_kernel import report\nreport()"


@dataclass(frozen=True)
class Lesson:
    path: Path
    downloads: dict[str, bytes]  # the notebook without outputs, then the exercise files
    cells: list[NotebookNode]
    sweeps: dict[str, dict[str, Any]]  # by execution count: a name, controls and frames
    exercises: dict[int, dict[str, dict[str, Any]]]  # by cell, then by name: hints, code and why
    tables: dict[str, Any]  # the recorded `read_table` results, for the live book

    @property
    def exercise_cells(self) -> list[list[Any]]:
        """For each exercise cell, a list of its index followed by its exercises' names."""
        return [[index, *names] for index, names in self.exercises.items()]

    @property
    def code(self) -> list[str]:
        """Each cell's Python source with magics translated, or "" if it is not a code cell."""
        cells = code_cells.parse(NotebookNode(cells=self.cells))
        return [cells[i].source if i in cells else "" for i in range(len(self.cells))]


def exercise_files(paths: list[Path], named: Path | None, solutions: bool) -> dict[str, bytes]:
    """Return the exercise files to publish, by name: handouts, or originals if `solutions`."""
    code = "\n".join(notebooks.code(notebooks.read(path)) for path in paths)
    files = [*loading.find_exercise_files(code, paths[0].parent), *filter(None, [named])]
    if solutions:
        return {file.name: file.read_bytes() for file in files}
    return {file.path.name: handout(file, code).content for file in loading.load_all(files)}


def run(path: Path, exercises: dict[str, bytes], solutions: bool, url: str, stop: Event) -> Lesson:
    """Run a lesson with `exercises` in place of the original files, so no solution can leak."""
    notebook = notebooks.read(path)
    notebooks.clear_outputs(notebook)
    if notebook.cells and downloads.SET_UP_TAG in notebook.cells[0].metadata.get("tags", []):
        del notebook.cells[0]  # the lesson was downloaded from a built site
    named = scratch.possible_paths(notebooks.code(notebook))
    download_files = {path.name: downloads.standalone_notebook(notebook, url)}
    needed = named | {
        file.name for file in scratch.collect_files(path.parent, named, 0, 0).values()
    }
    download_files |= {name: content for name, content in exercises.items() if name in needed}
    notebook.cells.append(new_code_cell(_LAST_CELL))
    beside = scratch.collect_files(path.parent, named | {"."}, max_files=10_000, max_bytes=2**30)
    files = {name: exercises.get(file.name, file) for name, file in beside.items()}
    with scratch.temporary_folder(files | exercises) as working_folder:
        try:
            kernels.execute(notebook, working_folder, stop, _SETUP_CODE)
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from None
    report = notebook.cells.pop().outputs[-1].data["application/json"]
    if report["solved"] and not solutions:
        raise ValueError(
            f"{path.name} would publish the solution of {abridged(report['solved'])}. "
            "Name its file with --exercises and keep it beside the lesson, or add --with-solutions"
        )
    exercises_by_cell: dict[int, dict[str, dict[str, Any]]] = {}
    for exercise in exercise_cells.find_exercises(notebook):
        if exercise.cell is not None and exercise.name in report["exercises"]:
            exercise_help = report["exercises"][exercise.name]
            exercises_by_cell.setdefault(exercise.cell, {})[exercise.name] = exercise_help
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            for mapping in (output, output.get("data", {})):
                for key in [key for key in mapping if key.startswith(("text", "evalue"))]:
                    mapping[key] = _without_paths(mapping[key], working_folder)
    return Lesson(
        path, download_files, notebook.cells, report["sweeps"], exercises_by_cell, report["tables"]
    )


def _without_paths(text: str, working_folder: Path) -> str:
    """Replace local folder paths, which warnings and printed output may contain, with "…"."""
    project = Path(__file__).parents[2]
    folders = [
        working_folder,
        project,
        Path.home(),
        *map(Path, (sys.prefix, sys.base_prefix, gettempdir())),
    ]
    for folder in sorted((str(f) for f in folders if f.name), key=len, reverse=True):
        # A Windows path is printed with single, doubled or forward slashes.
        pattern = r"[/\\]+".join(map(re.escape, re.split(r"[/\\]", folder)))
        text = re.sub(rf"(?<![\w/]){pattern}\b", "…", text)
    return text
