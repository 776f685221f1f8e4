"""Find the notebooks in a folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from .output import manifest_name

EARLIER_EDITIONS = "earlier-editions"  # where `start --update` keeps the old notebooks
# These files identify a virtual environment, or the output folder of `build` or `grade`.
_IGNORED_FOLDER_MARKERS = ("pyvenv.cfg", manifest_name("build"), manifest_name("grade"))


def walk(folder: Path) -> Iterator[Path]:
    """Yield the files under a folder, skipping hidden files and the folders that `is_ignored`."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in sorted(folders) if not is_ignored(Path(parent, name))]
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def is_ignored(path: Path) -> bool:
    """Return whether a path is hidden, a cache, a backup, an environment or a command's output."""
    hidden = path.name.startswith((".", "__pycache__", "__MACOSX", EARLIER_EDITIONS))
    return hidden or any((path / marker).exists() for marker in _IGNORED_FOLDER_MARKERS)


def find_notebooks(paths: Iterable[Path]) -> list[Path]:
    """Return the given files and the notebooks under the given folders, without duplicates."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise ValueError(f"{path} does not exist")
        notebooks = [f for f in walk(path) if is_notebook(f)] if path.is_dir() else [path]
        if not notebooks:
            raise ValueError(f"there is no .ipynb file in {path}")
        for notebook in notebooks:
            found.setdefault(os.path.realpath(notebook), notebook)
    return list(found.values())


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"
