"""A notebook as a document: read it, clear it, write it, and look at its cells."""

from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

MAX_BYTES = 100 * 2**20
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def read(path: Path) -> NotebookNode:
    """Read a notebook, forgiving the small departures from the schema that JupyterLab forgives."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MiB")
    content = path.read_bytes()
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        if not all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            raise TypeError("a cell has no text")
    except Exception as error:  # nbformat raises whatever the file's shape happens to cause
        raise ValueError(f"{path.name} is not a Jupyter notebook, or is damaged") from error
    return notebook


def encode(notebook: NotebookNode) -> bytes:
    """Give the bytes of a notebook's file, the same on every system."""
    if notebook.nbformat_minor >= 5:
        _give_ids(notebook.cells)
    return f"{nbformat.writes(notebook)}\n".encode()


def _give_ids(cells: list[NotebookNode]) -> None:
    """Give each cell an id of its own, which some editors fail to do."""
    present, used = {cell.get("id") for cell in cells}, set()
    spare = (name for number in count(1) if (name := f"cell-{number}") not in present)
    for cell in cells:
        if not cell.get("id") or cell.id in used:
            cell.id = next(spare)
        used.add(cell.id)


def clear(notebook: NotebookNode) -> None:
    """Remove all that an earlier run left in a notebook."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
            cell["metadata"].pop("execution", None)


def code(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def describe(cell: NotebookNode, index: int) -> str:
    """Name a cell by its number, as JupyterLab's status bar counts, and by how it begins."""
    first_line = cell.source.strip().partition("\n")[0]
    return f"cell {index + 1} ({first_line[:50]})"


def glossary_notebook(text: str) -> NotebookNode:
    """Make a notebook of it, because Jupyter opens a Markdown file as raw text."""
    metadata = {"kernelspec": KERNEL, "gdcourse": {"exercises": []}}
    return new_notebook(cells=[new_markdown_cell(text, id="glossary")], metadata=metadata)
