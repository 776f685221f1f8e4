"""Create a temporary working folder for a notebook, so that it cannot change the original files."""

import os
import re
import shutil
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from . import finding

Files = Mapping[str, Path | bytes]  # relative path -> a file to copy, or its content
_WORKING_FOLDER = Path("up", "up", "work")  # deep enough for "../data/houses.csv"


def possible_paths(code: str) -> set[str]:
    """Return the possible file names in code: string literals, imports and `%run` targets."""
    quoted = [text for _, text in re.findall(r"""(["'])(.*?)\1""", code)]
    imports = re.findall(r"(?m)(?:^|[;:])[ \t]*(?:import +([\w., ]+)|from +(\w+))", code)
    modules = re.findall(r"\w+", " ".join(imported + source for imported, source in imports))
    scripts = re.findall(r"%run(?: +-\w)* +([\w./-]+)", code)
    source_files = (name + end for name in modules + scripts for end in ("", ".py"))
    return {*quoted, *source_files, *(f"{name}.ipynb" for name in scripts)} - {""}


def collect_files(
    folder: Path, names: Iterable[str], max_files: int, max_bytes: int, omit: Container[str] = ()
) -> dict[str, Path]:
    """Return the files in `folder` that `names` refer to, by relative path.

    A named subfolder is included only if it is within the limits. Otherwise a whole class's folder
    would be copied once for each student. The files that a Python module refers to are included
    too. File names in `omit` are skipped.
    """
    files: dict[str, Path] = {}
    pending = list(seen := set(names))
    for name in pending:
        source, target = folder.resolve() / name, Path(os.path.normpath(_WORKING_FOLDER / name))
        # Unlike Path.exists, os.path.exists does not raise on an overlong or invalid name.
        if target.anchor or ".." in target.parts or not os.path.exists(source):  # noqa: PTH110
            continue
        if source.suffix == ".py" and source.is_file() and source.name not in omit:
            more = (
                possible_paths(source.read_text(encoding="utf-8", errors="replace")) - seen - {"."}
            )
            seen |= more
            pending += more
        for file in (
            _files_if_within_limits(source, max_files, max_bytes) if source.is_dir() else [source]
        ):
            if file.is_file() and file.name not in omit:
                files[Path(os.path.normpath(name / file.relative_to(source))).as_posix()] = file
    return files


@contextmanager
def temporary_folder(files: Files) -> Iterator[Path]:
    """Yield a temporary folder that contains copies of these files."""
    with TemporaryDirectory(prefix="gdcourse-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary).resolve() / _WORKING_FOLDER
        folder.mkdir(parents=True)
        for name, source in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, bytes):
                (folder / name).write_bytes(source)
            else:
                shutil.copyfile(source, folder / name)
        yield folder


def _files_if_within_limits(folder: Path, max_files: int, max_bytes: int) -> list[Path]:
    candidates = (f for f in finding.walk(folder) if not finding.is_notebook(f) and f.is_file())
    files = list(islice(candidates, max_files + 1))
    within = len(files) <= max_files and sum(f.stat().st_size for f in files) <= max_bytes
    return files if within else []
