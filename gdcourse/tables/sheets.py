"""Read a workbook's cells. pandas' `read_excel` would show errors and formulas as blanks."""

import io
import warnings
import zipfile
from functools import cache, partial
from typing import Any

import pandas as pd

from .cells import UNCALCULATED, filled, number_or_text
from .grid import TOP_ROWS, BodyFormat, Grid, Rows, check_size

MAX_CELLS = 20_000_000  # empty cells count too, since the rows are padded to one width


def grids(raw: bytes, wanted: str | None) -> list[Grid]:
    """Return the wanted sheet, or else all the visible ones."""
    from openpyxl import load_workbook

    load = cache(partial(load_workbook, io.BytesIO(raw), read_only=True))
    try:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        check_size(sum(part.file_size for part in parts), "the workbook expands to")
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
            names = [each.title for each in load().worksheets if each.sheet_state == "visible"]
            if wanted is not None and wanted not in load().sheetnames:
                raise ValueError(f"there is no sheet {wanted!r}, only {str(names)[1:-1]}")
            return [_grid(load, title) for title in ([wanted] if wanted else names)]
    except ValueError:
        raise
    except Exception as error:  # damage shows up in zipfile, zlib, the XML parser or openpyxl
        raise ValueError(f"it is no readable workbook ({error}). Save it as CSV or xlsx") from None


def _grid(load: Any, title: str) -> Grid:
    name, rows, formulas, widest = f"sheet {title!r}", {}, [], 0
    for line, row in _rows(load()[title]):
        rows[line], widest = [number_or_text(cell.value) for cell in row], max(widest, len(row))
        formulas += [(line, j) for j, cell in enumerate(row) if cell.data_type == "f"]
        if len(rows) * widest > MAX_CELLS:
            raise ValueError(f"{name} spans more than the limit of {MAX_CELLS:,} cells")
    saved = dict(_rows(load(data_only=True)[title])) if formulas else {}
    for line, j in formulas:
        cell = saved[line][j]  # one whose result is "" has no value either, but has a type
        is_unsaved = cell.value is None and cell.data_type == "n"
        rows[line][j] = UNCALCULATED if is_unsaved else number_or_text(cell.value)
    rows = {line: row + [""] * (widest - len(row)) for line, row in rows.items() if filled(row)}
    return Grid(
        name, {n: rows[n] for n in [*rows][:TOP_ROWS]}, partial(_read_body, rows), sheet=title
    )


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    return ((line, row) for line, row in enumerate(sheet.iter_rows(), 1) if row)


def _read_body(rows: Rows, form: BodyFormat) -> tuple[pd.DataFrame, Rows]:
    start, skip = form.first_line, form.skip
    lines = pd.Index([line for line in rows if line >= start and line not in skip], name="line")
    return pd.DataFrame([rows[n] for n in lines], lines), {n: rows[n] for n in skip & {*rows}}
