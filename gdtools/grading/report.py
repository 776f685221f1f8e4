"""Format the results of `check`, as terminal text and as a CSV gradebook."""

import csv
import io
import sys
from itertools import count, zip_longest
from pathlib import Path
from textwrap import wrap

from gdcourse.checking.display import NOT_TRIED, PASSED, UNMARKED, WRONG

from . import gradebook
from .gradebook import printable_line
from .result import NotebookResult

STATUSES = (PASSED, WRONG, NOT_TRIED)
_HEADER = ["notebook", *STATUSES]


def as_text(results: dict[str, NotebookResult]) -> str:
    """Return each notebook's verdicts, with the reason for each wrong one, then a summary table."""
    lines = []
    for name, result in results.items():
        if result.verdicts:
            lines += [printable_line(name), *_details(result), ""]
    # The name is the last column, so that wide characters cannot misalign the numbers.
    lines.append("  ".join([*STATUSES, "notebook"]))
    for name, result in results.items():
        counts = [f"{number:{len(status)}}" for status, number in zip(STATUSES, _counts(result))]
        lines.append("  ".join([*counts, printable_line(name)]))
        lines += [" " * 28 + printable_line(note) for note in result.notes]
    return "\n".join(lines)


def _details(result: NotebookResult) -> list[str]:
    lines = []
    for status in (PASSED, UNMARKED, NOT_TRIED):
        if names := [name for name, verdict in result.verdicts.items() if verdict.status == status]:
            lines.append(f"  {status:9}  {printable_line(', '.join(names))}")
    for name, verdict in result.verdicts.items():
        if verdict.status == WRONG:
            lines.append(f"  {verdict.status:9}  {printable_line(name)}")
            for line in verdict.message.splitlines():
                lines += [" " * 15 + part for part in wrap(printable_line(line), 64)]
    return lines


def validate_csv_path(path: Path) -> None:
    """Raise a ValueError if the path is not writable, or holds something other than a gradebook."""
    existed = path.exists()
    is_not_gradebook = path.is_file() and path.stat().st_size and _read_csv(path)[0][:4] != _HEADER
    if is_not_gradebook or path.suffix.lower() in (".ipynb", ".py"):
        raise ValueError(f"--csv {path} could overwrite someone's work: name a new .csv file")
    try:
        path.open("ab").close()
    except OSError as error:
        # Windows locks a file that Excel has open.
        advice = ". If a spreadsheet has it open, close it" if path.is_file() else ""
        raise ValueError(f"cannot write --csv {path}: {error.strerror}{advice}") from None
    if not existed:
        path.unlink()


def write_csv(results: dict[str, NotebookResult], path: Path) -> None:
    """Write the gradebook, keeping added columns. Back up the old file if a value changes."""
    exercises = list(dict.fromkeys(name for each in results.values() for name in each.verdicts))
    header = [*_HEADER, *exercises, "notes"]
    old_header, *old_rows = _read_csv(path) if path.exists() else [[]]
    old = [dict(zip(old_header, row)) for row in old_rows if row]
    old_by_name = {row["notebook"]: row for row in old}
    added = [
        column
        for column in old_header
        if column not in header and not {row.get(column) for row in old} & set(STATUSES)
    ]
    rows = {}
    for name, result in results.items():
        statuses = [result.verdicts[e].status if e in result.verdicts else "" for e in exercises]
        values = [name, *_counts(result), *statuses, gradebook.notes_of(result)]
        cells = [gradebook.escape_cell(str(value)) for value in values]
        old_row = old_by_name.get(cells[0], {})
        rows[cells[0]] = cells + [old_row.get(column, "") for column in added]
    header += added
    new = {(row[0], *cell) for row in rows.values() for cell in zip(header, row)}
    if any(
        value and (row[0], column, value) not in new
        for row in old_rows
        for column, value in zip_longest(old_header, row)
    ):
        _back_up(path)
    with path.open("w", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        csv.writer(file).writerows([header, *rows.values()])


def _back_up(path: Path) -> None:
    """Copy the gradebook, because a value that is about to change may be a teacher's correction."""
    copies = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    copy.write_bytes(path.read_bytes())
    print(f"Some rows have changed, so the earlier gradebook is kept as {copy}", file=sys.stderr)


def _read_csv(path: Path) -> list[list[str]]:
    text = path.read_bytes().decode("utf-8-sig", errors="surrogateescape")
    try:
        return list(csv.reader(io.StringIO(text, newline=""))) or [[]]
    except csv.Error:
        return [[]]


def _counts(result: NotebookResult) -> list[int]:
    statuses: list[str] = [verdict.status for verdict in result.verdicts.values()]
    return [statuses.count(status) for status in STATUSES]
