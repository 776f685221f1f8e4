"""`gdcourse start`: give the learner their own copy of the lessons, and open it."""

import os
from pathlib import Path

from nbformat import NotebookNode

from gdcourse.core.messages import abridged

from ..course_files import LESSONS
from ..running import notebooks, output
from . import editions, updating


def start(arguments: list[str], launch: bool, update: bool = False) -> int:
    """Copy the missing lessons. `arguments` holds an optional folder and JupyterLab's options."""
    folder, options = _split_arguments(arguments)
    if options and not launch:
        raise ValueError(f"{' '.join(options)} is for JupyterLab, which --no-launch does not open")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder for the lessons")
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Your lessons are in {folder.resolve()}")
    current_lessons = editions.current()
    for name, notebook in current_lessons.items():
        if os.path.lexists(folder / name):
            print(f"  kept your {name}", flush=True)
        else:
            output.write_atomically(folder / name, notebooks.encode(notebook))
            print(f"  copied {name}", flush=True)
    status = (
        _update(folder, current_lessons) if update else _report_outdated(folder, current_lessons)
    )
    if launch:
        from .lab import open_lab

        open_lab(folder.resolve(), options)
    return status


def _report_outdated(folder: Path, current_lessons: dict[str, NotebookNode]) -> int:
    if names := [path.name for path, _ in updating.outdated(folder, current_lessons)]:
        print(f"There is a newer edition of {abridged(names)}.")
        print("Add --update to this command to get it, with your answers.", flush=True)
    return 0


def _update(folder: Path, current_lessons: dict[str, NotebookNode]) -> int:
    status = 0
    for path, origin in updating.outdated(folder, current_lessons):
        try:
            backup = updating.update(path, origin, current_lessons)
            print(f"  updated {path.name}; the old one is {backup.relative_to(folder)}", flush=True)
        except ValueError as error:
            print(f"  did not update {path.name}, because {error}", flush=True)
            status = 1
    updating.archive_old_glossary(folder)
    return status


def _split_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """Return the folder and JupyterLab's options. The folder is the one positional argument."""
    folders, options = [], []
    for before, word in zip(["", *arguments], arguments):
        if word.startswith("-") or _takes_value(before):
            options.append(word)
        else:
            folders.append(word)
    if len(folders) > 1:
        raise ValueError(f"got {folders} for one folder; put a name with spaces in quotes")
    return Path(folders[0]).expanduser() if folders else _default_folder(), options


def _default_folder() -> Path:
    """Return `my-course` if it exists, else the enclosing course folder, else `my-course`."""
    names, default = [path.name for path in LESSONS.glob("*.ipynb")], Path("my-course")
    for folder in [] if default.is_dir() else [Path.cwd(), *Path.cwd().parents]:
        lessons = sum(os.path.lexists(folder / name) for name in names)
        if lessons > len(names) / 3 and folder != LESSONS:  # a few lessons could be stray downloads
            return folder
    return default


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from .lab import flag_names

    return word.lstrip("-") not in flag_names()
