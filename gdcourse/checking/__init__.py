"""The checker: how an exercise is declared, how an answer is run, and how it is judged."""

from .arguments import Budget, Formula, Unseen
from .asking import check, latest
from .declaration import exercise, withheld
from .display import Verdict, hint, solution
from .exercise_files import load
from .exercise_types import Exercise
from .lookup import registry
from .running import Outcome

__all__ = [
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
