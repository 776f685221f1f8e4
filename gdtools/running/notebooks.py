"""Read, encode and inspect notebook files."""

from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

MAX_BYTES = 100 * 2**20
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def read(path: Path) -> NotebookNode:
    """Read a notebook, accepting the minor schema violations that JupyterLab accepts."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MiB")
    content = path.read_bytes()
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        if not all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            raise TypeError("a cell has no text")
    except Exception as error:  # a malformed file can make nbformat raise any exception
        raise ValueError(f"{path.name} is not a Jupyter notebook, or is damaged") from error
    return notebook


def encode(notebook: NotebookNode) -> bytes:
    """Serialize a notebook to bytes that are identical on every platform."""
    if notebook.nbformat_minor >= 5:
        _assign_unique_ids(notebook.cells)
    return f"{nbformat.writes(notebook)}\n".encode()


def _assign_unique_ids(cells: list[NotebookNode]) -> None:
    """Replace missing and duplicate cell ids, which some editors write."""
    present, used = {cell.get("id") for cell in cells}, set()
    unused_ids = (name for number in count(1) if (name := f"cell-{number}") not in present)
    for cell in cells:
        if not cell.get("id") or cell.id in used:
            cell.id = next(unused_ids)
        used.add(cell.id)


def clear_outputs(notebook: NotebookNode) -> None:
    """Remove outputs, execution counts, timings and widget state."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
            cell["metadata"].pop("execution", None)


def code(notebook: NotebookNode) -> str:
    """Return the source of all the code cells, joined by newlines."""
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def describe_cell(cell: NotebookNode, index: int) -> str:
    """Return a cell's number, counted from 1 as in JupyterLab, and the start of its first line."""
    first_line = cell.source.strip().partition("\n")[0]
    return f"cell {index + 1} ({first_line[:50]})"


def glossary_notebook(text: str) -> NotebookNode:
    """Wrap the glossary in a notebook, because Jupyter opens a Markdown file as raw text."""
    metadata = {"kernelspec": KERNEL, "gdcourse": {"exercises": []}}
    return new_notebook(cells=[new_markdown_cell(text, id="glossary")], metadata=metadata)
