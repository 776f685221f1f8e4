"""Generated files whose header has fewer or more names than the rows have cells."""

import csv
import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("error")
QUOTING = [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]


def table(rng):
    m = rng.choice([3, 8, 250])
    names = rng.permutation(["price", "area", "age", "rooms"][: rng.integers(3, 5)]).tolist()
    return pd.DataFrame(rng.uniform(1, 99, (m, len(names))).round(2), columns=names)


def as_text(rows, separator, quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


def rows_of(frame):
    return frame.astype(object).to_numpy().tolist()


def damaged(seed):
    """Return a file whose header lost or gained a name, and its true columns."""
    rng = np.random.default_rng(seed)
    truth = table(rng)
    frame, m = truth.copy(), len(truth)
    first = rng.choice(["number", "day", "town"])
    if first != "number":
        frame.insert(
            0, first, np.arange(1, m + 1) if first == "day" else [f"t{i}" for i in range(m)]
        )
    rows, names = rows_of(frame), frame.columns.tolist()
    if rng.random() < 0.3:  # a comment in only some rows
        names.append("note")
        rows = [row + ["damp"] * (i % 3 == 1) for i, row in enumerate(rows)]
    if rng.random() < 0.5:
        names.remove(rng.choice([name for name in names if name != "price"]))
    else:
        names.insert(rng.integers(len(names) + 1), "extra")
    separator = rng.choice([*",;\t| "])
    # Between tabs or spaces, quoted text before bare numbers is exactly how R writes row names.
    quoting = QUOTING[rng.choice([0, 2] if separator.isspace() and first == "town" else 3)]
    return as_text([names, *rows], separator, quoting), truth


def sound(seed):
    """Return a file whose header and rows differ in length for a good reason, and its columns."""
    rng = np.random.default_rng(seed)
    truth, separator = table(rng), rng.choice([*",;\t"])
    names, rows = truth.columns.tolist(), rows_of(truth)

    def from_r(row_names, separator):
        named = ([str(name), *row] for name, row in zip(row_names, rows))
        return as_text([names, *named], separator, csv.QUOTE_NONNUMERIC)

    files = [
        from_r(range(1, 999), rng.choice([*" \t,;"])),
        from_r(range(3, 999, 2), rng.choice([*" \t,;"])),
        from_r((f"car {i}" for i in range(999)), rng.choice([*" \t"])),
        truth.to_string(),
        truth.set_axis([f"r{i}" for i in range(len(truth))]).to_string(),
        as_text([names, *([*row, ""] for row in rows)], separator),
        as_text([[*names, ""], *rows], separator),
        as_text([[*names, "note"], *rows[:-1], [*rows[-1], "damp"]], separator),
    ]
    return files[seed % len(files)], truth


def outcome(read, content, truth):
    try:
        data = read(content)
    except ValueError:
        return "refused"
    columns = {"price": data.y, **dict(zip(data.feature_names, data.x.T))}
    shared = [name for name in columns if name in truth]
    is_right = all(np.array_equal(columns[name], truth[name]) for name in shared)
    return "right" if is_right and "extra" not in columns else "shifted"


def test_a_column_never_shifts_in_silence(read):
    outcomes = Counter(outcome(read, *damaged(seed)) for seed in range(300))
    assert not outcomes["shifted"] and outcomes["refused"] > 250


def test_row_names_comments_and_spare_separators_are_read(read):
    assert Counter(outcome(read, *sound(seed)) for seed in range(120)) == {"right": 120}
