"""The Python side of the live book, run here without a browser."""

import json
import sys

import numpy as np
import pytest

import gdcourse as gd
from gdcourse import tables
from gdtools.publishing.live import in_browser, stub_modules
from tests.lessons.course import NOTEBOOKS, code_cells, filled_in, solved

SQUARE = "def warm_up(x):\n    return x * x\n"


@pytest.fixture(autouse=True)
def own_gd(monkeypatch):
    """Put back what `check` replaces."""
    for name in ("plots", "hint", "solution", "read_table"):
        monkeypatch.setitem(vars(gd), name, getattr(gd, name))
    monkeypatch.setitem(sys.modules, "gdcourse.plots", gd.plots)


def reply(*cells):
    asked = {"cells": ["import numpy as np, gdcourse as gd", *cells], "names": ["warm_up"]}
    request, printed = json.dumps(asked | {"files": [], "tables": {}}), []
    return json.loads(in_browser.check(request, printed.append)) | {"printed": "".join(printed)}


@pytest.mark.parametrize(
    ("above", "printed"),
    [
        (["a = 1", "b = 1 / 0", "a += 1"], "2"),
        (["a = []", "for i in range(2):\n    a.append(i)"], "[0, 1]"),
        (["a = [0]\nb = 5", "a[0] = b"], "[5]"),
        (["def f():\n    return g()", "def g():\n    return 3", "a = f()"], "3"),
        (["def grow(v):\n    v += [1]\na = []", "grow(a)"], "[1]"),
        (["a = 1", "if a > 5:\n    a = 2"], "1"),
        (["b = 1\nf = lambda: b", "c = f()\nb = 2", "a = c, f()"], "(1, 2)"),
        (["from math import *", "a = floor(2.5)"], "2"),
        (["a = 1", "a = (", "print('above')"], "1"),
        (["a = 0\nfor ax in gd.plots.panels(3):\n    ax.set(title='')\n    a += 1"], "3"),
    ],
)
def test_an_answer_sees_what_the_cells_above_made(above, printed):
    found = reply(*above, f"{SQUARE}print(a)")
    assert (found["printed"], found["error"], found["notes"]) == (f"{printed}\n", "", [])
    assert [verdict["status"] for verdict in found["verdicts"]] == ["passed"]


def test_what_an_answer_does_not_need_is_not_run(tmp_path):
    touch = f"a = open({str(tmp_path / 'ran')!r}, 'w').close()"
    for cells in ([SQUARE], ["a = 1", f"{SQUARE}a"], [f"{SQUARE}a = 1\na"]):
        assert reply(touch, *cells)["verdicts"]
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_left_from_the_last_check():
    reply(f"{SQUARE}left = 1")
    assert "NameError" in reply(f"{SQUARE}left")["error"]
    assert "Nothing here is called `warm_up`" in reply("def other(x): pass")["notes"][0]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ("def warm_up(x)\n    return x", "Line 1\n    def warm_up(x)"),
        (f"{SQUARE}warm_up(None)", "Line 2\n    return x * x\nTypeError"),
        ("import no_such_library", "download the notebook"),
        ("%time 1", "download the notebook"),
        ("gd.read_table('mine.csv', 'y')", "download the notebook"),
        ("raise SystemExit(3)", "SystemExit: 3"),
    ],
)
def test_an_error_is_shown_with_its_line(answer, error):
    found = reply(answer)
    assert error in found["error"] and found["verdicts"] == []


@pytest.mark.parametrize(
    ("above", "note"),
    [("def f(x):\n    return ...", "not yet answered"), ("def f(x):\n    “", "a syntax error")],
)
def test_an_earlier_answer_that_is_to_blame_is_named(above, note):
    assert note in reply(above, "def warm_up(x):\n    return f(x) * x")["notes"][0]


def test_only_the_courses_own_tables_are_recorded(tmp_path):
    (tmp_path / "penguins.csv").write_text("a,b\n1,2\n3,5\n", encoding="utf-8")
    read_table = stub_modules.recording_read_table(found := {})
    read_table(tmp_path / "penguins.csv", "b")
    assert found == {}
    real = read_table(gd.datasets.path("engel"), target="foodexp")
    stub_modules.install(json.loads(json.dumps(found)))
    assert np.array_equal(gd.read_table(gd.datasets.path("engel"), target="foodexp").x, real.x)


def test_what_a_browser_lacks_is_said():
    found = reply("import no_such_library as lib", "def warm_up(x):\n    return lib.square(x)")
    assert "use `import no_such_library as lib`" in found["notes"][0]
    found = reply(f"{SQUARE}from gdcourse import plots\nplots.function(warm_up, (0, 1))")
    assert (found["notes"], found["printed"]) == (["Figures appear only in the notebook."], "")


def test_output_is_shown_but_not_without_end():
    assert reply(f"{SQUARE}warm_up(12)\ndisplay(1)")["printed"] == "144\n1\n"
    assert "folded under this box" in reply("gd.hint('warm_up')")["printed"]
    flood = reply(f"{SQUARE}for i in range(10**5): print(i)")
    assert flood["printed"][in_browser.MAX_PRINTED :] == "\n… and so on"


@pytest.mark.sweep
@pytest.mark.parametrize("lesson", [name for name in NOTEBOOKS if name[:2] in "01 03 04 07 10 12"])
def test_each_array_has_the_value_that_the_whole_lesson_gives_it(lesson):
    whole = dict(solved(lesson)[0])
    stub_modules.install({})
    gd.read_table = tables.read_table
    cells = [filled_in(cell) for cell in code_cells(lesson)]
    names = [name for name, value in whole.items() if isinstance(value, np.ndarray)]
    assert names
    for name in set(names) - {"_"}:
        found, failures = in_browser.namespace_for([*cells, name])
        assert failures == [] and np.array_equal(found[name], whole[name]), name
