"""Choose which of a student's files to grade, and note why the others were skipped."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from filecmp import cmp
from pathlib import Path
from tempfile import mkdtemp

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from gdcourse.core.messages import abridged

from ..running import exercise_cells, finding, notebooks
from . import archives, platforms
from .result import NotebookResult
from .submissions import Student, has_notebook_name


@dataclass(frozen=True)
class SubmittedFile:
    path: Path
    name: str  # the name that the student gave it
    upload_id: int = 0


def grade_latest(
    student: Student,
    names: Sequence[str],
    workspace: Path,
    grade_notebook: Callable[[NotebookNode, Path], NotebookResult],
) -> NotebookResult:
    """Grade the newest attempt in which an exercise was tried, or the newest if there is none."""
    files, notes = _submitted_files(student, workspace)
    attempts, reasons = _find_attempts(files, names)
    results = {}
    for file in attempts:
        results[file] = grade_notebook(_read(file), file.path.parent)
        if results[file].tried:
            break
    if results:
        chosen = max(results, key=lambda file: results[file].tried)
        result = results[chosen]
        for file in attempts:
            is_duplicate = file.name == chosen.name and cmp(file.path, chosen.path, shallow=False)
            if not is_duplicate and (
                has_notebook_name(file.name) or not has_notebook_name(chosen.name)
            ):
                reasons[file] = "nothing tried" if file in results else "older"
        if reasons or not has_notebook_name(chosen.name):
            notes.append(f"marked {chosen.name}")
    else:
        result = NotebookResult.all_not_tried(names)
        reasons = dict.fromkeys(files, "not a notebook") | reasons
        notes.append("nothing could be marked" if files or notes else "no file was handed in")
    if reasons:
        listed = [f"{file.name} ({reason})" for file, reason in reasons.items()]
        notes.append(f"not marked: {abridged(listed, 5)}")
    return NotebookResult(result.verdicts, notes + result.notes)


def _find_attempts(
    files: list[SubmittedFile], names: Sequence[str]
) -> tuple[list[SubmittedFile], dict[SubmittedFile, str]]:
    """Return this lesson's notebooks (newest first) and scripts, and why others are skipped."""
    found, scripts, reasons = [], [], {}
    for file in sorted(files, key=_recency, reverse=True):
        try:
            if file.path.suffix == ".py":
                scripts += [file] * _has_any_exercise(_read(file), names)
            elif has_notebook_name(file.name) and _has_any_exercise(_read(file), names):
                found.append(file)
            elif has_notebook_name(file.name):
                reasons[file] = "it has none of this lesson's exercises"
        except (ValueError, OSError):
            reasons[file] = "damaged, or too large"
    return found + scripts, reasons


def _submitted_files(student: Student, workspace: Path) -> tuple[list[SubmittedFile], list[str]]:
    """Return a student's files, with original names and zips extracted, and notes on any errors."""
    files, notes = [], []
    for source in student.sources:
        export = platforms.parse(source.name)
        if source.is_dir():
            files += _files_under(source)
        elif export and export.file:
            files.append(
                SubmittedFile(
                    _copy_with_original_name(source, export, workspace),
                    export.file,
                    export.upload_id,
                )
            )
        else:
            files.append(SubmittedFile(source, source.name))
    for archive in [file for file in files if archives.is_zip(file.path)]:
        files.remove(archive)
        folder = Path(mkdtemp(dir=workspace))
        try:
            archives.unpack(archive.path, folder, archives.STUDENT_LIMITS)
            files += _files_under(folder, f"{archive.name}/", archive.upload_id)
        except ValueError as error:
            notes.append(str(error))
    return files, notes


def _files_under(folder: Path, prefix: str = "", upload_id: int = 0) -> list[SubmittedFile]:
    paths = finding.walk(folder)
    return [
        SubmittedFile(path, prefix + path.relative_to(folder).as_posix(), upload_id)
        for path in paths
    ]


def _copy_with_original_name(source: Path, export: platforms.ExportName, workspace: Path) -> Path:
    """Copy a platform's file into the workspace under the name that the student's code expects."""
    folder = workspace / str(hash(source.parent))
    folder.mkdir(exist_ok=True)
    # Canvas turns a second helpers.py into helpers-1.py.
    original_name = re.sub(r"-\d+(?=\.\w+$)", "", export.file)
    if export.platform == "canvas" and not has_notebook_name(original_name):
        shutil.copyfile(source, folder / original_name)
    restored = shutil.copyfile(source, folder / export.file)
    shutil.copystat(source, restored)  # attempts are ordered by modification time
    return restored


def _recency(file: SubmittedFile) -> tuple[int, int, int, list[int]]:
    """Return a sort key: Canvas's upload id, the modification time, then a copy's number."""
    numbers = [int(digits) for digits in re.findall(r"\d+", file.name)]
    return file.upload_id, round(file.path.stat().st_mtime), len(numbers), numbers


def _read(file: SubmittedFile) -> NotebookNode:
    if has_notebook_name(file.name):
        return notebooks.read(file.path)
    if file.path.stat().st_size > notebooks.MAX_BYTES:
        raise ValueError(file.name)
    script = file.path.read_text(encoding="utf-8-sig", errors="replace")
    return new_notebook(cells=[new_code_cell(script)])


def _has_any_exercise(notebook: NotebookNode, names: Sequence[str]) -> bool:
    if any(exercise.name in names for exercise in exercise_cells.find_exercises(notebook)):
        return True
    return any(
        exercise_cells.defines_name(cell.source, name) for cell in notebook.cells for name in names
    )
