"""The checker: how an exercise is declared, how an answer is run, and how it is judged."""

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
