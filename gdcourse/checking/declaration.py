"""The `exercise` decorator, which checks an exercise's declaration and registers it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..core import inputs
from .exercise_types import Cases, Exercise
from .lookup import registry
from .running import Function
from .solution_code import solution_code


def exercise(
    *,
    hints: Sequence[str],
    cases: Cases | None = None,
    mistakes: Mapping[str, Any] | None = None,
    also_right: Sequence[Function] = (),
    judge: Callable[..., str | None] | None = None,
    tolerance: float = 1e-6,
    lists: bool = False,
) -> Callable[[Function], Function]:
    """Declare the decorated function to be the solution of an exercise of the same name.

    Its docstring says why it is right, and its source is the code that a learner is shown.
    A function with no arguments sets a number to predict. A teacher's exercise takes the place of
    any that the course has under the same name.

    hints: a nudge, then nearly the method, in Markdown.
    cases: takes a seeded generator and yields tuples of arguments, the smallest first.
    mistakes: maps a diagnosis to a wrong function, a list of them, or a wrong prediction.
    also_right: functions whose results differ from the solution's and pass all the same.
    judge: where many results are right, `judge(result, *arguments)` returns a complaint or None.
    tolerance: the relative error that a function's result may have.
    lists: an answer passes too if it is right when the arrays come as lists.
    """

    def declare(solution: Function) -> Function:
        name = solution.__name__
        if isinstance(hints, str) or len(hints) != 2:
            raise ValueError(f"{name} needs two hints: a nudge, then nearly the method")
        if not solution.__doc__:
            raise ValueError(f"{name} needs a docstring that says why the solution is right")
        takes_arguments = bool(inspect.signature(solution).parameters)
        if takes_arguments and not callable(cases):
            raise ValueError(f"{name} needs cases: a function of rng that yields argument tuples")
        if cases is not None and not takes_arguments:
            raise ValueError(f"{name} takes no arguments, so it cannot have cases")
        if judge and mistakes:
            raise ValueError(f"{name} has a judge, which names the mistakes; drop `mistakes`")
        registry[name] = Exercise(
            name=name,
            solution=solution,
            code=solution_code(solution, takes_arguments),
            why=inspect.cleandoc(solution.__doc__),
            hints=tuple(inspect.cleandoc(text) for text in hints),
            cases=cases,
            mistakes={text: _functions(wrong) for text, wrong in (mistakes or {}).items()},
            also_right=also_right,
            judge=judge,
            tolerance=inputs.positive("tolerance", tolerance),
            lists=lists,
        )
        return solution

    return declare


def _functions(wrong: Any) -> Sequence[Function]:
    """Return a mistake, however it was declared, as a list of functions."""
    if callable(wrong):
        return [wrong]
    if isinstance(wrong, list | tuple) and wrong and all(map(callable, wrong)):
        return wrong
    return [lambda: wrong]
