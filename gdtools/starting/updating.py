"""Find a learner's outdated lessons and update them, keeping a backup of each."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from ..course_files import GLOSSARY
from ..running import finding, notebooks, output
from . import editions
from .merging import merge_work


def outdated(
    folder: Path, current_lessons: dict[str, NotebookNode]
) -> Iterator[tuple[Path, editions.Origin]]:
    """Yield the outdated lessons directly in a folder, including renamed ones."""
    for path in sorted(folder.iterdir()):
        if finding.is_notebook(path) and not path.name.startswith("."):
            with suppress(ValueError, OSError):  # skip unreadable files
                copy = notebooks.read(path)
                origin = editions.origin(copy, current_lessons)
                if origin and editions.is_outdated(copy, origin, current_lessons):
                    yield path, origin


def update(path: Path, origin: editions.Origin, current_lessons: dict[str, NotebookNode]) -> Path:
    """Replace a copy with the new edition and the learner's work. Return the backup's path.

    The backup is written first, and both writes are atomic.
    """
    before = path.read_bytes()
    after = notebooks.encode(
        merge_work(notebooks.read(path), origin, current_lessons[origin.lesson])
    )
    backup = _back_up(path, before)
    output.replace_if_unchanged(path, before, after)
    return backup


def archive_old_glossary(folder: Path) -> None:
    """Move version 0.1.0's glossary.md to the backups, or `build` would use it as a teacher's."""
    path = folder / GLOSSARY.name
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if editions.fingerprint(text) == editions.first_edition()[GLOSSARY.name]:
        _back_up(path, path.read_bytes())
        path.unlink()


def _back_up(path: Path, content: bytes) -> Path:
    backup_folder = path.with_name(finding.EARLIER_EDITIONS)
    names = (path.name if n == 1 else f"{path.stem} ({n}){path.suffix}" for n in count(1))
    backup = next(
        p for p in map(backup_folder.joinpath, names) if not p.exists() or p.read_bytes() == content
    )
    output.write_atomically(backup, content)
    return backup
