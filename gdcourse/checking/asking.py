"""`gd.check`: ask for the verdict on an answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..showing import show_by_end_of_cell
from .checker import judge
from .display import Verdict
from .lookup import find
from .running import as_answer

Examiner = Callable[[str, Any], Verdict]

latest: dict[str, Verdict] = {}
_examiners: list[Examiner] = [lambda name, answer: judge(find(name).key(), as_answer(answer))]


def check(name: str, answer: Any) -> Verdict:
    """Check a function, or a predicted value, against the exercise called `name`.

    >>> check("warm_up", lambda x: x * x).passed
    True
    >>> check("warm_up", ...).status
    'not tried'
    """
    verdict = latest[name] = _examiners[-1](name, answer)
    return show_by_end_of_cell(verdict)


def refer_to(examiner: Examiner) -> None:
    """Have `examiner(name, answer)` give each verdict from now on, as a grader needs."""
    _examiners.append(examiner)
