"""Find the rows whose numbers are the sums or means of a block of rows next to them.

A row is a summary if more digits agree than chance would explain, given how many rows and blocks
are tried. Subtotals whose blocks follow one another form a series, and add their digits together.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.inputs import Array
from . import agreement, labels

_STRETCHES = 256, 2048, math.inf  # rows searched at once; in the last, only those that stand out
_BLOCKS_TRIED = 2**15  # in one pass: a longer stretch of rows is searched for shorter blocks
_DIGITS_NEEDED = 5.3  # by a series that starts at the top of the table
_DIGITS_FOR_ENDING_THE_TABLE = 2
_DIGITS_FOR_LABEL = np.zeros(labels.TOTAL + 1, np.int8)
_DIGITS_FOR_LABEL[[labels.MENTION, labels.MEAN, labels.TOTAL]] = 3, 12, 12


class Series(NamedTuple):
    """Summaries whose blocks follow one another, and their digits beyond those needed."""

    digits: float
    rows: list[int]


@np.errstate(all="ignore")
def find(values: Array, kinds: Array) -> Array:
    """Return a mask of the summary rows, given the table's numbers and its `labels`."""
    is_summary, remaining = np.zeros(len(values), bool), np.arange(len(values))
    label_digits = _DIGITS_FOR_LABEL[kinds]
    while values.size:  # Once subtotals are taken out, a grand total is next to its block.
        below = _below_their_blocks(values, label_digits)
        above = _below_their_blocks(values[::-1], label_digits[::-1])
        rows = below.rows if below.digits >= above.digits else [-1 - row for row in above.rows]
        if not rows:
            break
        is_summary[remaining[rows]] = True
        values, label_digits = np.delete(values, rows, axis=0), np.delete(label_digits, rows)
        remaining = np.delete(remaining, rows)
    return is_summary


def _below_their_blocks(values: Array, label_digits: Array) -> Series:
    """Work down the table, each time searching the shortest stretch of rows that has a series."""
    found = Series(0, [])
    while (first := found.rows[-1] + 1 if found.rows else 0) < len(values):
        left = len(values) - first
        for stretch in _STRETCHES:
            matches = _matches(values[first:], label_digits[first:], stretch)
            series = _best_series(matches, left, follows_a_summary=first > 0)
            if series.rows or stretch >= left:
                break
        if not series.rows:
            break
        found.rows.extend(first + row for row in series.rows)
        found = found._replace(digits=found.digits + series.digits)
    return found


def _best_series(matches: list[tuple[int, int, float]], m: int, follows_a_summary: bool) -> Series:
    """Join matches into the series with the most digits. It has no rows if none has enough."""
    from_top = Series(0 if follows_a_summary else -_DIGITS_NEEDED, [])
    from_anywhere = Series(-_DIGITS_NEEDED - math.log10(m), [])
    ending_before, best = {0: from_top}, Series(0, [])
    for row, start, digits in matches:
        # Another summary or two, of a higher level, may stand before the block.
        earlier = {gap: ending_before.get(start - gap, from_anywhere) for gap in range(3)}
        so_far, rows = max(from_anywhere, *((s.digits - gap, s.rows) for gap, s in earlier.items()))
        series = Series(so_far + digits, [*rows, row])
        ending_before[row + 1] = max(series, ending_before.get(row + 1, series))
        bonus = _DIGITS_FOR_ENDING_THE_TABLE * (row == m - 1)
        if digits + bonus > 1 or row - start == 1:  # nothing after it would confirm a weak end
            best = max(best, series._replace(digits=series.digits + bonus))
    return best


def _matches(values: Array, label_digits: Array, stretch: float) -> list[tuple[int, int, float]]:
    """Return each row that agrees with a block above it, that block's start, and the digits."""
    rows, starts = _likely_blocks(values, label_digits, stretch)
    if not len(rows):
        return []
    # A label counts as one more column, if the block is all that lies since the last label.
    label = label_digits[rows] * ((starts == 0) | (label_digits[starts - 1] > 0))
    found = agreement.measure(values, rows, starts)
    against, is_copy = found.disagrees.sum(axis=0), (rows - starts == 1) & _is_copy(values, rows)
    digits = found.independent_digits.sum(axis=0) + label - against
    digits -= np.where(is_copy, -1e-9, np.log10(5 * np.minimum(rows - starts, len(values) - rows)))
    # At least half of the columns must agree, and not one alone unless the others are constant.
    clearly, somewhat = ((found.digits >= least).sum(axis=0) + (label > 0) for least in (1, 0.3))
    is_match = (clearly >= np.maximum(against, 2)) | (against == 0)
    is_match &= somewhat >= np.clip(found.varies.sum(axis=0), 1, 2)
    is_match |= is_copy
    kept = is_match & (digits > -1)
    return sorted(zip(rows[kept].tolist(), starts[kept].tolist(), digits[kept].tolist()))


def _is_copy(values: Array, rows: Array) -> Array:
    """Say whether each row repeats the one before it, once, as the total of one row does.

    That is no evidence of a total, but it can carry a series on.
    """
    before, row, after = (values[(rows + offset) % len(values)] for offset in (-1, 0, 1))
    is_equal = ((row == before) | np.isnan(row)).all(axis=1) & (row == before).any(axis=1)
    return is_equal & (row != after).any(axis=1)


def _likely_blocks(values: Array, label_digits: Array, stretch: float) -> tuple[Array, Array]:
    """Try short blocks anywhere, and all from near the top. Return the likely rows and starts."""
    columns = _two_varied_columns(values)
    if stretch < math.inf:
        rows = np.arange(int(min(stretch, len(values))))
        longest = min(len(rows), _BLOCKS_TRIED // len(rows))
    else:
        rows, longest = _rows_that_stand_out(columns, label_digits), 1
    starts = np.c_[rows[:, None] - np.arange(1, longest + 1), np.tile(range(3), (len(rows), 1))]
    is_block = (starts >= 0) & (starts < rows[:, None])
    starts *= is_block

    is_likely = np.zeros_like(is_block)
    is_likely[label_digits[rows] > 0] = True
    for column in columns:
        is_likely |= agreement.could_agree(column, rows, starts)
    is_likely[:, 0] |= _is_copy(values, rows)
    i, k = np.nonzero(is_likely & is_block)
    return rows[i], starts[i, k]


def _two_varied_columns(values: Array) -> list[Array]:
    """Return the first two columns in which most numbers differ, or else the nearest to that."""
    top = values[:100].T.tolist()
    variety = [min(len({n for n in column if n == n}), len(column) / 2) for column in top]
    return [values[:, j] for j in np.argsort(np.negative(variety), kind="stable")[:2]]


def _rows_that_stand_out(columns: list[Array], label_digits: Array) -> Array:
    """Return the last rows, and the first of those with labels or with unusually large numbers."""
    stands_out = label_digits > 0
    for column in columns:
        stands_out |= abs(column) > 10 * np.fmax.reduce(abs(column[:100]))
    m = len(stands_out)
    return np.union1d(np.flatnonzero(stands_out)[:1000], range(m - 5, m))
