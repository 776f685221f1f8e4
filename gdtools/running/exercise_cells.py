"""Find the exercises that a notebook sets. Grading, publishing and the tests all ask here."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

WARM_UP = "warm_up"  # shows how an exercise works, and counts only if listed or alone
# The cell need not be valid Python.
_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)["']""", re.MULTILINE)
BLANK = re.compile(r"\.\.\.|\bNotImplementedError\b")


@dataclass(frozen=True)
class Task:
    name: str
    listed: bool  # whether the notebook's metadata names it
    cell: int | None  # the one that checks it and is tagged `exercise`, or else has a blank to fill


def set_in(notebook: NotebookNode) -> list[Task]:
    """Return the exercises that the metadata lists, and then the others that a cell checks."""
    listed = notebook.metadata.get("gdcourse")
    listed = listed.get("exercises") if isinstance(listed, dict) else None
    listed = [str(name) for name in listed] if isinstance(listed, list) else []
    cells: dict[str, int | None] = dict.fromkeys(listed)
    for index, cell in enumerate(notebook.cells):
        for name in _CHECK.findall(cell.source) if cell.cell_type == "code" else []:
            known = cells.setdefault(name, None)
            if "exercise" in cell.metadata.get("tags", []) or (
                known is None and BLANK.search(cell.source)
            ):
                cells[name] = index
    return [Task(name, name in listed, index) for name, index in cells.items()]


def defines(text: str, name: str) -> bool:
    """Say whether some text has a line that defines this name, even in a comment."""
    word = re.escape(name)
    return bool(re.search(rf"^[ \t#]*(def +{word} *\(|{word} *=(?!=))", text, re.MULTILINE))
