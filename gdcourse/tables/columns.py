"""Read a table's columns as numbers, and choose those that can be features."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..core.inputs import Array
from ..core.messages import abridged
from . import cells
from .names import Request, positions, with_defaults

MAX_MEASUREMENTS = 8  # columns searched for totals; more would add time, and no certainty
_IDENTIFIER = re.compile(  # id, Student ID, PassengerId, 用户ID, Serial No., rownames, 工号
    r"(?i:(.*[^a-zà-я])?id|(serial|s[rl]?)[ _.]*(no\.?|number)|row[ _.]?(names?|id))"
    r"|.*[a-z]I[dD]|.*([^信序][号號]|번호)"
)
_COUNTER = re.compile(r"(?i)(index|idx|obs|serial|row|(row.?)?(no|nr|num|number)|#|№|序号)\.?")


@dataclass
class Column:
    """A column of the table. Unless it is text it has `values`, with NaN for unusable cells."""

    position: int
    name: str
    is_named: bool  # by the caller
    as_written: bool  # every different cell is a word
    values: Array | None = None
    unit: str = ""
    bad_cells: Any = ()  # those that are neither numbers nor missing, as a Series by line


def read(frame: pd.DataFrame, request: Request, decimal: str) -> list[Column]:
    """Return the columns that may be used, the named ones first."""
    header = frame.columns.tolist()
    names, named = with_defaults(header), request.named(header)
    word_columns, numbers, columns = request.word_columns(header), _already_numbers(frame), []
    for n, j in enumerate(request.candidates(header)):
        name, as_written = named[n] if request.is_like else names[j], j in word_columns
        columns.append(column := Column(j, name, n < len(named) or as_written, as_written))
        if as_written:
            continue
        if j in numbers:
            column.values = numbers[j]
        elif request.is_like or not cells.is_text(frame.iloc[:, j]):
            written = frame.iloc[:, j].rename(name)
            column.values, column.unit, column.bad_cells = cells.read_numbers(written, decimal)
        if request.is_like:
            _check_unit(column, request.known_units.get(name, ""))
    return columns


def _check_unit(column: Column, known: str) -> None:
    """Raise if the unit is not the earlier table's. A % may not be left off: 5% may be 0.05."""
    is_comparable = (column.unit and known) or "%" in (column.unit, known)
    if is_comparable and column.unit != known and not pd.isna(column.values).all():
        now, before = (f"the unit {unit}" if unit else "no unit" for unit in (column.unit, known))
        raise ValueError(f"column {column.name!r} has {now}, and in like= it has {before}")


def _already_numbers(frame: pd.DataFrame) -> dict[int, Array]:
    """Return the columns that pandas holds as numbers, none of them infinite, by position."""
    numeric = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    values = frame.iloc[:, numeric].to_numpy(float, na_value=np.nan).T
    return {j: row for j, row, bad in zip(numeric, values, np.isinf(values).any(axis=1)) if not bad}


def measurements(frame: pd.DataFrame, columns: list[Column]) -> Array:
    """Return the first few columns of numbers that could be added up, whether used or not."""
    numbers = {column.position: column.values for column in columns if column.values is not None}
    unread = sorted({*range(frame.shape[1])} - {column.position for column in columns})[:50]
    numbers |= {unread[j]: each for j, each in _already_numbers(frame.iloc[:, unread]).items()}
    named = {column.position for column in columns if column.is_named}
    useful = (
        v for j, v in numbers.items() if j in named or not _why_an_identifier(frame.columns[j], v)
    )
    return np.reshape(list(islice(useful, MAX_MEASUREMENTS)), (-1, len(frame))).T


def choose(
    frame: pd.DataFrame, columns: list[Column], request: Request, decimal: str
) -> tuple[list[Column], list[tuple[str, str]]]:
    """Return the columns to use, and each other column's name with any reason to leave it out."""
    header, rows = frame.columns.tolist(), frame.iloc[:, columns[0].position].count()
    unnamed = (column for column in columns if not column.is_named)
    reasons = {c.position: _why_left_out(c, header[c.position], rows) for c in unnamed}
    used = [column for column in columns if not reasons.get(column.position)]
    for column in used:
        if len(column.bad_cells):
            message = cells.describe_fault(column.bad_cells, decimal)
            if not column.is_named:
                message += ", or choose other columns with features="
            if cells.is_word(column.bad_cells.iloc[0]) and not request.is_like:
                message += f". If the column holds categories, pass words=[{column.name!r}]"
            raise ValueError(message)
    repeated = [name for name, count in Counter(c.name for c in used).items() if count > 1]
    positions(repeated, header)  # raises, and says which columns share a name

    names = with_defaults(header)
    others = sorted({*range(len(header))} - {column.position for column in used})
    others = [j for j in others if header[j] or cells.filled(frame.iloc[:, j])]  # not a margin
    return used, [(names[j], reasons.get(j, "")) for j in others]


def describe_left_out(left_out: list[tuple[str, str]]) -> str:
    return abridged([f"{name} ({reason})" if reason else name for name, reason in left_out])


def _why_left_out(column: Column, header_name: str, rows: int) -> str:
    """Say why a column is no feature of a target with so many `rows`, or return "" if it is one."""
    if (values := column.values) is None:
        return "text"
    if 2 * (filled := np.count_nonzero(values == values) + len(column.bad_cells)) < rows:
        return f"blank in {len(values) - filled:,} rows" if filled else "empty"
    words = [cell for cell in map(str, column.bad_cells) if cells.is_word(cell)]
    is_mixed = len(words) > (1 if len(values) < 500 else 4)  # too many to be typos
    mixed = f"numbers mixed with text, such as {words[0][:60]!r}" if is_mixed else ""
    return _why_an_identifier(header_name, values) or mixed


def _why_an_identifier(header_name: str, values: Array) -> str:
    """Say why a column's numbers only identify the rows, or return "" if they measure something."""
    if not header_name or header_name.startswith("Unnamed: "):  # an index saved once or twice
        return "no name"
    if _IDENTIFIER.fullmatch(header_name):
        return "identifiers"
    if _COUNTER.fullmatch(header_name) and (np.diff(values[~np.isnan(values)]) == 1).all():
        return "row numbers"
    return ""


def warn_of_identifiers(used: list[Column]) -> list[str]:
    """Return a line that names the features which look like identifiers, whatever their names."""
    names = [c.name for c in used if not c.is_named and _look_like_identifiers(c.values)]
    warning = f"Check {abridged(names)}: every row has its own whole number, as with identifiers."
    return [f"{warning} To leave a column out, name the others in features=."] if names else []


def _look_like_identifiers(values: Any) -> bool:
    """Say whether the first rows have different whole numbers, in a run or of a similar size."""
    if len(values) < 10 or values[0] % 1:
        return False
    sample = values[:1000][~np.isnan(values[:1000])]
    if (sample % 1).any() or len(set(sample)) < max(len(sample), 10):
        return False
    return np.ptp(sample) < max(2 * len(values), sample.min())
