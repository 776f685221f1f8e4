"""Parse a notebook's code cells into Python statements."""

import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from .statements import Statement, split


@dataclass(frozen=True)
class CodeCell:
    source: str  # as Python, with IPython's magics translated
    statements: list[Statement] = field(default_factory=list)
    error: str = ""  # the error message, if the cell cannot be parsed


Position = tuple[int, int]  # the index of a cell, and of a statement in it


def parse(notebook: NotebookNode) -> dict[int, CodeCell]:
    """Return the notebook's parsed code cells, by cell index."""
    cells = enumerate(notebook.cells)
    return {index: _parse_cell(cell.source) for index, cell in cells if cell.cell_type == "code"}


def statements_by_position(cells: dict[int, CodeCell]) -> dict[Position, Statement]:
    return {
        (i, j): statement
        for i, cell in cells.items()
        for j, statement in enumerate(cell.statements)
    }


@lru_cache(maxsize=512)  # most cells are identical in every student's notebook
def _parse_cell(source: str) -> CodeCell:
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(source)
            return CodeCell(python, split(python))
    except SyntaxError as error:
        return CodeCell(source, error=f"{type(error).__name__}: {error.msg} (line {error.lineno})")
    except (ValueError, RecursionError, MemoryError) as error:
        return CodeCell(source, error=f"{type(error).__name__}: {error}")
