"""The `gd.check` function. Handouts refer to this module by name: see `handout_format`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..showing import show_by_end_of_cell
from .calls import wrap_answer
from .checker import check_answer
from .display import Verdict
from .lookup import find

VerdictFunction = Callable[[str, Any], Verdict]

latest: dict[str, Verdict] = {}  # the most recent verdict for each exercise, by name
# `check` uses the last function in this list.
_verdict_functions: list[VerdictFunction] = [
    lambda name, answer: check_answer(find(name).key(), wrap_answer(answer))
]


def check(name: str, answer: Any) -> Verdict:
    """Check a function, or a predicted value, against the exercise called `name`.

    >>> check("warm_up", lambda x: x * x).passed
    True
    >>> check("warm_up", ...).status
    'not tried'
    """
    verdict = latest[name] = _verdict_functions[-1](name, answer)
    return show_by_end_of_cell(verdict)


def set_verdict_function(function: VerdictFunction) -> None:
    """Make `check` get its verdicts from `function(name, answer)`.

    The grader uses this to check answers outside the process that runs a student's code.
    """
    _verdict_functions.append(function)
