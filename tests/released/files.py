"""Write, run and read the users' files, with no help from the code under test."""

import csv

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook


def notebook_of(sources, **metadata):
    return new_notebook(cells=list(map(new_code_cell, sources)), metadata=metadata)


def save(path, content):
    """Write text or a notebook."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else nbformat.writes(content)
    path.write_text(text, encoding="utf-8")


def run(notebook, folder):
    """Run a notebook on today's code."""
    return NotebookClient(notebook, kernel_name="python3").execute(cwd=folder)


def shown(cell, kind):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
