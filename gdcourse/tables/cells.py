"""Read a cell as a number, in the forms that people write, or as a missing value or text."""

import re
from collections import Counter
from itertools import filterfalse
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..core.inputs import Array

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "?", ".", ".."}
MISSING |= {"-", "--", "–", "—"}
# Among words, "None" may be a kind of garage, "Na" sodium, and "-" the opposite of "+".
MISSING_WORDS = {"NaN"} | {
    case(w) for w in MISSING - {"none", "-"} for case in (str.lower, str.upper)
}
UNCALCULATED = "a formula with no saved result"
_FAILED_FORMULA = re.compile(
    rf"{UNCALCULATED}|#[A-Z/0]+[!?]|#{{3,}}|Err:\d+|(?i:[-+]?(inf|infinity|∞))"
)
# Not NFKC, which would turn 10² into 102.
_TO_ASCII = str.maketrans("０１２３４５６７８９．，－−–’\xa0\u202f\u2009", "0123456789.,---'   ")

# Only these units count, because 12A, 3rd, 1 Jan and 5m are not 12, 3, 1 and 5.
CURRENCY = r"[A-Z]{0,2}\$|[€£¥￥₹₺₽₩₪₫₴₱฿元円]|EUR|USD|GBP|CHF|zł|Kč|Ft|kr\.?|руб\.?"
UNIT = rf"{CURRENCY}|%|°[CF]?|[mk]?g|lbs?|[mck]m|(?<=\ )m|[ck]?m[23²³]|ml|min|kWh?"
_SIMPLE = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?", re.ASCII)  # most cells, and quick to match
_WHOLE = {
    ".": r"\d* | [1-9]\d{0,2} (?:,\d\d)* (?:[,'\ ]\d{3})+",  # India writes 12,50,000
    ",": r"\d* | [1-9]\d{0,2} (?:[.'\ ]\d{3})+",
}
_NUMBER = {
    decimal: re.compile(
        rf"""(?P<sign>[-+(]?) (?P<currency>{CURRENCY})? \ ? (?P<inner>[-(]?)
        (?=[{decimal}]?\d) (?!0\d[.,])  # there is a digit, and 01.02 is a date
        (?P<whole>{whole}) (?:[{decimal}](?P<fraction>\d*))? (?P<exponent>[eE][-+]?\d+)?
        \ ? (?P<unit>{UNIT})? (?P<close>\)?)""",
        re.VERBOSE,
    )
    for decimal, whole in _WHOLE.items()
}


def number_or_text(cell: Any) -> Any:
    """Return a number as it is, and anything else, such as a date or True, as text."""
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return cell
    return "" if cell is None else str(cell)


def filled(row: Any) -> list[Any]:
    """Return the cells that are not blank."""
    return [cell for cell in row if cell == cell and str(cell).strip()]  # NaN differs from itself


def parse_number(cell: float | str, decimal: str) -> tuple[float, str] | None:
    """Return a cell's value and unit under this decimal mark, or None if it is no number."""
    if not isinstance(cell, str):
        return float(cell), ""
    if _SIMPLE.fullmatch(cell) and cell[-4:-3] != ".":  # so its point cannot group thousands
        return (float(cell), "") if decimal == "." or "." not in cell else None
    found = _NUMBER[decimal].fullmatch(
        (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()
    )
    if not found:
        return None
    sign, currency, inner, whole, fraction, exponent, unit, close = found.groups("")
    signs = sign + inner + close
    if signs not in ("", "+", "-", "()") or (currency and unit):  # $5 m is five million
        return None
    value = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")
    return (value if signs in ("", "+") else -value), currency + unit


def is_missing(cell: float | str) -> bool:
    return str(cell).strip().lower() in MISSING


def is_number(cell: float | str) -> bool:
    return bool(_SIMPLE.fullmatch(str(cell)) or any(parse_number(cell, mark) for mark in ".,"))


def is_word(cell: Any) -> bool:
    """Say whether a cell is text. A failed formula or an infinity was meant as a number."""
    return not (is_missing(cell) or is_number(cell) or _FAILED_FORMULA.fullmatch(str(cell).strip()))


def is_text(column: pd.Series) -> bool:
    """Say whether most filled cells are words, by a few hundred from all along the column."""
    sample = column.iloc[:: len(column) // 500 + 1].dropna()
    sample = column.dropna() if len(sample) < 100 else sample
    cells = list(map(str, sample.tolist()))
    others = Counter(filterfalse(_SIMPLE.fullmatch, cells))
    present = len(cells) - sum(count for cell, count in others.items() if is_missing(cell))
    words = sum(count for cell, count in others.items() if is_word(cell))
    return column.dtype == "category" or 2 * words > present


def distinct(column: pd.Series) -> tuple[Array, list[Any]]:
    """Return a code for each cell and the cell for each code, so that each is read only once."""
    if column.dtype == object:  # True equals 1, and a list has no hash
        column = column.map(number_or_text, na_action="ignore")
    codes, cells = pd.factorize(column)
    return np.where(codes < 0, len(cells), codes), [*map(number_or_text, cells.tolist()), ""]


def read_numbers(column: pd.Series, decimal: str) -> tuple[Array, str, pd.Series]:
    """Return the values (NaN where missing), the usual unit, and the cells that are unusable."""
    codes, cells = distinct(column)
    readings = (parse_number(cell, decimal) or (np.nan, "?") for cell in cells)
    values, units = map(np.array, zip(*readings))
    tally = Counter(units[codes][np.isfinite(values[codes])].tolist())
    unit = max(tally, key=lambda unit: (tally[unit], unit == ""), default="")
    is_bad = (units != unit) | np.isinf(values)
    is_reported = is_bad & ~np.array([*map(is_missing, cells)])
    return np.where(is_bad, np.nan, values)[codes], unit, column[is_reported[codes]]


def describe_fault(bad_cells: pd.Series, decimal: str) -> str:
    """Point to the first of these cells, and say how to put it right."""
    cell, line = number_or_text(bad_cells.iloc[0]), bad_cells.index[0]
    place = f"{bad_cells.index.name} {line}, column {bad_cells.name!r}, has"
    shown, found = f"{place} {str(cell)[:60]!r}", parse_number(cell, decimal)
    if cell == UNCALCULATED:
        return f"{place} {cell}. Open the workbook in a spreadsheet program and save it again"
    if found and np.isfinite(found[0]):
        return f"{shown}. Write the column's numbers all with the same unit or with none"
    if not found and is_number(cell):
        return f"{shown}, but the decimal mark is {decimal!r}. Correct the cell, or pass decimal="
    return f"{shown}, not a finite number. Correct or empty it, or pass skip=[{line}]"
