"""Generated tables whose summary rows are known, and honest ones whose rows only look like them."""

from collections import Counter

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("error")
LABELS = ["", "{}", "{} Total", "Total", "{}小计", "Yhteensä {}", "{} jumla", "المجموع", "Mean {}"]
LAYOUTS = ["foot", "top", "sum and mean", "after", "before", "pivot", "nested", "one group"]
TITLES = ["Mean Girls", "Total Recall", "Average Joe", "The Sum of All Fears", "All About Eve"]


def measurements(rng, m, digits):
    """Two to five correlated columns, each written with about so many digits."""
    d = rng.integers(2, 6)
    numbers = np.exp(0.4 * rng.normal(size=(m, d)) + 0.3 * rng.normal(size=(m, 1)))
    return 0.3 * 10**digits * numbers, rng.integers(0, 4, d)


def written(rows, places):
    """The text of a file whose rows are each a label and numbers in units of their last place."""
    lines = [",".join(["name", *(f"x{j}" for j in range(len(places) - 1)), "price"])]
    for label, numbers in rows:
        cells = (f"{number / 10**p:.{p}f}" for number, p in zip(numbers, places))
        lines.append(",".join([label, *cells]))
    return "\n".join(lines)


def with_summaries(seed, layout, digits):
    """Return a file, and the lines of its summaries."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(3, rng.choice([6, 12, 100]), 2 * rng.integers(2, 5))
    numbers, places = measurements(rng, sizes.sum(), digits)
    numbers = numbers.round() if rng.random() < 0.7 else numbers  # or added up before rounding
    groups, pattern = np.split(numbers, sizes.cumsum()[:-1]), rng.choice(LABELS)
    is_mean = [np.False_, np.True_, rng.random(len(places)) < 0.5][rng.choice([0, 0, 1, 2])]
    rows, marked = [], []

    def summary(block, is_mean=is_mean):
        marked.append(len(rows) + 2)
        values = np.where(is_mean, block.mean(axis=0), block.sum(axis=0))
        rows.append((pattern.format(f"group {len(rows)}"), values))

    if layout == "top":
        summary(numbers)
    for n, group in enumerate(groups):
        if layout in ("before", "pivot"):
            summary(group)
        rows += [(f"item {len(rows) + i}", row) for i, row in enumerate(group)]
        if layout in ("after", "nested") or (layout == "one group" and n == 1):
            summary(group)
        if layout == "nested" and n % 2:
            summary(np.vstack(groups[n - 1 : n + 1]))
    if layout in ("foot", "pivot", "nested"):
        summary(numbers)
    if layout == "sum and mean":
        for each in rng.permutation([True, False]):
            summary(numbers, each)
    return written(rows, places), set(marked)


def honest(seed):
    """Return a file with no summary, of a kind in which rows often add up."""
    rng = np.random.default_rng(seed)
    m = int(rng.choice([4, 6, 12, 40, 300]))
    n, fine = np.arange(1.0, m + 1), rng.uniform(1e3, 1e5, 3)
    numbers, places = measurements(rng, m, rng.integers(1, 6))
    films = rng.normal([70, 110], [8, 15], (m, 2)).round()
    films[2] = films[:2].mean(axis=0)
    imputed = numbers.copy()
    imputed[-1, 0] = imputed[:-1, 0].mean()
    fibonacci = np.round(1.618033988749895 ** n[:30] / 5**0.5)
    kinds = {
        "measurements": numbers,
        "sorted": np.sort(numbers**2, axis=0)[:: rng.choice([1, -1])],
        "small counts": rng.poisson(2, (m, rng.integers(2, 9))),
        "survey": np.clip(3 + rng.normal(size=(m, 1)) + rng.normal(size=(m, 8)) / 2, 1, 5),
        "proportional": np.outer(n, [1, *fine]),
        "orders at one price": np.outer(rng.integers(1, 30, m), [1, *fine.round()]),
        "two temperature scales": np.outer(n % 3 + rng.integers(0, 9, m), [1000, 1800]) + [0, 3217],
        "running totals": numbers.cumsum(axis=0),
        "doubling": np.c_[2 ** n[:20], n[:20]],
        "fibonacci": np.c_[n[:30], fibonacci],
        "duplicates": numbers[np.sort(rng.integers(0, m, m))],
        "mostly zeros": numbers[rng.integers(0, 2, m)] * (rng.random((m, 1)) < 0.4),
        "a mean in a blank": imputed,
        "films": films,
    }
    kind = [*kinds][seed % len(kinds)]
    labels = [f"item {i}" for i in range(m)]
    labels[2] = rng.choice(TITLES) if kind == "films" else labels[2]
    return written(zip(labels, kinds[kind]), rng.integers(0, 3, kinds[kind].shape[1]))


def outcome(read, content, summaries):
    try:
        dropped = set(read(content).dropped)
    except ValueError as error:
        assert "may be a total" in str(error)
        return "asked"
    return "data dropped" if dropped - summaries else "missed" if summaries - dropped else "right"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_summaries_with_many_digits_are_dropped_under_any_label(read, layout):
    outcomes = Counter(outcome(read, *with_summaries(seed, layout, 6)) for seed in range(30))
    assert outcomes == {"right": 30}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_with_few_digits_no_data_are_dropped_in_their_place(read, layout):
    outcomes = Counter(outcome(read, *with_summaries(seed, layout, 3)) for seed in range(15))
    assert not outcomes["data dropped"]


def test_a_sum_that_happens_to_continue_two_rows_ratio_is_found(read):
    assert outcome(read, *with_summaries(345, "before", 6)) == "right"


def test_rows_that_add_up_by_chance_or_by_nature_are_kept(read):
    assert Counter(outcome(read, honest(seed), set()) for seed in range(280)) == {"right": 280}
