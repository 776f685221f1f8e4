"""Take the rows of data from under the header, without the units and notes around them."""

import re
from itertools import zip_longest
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import decimals
from .cells import UNIT, filled, is_missing, is_number, is_text, is_word
from .grid import BodyFormat, Grid, Rows
from .names import Request, tidied, with_defaults

_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|{UNIT}|[^\W\d]{{1,2}}(/\w+)?|-+")  # (years), kg, m/s
_NO_DECIMAL = "\1"  # while the decimal mark is unknown, pandas has to leave 1.234 as text


class Body(NamedTuple):
    """A table's cells, indexed by line. Numbers with units or thousands are still text."""

    frame: pd.DataFrame
    skipped: set[int]  # the lines of units and notes
    decimal: str
    description: str


def from_frame(given: pd.DataFrame, request: Request, skip: set[int], decimal: str | None) -> Body:
    frame = given.set_axis(list(map(tidied, given.columns)), axis=1)
    frame = frame.reset_index(drop=True).rename_axis("row").drop(index=skip, errors="ignore")
    wanted = _number_columns(frame, request)
    decimal = decimal or decimals.decide([], frame, wanted, _convention(",", request))
    skipped = {row for row in skip if row < len(given)}
    return Body(frame, skipped, decimal, "given, counting its rows from 0")


def from_grid(
    grid: Grid, line: int, has_header: bool, request: Request, skip: set[int], decimal: str | None
) -> Body:
    """Return the table whose header, or else whose first row, is on this line."""
    where = f"{'header on' if has_header else 'no header, from'} line {line}"
    names = grid.top[line] if has_header else with_defaults([""] * len(grid.top[line]))
    under = {n: row for n, row in grid.top.items() if n >= line + has_header}
    skip = skip | _line_of_units(under)
    first_rows = {n: row for n, row in under.items() if n not in skip}
    top = _as_frame(names, first_rows)
    advice = "If those look wrong, pass header=, separator= or encoding="
    wanted = _number_columns(top, request, f" ({grid.description}, {where}). {advice}")

    convention = _convention(grid.separator, request)
    sampled = {*request.candidates(top.columns)[:30], *range(top.shape[1])[:30]}
    evidence = decimals.gather(top.iloc[:, sorted(sampled)])
    likely = decimal or decimals.guess(evidence, wanted, convention) or _NO_DECIMAL
    frame, notes = _read_rows(grid, top, skip, likely, request)
    _check_width(frame, len(names), first_rows)
    decimal = decimal or decimals.decide(evidence, frame, wanted, convention)
    description = f"{grid.description}, decimal {'point' if decimal == '.' else 'comma'}, {where}"
    return Body(frame, notes | {n for n in under if n < top.index[0]}, decimal, description)


def _convention(separator: str | None, request: Request) -> str | None:
    """Return the separator whose usual decimal mark to expect. With like=, a comma carries over."""
    return ";" if request.known_decimal == "," else separator


def _number_columns(frame: pd.DataFrame, request: Request, advice: str = "") -> set[str]:
    """Return the names of the columns that may be read as numbers."""
    columns = {*request.candidates(frame.columns, advice)} - {*request.word_columns(frame.columns)}
    return {*frame.columns[list(columns)].tolist()}


def _line_of_units(rows: Rows) -> set[int]:
    """Return the first line, if it has only units, and one of them heads a column of numbers."""
    first = next(iter(rows.values()), [])
    if all(_UNIT_CELL.fullmatch(str(cell).strip()) for cell in filled(first)):
        for unit, *below in zip_longest(*rows.values(), fillvalue=""):
            if not is_missing(unit) and 2 * sum(map(is_number, below)) > len(filled(below)):
                return {min(rows)}
    return set()


def _as_frame(header: list[Any], rows: Rows) -> pd.DataFrame:
    """Return the first rows as written. The header, or every other line, may end in a separator."""
    if not rows:
        raise ValueError("there are no rows under the header")
    usual = mode(map(len, rows.values()))
    is_padding = not any(filled(row[min(usual, len(header)) :]) for row in [header, *rows.values()])
    width = usual if is_padding else len(header)
    cells = np.array([(row + [""] * width)[:width] for row in [header, *rows.values()]], object)
    return pd.DataFrame(cells[1:], [*rows], list(map(tidied, cells[0])), object)


def _read_rows(
    grid: Grid, top: pd.DataFrame, skip: set[int], decimal: str, request: Request
) -> tuple[pd.DataFrame, set[int]]:
    """Return the rows of data, and the lines of skipped rows and of notes."""
    # A row may lack text at its end, such as a comment. Between spaces, any gap makes it short.
    width = top.shape[1]
    numeric = (j for j in range(width)[::-1] if filled(c := top.iloc[:, j]) and not is_text(c))
    min_width = width if grid.separator == " " else max(next(numeric, 0) + 1, 2)
    word_columns = request.word_columns(top.columns)
    form = BodyFormat(int(top.index[0]), skip, width, min_width, decimal, word_columns)
    frame, rejected = grid.read_body(form)
    end = _end_of_data(frame, request) if width > 1 else len(frame)
    for line, cells in rejected.items():
        is_below = end and line > frame.index[end - 1]
        if not (line in skip or str(cells[0]).startswith("# ") or (is_below and _is_note(cells))):
            sizes = f"line {line} has {len(cells)} cells and the top of the table has {width}"
            if line == top.index[0] and len(cells) == width + 1:
                sizes += ". If the first column holds row names, give it a name too"
            ways = f"or pass separator=, header= or skip=[{line}]"
            raise ValueError(f"{sizes}. Look for a missing or extra {grid.separator!r}, {ways}")
    return frame.iloc[:end].set_axis(top.columns, axis=1), {*frame.index[end:].tolist(), *rejected}


def _end_of_data(frame: pd.DataFrame, request: Request) -> int:
    """Return the number of rows above the notes. A word that other rows have is no note."""
    known, end = {word for words in request.known_words.values() for word in words}, len(frame)
    while end and _is_note(row := filled(frame.iloc[end - 1])) and not any(map(is_number, row)):
        if row[0] in known or frame.iloc[max(end - 200, 0) : end - 1].eq(row[0]).any(axis=None):
            break
        end -= 1
    return end


def _is_note(row: Any) -> bool:
    """Say whether a row's filled cells are one piece of text, or begin like "Source: "."""
    cells = filled(row)
    return is_word(cells[0]) if len(cells) == 1 else bool(re.match(r"# |\w+: ", str(*cells[:1])))


def _check_width(frame: pd.DataFrame, names: int, first_rows: Rows) -> None:
    """Raise if the rows have more or fewer cells than names, since a column could have shifted."""
    if frame.shape[1] > names and len(beyond := frame.iloc[:, names:].dropna(how="all")):
        raise ValueError(f"line {beyond.index[0]} has a value beyond the last name. Correct it")
    longest = max(map(len, first_rows.values()))
    if any(frame.columns[longest:]) and frame.iloc[:, longest:].isna().all(axis=None):
        raise ValueError(
            f"the header has {names} names, and from line {min(first_rows)} on no row has more than"
            f" {longest} cells. Delete the name that has no column"
        )
