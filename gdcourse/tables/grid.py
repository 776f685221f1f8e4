"""A file's cells, before it is known which of them are the table."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

TOP_ROWS = 200  # the header must be among so many
MAX_BYTES = 256 * 2**20

Rows = dict[int, list[Any]]  # by line, counting from 1


class BodyFormat(NamedTuple):
    """How to parse the rows under the header."""

    first_line: int
    skip: set[int]
    width: int
    min_width: int  # a row may lack the cells after so many, which are text
    decimal: str
    word_columns: list[int]  # kept as written, even if they look like numbers


class Grid(NamedTuple):
    """A sheet, or a text split at one separator.

    `read_body` returns the rows that have the right number of cells, and then the other rows.
    """

    description: str
    top: Rows
    read_body: Callable[[BodyFormat], tuple[pd.DataFrame, Rows]]
    separator: str | None = None
    sheet: str | None = None


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        sizes = f"{-(-size // 2**20):,} MiB, and the limit is {MAX_BYTES // 2**20} MiB"
        raise ValueError(f"{what} {sizes}. Save fewer rows or columns")
