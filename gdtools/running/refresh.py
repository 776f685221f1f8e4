"""`gdcourse refresh`: run notebooks, and save their outputs with no machine-specific metadata."""

import sys
from pathlib import Path

from . import finding, kernels, notebooks, output

_LANGUAGE = {"name": "python", "pygments_lexer": "ipython3"}


def refresh(paths: list[Path]) -> int:
    """Refresh every notebook that runs cleanly. The exit status is 1 if any does not."""
    status = 0
    for path in finding.find_notebooks(paths):
        try:
            print(f"{path}: {'updated' if _refresh(path) else 'unchanged'}", flush=True)
        except ValueError as error:
            print(f"{path}: not saved, because {error}", file=sys.stderr)
            status = 1
    return status


def _refresh(path: Path) -> bool:
    notebook = notebooks.read(path)
    before = path.read_bytes()
    kernels.execute(notebook, path.parent)
    notebook.metadata.update(kernelspec=notebooks.KERNEL, language_info=_LANGUAGE)
    after = notebooks.encode(notebook)
    output.replace_if_unchanged(path, before, after)
    return after != before
