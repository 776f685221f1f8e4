"""Write CSV for spreadsheets, escaped so that no name or output is read as a formula."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from unicodedata import category

from .result import NotebookResult


def encode(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows([escape_cell(str(value)) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to read UTF-8


def notes_of(result: NotebookResult) -> str:
    return " | ".join(result.notes)


def escape_cell(text: str) -> str:
    """Put an apostrophe before a formula character, at the start or after a semicolon.

    Spreadsheets in some locales split cells at semicolons.
    """
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@])""", r"\1'", printable_line(text))


def printable_line(text: str) -> str:
    """Replace control characters, including newlines, and lone surrogates with spaces."""
    with suppress(UnicodeError):  # repairs a UTF-8 file name decoded in another locale
        text = text.encode(errors="surrogateescape").decode()
    control_or_surrogate = ("Cc", "Cs")
    return "".join(
        " " if category(character) in control_or_surrogate else character for character in text
    )
