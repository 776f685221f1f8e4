"""Decide whether a table has a decimal point or a decimal comma.

A cell such as 1,5 or 1,234.5 is clear: it allows only one mark. A cell such as 1.234 is ambiguous.
The mark is that of most clear cells, but a few typos never turn other cells into thousands.
"""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from .cells import CURRENCY, is_text, parse_number

_USUAL: dict[str | None, str] = {",": ".", ";": ","}  # by separator
_POINT_CURRENCY = r"^[-( ]*(US)?[$£¥￥₹]"  # these are written with a decimal point
_DOLLARS = re.compile(rf"{_POINT_CURRENCY}[-( ]*\d+,\d{{3}}\b")  # $516,300 is no fraction
_WHOLE = re.compile(r"\D*[1-9]\d*\D*")
_GROUPED = re.compile(rf"\d[.,]\d+[.,]\d|{_DOLLARS.pattern}")


class Evidence(NamedTuple):
    """A cell whose value depends on the decimal mark."""

    line: int
    column: str
    cell: str
    mark: str | None  # None if the cell is ambiguous
    suggests_thousands: bool


def gather(rows: pd.DataFrame) -> list[Evidence]:
    """Return the evidence among those numbers that are still text."""
    evidence = []
    for name, column in rows.select_dtypes(exclude="number").items():
        cells = {} if is_text(column) else column.to_dict()
        cells = {line: cell for line, cell in cells.items() if isinstance(cell, str)}
        has_whole = any(map(_WHOLE.fullmatch, cells.values()))
        for line, cell in (each for each in cells.items() if not each[1].isdigit()):
            if (point := parse_number(cell, ".")) != (comma := parse_number(cell, ",")):
                mark = "," if not point else "." if not comma or _DOLLARS.match(cell) else None
                is_suggestive = not mark and _suggests_thousands(cell, has_whole)
                evidence.append(Evidence(line, name, cell, mark, is_suggestive))
    return evidence


def _suggests_thousands(cell: str, column_has_whole_numbers: bool) -> bool:
    """Say whether three decimals would be odd: in money, or as 95.000 beside a bare 950."""
    is_money = re.search(CURRENCY, cell) and not re.match(_POINT_CURRENCY, cell)
    return bool(is_money or (column_has_whole_numbers and re.search(r"\.000", cell)))


def guess(evidence: list[Evidence], wanted: set[str], separator: str | None) -> str | None:
    """Return the mark of most clear cells. With none, a point between commas is usually decimal."""
    if marks := [each.mark for each in _clear(evidence, wanted, separator)]:
        return max(".,", key=marks.count)
    if any(each.suggests_thousands for each in evidence if each.column in wanted):
        return None
    return "." if separator == "," and any("." in each.cell for each in evidence) else None


def decide(
    at_top: list[Evidence], frame: pd.DataFrame, wanted: set[str], separator: str | None
) -> str:
    """Return the mark of the whole table, which was parsed by the `guess` at its top, or raise."""
    unparsed = gather(frame.loc[:, frame.columns.isin(wanted)])
    evidence = list(dict.fromkeys(at_top + unparsed))
    mark = guess(at_top, wanted, separator) or guess(evidence, wanted, separator)
    ambiguous = [each for each in unparsed if not each.mark and not (mark and mark in each.cell)]
    clear = [each for each in _clear(evidence, wanted, separator) if each.mark == mark]
    if not ambiguous or _settles(clear, ambiguous, mark == _USUAL.get(separator)):
        return mark or "."
    shown = [*clear[:1], ambiguous[0]]
    places = (f"{frame.index.name} {e.line}, column {e.column!r}, has {e.cell!r}" for e in shown)
    values = (
        f'{n[0]:g} with decimal="{m}"' for m in ".," if (n := parse_number(ambiguous[0].cell, m))
    )
    advice = "Correct the odd cell, or pass" if clear else "No other cell tells, so pass"
    raise ValueError(f"{', but '.join(places)}: {' or '.join(values)}. {advice} the right one")


def _clear(evidence: list[Evidence], wanted: set[str], separator: str | None) -> list[Evidence]:
    """Return the wanted columns' clear cells. Other columns can only confirm the usual mark."""
    clear = [each for each in evidence if each.mark and each.column in wanted]
    return clear or [each for each in evidence if each.mark and each.mark == _USUAL.get(separator)]


def _settles(clear: list[Evidence], ambiguous: list[Evidence], is_usual_mark: bool) -> bool:
    """Say whether the clear cells group their own thousands, or are too many to be typos."""
    counts, against = (Counter(each.column for each in cells) for cells in (clear, ambiguous))
    credible = sum(
        n for name, n in counts.items() if n > min(against[name], 2 + against[name] // 10)
    )
    needed = min(len(ambiguous), (1 if is_usual_mark else 3) + len(ambiguous) // 10, 20)
    return credible >= needed or any(_GROUPED.search(each.cell) for each in clear)
