"""The course's exercises, one file for each lesson, and the checker's public names.

Importing this package registers all the exercises, so that `check`, `hint` and `solution` can find
them.
"""

from ..checking import (
    HANDOUT_FORMAT,
    Budget,
    Exercise,
    Formula,
    Outcome,
    Unseen,
    Verdict,
    check,
    exercise,
    hint,
    latest,
    load,
    registry,
    solution,
    withheld,
)
from . import (  # noqa: F401 (importing a lesson's file declares its exercises)
    lesson00,
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
    lesson10,
    lesson11,
    lesson12,
    lesson13,
    lesson14,
    lesson15,
)

__all__ = [
    "HANDOUT_FORMAT",
    "Budget",
    "Exercise",
    "Formula",
    "Outcome",
    "Unseen",
    "Verdict",
    "check",
    "exercise",
    "hint",
    "latest",
    "load",
    "registry",
    "solution",
    "withheld",
]
