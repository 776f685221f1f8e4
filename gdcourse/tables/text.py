"""Split a text file into cells, and keep track of their line numbers."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import chardet
import numpy as np
import pandas as pd

from .cells import MISSING_WORDS, is_number, is_word
from .grid import TOP_ROWS, BodyFormat, Grid, Rows

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_CHARDET_OPTIONS: dict[str, Any]
if hasattr(chardet, "EncodingEra"):  # With every era, a short German header passes for Icelandic.
    _COPIES, _CHARDET_OPTIONS = 1, {"encoding_era": chardet.EncodingEra.MODERN_WEB}
else:  # Version 5, which Colab has, recognises UTF-8 only after six letters outside ASCII.
    _COPIES, _CHARDET_OPTIONS = 6, {}
_CSV_OPTIONS = {"skipinitialspace": True, "keep_default_na": False, "na_values": MISSING_WORDS}
if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):  # or it reads only 17 digits
    _CSV_OPTIONS["float_precision"] = "round_trip"


def grids(raw: bytes, encoding: str | None, separator: str | None) -> Iterator[Grid]:
    """Yield the text as each separator would split it."""
    # chardet gets worse as digits are added, so it sees only the other characters.
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(raw)), 0 if raw.isascii() else 1000)
    sample = b"".join(lines).translate(None, b"0123456789") or raw[:1000]
    encoding = (
        encoding or chardet.detect(sample * _COPIES, **_CHARDET_OPTIONS)["encoding"] or "utf-8"
    )
    try:  # UTF-8 is checked later, as its cells are read.
        text = raw if encoding in ("utf-8", "ascii") else raw.decode(encoding).encode()
    except LookupError as error:
        raise UnicodeError(error) from None
    if (nul := text.find(b"\0")) >= 0:  # pandas would end the cell there
        raise UnicodeError(f"line {len(text[: nul + 1].splitlines())} has a NUL byte")
    text = text.removeprefix("\ufeff".encode())
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
    source, name = io.BytesIO(text), "ASCII" if raw.isascii() else encoding.upper()
    first_lines = [*source.readlines(50_000), *islice(source, 2)]  # few, if they are wide
    top = b"".join(first_lines[:TOP_ROWS])
    for each in separator or SEPARATORS:
        description = f"{name} text separated by {SEPARATORS.get(each, repr(each))}"
        rows = _top_rows(top, each)
        if _has_unnamed_row_names(top, rows, each):
            rows[min(rows)].insert(0, "")
            description += ", with row names"
        yield Grid(description, rows, partial(_read_body, text, each), each)


def _single_spaced(text: bytes, separator: str) -> bytes:
    """If columns are aligned with spaces, leave one between cells and none around a line."""
    return re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", text)) if separator == " " else text


def _records(text: bytes, separator: str, start: int, strict: bool) -> Iterator[tuple[int, list]]:
    """Yield each filled row with its first line: a quoted cell may run over several."""
    lines, line = map(bytes.decode, io.BytesIO(text)), start
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            if strict and start + reader.line_num > line + 1 and _swallows_rows(row, separator):
                raise csv.Error("it swallows a line that looks like a row")
            if "".join(row).strip():
                yield line, row
            line = start + reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {line} has a stray or open quotation mark ({error})") from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Say whether a row's lines are alike, as when ditto marks have been taken for quotes."""
    first, *others = (line.split(separator) for line in separator.join(row).split("\n"))
    pairs = (pair for other in others if len(other) == len(first) > 1 for pair in zip(first, other))
    return any(is_number(a) and is_number(b) for a, b in pairs)


def _top_rows(text: bytes, separator: str) -> Rows:
    rows = dict(_records(_single_spaced(text, separator), separator, 1, strict=False))
    if separator == " ":  # NumPy puts # before its header
        rows = {n: row[1:] if row[0] == "#" else row for n, row in rows.items() if row != ["#"]}
    return rows


