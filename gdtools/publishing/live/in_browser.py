"""Check a reader's answer in the browser, with only Python, NumPy and `gdcourse` available.

An answer may use anything that the lesson defines above it. Running all of that could take a
minute, so each check runs only the statements that the answer needs, in a new namespace.
"""

import io
import json
import re
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from gdcourse import checking, exercises

from ...running import statements
from . import stub_modules
from .dependencies import needed_statements

MAX_PRINTED = 10_000  # characters
# Replacements for the checker's advice, since the book shows hints below the editor.
_BOOK_WORDING = {
    r'run `gd\.hint\("\w+"\)`': "open Hint 1 below",
    r'run `gd\.solution\("\w+"\)`': "open Solution below",
    r"and run the cell": "and press Check",
}
_NOTEBOOK_ONLY = re.compile(r"^ *[%!]|\?\s*$|\binput\(", re.MULTILINE)
_NOTEBOOK_ONLY_MESSAGE = (
    "The book has only plain Python and NumPy. For this, download the notebook."
)
_COURSE_EXERCISES = dict(checking.registry)
_ANSWER_FILENAME = "<your answer>"


class _OutputForwarder(io.TextIOBase):
    """Forwards printed text immediately, so that it is not lost if the worker is stopped."""

    def __init__(self, show: Callable[[str], Any]) -> None:
        self.show, self.remaining = show, MAX_PRINTED

    def write(self, text: str) -> int:
        if self.remaining > 0:
            self.show(text[: self.remaining] + "\n… and so on" * (len(text) >= self.remaining))
        self.remaining -= len(text)
        return len(text)


def check(request: str, show: Callable[[str], Any]) -> str:
    """Run the last of the request's `cells`, and check the exercises in its `names`.

    The request and the return value are JSON. `show` receives the printed output.
    """
    fields = json.loads(request)
    source, names, error = fields["cells"][-1], fields["names"], ""
    checking.registry.update(_COURSE_EXERCISES)
    for file in fields["files"]:
        checking.load(file)
    plots_stub = stub_modules.install(fields["tables"])
    namespace, problems = namespace_for(fields["cells"])
    plots_stub.was_called, printed = False, _OutputForwarder(show)
    checking.latest.clear()
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        try:
            for number in range(len(statements.parse(source))):
                value = statements.run(source, number, _ANSWER_FILENAME, namespace)
                # Print every expression's value, since the book has no scratch cell.
                if not isinstance(value, checking.Verdict | stub_modules.PlotsStub | None):
                    print(repr(value))
            for name in set(names) & namespace.keys() - checking.latest.keys():
                exercises.check(name, namespace[name])  # The reader deleted its `gd.check` line.
        except BaseException as exception:
            error = _describe_error(exception)
    verdicts = [
        _verdict_to_dict(checking.latest[name]) for name in names if name in checking.latest
    ]
    absent = [] if error else [name for name in names if name not in checking.latest]
    notes = [f"Nothing here is called `{name}`, so there is nothing to check." for name in absent]
    notes += ["Figures appear only in the notebook."] * plots_stub.was_called
    if error or not all(verdict["status"] == "passed" for verdict in verdicts):
        notes += problems[:1]
    return json.dumps({"error": error, "verdicts": verdicts, "notes": notes})


def namespace_for(cells: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Run the earlier statements that the last cell needs. Return the namespace and problems."""
    positions, all_statements, names_in_broken_cells = [], [], []
    for index, source in enumerate(cells):
        try:
            split = statements.split(source)
        except (SyntaxError, ValueError):  # As in a notebook, such a cell defines nothing.
            split = []
            names_in_broken_cells += re.findall(r"(?m)^(?:def +)?(\w+) *[(=]", source)
        all_statements += split
        positions += [(index, number) for number in range(len(split))]
    first = len(all_statements) - len(split)
    needed_indices = needed_statements(all_statements, first)
    reads = {
        name
        for index in [*needed_indices, *range(first, len(all_statements))]
        for name in all_statements[index].reads
    }
    problems = [
        f"You use `{n}`, but its box above has a syntax error."
        for n in names_in_broken_cells
        if n in reads
    ]
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    with redirect_stdout(quiet := _OutputForwarder(len)), redirect_stderr(quiet):
        for index in needed_indices:
            (cell, number), line = positions[index], all_statements[index].text.partition("\n")[0]
            if re.search(
                r"(return|=) \.\.\.|raise NotImplementedError", all_statements[index].text
            ):
                problems.append(f"You use `{line}` from above, which you have not yet answered.")
            try:
                statements.run(cells[cell], number, f"<cell {cell + 1}>", namespace)
            except (Exception, SystemExit) as error:
                problems.append(
                    f"You use `{line}` from above, which fails: {_describe_error(error)}"
                )
    return namespace, problems


def _describe_error(error: BaseException) -> str:
    """Format an error, with the last line of the answer and of the lesson in its traceback."""
    text = "".join(traceback.format_exception_only(error)).strip()
    text = re.sub(r'^File "[^"]*", line', "Line", text)[:MAX_PRINTED]
    frames = traceback.extract_tb(error.__traceback__)
    answer_frames = [frame for frame in frames if frame.filename == _ANSWER_FILENAME]
    lesson_frames = [
        frame for frame in frames[-1:] if answer_frames and frame.filename.startswith("<cell")
    ]
    lines = [f"Line {frame.lineno}\n    {frame.line}" for frame in answer_frames[-1:]]
    lines += [f"In {frame.name}, above\n    {frame.line}" for frame in lesson_frames]
    code = (
        error.text if isinstance(error, SyntaxError) else answer_frames and answer_frames[-1].line
    )
    needs_notebook = isinstance(error, ModuleNotFoundError) or (
        isinstance(error, SyntaxError | OSError) and _NOTEBOOK_ONLY.search(code or "")
    )
    return "\n".join([*lines, text, *[_NOTEBOOK_ONLY_MESSAGE] * bool(needs_notebook)])


def _verdict_to_dict(verdict: checking.Verdict) -> dict[str, str]:
    summary = f"{verdict.summary} {verdict.advice}".strip()
    for pattern, replacement in _BOOK_WORDING.items():
        summary = re.sub(pattern, replacement, summary)
    return vars(verdict) | {"heading": verdict.heading, "summary": summary}
