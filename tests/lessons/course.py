"""The saved lessons, and a quick way to run their code in this process."""

import ast
import io
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from unittest.mock import patch

import nbformat

from gdcourse.exercises import latest, registry
from gdcourse.plots import figures
from gdtools.course_files import LESSONS
from gdtools.running.exercise_cells import find_exercises

NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in sorted(LESSONS.glob("*.ipynb"))}


def code_cells(lesson, tag=None):
    cells = [cell for cell in NOTEBOOKS[lesson].cells if cell.cell_type == "code"]
    return [cell for cell in cells if tag is None or tag in cell.metadata.get("tags", [])]


def exercise_cells(lesson):
    notebook = NOTEBOOKS[lesson]
    return {task.name: notebook.cells[task.cell] for task in find_exercises(notebook)}


def run(source, names):
    """Run a cell's code among these names, and return what it prints.

    As in a notebook, the value of a last line that is an expression is left in `_`.
    """
    code = ast.parse(source)
    last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(code, "<cell>", "exec"), names)
        names["_"] = last and eval(compile(ast.Expression(last), "<cell>", "eval"), names)
    return printed.getvalue()


def filled_in(cell):
    if "exercise" not in cell.metadata.get("tags", []):
        return cell.source
    [task] = find_exercises(nbformat.v4.new_notebook(cells=[cell]))
    return f"{registry[task.name].code}\n{cell.source.splitlines()[-1]}"


@cache
def solved(lesson):
    """Run a lesson with its solutions, and return its variables, verdicts and figures' panels."""
    names, panels = {}, []
    latest.clear()

    def add_panels(*arguments, add=figures.add_panels):
        panels.extend(added := add(*arguments))
        return added

    with patch.object(figures, "add_panels", add_panels):
        for cell in code_cells(lesson):
            if "explorer" not in cell.metadata.get("tags", []):
                run(filled_in(cell), names)
    return names, {name: verdict.status for name, verdict in latest.items()}, panels


def variables(lesson):
    return SimpleNamespace(**solved(lesson)[0])


def panels(lesson):
    return solved(lesson)[2]


def drawn(lesson, kind):
    return [part for ax in panels(lesson) for part in ax.collections if isinstance(part, kind)]


def own_tests(lesson):
    """The lesson's own test file, which may list its contour `maps` and `quoted` phrases."""
    name = f"tests.lessons.test_{lesson}"
    return find_spec(name) and import_module(name)
