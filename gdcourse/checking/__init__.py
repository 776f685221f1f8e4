"""The exercise checker: declaring exercises, running answers, and giving verdicts.

An exercise is declared with its solution and its test cases (`declaration`). `gd.check`
(`asking`) calls the learner's answer on each case (`calls`), compares the results with the answer
key (`keys`, `checker`), and shows a verdict (`display`).
"""

from .arguments import Budget, Formula, Unseen
from .asking import check, latest
from .declaration import exercise
from .display import Verdict, hint, solution
from .exercise_files import load
from .exercise_types import Exercise
from .handout_format import HANDOUT_FORMAT, Outcome, withheld
from .lookup import registry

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
