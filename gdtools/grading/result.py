"""The result of grading one notebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdcourse.checking.display import NOT_TRIED
from gdcourse.exercises import Verdict


@dataclass(frozen=True)
class NotebookResult:
    verdicts: dict[str, Verdict]
    notes: list[str]

    @classmethod
    def all_not_tried(cls, names: Sequence[str], *notes: str) -> "NotebookResult":
        return cls({name: Verdict(name, NOT_TRIED, "") for name in names}, list(notes))

    @property
    def tried(self) -> bool:
        return any(verdict.status != NOT_TRIED for verdict in self.verdicts.values())
