"""Find the rows whose numbers are the sums or means of a block of rows next to them.

Evidence is counted in digits: n digits agree by chance once in 10**n tries. A row is a summary if
more digits agree than trying all rows and blocks would explain. Subtotals whose blocks follow one
another form a series, and add their digits together.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.inputs import Array
from . import labels

MAX_BLOCK = 16_384  # rows in a block, unless its summary is labelled or ends the table
_BLOCKS_TRIED = 2**15  # in one pass: a longer stretch of rows is searched for shorter blocks
_DIGITS_NEEDED = 5.3  # by a series that starts at the top of the table
_DIGITS_FOR_ENDING_THE_TABLE = 2
_DIGITS_FOR_LABEL = {labels.MENTION: 3, labels.MEAN: 12, labels.TOTAL: 12}


class Series(NamedTuple):
    """Summaries whose blocks follow one another, and their digits beyond those needed."""

    digits: float
    rows: list[int]


@np.errstate(all="ignore")
def find(values: Array, kinds: Array) -> Array:
    """Return a mask of the summary rows, given the table's numbers and its `labels`."""
    is_summary, remaining = np.zeros(len(values), bool), np.arange(len(values))
    label_digits = np.array([_DIGITS_FOR_LABEL.get(k, 0) for k in range(labels.TOTAL + 1)])[kinds]
    while values.size:  # Once subtotals are taken out, a grand total is next to its block.
        below = _below_their_blocks(values, label_digits)
        above = _below_their_blocks(values[::-1], label_digits[::-1])
        rows = below.rows if below.digits >= above.digits else [-1 - row for row in above.rows]
        if not rows:
            break
        is_summary[remaining[rows]] = True
        values, label_digits, remaining = (
            np.delete(each, rows, axis=0) for each in (values, label_digits, remaining)
        )
    return is_summary


def _below_their_blocks(values: Array, label_digits: Array) -> Series:
    """Work down the table, each time searching the shortest stretch of rows that has a series."""
    digits, rows, first, stretch = 0.0, [], 0, 64
    while first < len(values):
        matches = _matches(values[first:], label_digits[first:], stretch)
        series = _best_series(matches, len(values) - first, follows_a_summary=first > 0)
        if series.rows:
            digits, rows = digits + series.digits, rows + [first + row for row in series.rows]
            first, stretch = rows[-1] + 1, 64
        elif stretch > MAX_BLOCK or first + stretch >= len(values):
            break
        else:
            stretch *= 4
    return Series(digits, rows)


def _best_series(matches: list[tuple[int, int, float]], m: int, follows_a_summary: bool) -> Series:
    """Join matches into the series with the most digits. It has no rows if none has enough."""
    from_top = Series(0 if follows_a_summary else -_DIGITS_NEEDED, [])
    from_anywhere = Series(-_DIGITS_NEEDED - math.log10(10 * m), [])
    ending_before, best = {0: from_top}, Series(0, [])
    for row, start, digits in matches:
        # Another summary or two, of a higher level, may stand before the block.
        gaps = [gap for gap in range(3) if start - gap in ending_before]
        earlier = [
            (ending_before[start - g].digits - g, ending_before[start - g].rows) for g in gaps
        ]
        so_far, rows = max([from_anywhere, *earlier])
        series = Series(so_far + digits, [*rows, row])
        ending_before[row + 1] = max(series, ending_before.get(row + 1, series))
        bonus = max(_DIGITS_FOR_ENDING_THE_TABLE - (m - 1 - row), 0)
        best = max(best, series._replace(digits=series.digits + bonus))
    return best


def _matches(values: Array, label_digits: Array, stretch: int) -> list[tuple[int, int, float]]:
    """Return each row that agrees with a block above it, that block's start, and the digits."""
    rows, starts = _blocks_to_try(label_digits, stretch)
    if len(rows):  # Two columns are enough to rule out nearly every block.
        is_sum, is_mean, *_ = _compare(values[:, :2], rows, starts)
        is_possible = (is_sum | is_mean).any(axis=0)
        rows, starts = rows[is_possible], starts[is_possible]
    if not len(rows):
        return []
    digits, disagrees = _agreeing_digits(values, rows, starts)
    # A label counts as one more column, if the block is all that lies since the last label.
    label = label_digits[rows] * ((starts == 0) | (label_digits[starts - 1] > 0))
    votes, against = (digits >= 1).sum(axis=0) + (label > 0), disagrees.sum(axis=0)
    agreeing, is_copy = digits.sum(axis=0) + label, rows - starts == 1
    lengths_tried = np.log10(5 * np.minimum(rows - starts, len(values) - rows))
    # The total of one row is a copy of it. That is no evidence, but it can carry a series on.
    total = agreeing - against - np.where(is_copy, -1e-9, lengths_tried)
    is_repeated = (values[rows] == values[(rows + 1) % len(values)]).all(axis=1)
    is_possible = np.where(is_copy, ~is_repeated | (label > 0), agreeing > 0.5) & (total > -1)
    kept = is_possible & ((votes > against) | (against == 0))
    return sorted(zip(rows[kept].tolist(), starts[kept].tolist(), total[kept].tolist()))


