"""Extract the code that `gd.solution` shows from a solution's source."""

from __future__ import annotations

import ast
import inspect
import textwrap
from typing import Any

from .calls import Function


def solution_code(solution: Function, takes_arguments: bool) -> str:
    """Return the solution as a learner would write it, with no decorator and no docstring.

    A prediction is shown as statements, with `name = value` in place of `return value`.
    """
    source = textwrap.dedent(inspect.getsource(solution))
    lines = source.splitlines()
    definition: Any = ast.parse(source).body[0]
    docstring, last = definition.body[0], definition.body[-1]
    if takes_arguments:
        heading = lines[definition.lineno - 1 : docstring.lineno - 1]
        return "\n".join(heading + lines[docstring.end_lineno :])
    if not isinstance(last, ast.Return):
        raise ValueError(f"{solution.__name__} must end by returning the number to predict")
    lines[last.lineno - 1] = lines[last.lineno - 1].replace("return", f"{solution.__name__} =", 1)
    return textwrap.dedent("\n".join(lines[docstring.end_lineno :]))
