"""Match the column names that a caller asks for to those in a table's header."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..core.messages import abridged


@dataclass(frozen=True)
class Request:
    """The columns that a caller asked for."""

    target: str
    features: list[str] | None  # None asks for every other column of numbers
    words: list[str]  # columns whose cells are words exactly as written
    # With like=, the target may be absent, and words and units must be the earlier table's.
    is_like: bool = False
    known_words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    known_units: dict[str, str] = field(default_factory=dict)
    known_decimal: str = "."

    @property
    def required(self) -> list[str]:
        """The names that the header must have."""
        features = self.features or []
        return features if self.is_like else [self.target, *features]

    def named(self, header: Iterable[str]) -> list[str]:
        """Return the required names, after the target if this header has it."""
        has_target = self.is_like and normalised(self.target) in map(normalised, header)
        return [self.target, *self.required] if has_target else self.required

    def word_columns(self, header: Iterable[str]) -> list[int]:
        """Return the columns that hold words even if their cells look like numbers."""
        known = [name for name in self.named(header) if name in self.known_words]
        return positions([*self.words, *known], header)

    def candidates(self, header: Iterable[str], advice: str = "") -> list[int]:
        """Return the named columns and then, if no features were named, all the others."""
        named = positions(self.named(header), header, advice)
        if len(set(named)) < len(named):
            raise ValueError("features must name each column once, and not the target")
        others = range(len(list(header)) if self.features is None else 0)
        return list(dict.fromkeys([*named, *others]))


def tidied(text: Any) -> str:
    """Return text with single spaces between its words, and none around them."""
    return " ".join(str(text).split())


def normalised(name: Any) -> str:
    """Return a name without its case and spacing, or the # that NumPy puts before a header."""
    name = unicodedata.normalize("NFKC", str(name)).casefold()
    return "".join(name.removeprefix("# ").replace("_", "").split())


def with_defaults(header: Iterable[str]) -> list[str]:
    """Call each column with no name "column 1", "column 2" and so on."""
    return [name or f"column {j + 1}" for j, name in enumerate(header)]


def positions(asked: Iterable[str], header: Iterable[str], advice: str = "") -> list[int]:
    """Return the column with exactly each name, or else with it in other case or spacing."""
    names, found = with_defaults(header), []
    for name in asked:
        same = [j for j, each in enumerate(names) if each == name.strip()]
        same = same or [j for j, each in enumerate(names) if normalised(each) == normalised(name)]
        if len(same) > 1:
            shared = abridged([j + 1 for j in same])
            raise ValueError(f"columns {shared} share the name {name!r}. Rename all but one")
        if not same:
            listed = abridged([repr(each[:60]) for each in names], 100)
            raise ValueError(f"there is no column {name!r}. The columns are {listed}{advice}")
        found += same
    return found
