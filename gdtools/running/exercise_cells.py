"""Find the exercises in a notebook, and the cell that holds each one."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

WARM_UP = "warm_up"  # a demonstration, graded only if it is listed or is the only exercise
# A regular expression, because the cell may have a syntax error.
_CHECK_CALL = re.compile(r"""^[^#\n]*\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)["']""", re.MULTILINE)
PLACEHOLDER = re.compile(r"\.\.\.|\bNotImplementedError\b")


@dataclass(frozen=True)
class NotebookExercise:
    name: str
    listed: bool  # whether the notebook's metadata names it
    # The index of the cell that checks it and has the tag `exercise`, or else a placeholder.
    cell: int | None


def find_exercises(notebook: NotebookNode) -> list[NotebookExercise]:
    """Return the exercises listed in the metadata, then the others passed to `gd.check`."""
    listed = notebook.metadata.get("gdcourse")
    listed = listed.get("exercises") if isinstance(listed, dict) else None
    listed = [str(name) for name in listed] if isinstance(listed, list) else []
    cells: dict[str, int | None] = dict.fromkeys(listed)
    for index, cell in enumerate(notebook.cells):
        for name in _CHECK_CALL.findall(cell.source) if cell.cell_type == "code" else []:
            known = cells.setdefault(name, None)
            if "exercise" in cell.metadata.get("tags", []) or (
                known is None and PLACEHOLDER.search(cell.source)
            ):
                cells[name] = index
    return [NotebookExercise(name, name in listed, index) for name, index in cells.items()]


def defines_name(text: str, name: str) -> bool:
    """Return whether a line of the text defines or assigns this name, even in a comment."""
    word = re.escape(name)
    return bool(re.search(rf"^[ \t#]*(def +{word} *\(|{word} *=(?!=))", text, re.MULTILINE))
