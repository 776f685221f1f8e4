"""`read_table`: check its arguments, and open the file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.inputs import as_whole_number
from . import body, grid, sheets, text
from .header import find as find_header
from .names import Request, normalised
from .table import Table, make_table


def read_table(
    path: str | PathLike[str] | pd.DataFrame,
    target: str | None = None,
    features: str | Iterable[str] | None = None,
    *,
    like: Table | None = None,
    words: str | Iterable[str] = (),
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    skip: int | Iterable[int] = (),
    totals: bool = True,
) -> Table:
    """Read the column `target` and the columns `features` of a text file, xlsx file or DataFrame.

    With no `features`, all other columns of numbers are taken. A named column of words becomes
    columns of 0s and 1s, and a target of words becomes class numbers. Totals, and rows that lack a
    value, are dropped, and a printed line says so.

    To read new rows for a fitted model, give `like=` the table that it was fitted to, and no target
    or features. `x` then has the same columns, and `y` is NaN wherever the target is not given.

    The other keywords are needed only when an error asks for one. `words` names columns in which
    every different cell is a word of its own, numbers and blanks too. `decimal` is "." or ",".
    `header` is the line of the names (from 1), or False for none. `skip` lists lines that are not
    data (of a DataFrame, rows from 0). `totals=False` says that no row sums up others.

    >>> from gdcourse import datasets
    >>> read_table(datasets.path("engel"), target="foodexp")
    235 rows: foodexp against income
    Read engel.csv as ASCII text separated by commas, decimal point, header on line 1.
    """
    request = _request(target, features, words, like)
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ","; got {decimal!r}')
    if separator is not None and separator not in [*text.SEPARATORS, *":/~^&#@"]:
        raise ValueError(f'separator must be one sign, such as ";" or "\\t"; got {separator!r}')
    if header is not None and header is not False:
        header = as_whole_number("header (a line number, or False for none)", header, 1)
    is_frame = isinstance(path, pd.DataFrame)
    lines = {as_whole_number("a line in skip", n, 0 if is_frame else 1) for n in _as_list(skip)}
    if is_frame and (encoding, separator, header, sheet) != (None,) * 4:
        raise ValueError("encoding, separator, header and sheet are for files, not a DataFrame")
    if not (is_frame or isinstance(path, str | PathLike)):
        raise ValueError(f"path must be a file's path or a DataFrame; got {type(path).__name__}")
    source = "the DataFrame" if is_frame else Path(path).name
    try:
        if is_frame:
            found = body.from_frame(path, request, lines, decimal)
        else:
            grids = _open(Path(path).expanduser(), encoding, separator, sheet)
            chosen, line = find_header(grids, request, header)
            found = body.from_grid(chosen, line, header is not False, request, lines, decimal)
            del grids, chosen  # They hold the whole text, whose memory can now be reused.
        return make_table(source, found, request, totals)
    except UnicodeError as error:
        raise ValueError(f"{source}: {error}. Save it as CSV or xlsx, or pass encoding=.") from None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{source}: {error}.") from None


def _request(target: Any, features: Any, words: Any, like: Any) -> Request:
    words = [str(name) for name in _as_list(words)]
    if like is None:
        if target is None or isinstance(target, Table):
            raise ValueError("target must name the column to predict, unless you pass like=")
        names = None if features is None else [str(name) for name in _as_list(features)]
        used = {normalised(name) for name in [target, *(words if names is None else names)]}
        if unused := [name for name in words if normalised(name) not in used]:
            raise ValueError(f"words names {unused[0]!r}, so add that to features too")
        return Request(str(target), names, words)
    if not isinstance(like, Table):
        raise ValueError(f"like must be a result of read_table; got {type(like).__name__}")
    if target is not None or features is not None or words:
        raise ValueError("like= already sets the target, features and words, so leave those out")
    known = dict(like.categories), dict(like.units), like.decimal
    return Request(like.target_name, _source_columns(like), [], True, *known)


def _source_columns(table: Table) -> list[str]:
    """Return the names in the file of a table's features: "sex" for "sex=male"."""
    words = {name: each for name, each in table.categories.items() if name != table.target_name}
    sources = {f"{name}={word}": name for name in words for word in words[name]}
    return list(dict.fromkeys([*(sources.get(name, name) for name in table.feature_names), *words]))


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _open(path: Path, encoding: Any, separator: Any, sheet: Any) -> list[grid.Grid]:
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {path.absolute()}")
    grid.check_size(path.stat().st_size, "the file takes")
    raw = path.read_bytes()
    is_workbook = raw.startswith(b"PK\x03\x04")
    return sheets.grids(raw, sheet) if is_workbook else [*text.grids(raw, encoding, separator)]
