"""The process in which a student's code runs. It returns results, and holds no solution.

`hosts` starts it, as a fresh interpreter that has seen nothing of the grader's. Where forking is
safe it imports the libraries once, and forks a copy of itself for each notebook.
"""

import os
import sys
import traceback
from collections.abc import Sequence
from dataclasses import astuple
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy.random  # noqa: F401 (imported once here, and not in each copy)
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import gdcourse
from gdcourse import checking
from gdcourse.checking import calls, gd_check, values

from ..running import statements
from .channel import StudentsEnd

_HOMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_FINISHED, _FINISHED_DRAWING = 71, 72  # exit statuses that no crash gives


class Shell(InteractiveShell):
    """IPython, for the magics, with no screen and no way out."""

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass


class Notebook:
    """What the grader may ask of a student's notebook."""

    def __init__(self, shell: Shell, grader: StudentsEnd) -> None:
        self._names, self._grader = shell.user_ns, grader
        self._compile: Any = shell.compile  # which remembers `from __future__`
        self._seen: dict[str, Any] = {}

    def open(self, folder: str, home: str, exercises: Sequence[str]) -> None:
        os.chdir(folder)
        os.environ.update(dict.fromkeys(_HOMES, home))
        sys.path.append(folder)  # last, so that no stray numpy.py hides a library
        for name in exercises:
            checking.withheld(name)  # for gd.hint and gd.solution to find
        gd_check.set_verdict_function(self._refer)

    def run(self, cell: int, source: str, number: int) -> list[str] | None:
        """Run one statement of a cell. If it fails, give the error's class and its message."""
        is_last = number == len(statements.parsed(source)) - 1
        try:
            value = statements.run(source, number, f"<cell {cell + 1}>", self._names, self._compile)
            self._names.update({"_": value} if is_last and value is not None else {})
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            message = "".join(traceback.format_exception_only(error)).strip()
            return [type(error).__name__, values.truncate(message)]
        finally:
            if is_last and (pyplot := sys.modules.get("matplotlib.pyplot")):
                pyplot.close("all")  # as a notebook does
        return None

    def variable(self, name: str, again: bool) -> list[Any] | None:
        """Offer the variable of this name, if it has changed since it was last offered."""
        if name not in self._names or _is_the_courses(self._names[name]):
            return None
        return self._offer(self._names[name]) if self._is_new(name) or again else None

    def _refer(self, name: str, given: Any) -> checking.Verdict:
        if _is_the_courses(given):
            offer, is_variable = None, False
        else:
            offer = self._offer(given)
            is_variable = self._names.get(name, self) is given and self._is_new(name)
        return checking.Verdict(name, self._grader.ask("check", name, offer, is_variable), "")

    def _is_new(self, name: str) -> bool:
        value = self._names[name]
        state = value if callable(value) else repr(calls.wrap_answer(value).value)
        before, self._seen[name] = self._seen.get(name, self), state
        return state is not before if callable(value) else state != before

    def _offer(self, given: Any) -> list[Any]:
        answer, code = calls.wrap_answer(given), getattr(given, "__code__", None)
        return [
            f"{code.co_filename} {code.co_firstlineno}" if code else type(given).__name__,
            answer.kind,
            answer.value,
            lambda *given: vars(answer.run(*given)),
            lambda case: astuple(answer.debug_info(case)),
        ]


def _is_the_courses(given: Any) -> bool:
    """Tell the finished `gd.numerical_gradient` from an answer."""
    return isinstance(given, FunctionType) and str(given.__module__).startswith("gdcourse.")


def _fork_for_each_notebook() -> None:
    """Return in each copy. The original waits for it, and ends if it did not finish in order."""
    while pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status == _FINISHED_DRAWING:  # so the next is likely to draw too
            import_module("matplotlib.pyplot")
            import_module("gdcourse.plots")
        elif status != _FINISHED:
            os._exit(1)


def main(forking: bool) -> None:
    grader = StudentsEnd(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    for descriptor in (0, 1):  # nobody types, and nobody reads what is printed
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    # The checker takes the place of the package that adds the course's solutions to it.
    sys.modules["gdcourse.exercises"] = vars(gdcourse)["exercises"] = checking
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.builtin_trap.activate()
    for magic in ("matplotlib", "pip", "conda", "uv"):  # the teacher's packages stay as they are
        shell.register_magic_function(lambda line: None, "line", magic)
    if forking:
        _fork_for_each_notebook()
    notebook = Notebook(shell, grader)
    grader.services |= {"open": notebook.open, "run": notebook.run, "variable": notebook.variable}
    grader.send(["reply", "ready"])
    grader.serve()
    os._exit(_FINISHED_DRAWING if "matplotlib" in sys.modules else _FINISHED)


if __name__ == "__main__":
    main(forking="fork" in sys.argv)
