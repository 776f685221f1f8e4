"""Turn columns of words into columns of 0s and 1s, and a target of words into class numbers."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from ..core.inputs import Array
from ..core.messages import abridged
from .cells import MISSING_WORDS, UNCALCULATED, describe_fault, distinct
from .names import normalised, tidied

MAX_WORDS = 1000
MAX_CELLS = 100_000_000
BLANK = "(blank)"
_NO_OR_YES = dict.fromkeys(["no", "nein", "nee", "nej", "nie", "нет", "-"], -1)  # the sort order
_NO_OR_YES |= {"yes": 1, "true": 1}

Words = tuple[pd.Categorical, list[str]]  # a column, and a phrase for each merge


def read(column: pd.Series) -> Words:
    """Read a column of words. Spellings of one word are merged into the commonest."""
    codes, spellings = _spellings(column)
    missing = _missing(column, spellings)
    similar: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in zip(spellings, np.bincount(codes, minlength=len(spellings))):
        if count and spelling not in missing:
            similar[_match_key(spelling)][spelling] += count
    chosen: dict[str, str] = {}
    for group in similar.values():
        is_all_there_is = len(group) > 1 and group.total() == len(column)
        if is_all_there_is or not _are_one_word(list(group)):
            raise ValueError(
                f"column {column.name!r} has {abridged(list(group), 5, repr)}. If they are one"
                f" word, spell it one way. If they differ, pass words=[{column.name!r}]"
            )
        chosen |= dict.fromkeys(group, max(reversed(group), key=group.__getitem__))
    return pd.Categorical([chosen.get(each) for each in spellings])[codes], _merges(chosen)


def read_as_written(column: pd.Series) -> Words:
    """Take each different cell as a word: a number too, and a blank."""
    codes, spellings = _spellings(column)
    return pd.Categorical([each or BLANK for each in spellings])[codes], []


def read_known(column: pd.Series, known: tuple[str, ...]) -> Words:
    """Read a column that may hold only the `known` words of an earlier table."""
    codes, spellings = _spellings(column)
    exact, similar = set(known), defaultdict(list)
    for word in known:
        similar[_match_key(word)].append(word)
    chosen = {"": BLANK} if BLANK in exact else {}
    missing = _missing(column, spellings) - exact
    for code, spelling in enumerate(spellings):
        matches = [spelling] if spelling in exact else similar[_match_key(spelling)]
        if spelling in exact or (len(matches) == 1 and _are_one_word([spelling, *matches])):
            chosen[spelling] = matches[0]
        elif spelling not in missing:
            line = column.index[np.argmax(codes == code)]
            raise ValueError(
                f"{column.index.name} {line}, column {column.name!r}, has {spelling[:60]!r}, and"
                f" the table in like= has only {abridged(known, 10, repr)}. Correct it, or pass"
                f" skip=[{line}]"
            )
    return pd.Categorical([chosen.get(each) for each in spellings])[codes], _merges(chosen)


def _spellings(column: pd.Series) -> tuple[Array, list[str]]:
    codes, cells = distinct(column)
    if UNCALCULATED in cells:
        raise ValueError(describe_fault(column[column == UNCALCULATED], "."))
    if column.dtype != "category":  # a gap makes pandas hold 3 as 3.0
        cells = [f"{cell:.15g}" if isinstance(cell, float) else cell for cell in cells]
    return codes, list(map(tidied, cells))


def _missing(column: pd.Series, spellings: list[str]) -> set[str]:
    """Return the spellings of a missing value. A DataFrame has NaN for that."""
    if column.index.name != "line":
        return {""}
    return MISSING_WORDS if "+" in spellings else MISSING_WORDS | {"-"}


def _match_key(word: str) -> str:
    """Return what similar spellings share. Short words, such as Aa and AA, are never similar."""
    return word if len(word) < 3 and word.lower() != "no" else normalised(word).rstrip(".")


def _are_one_word(spellings: list[str]) -> bool:
    """Say whether spellings differ only as male, Male, MALE and "male." do, and not as AaBb."""
    words = {unicodedata.normalize("NFKC", each).rstrip(".") for each in spellings}
    parts = (part for word in words for part in re.findall(r"[^\W\d_]+", word))
    has_usual_case = all(part.isupper() or part[1:] == part[1:].lower() for part in parts)
    return len(words) == 1 or (has_usual_case and len({word.lower() for word in words}) == 1)


def _merges(chosen: dict[str, str]) -> list[str]:
    return [f"{old!r} as {new!r}" for old, new in chosen.items() if old and old != new]


def categories(data: pd.DataFrame, target: str) -> dict[str, tuple[str, ...]]:
    """Return the sorted words of each column of words, or raise if they make no categories."""
    found, rows = {}, len(data)
    most = min(max(rows // 2, 5), MAX_WORDS, MAX_CELLS // rows)
    for name, column in data.select_dtypes("category").items():
        words = sorted(column.unique())
        if name == target and len(words) == 2:
            words.sort(key=lambda word: (_NO_OR_YES.get(word.lower(), 0), word.lower()))
        listed = abridged([repr(word[:60]) for word in words], 5)
        has = f"from {data.index.name} {data.index[0]} on, column {name!r} has the words {listed}"
        if len(words) > 0.8 * rows and all(re.match(r"\W{0,2}\d", word) for word in words):
            raise ValueError(f"{has}, and is mostly text. Write amounts in full, dates as numbers")
        if name == target and len(words) == 1:
            raise ValueError(f"{has}. A target must have numbers, or at least two words")
        if len(words) > most:
            raise ValueError(f"{has}. The limit is {most:,} in {rows:,} rows, so group rare ones")
        found[name] = tuple(words)
    return found


def one_hot(features: pd.DataFrame, categories: dict[str, tuple[str, ...]]) -> pd.DataFrame:
    """Replace each column of words by a 0/1 column for each word but the first."""
    for name in features.select_dtypes("category"):
        j = features.columns.get_loc(name)
        columns = {f"{name}={word}": features[name] == word for word in categories[name][1:]}
        parts = features.iloc[:, :j], pd.DataFrame(columns), features.iloc[:, j + 1 :]
        features = pd.concat(parts, axis=1)
    return features


def class_numbers(target: pd.Series, words: tuple[str, ...] | None) -> Array:
    """Return the target as floats, with each of its `words` numbered from 0."""
    if words and target.dtype == "category":
        target = target.map({word: number for number, word in enumerate(words)}, "ignore")
    return np.array(target, float)


def describe(name: str, words: tuple[str, ...], is_target: bool) -> str:
    """Say how a column's words became numbers."""
    others = abridged(words[1:]) or "no other word"
    if not is_target:
        return f"From {name}, a 0/1 column for {others}; {words[0]} is the reference."
    if len(words) == 2:
        return f"In the target {name}, {others} is 1 and {words[0]} is 0."
    return f"In the target {name}, {abridged([f'{w} is {n}' for n, w in enumerate(words)])}."
