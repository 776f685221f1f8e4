"""Group submitted files by student, from a Canvas or Moodle export or from ordinary folders."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from ..running import finding, notebooks, scratch
from . import archives, platforms
from .platforms import ExportName

# What Jupyter, browsers, Windows, macOS, Colab and students add to the name of a copy.
_COPY_AFFIX = re.compile(
    r"(?i)(-copy\d+| ?\(\d+\)| - copy| copy( \d+)?|[-_ ](v\d+|final|resubmi\w+))+$|^copy[ _]of[ _]"
)
_DATA_SUFFIXES = {
    ".csv",
    ".tsv",
    ".txt",
    ".json",
    ".md",
    ".xlsx",
    ".xls",
    ".npy",
    ".npz",
    ".ini",
    ".db",
}


@dataclass
class Student:
    name: str
    export: ExportName | None = None  # from their newest file, if it came from a platform
    sources: list[Path] = field(default_factory=list)  # their files, folders and zips


@dataclass
class StudentFinder:
    """Finds the students in submission paths. A class's zip is extracted under `workspace`."""

    workspace: Path
    lesson_names: Sequence[str]  # the lessons' file stems, which are not part of a student's name
    teacher_files: Sequence[Path]  # skipped if they are among the submissions
    students: dict[tuple[str, str], Student] = field(default_factory=dict)
    shared_files: list[str] = field(default_factory=list)

    def add(self, paths: Sequence[Path]) -> None:
        """Add each path as a whole class, unless it contains only one student's notebooks."""
        single_student_folders = []
        for path in paths:
            if not path.exists():
                raise ValueError(f"{path} does not exist")
            if not (path.is_dir() or archives.is_zip(path)) or platforms.parse(path.name):
                self._add_entry(path)
                continue
            folder = self._as_folder(path)
            notebooks_inside = [file for file in folder.iterdir() if has_notebook_name(file.name)]
            if notebooks_inside and not self._is_class(folder, is_only_entry=True, zipped=True):
                single_student_folders.append(
                    (
                        path,
                        folder,
                        max(self._student_name_in(file.name) for file in notebooks_inside),
                    )
                )
            else:
                self._add_class(folder, zipped=folder != path)
        for path, folder, owner in single_student_folders:
            if owner and (len(paths) == 1 or ("", owner) in self.students):
                self._add_class(folder, zipped=False)
            else:
                name = path.resolve().name.removesuffix(".zip")
                self._get_or_add_student(name).sources.append(folder)

    def _add_class(self, folder: Path, zipped: bool) -> None:
        entries = [path for path in sorted(folder.iterdir()) if not finding.is_ignored(path)]
        entries = [path for path in entries if path.resolve() not in self.teacher_files]
        containers = [path for path in entries if path.is_dir() or archives.is_zip(path)]
        is_only_entry = (
            sum(path in containers or has_notebook_name(path.name) for path in entries) == 1
        )
        used_paths = cache(lambda: _paths_used_by_notebooks(folder))
        for entry in entries:
            entry_zipped = zipped or archives.is_zip(entry)
            if platforms.parse(entry.name):
                self._add_entry(entry)
            elif entry in containers and self._is_class(entry, is_only_entry, entry_zipped):
                self._add_class(self._as_folder(entry), entry_zipped)
            elif _is_data(entry) or (_has_only_code_and_data(entry) and entry.name in used_paths()):
                self.shared_files.append(entry.name)
            else:
                self._add_entry(entry)

    def _add_entry(self, entry: Path) -> None:
        if export := platforms.parse(entry.name):
            key = export.platform, export.id or export.student
            student = self.students.setdefault(key, Student(export.student, export))
            student.export = max(export, student.export or export, key=lambda each: each.upload_id)
        else:
            name = entry.name if entry.is_dir() else self._student_name_in(entry.name) or entry.stem
            student = self._get_or_add_student(name)
        student.sources.append(entry)

    def _get_or_add_student(self, name: str) -> Student:
        return self.students.setdefault(("", name), Student(name))

    def _student_name_in(self, file: str) -> str:
        """Return a file's name without its extension, copy affixes and the lesson's name."""
        name = _COPY_AFFIX.sub("", re.sub(r"(\.ipynb)?\.\w+$", "", file))
        for lesson in self.lesson_names:
            name = re.sub(rf"(?<![^\W_]){re.escape(lesson)}(?![^\W_])", "", name)
        return name if name == Path(file).stem else name.strip(" _-.")

    def _is_class(self, container: Path, is_only_entry: bool, zipped: bool) -> bool:
        """Return whether a folder or zip contains the work of several students.

        `is_only_entry` is True if no other folder, zip or notebook is beside it.
        """
        paths = _relative_paths(container)
        exports = filter(None, (platforms.parse(part) for path in paths for part in path.parts))
        if len({export.id for export in exports}) > (0 if is_only_entry else 1):
            return True
        work = [
            path.parts for path in paths if has_notebook_name(path.name) or path.suffix == ".zip"
        ]
        common_depth = len(os.path.commonprefix([parts[:-1] for parts in work])) if work else 0
        owners = {
            parts[common_depth]
            if len(parts) > common_depth + 1
            else zipped and self._student_name_in(parts[common_depth])
            for parts in work
        }
        return is_only_entry and len(list(filter(None, owners))) > 1

    def _as_folder(self, container: Path) -> Path:
        if container.is_dir():
            return container
        folder = Path(mkdtemp(dir=self.workspace))
        archives.unpack(container, folder, archives.CLASS_LIMITS)
        return folder


def has_notebook_name(name: str) -> bool:
    """Match .ipynb, also with an extension that a browser added, as in work.ipynb.json."""
    return bool(re.search(r"\.ipynb(\.(json|txt))?$", name, re.IGNORECASE))


def _relative_paths(container: Path) -> list[PurePosixPath]:
    names: Iterable[str] = (
        archives.list_files(container)
        if container.is_file()
        else (file.relative_to(container).as_posix() for file in finding.walk(container))
    )
    paths = map(PurePosixPath, names)
    return [path for path in paths if not any(p.startswith((".", "__")) for p in path.parts)]


def _is_data(entry: Path) -> bool:
    return (
        entry.is_file()
        and entry.suffix.lower() in _DATA_SUFFIXES
        and not has_notebook_name(entry.name)
    )


def _has_only_code_and_data(entry: Path) -> bool:
    files = finding.walk(entry) if entry.is_dir() else [entry]
    return all(file.suffix == ".py" or _is_data(file) for file in files)


def _paths_used_by_notebooks(folder: Path) -> set[str]:
    names = set()
    for path in filter(finding.is_notebook, finding.walk(folder)):
        with suppress(ValueError, OSError):
            names |= scratch.possible_paths(notebooks.code(notebooks.read(path)))
    return {part for name in names for part in name.split("/")}
