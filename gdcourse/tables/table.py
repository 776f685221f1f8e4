"""Turn a table's cells into arrays, and report everything that was left out or changed."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..core.inputs import Array
from ..core.messages import abridged, counted
from ..datasets import Dataset
from . import columns, labels, summaries, words
from .body import Body
from .columns import Column
from .names import Request


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """Data from a file, with `x` of shape (m, d). Showing it says how the file was read.

    `left_out` names the columns that are not used, and `dropped` has the lines of dropped rows.
    `categories` has the words of each column of words. Of a feature's words, each but the first has
    a column of 0s and 1s. The target's words are numbered from 0. `units` pairs names with units.
    """

    left_out: tuple[str, ...] = ()
    dropped: tuple[int, ...] = ()
    report: tuple[str, ...] = ()
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    units: tuple[tuple[str, str], ...] = ()
    decimal: str = "."

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.report])


def make_table(source: str, body: Body, request: Request, find_totals: bool) -> Table:
    frame = body.frame
    if frame.empty:
        raise ValueError("there are no rows of data")
    candidates = columns.read(frame, request, body.decimal)
    kinds, is_summary = np.zeros(len(frame), np.int8), np.zeros(len(frame), bool)
    if find_totals:
        kinds = labels.classify(frame)
        is_summary = summaries.find(columns.measurements(frame, candidates), kinds)
    is_doubtful = labels.doubtful(kinds, is_summary)
    for column in (each for each in candidates if len(each.bad_cells)):
        # A summary's label may stand in a column of numbers.
        lines = frame.index[is_summary | is_doubtful]
        column.bad_cells = column.bad_cells.drop(lines, errors="ignore")
    used, left_out = columns.choose(frame, candidates, request, body.decimal)
    if len(used) < 2 and not request.is_like:
        reasons = f"Left out: {columns.describe_left_out(left_out) or 'none'}"
        raise ValueError(
            f"no column can be a feature. {reasons}. To use words, name their column in features="
        )
    is_summary |= _incomplete_summaries(frame.index, used, is_doubtful)

    data, merges = _numbers_and_words(frame, used, ~is_summary, request)
    data, incomplete, warnings = _complete_rows(data, request)
    target = data.columns[0]
    categories = request.known_words if request.is_like else words.categories(data, target)
    x = words.one_hot(data.iloc[:, 1:], categories)
    if x.columns.empty:
        raise ValueError(f"no column can be a feature: {data.columns[1]!r} has only one word")

    units = {column.name: column.unit for column in used if column.unit}
    report = [f"Read {source} as {body.description}."]
    report += [words.describe(name, each, name == target) for name, each in categories.items()]
    if units:
        report.append(f"Units: {abridged([f'{name} in {unit}' for name, unit in units.items()])}.")
    if left_out:
        report.append(f"Left out: {columns.describe_left_out(left_out)}.")
    not_data = body.skipped | {*frame.index[is_summary].tolist()}
    for lines, cause in (
        (incomplete, "with a missing value"),
        (not_data, "of units, notes or totals"),
    ):
        if lines:
            report.append(f"Dropped {counted(len(lines), 'row')} {cause}: {_lines(frame, lines)}.")

    # What changes the data is printed too, for someone who never shows the result.
    if dropped := incomplete | not_data:
        share = f"{len(data):,} of {len(data) + len(dropped):,} rows"
        print(f"read_table kept {share}, and dropped {_lines(frame, dropped)}.", *warnings)
    if merges:
        print(*merges)
    values = x.to_numpy(float)
    values.flags.writeable = True  # pandas guards what it shares, but this is already a copy
    return Table(
        values,
        words.class_numbers(data[target], categories.get(target)),
        tuple(x.columns.tolist()),
        target,
        left_out=tuple(name for name, _ in left_out),
        dropped=tuple(sorted(dropped)),
        report=(*report, *warnings, *merges, *columns.warn_of_identifiers(used)),
        categories=categories,
        units=tuple(units.items()),
        decimal=body.decimal,
    )


def _incomplete_summaries(lines: pd.Index, used: list[Column], is_doubtful: Array) -> Array:
    """Return the doubtful rows if each lacks a number, and so is dropped anyway. Otherwise ask."""
    rows = np.flatnonzero(is_doubtful)
    gaps = [np.isnan(column.values[rows]) for column in used if column.values is not None]
    if complete := lines[rows[~np.any([np.zeros(len(rows)), *gaps], axis=0)]].tolist():
        ways = f"To drop such rows, pass skip=[{abridged(complete)}]. If all are data, totals=False"
        raise ValueError(f"{lines.name} {complete[0]} may be a total or other summary. {ways}")
    return is_doubtful


def _numbers_and_words(
    frame: pd.DataFrame, used: list[Column], is_data: Array, request: Request
) -> tuple[pd.DataFrame, list[str]]:
    """Return the used columns, the target first, and a line for each that had spellings merged."""
    nothing = np.full(len(frame), np.nan)
    values = np.array([nothing if column.values is None else column.values for column in used])
    data = pd.DataFrame(values.T, frame.index, [column.name for column in used], copy=False)
    data = data if is_data.all() else data[is_data].copy()
    report = []
    for column in (each for each in used if each.values is None):
        cells = frame.iloc[is_data, column.position].rename(column.name)
        if request.is_like:
            found, merged = words.read_known(cells, request.known_words[column.name])
        else:
            found, merged = words.read_as_written(cells) if column.as_written else words.read(cells)
        data[column.name] = found
        report += [f"In {column.name}, read {abridged(merged)}."] if merged else []
    if request.is_like and request.target not in data:
        data.insert(0, request.target, np.nan)
    return data, report


def _complete_rows(data: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, set, list[str]]:
    """Return the complete rows, the lines of the others and, if those are many, a warning."""
    gaps = data.isna().to_numpy(copy=True)
    gaps[:, 0] &= not request.is_like
    has_gap = gaps.any(axis=1)
    blanks = pd.Series(gaps[has_gap].sum(axis=0), data.columns)
    for name in [] if request.is_like else data.columns[blanks > 0]:
        _check_blank_means_missing(data[name], name != data.columns[0] and bool(request.features))
    lacking = ", ".join(f"{name} ({n:,})" for name, n in blanks.nlargest(5).items() if n)
    if has_gap.all():
        raise ValueError(f"every row lacks a value, in {lacking}. Choose columns with features=")
    warnings = [f"Values are missing in {lacking}."] if has_gap.sum() > 5 + len(data) / 10 else []
    return data[~has_gap], {*data.index[has_gap].tolist()}, warnings


def _check_blank_means_missing(column: pd.Series, is_named_feature: bool) -> None:
    """Ask about a column that holds one word or nothing, or 1 or nothing."""
    is_words = column.dtype == "category"
    if not (is_words or is_named_feature):
        return
    values = column.dropna().unique().tolist()
    if len(values) == 1 and (is_words or values == [1]):
        raise ValueError(
            f"column {column.name!r} holds {values[0]!r} or nothing. Does a blank mean no? Then"
            f" pass words=[{column.name!r}]. If it means unknown, leave the column out"
        )


def _lines(frame: pd.DataFrame, lines: set[int]) -> str:
    return f"{frame.index.name}{'s' if len(lines) > 1 else ''} {abridged(sorted(lines))}"