def _has_unnamed_row_names(text: bytes, rows: Rows, separator: str) -> bool:
    """Say whether the header is one name short because R or pandas wrote row names.

    Any other header that is short could have lost any of its names, so it is left to be refused.
    """
    names, *below = [*rows.values()] or [[]]
    if {len(row) - len(names) for row in below} != {1} or not any(r[-1].strip() for r in below):
        return False
    lines = text.decode().split("\n")
    header, *others = (lines[n - 1] for n in rows)
    first_cells = [row[0] for row in below]
    # A printed table leaves the space above its row names empty.
    indent = len(header) - len(header.lstrip(" "))
    if all(0 <= line.find(cell) <= indent - len(cell) for line, cell in zip(others, first_cells)):
        return separator == " "
    # R quotes all names and no numbers. Between commas, so do others, but only R quotes 1, 2, 3.
    is_quoted = all(line.startswith('"') for line in [header, *others])
    quotes_numbers = all(f'"{cell}"' in others[0] for cell in below[0])
    if not is_quoted or (quotes_numbers and any(map(is_number, below[0][1:]))):
        return False
    are_row_numbers = all(re.fullmatch(r"[1-9]\d*", cell) for cell in first_cells)
    return len(set(first_cells)) == len(below) and (separator.isspace() or are_row_numbers)


def _read_body(text: bytes, separator: str, form: BodyFormat) -> tuple[pd.DataFrame, Rows]:
    """Set aside the rows of the wrong width, which pandas would not report. Parse the others."""
    start, skip, width = form.first_line, form.skip, form.width
    text = _single_spaced(text, separator)
    regular, begin, end = _regular_lines(text, separator, start, width, skip)
    lines, rejected = [], {}
    has_comments = _can_have_comments(text, begin)
    with TemporaryDirectory() as folder:  # pandas reads a file, and only a file, on several cores
        (path := Path(folder, "rows")).write_bytes(memoryview(text)[begin:end])
        with path.open("a", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
            for line, row in _records(text[end:], separator, start + regular, strict=True):
                is_skipped = line in skip or (has_comments and row[0].startswith("# "))
                if not is_skipped and (len(row) == width or _lacks_only_text(row, form)):
                    writer.writerow(row)
                    lines.append(line)
                else:
                    rejected[line] = row
        # In pieces, a column may come as part numbers and part text. A wide file is quicker whole.
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            options = {"names": range(width), "low_memory": width < 100, **_CSV_OPTIONS}
            options["dtype"] = dict.fromkeys(form.word_columns, str) or None
            frame = pd.read_csv(path, sep=separator, decimal=form.decimal, **options)
    frame.index = pd.Index(np.r_[start : start + regular, lines], int, name="line")
    return frame if width < 100 else frame.copy(), rejected  # a copy has its columns in one block


def _can_have_comments(text: bytes, begin: int) -> bool:
    """Say whether "# " starts a comment. If it starts the first row too, it may start a label."""
    return text.find(b"#", begin) > begin


def _lacks_only_text(row: list[str], form: BodyFormat) -> bool:
    """Say whether a short row still has a number in the last column of numbers."""
    if not form.min_width <= len(row) < form.width or row[0].startswith("# "):
        return False
    last = row[form.min_width - 1]
    return bool(last.strip()) and not is_word(last)


def _regular_lines(
    text: bytes, separator: str, start: int, width: int, skip: set
) -> tuple[int, ...]:
    """Count the rows of this width that follow one another from line `start`, without parsing.

    Return their number, and where they begin and end in `text`.
    """
    punctuation = text.translate(None, bytes({*range(256)} - {*f'{separator}"\n'.encode()}))
    punctuation = punctuation.split(b"\n", start - 1)[-1]
    punctuation = re.sub(rb'"[^"\n]*"', b"", punctuation.replace(b'""', b""))
    separators = re.escape(separator.encode() * (width - 1))
    same_width = len(re.findall(rb"\A(?:%b\n)*+" % separators, punctuation)[0]) // width
    regular = min([same_width, *(line - start for line in skip if line >= start)])
    begin, end = sum(map(len, islice(io.BytesIO(text), start - 1))), text.rfind(b"\n") + 1
    if blank := re.compile(rb'\n[ \t"%b]*+\n' % separators[:2]).search(text, begin):
        regular = min(regular, text.count(b"\n", begin, blank.end()) - 1)
    if _can_have_comments(text, begin) and (comment := text.find(b"\n# ", begin)) >= 0:
        regular = min(regular, text.count(b"\n", begin, comment + 1))
    for _ in range(punctuation.count(b"\n") - regular):
        end = text.rfind(b"\n", 0, end - 1) + 1
    return regular, begin, end
