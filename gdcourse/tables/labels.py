"""Recognise row labels such as Total and Mean. No complete row is dropped for its label alone."""

import re

import numpy as np
import pandas as pd

from ..core.inputs import Array
from .cells import distinct

_TOTALS = {
    *["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "insgesamt"],
    *["totale", "totaal", "somme", "suma", "soma", "summa", "razem", "celkem", "toplam"],
    *["итого", "всего", "合计", "总计", "小计", "汇总", "合計", "總計", "小計", "합계"],
}
_MEANS = {
    *["mean", "average", "avg", "median", "mittelwert", "durchschnitt", "moyenne", "media"],
    *["média", "promedio", "średnia", "среднее", "平均", "平均值", "平均分", "평균"],
    *["all", "overall"],  # the margins of a pivot table
}
_OTHERS = {"min", "max", "minimum", "maximum", "sd", "std", "stdev", "standard deviation", "count"}
_OTHERS |= {"25%", "50%", "75%"}
_SPELLINGS = [case(word) for word in _TOTALS for case in (str.lower, str.upper, str.title)]
# Chinese has no spaces, so there a word may follow a letter.
_MENTION = re.compile(rf"(?<![a-zà-я])({'|'.join(_TOTALS | _MEANS)})(?![a-zà-я])")

# What a label says. "North Total" and "Mean Girls" are both mentions.
NOTHING, OTHER_STATISTIC, MENTION, MEAN, TOTAL = range(5)


def classify(frame: pd.DataFrame) -> Array:
    """Return what each row's label, in one of the first three columns, says."""
    kinds = np.full(len(frame), NOTHING, np.int8)
    for column in (each for _, each in frame.iloc[:, :3].items() if each.dtype.kind == "O"):
        ends = {*map(str, column.iloc[:200]), *map(str, column.iloc[-200:])}
        if any(map(_kind, ends)) or column.isin(_SPELLINGS).any():  # a million take too long
            codes, cells = distinct(column)
            found = np.array([_kind(str(cell)) for cell in cells])[codes]
            # A label that repeats, such as the grade Average, is a category. So is a lone Max.
            is_category = (np.bincount(codes)[codes] > 1) & (found != TOTAL)
            is_category |= (found == OTHER_STATISTIC) & (found < MEAN).all()
            kinds = np.maximum(kinds, np.where(is_category, NOTHING, found))
    return kinds


def _kind(cell: str) -> int:
    label = cell.lower().strip(" :：.")
    for kind, words in (TOTAL, _TOTALS), (MEAN, _MEANS), (OTHER_STATISTIC, _OTHERS):
        if label in words:
            return kind
    return MENTION if _MENTION.search(label) else NOTHING


def doubtful(kinds: Array, is_summary: Array) -> Array:
    """Return a mask of the rows whose labels call them summaries, though arithmetic does not.

    Max is a name and Media an industry, so those count only at the foot, beside a Total or Mean.
    """
    at_foot = np.logical_and.accumulate((is_summary | (kinds != NOTHING))[::-1])[::-1]
    at_foot &= (kinds != MENTION) & (is_summary | (kinds >= MEAN))[at_foot].any()
    is_like_a_summary = (kinds == MENTION) & (kinds[is_summary] == MENTION).any()
    return ((kinds == TOTAL) | at_foot | is_like_a_summary) & ~is_summary
