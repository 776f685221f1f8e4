"""The process that runs a student's code. It returns results, and has no access to answer keys.

`process_pool` starts it as a new interpreter, which shares no memory with the grader. Where forking
is safe, it imports the libraries once and then forks for each notebook.
"""

import os
import sys
import traceback
from collections.abc import Sequence
from dataclasses import astuple
from importlib import import_module
from types import FunctionType
from typing import Any

import numpy.random  # noqa: F401 (imported before forking, to save time in each fork)
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import gdcourse
from gdcourse import checking
from gdcourse.checking import asking, calls, values

from ..running import statements
from .channel import StudentEndpoint

_HOME_VARIABLES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_FINISHED, _FINISHED_WITH_MATPLOTLIB = 71, 72  # distinct from the exit status of a crash


class HeadlessShell(InteractiveShell):
    """An IPython shell that provides magics, and ignores requests for a GUI or to exit."""

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass


class NotebookRunner:
    """The handlers for the grader's requests about one notebook."""

    def __init__(self, shell: HeadlessShell, grader: StudentEndpoint) -> None:
        self._namespace, self._grader = shell.user_ns, grader
        self._compile: Any = shell.compile  # keeps `from __future__` flags between cells
        self._last_sent: dict[str, Any] = {}

    def open(self, folder: str, home: str, exercises: Sequence[str]) -> None:
        os.chdir(folder)
        os.environ.update(dict.fromkeys(_HOME_VARIABLES, home))
        sys.path.append(folder)  # last, so that a student's numpy.py cannot shadow NumPy
        for name in exercises:
            checking.withheld(name)  # for gd.hint and gd.solution to find
        asking.set_verdict_function(self._request_verdict)

    def run(self, cell: int, source: str, index: int) -> list[str] | None:
        """Run one statement of a cell. If it raises, return the error's class name and message."""
        is_last = index == len(statements.parse(source)) - 1
        try:
            value = statements.run(
                source, index, f"<cell {cell + 1}>", self._namespace, self._compile
            )
            self._namespace.update({"_": value} if is_last and value is not None else {})
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            message = "".join(traceback.format_exception_only(error)).strip()
            return [type(error).__name__, values.truncate(message)]
        finally:
            if is_last and (pyplot := sys.modules.get("matplotlib.pyplot")):
                pyplot.close("all")  # as a notebook does
        return None

    def variable(self, name: str, even_if_unchanged: bool) -> list[Any] | None:
        """Return a variable as an answer, or None if it is undefined or was already sent."""
        if name not in self._namespace or _is_course_function(self._namespace[name]):
            return None
        return (
            self._answer_data(self._namespace[name])
            if self._has_changed(name) or even_if_unchanged
            else None
        )

    def _request_verdict(self, name: str, value: Any) -> checking.Verdict:
        if _is_course_function(value):
            answer_data, is_variable = None, False
        else:
            answer_data = self._answer_data(value)
            is_variable = self._namespace.get(name, self) is value and self._has_changed(name)
        status = self._grader.request("check", name, answer_data, is_variable)
        return checking.Verdict(name, status, "")

    def _has_changed(self, name: str) -> bool:
        value = self._namespace[name]
        state = value if callable(value) else repr(calls.wrap_answer(value).value)
        before, self._last_sent[name] = self._last_sent.get(name, self), state
        return state is not before if callable(value) else state != before

    def _answer_data(self, value: Any) -> list[Any]:
        """Return where the answer was defined, followed by the fields of its `Answer`."""
        answer, code = calls.wrap_answer(value), getattr(value, "__code__", None)
        return [
            f"{code.co_filename} {code.co_firstlineno}" if code else type(value).__name__,
            answer.kind,
            answer.value,
            lambda *arguments: vars(answer.run(*arguments)),
            lambda case: astuple(answer.debug_info(case)),
        ]


def _is_course_function(value: Any) -> bool:
    """Return whether the value is a function of `gdcourse`, such as `gd.numerical_gradient`."""
    return isinstance(value, FunctionType) and str(value.__module__).startswith("gdcourse.")


def _fork_for_each_notebook() -> None:
    """Fork repeatedly, returning only in each child. The parent exits if a child crashes."""
    while pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status == _FINISHED_WITH_MATPLOTLIB:  # preload it for the next notebook
            import_module("matplotlib.pyplot")
            import_module("gdcourse.plots")
        elif status != _FINISHED:
            os._exit(1)


def main(forking: bool) -> None:
    grader = StudentEndpoint(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    for descriptor in (0, 1):  # disconnect stdin and stdout from the grader's pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    # Replace `gdcourse.exercises`, which contains the solutions, with the checker alone.
    sys.modules["gdcourse.exercises"] = vars(gdcourse)["exercises"] = checking
    shell = HeadlessShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.builtin_trap.activate()
    for magic in ("matplotlib", "pip", "conda", "uv"):  # the teacher's packages stay as they are
        shell.register_magic_function(lambda line: None, "line", magic)
    if forking:
        _fork_for_each_notebook()
    notebook = NotebookRunner(shell, grader)
    grader.handlers |= {"open": notebook.open, "run": notebook.run, "variable": notebook.variable}
    grader.send(["reply", "ready"])
    grader.serve()
    os._exit(_FINISHED_WITH_MATPLOTLIB if "matplotlib" in sys.modules else _FINISHED)


if __name__ == "__main__":
    main(forking="fork" in sys.argv)
