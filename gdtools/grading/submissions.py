"""Work out who handed in what, from a platform's export or from plain folders."""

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
from .platforms import Export

# As Jupyter, a browser, Windows, macOS, students and Colab name a copy.
_COPY = re.compile(
    r"(?i)(-copy\d+| ?\(\d+\)| - copy| copy( \d+)?|[-_ ](v\d+|final|resubmi\w+))+$|^copy[ _]of[ _]"
)
_DATA = {".csv", ".tsv", ".txt", ".json", ".md", ".xlsx", ".xls", ".npy", ".npz", ".ini", ".db"}


@dataclass
class Student:
    name: str
    export: Export | None = None  # of their newest file, if a platform named it
    sources: list[Path] = field(default_factory=list)  # their files, folders and zips


@dataclass
class Roster:
    """Collects the students. Zips of a class are unpacked under `workspace`."""

    workspace: Path
    lessons: Sequence[str]  # file names, without their ending, that say nothing of who wrote them
    teachers: Sequence[Path]  # the teacher's own files, in case they lie among the submissions
    students: dict[tuple[str, str], Student] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)

    def add(self, paths: Sequence[Path]) -> None:
        """Take each path as a class, unless all that it holds is one student's notebook."""
        alone = []
        for path in paths:
            if not path.exists():
                raise ValueError(f"{path} does not exist")
            if not (path.is_dir() or archives.is_zip(path)) or platforms.parse(path.name):
                self._add_entry(path)
                continue
            folder = self._opened(path)
            direct = [file for file in folder.iterdir() if is_notebook(file.name)]
            if direct and not self._is_class(folder, sole=True, zipped=True):
                alone.append((path, folder, max(self._owner(file.name) for file in direct)))
            else:
                self._add_class(folder, zipped=folder != path)
        for path, folder, owner in alone:
            if owner and (len(paths) == 1 or ("", owner) in self.students):
                self._add_class(folder, zipped=False)
            else:
                self._student(path.resolve().name.removesuffix(".zip")).sources.append(folder)

    def _add_class(self, folder: Path, zipped: bool) -> None:
        entries = [path for path in sorted(folder.iterdir()) if not finding.is_clutter(path)]
        entries = [path for path in entries if path.resolve() not in self.teachers]
        containers = [path for path in entries if path.is_dir() or archives.is_zip(path)]
        sole = sum(path in containers or is_notebook(path.name) for path in entries) == 1
        named = cache(lambda: _named_by_notebooks(folder))
        for entry in entries:
            inner = zipped or archives.is_zip(entry)
            if platforms.parse(entry.name):
                self._add_entry(entry)
            elif entry in containers and self._is_class(entry, sole, inner):
                self._add_class(self._opened(entry), inner)
            elif _is_data(entry) or (_could_be_shared(entry) and entry.name in named()):
                self.passed_over.append(entry.name)
            else:
                self._add_entry(entry)

    def _add_entry(self, entry: Path) -> None:
        if export := platforms.parse(entry.name):
            key = export.platform, export.id or export.student
            student = self.students.setdefault(key, Student(export.student, export))
            student.export = max(export, student.export or export, key=lambda each: each.serial)
        else:
            name = entry.name if entry.is_dir() else self._owner(entry.name) or entry.stem
            student = self._student(name)
        student.sources.append(entry)

    def _student(self, name: str) -> Student:
        return self.students.setdefault(("", name), Student(name))

    def _owner(self, file: str) -> str:
        """Return what is left of a file's name without its ending, a copy's mark and the lesson."""
        name = _COPY.sub("", re.sub(r"(\.ipynb)?\.\w+$", "", file))
        for lesson in self.lessons:
            name = re.sub(rf"(?<![^\W_]){re.escape(lesson)}(?![^\W_])", "", name)
        return name if name == Path(file).stem else name.strip(" _-.")

    def _is_class(self, container: Path, sole: bool, zipped: bool) -> bool:
        """Tell a class from one student's folder or zip. `sole` says that it has no neighbours."""
        paths = _listing(container)
        exports = filter(None, (platforms.parse(part) for path in paths for part in path.parts))
        if len({export.id for export in exports}) > (0 if sole else 1):
            return True
        work = [path.parts for path in paths if is_notebook(path.name) or path.suffix == ".zip"]
        shared = len(os.path.commonprefix([parts[:-1] for parts in work])) if work else 0
        owners = {
            parts[shared] if len(parts) > shared + 1 else zipped and self._owner(parts[shared])
            for parts in work
        }
        return sole and len(list(filter(None, owners))) > 1

    def _opened(self, container: Path) -> Path:
        if container.is_dir():
            return container
        folder = Path(mkdtemp(dir=self.workspace))
        archives.unpack(container, folder, archives.A_CLASS)
        return folder


def is_notebook(name: str) -> bool:
    """A browser may add an ending of its own, as in work.ipynb.json."""
    return bool(re.search(r"\.ipynb(\.(json|txt))?$", name, re.IGNORECASE))


def _listing(container: Path) -> list[PurePosixPath]:
    names: Iterable[str] = (
        archives.names_in(container)
        if container.is_file()
        else (file.relative_to(container).as_posix() for file in finding.walk(container))
    )
    paths = map(PurePosixPath, names)
    return [path for path in paths if not any(p.startswith((".", "__")) for p in path.parts)]


def _is_data(entry: Path) -> bool:
    return entry.is_file() and entry.suffix.lower() in _DATA and not is_notebook(entry.name)


def _could_be_shared(entry: Path) -> bool:
    files = finding.walk(entry) if entry.is_dir() else [entry]
    return all(file.suffix == ".py" or _is_data(file) for file in files)


def _named_by_notebooks(folder: Path) -> set[str]:
    names = set()
    for path in filter(finding.is_notebook, finding.walk(folder)):
        with suppress(ValueError, OSError):
            names |= scratch.named_in(notebooks.code(notebooks.read(path)))
    return {part for name in names for part in name.split("/")}
