"""The `exercise` decorator, which checks an exercise's declaration and registers it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..core import inputs
from .calls import Function
from .exercise_types import Cases, Exercise
from .lookup import registry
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
    A function with no arguments declares a prediction: the learner works out the value that it
    returns. A teacher's exercise replaces any exercise of the course that has the same name.

    hints: two Markdown strings: a small hint, then one that gives most of the method.
    cases: a function that takes a random generator and yields tuples of arguments, smallest first.
    mistakes: maps the explanation of a mistake to a function that makes it, to a list of such
        functions, or to a wrong prediction.
    also_right: functions whose results differ from the solution's but are also accepted.
    judge: for an exercise with many right results. `judge(result, *arguments)` returns a message
        that says what is wrong, or None if the result is right.
    tolerance: the relative error that a function's result may have.
    lists: if True, an answer also passes if it is right when the arrays are passed as lists.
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
            mistakes={text: _as_function_list(wrong) for text, wrong in (mistakes or {}).items()},
            also_right=also_right,
            judge=judge,
            tolerance=inputs.as_positive("tolerance", tolerance),
            lists=lists,
        )
        return solution

    return declare


def _as_function_list(wrong: Any) -> Sequence[Function]:
    """Convert a mistake (a function, a list of functions or a value) to a list of functions."""
    if callable(wrong):
        return [wrong]
    if isinstance(wrong, list | tuple) and wrong and all(map(callable, wrong)):
        return wrong
    return [lambda: wrong]
