"""Measure how well a row's numbers agree with the sums or means of a block of rows above it.

A block runs from a start to just before a row, and many are compared at once: each function takes
the arrays `rows` and `starts`, and its results have an entry for each column and each block.
Agreement is counted in digits, since n digits agree by chance once in 10**n tries.
"""

from typing import NamedTuple

import numpy as np

from ..core.inputs import Array

NEARBY_ROWS = 16  # how far to look for a repeat of a number


class Agreement(NamedTuple):
    digits: Array
    independent_digits: Array  # those that do not follow from another column's
    disagrees: Array
    varies: Array  # among the block's rows


def could_agree(column: Array, rows: Array, starts: Array) -> Array:
    """Quickly rule out most blocks by one column: the row's number must be close, and no repeat.

    Here `starts` has a row of starts for each of `rows`.
    """
    above, written = column[: rows[-1]], column[rows, None]
    counts = rows[:, None] - starts
    if (is_missing := np.isnan(above)).any():
        counts -= _block_sums(is_missing, rows[:, None], starts).astype(int)
        above = np.where(is_missing, 0, above)
    sums = _block_sums(above, rows[:, None], starts)
    tolerance = _rounding_units(written) * counts  # generous, and quick to test
    agrees = (abs(sums - written) < tolerance) | (abs(sums - written * counts) < tolerance)
    agreeing = np.flatnonzero(agrees.any(axis=1))
    agrees[agreeing[_distances_to_repeats(column[None], rows[agreeing])[0] < np.inf]] = False
    return agrees


def measure(values: Array, rows: Array, starts: Array) -> Agreement:
    above, written = values[: rows.max()].T, values[rows].T
    is_present = above == above
    above = np.where(is_present, above, 0)
    counts, nonzero, sums, squares = (
        _block_sums(each, rows, starts) for each in (is_present, above != 0, above, above**2)
    )
    is_sum, is_mean = _is_within_rounding(written, _rounding_units(written), sums, counts)
    std, place = np.sqrt((squares - sums**2 / counts) / (counts - 1)), _last_places(written)
    # Every digit of a sum is evidence, but of a mean only those in which the block's rows differ.
    for_sum = (is_sum & (nonzero > 1)) * abs(written) / np.fmax(place, 2 * abs(written - sums))
    for_mean = is_mean * std / np.fmax(place, 2 * abs(written - sums / counts))
    # A number that also stands five rows away could have come about once in five tries.
    odds = np.minimum(np.fmax(for_sum, for_mean), _distances_to_repeats(values.T, rows))
    # The next term of a geometric series, such as 8 after 1, 2 and 4, is no surprise at all.
    a, b, c, below = (values[(rows + offset) % len(values)].T for offset in (-1, -2, -3, 1))
    is_geometric = _are_alike(np.array([written / a, a / b, b / c])).all(axis=(0, 1))
    digits = np.log10(np.fmax(odds, 1)) * ~is_geometric

    # Proportional columns agree together, and so do the means of columns that lie on one line.
    is_tied = _are_alike(np.where(is_sum | is_mean, written / a, np.nan))
    is_tied |= _are_alike(np.where(is_mean, (a - b) / (below - b), np.nan))
    rank = digits.argsort(axis=0).argsort(axis=0)
    follows_from_another = (is_tied & (rank[:, None] > rank)).any(axis=1)
    is_given = (written == written) & (counts > 0)
    return Agreement(
        digits, digits * ~follows_from_another, is_given & ~(is_sum | is_mean), is_given & (std > 0)
    )


def _is_within_rounding(written: Array, unit: Array, sums: Array, counts: Array) -> list[Array]:
    """Say whether numbers are the sums, and whether the means, of rows that were rounded too."""
    is_sum = abs(written - sums) < 1.001 * unit * np.minimum(counts / 2, np.sqrt(counts))
    return [is_sum, (abs(written - sums / counts) < 0.999 * unit) & (counts > 1)]


def _are_alike(ratios: Array) -> Array:
    """Compare each of the ratios along the first axis with each other one."""
    return abs(ratios[:, None] / ratios - 1) < 0.002


def _block_sums(columns: Array, rows: Array, starts: Array) -> Array:
    """Add up each block, as the difference of two running totals."""
    running = np.zeros((*columns.shape[:-1], columns.shape[-1] + 1))
    np.cumsum(columns, axis=-1, out=running[..., 1:])
    return running.take(rows, axis=-1) - running.take(starts, axis=-1)


def _distances_to_repeats(columns: Array, rows: Array) -> Array:
    """Return how many rows away each number occurs again, or infinity if it is not nearby."""
    offsets = np.r_[-NEARBY_ROWS:0, 1 : NEARBY_ROWS + 1][:, None]
    others = rows + offsets
    is_inside = (others >= 0) & (others < columns.shape[1])
    is_same = is_inside & (columns[:, others * is_inside] == columns[:, None, rows])
    closeness = (is_same * (NEARBY_ROWS + 1 - abs(offsets)).astype(np.int8)).max(axis=1)
    return np.where(closeness, NEARBY_ROWS + 1 - closeness, np.inf)


def _rounding_units(numbers: Array) -> Array:
    """Return the unit that each number was rounded to, which for 1200 is 1."""
    return np.maximum(np.minimum(_last_places(numbers), 1), 1e-6 * abs(numbers))


def _last_places(numbers: Array) -> Array:
    """Return the place value of the last non-zero digit, among a number's first seven.

    >>> _last_places(np.array([1200, 7, 0.25])).round(9).tolist()
    [100.0, 1.0, 0.01]
    """
    numbers = np.where(abs(numbers) > 0, abs(numbers), 1)
    places = 10 ** (np.floor(np.log10(numbers)) - 6)
    digits = np.rint(numbers / places).astype(np.int32)
    return places * 10.0 ** sum(digits % 10**k == 0 for k in range(1, 7))