def _blocks_to_try(label_digits: Array, stretch: int) -> tuple[Array, Array]:
    """Return the rows and starts of short blocks anywhere, and of all that start near the top."""
    m = len(label_digits)
    if stretch > MAX_BLOCK:
        rows, longest = np.union1d(np.flatnonzero(label_digits), range(m - 5, m)), 0
    else:
        rows = np.arange(min(stretch, m))
        longest = min(len(rows), _BLOCKS_TRIED // len(rows))
    starts = np.c_[rows[:, None] - np.arange(1, longest + 1), np.tile(range(3), (len(rows), 1))]
    rows = np.broadcast_to(rows[:, None], starts.shape)
    is_valid = (starts >= 0) & (starts < rows)
    return rows[is_valid], starts[is_valid]


def _compare(values: Array, rows: Array, starts: Array) -> tuple[Array, ...]:
    """Say whether each row's numbers are its block's sums or means, and by how much they miss.

    Like the other arrays below, these have a row for each column and a column for each block.
    """
    columns = values[: rows.max() + 1].T
    written = columns.take(rows, axis=1)
    counts, sums = (_block_sums(each, rows, starts) for each in (columns == columns, columns))
    sum_error, mean_error = abs(written - sums), abs(written - sums / counts)
    unit = np.maximum(np.minimum(_last_places(columns, rows), 1), 1e-6 * abs(written))
    # The rows may have been rounded after they were added up.
    is_sum = sum_error < 1.001 * unit * np.minimum(counts / 2, np.sqrt(counts))
    return is_sum, (mean_error < 0.999 * unit) & (counts > 1), sum_error, mean_error


def _agreeing_digits(values: Array, rows: Array, starts: Array) -> tuple[Array, Array]:
    """Return how many digits of each number agree, and a mask of the numbers that disagree."""
    is_sum, is_mean, sum_error, mean_error = _compare(values, rows, starts)
    columns = values[: rows.max() + 1].T
    written, place = columns[:, rows], _last_places(columns, rows)
    counts, nonzero, sums, squares = (
        _block_sums(each, rows, starts)
        for each in (columns == columns, abs(columns) > 0, columns, columns**2)
    )
    std = np.sqrt((squares - sums**2 / counts) / (counts - 1))
    # Every digit of a sum is evidence, but of a mean only those in which the block's rows differ.
    of_sum = (is_sum & (nonzero > 1)) * abs(written) / np.maximum(place, 2 * sum_error)
    of_mean = is_mean * std / np.maximum(place, 2 * mean_error)
    digits = np.log10(np.fmax(np.fmax(of_sum, of_mean), 1))

    # Proportional columns agree or disagree together, so only the one with fewest digits counts.
    ratios, order = written / columns[:, rows - 1], np.argsort(digits, axis=0).argsort(axis=0)
    is_proportional = abs(ratios[:, None] / ratios - 1) < 1e-3
    digits[(is_proportional & (order[:, None] > order)).any(axis=1)] = 0
    return digits, ~(is_sum | is_mean | np.isnan(written) | (counts == 0))


def _block_sums(columns: Array, rows: Array, starts: Array) -> Array:
    """Add up each column from each start to just before its row, leaving out missing values."""
    running = np.zeros((len(columns), columns.shape[1] + 1))
    np.cumsum(np.where(columns == columns, columns, 0), axis=1, out=running[:, 1:])
    return running.take(rows, axis=1) - running.take(starts, axis=1)


def _last_places(columns: Array, rows: Array) -> Array:
    """Return the place value of the last non-zero digit, among a number's first seven.

    >>> _last_places(np.array([[1200, 7, 0.25]]), np.arange(3)).round(9).tolist()
    [[100.0, 1.0, 0.01]]
    """
    is_wanted = np.zeros(columns.shape[1], bool)
    is_wanted[rows] = True  # many blocks share a row
    numbers = abs(np.nan_to_num(columns[:, is_wanted]))
    places = 10 ** (np.floor(np.log10(np.where(numbers, numbers, 1))) - 6)
    digits = np.rint(numbers / places).astype(int)
    trailing_zeros = sum(digits % 10**k == 0 for k in range(1, 7))
    return (places * 10**trailing_zeros).take(is_wanted.cumsum()[rows] - 1, axis=1)
