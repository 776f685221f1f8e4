"""`gdcourse check`: run notebooks from the start and report the status of each exercise."""

from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Event

from nbformat import NotebookNode

from gdcourse.core.messages import abridged

from ..course_files import LESSONS
from ..homework import loading
from ..running import exercise_cells, finding, notebooks, processes
from . import not_tried_notes, report
from .answer_keys import AnswerKeys
from .notebook_grader import NotebookGrader, files_beside, open_grader
from .result import NotebookResult


def check(
    paths: list[Path], csv: Path | None, exercises: Path | None, timeout: float, every_cell: bool
) -> int:
    """Print the results, and write them to `csv`. Wrong answers do not change the exit status."""
    found = finding.find_notebooks(paths)
    if csv:
        report.validate_csv_path(csv)
    stubs = not_tried_notes.exercise_stubs(_lessons())
    with open_grader(_load_answer_keys(paths, found, exercises), timeout, every_cell) as grader:
        graded = processes.run_in_parallel(
            lambda path, stop: _grade_file(path, grader, stubs, stop), found
        )
    if len(paths) == 1 and paths[0].is_dir():
        found = [path.relative_to(paths[0]) for path in found]
    results = {path.as_posix(): result for path, result in zip(found, graded)}
    try:
        if csv:
            report.write_csv(results, csv)
    finally:  # print the report even if the file cannot be written
        print(report.as_text(results))
    return 0


def _load_answer_keys(paths: list[Path], found: list[Path], exercises: Path | None) -> AnswerKeys:
    """Load the `--exercises` file, or else the exercise files that the notebooks import."""
    lines: dict[str, None] = {}
    names: Counter[str] = Counter()
    for path in found:
        with suppress(ValueError, OSError):
            notebook = notebooks.read(path)
            lines |= dict.fromkeys(notebooks.code(notebook).splitlines())
            names.update(exercise.name for exercise in exercise_cells.find_exercises(notebook))
    code, folder = "\n".join(lines), paths[0] if paths[0].is_dir() else paths[0].parent
    files = [exercises] if exercises else loading.find_exercise_files(code, folder)
    answer_keys = AnswerKeys(loading.load_all(files), code)
    common = [name for name, count in names.items() if count > len(found) / 2]
    if unknown := [name for name in common if name not in answer_keys.exercises]:
        raise ValueError(
            f"there is no exercise called {abridged(unknown)}. "
            "Name the file that declares it with --exercises"
        )
    return answer_keys


def _grade_file(
    path: Path, grader: NotebookGrader, stubs: not_tried_notes.Stubs, stop: Event
) -> NotebookResult:
    """Grade one notebook. Any error becomes a note in its result, so the others still run."""
    names: list[str] = []
    try:
        notebook = notebooks.read(path)
        names, notes = _exercises_of(notebook)
        if unknown := [name for name in names if name not in grader.answer_keys.exercises]:
            notes.append(f"not marked, as no --exercises file declares them: {abridged(unknown)}")
        names = [name for name in names if name not in unknown]
        result = grader.grade(notebook, names, files_beside(notebook, path.parent), stop)
        result = grader.add_not_tried_notes(result, notebook, stubs)
    except Exception as error:
        return NotebookResult.all_not_tried(names, f"could not be run: {error}")
    return NotebookResult(result.verdicts, result.notes + notes)


def _exercises_of(notebook: NotebookNode) -> tuple[list[str], list[str]]:
    """Return the exercises to grade, and notes if the metadata's list is missing or incomplete."""
    found = exercise_cells.find_exercises(notebook)
    listed = [exercise.name for exercise in found if exercise.listed]
    others = [
        exercise.name
        for exercise in found
        if not exercise.listed and exercise.name != exercise_cells.WARM_UP
    ]
    if "gdcourse" in notebook.metadata and (listed or not others):
        note = f"not counted, as its metadata does not list them: {abridged(others)}"
        return listed, [note] * bool(others)
    titles, names = {_title(cell) for cell in notebook.cells}, []
    for lesson in _lessons():
        lesson_exercises = [
            exercise.name for exercise in exercise_cells.find_exercises(lesson) if exercise.listed
        ]
        if _title(lesson.cells[0]) in titles or set(lesson_exercises) & set(others):
            names += lesson_exercises
    names += others
    explanation = "so they were worked out from its cells" if names else "and its cells have none"
    return list(dict.fromkeys(names)), [f"its metadata lists no exercises, {explanation}"]


@cache
def _lessons() -> list[NotebookNode]:
    lessons = list(map(notebooks.read, sorted(LESSONS.glob("*.ipynb"))))
    for lesson in lessons:
        notebooks.clear_outputs(lesson)
    return lessons


def _title(cell: NotebookNode) -> str:
    return cell.source.partition("\n")[0]
