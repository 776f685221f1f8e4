"""The names and the Python examples in each release's manual and help work on today's code."""

import ast
import doctest
import inspect
import json
import re
from operator import attrgetter

import numpy as np
import pytest

import gdcourse as gd
from tests.release import python, since
from tests.released.files import notebook_of, run, save, shown

pytestmark = pytest.mark.released

HELP_EXAMPLE_COUNTS = {"0.1.0": 8, "0.2.0": 10}
# Prints, for each name that is a function or a class, its positional and its keyword parameters.
PRINT_PARAMETERS = """
import inspect, json, operator, sys
import gdcourse as gd

found = {}
for name in sys.argv[1:]:
    if callable(function := operator.attrgetter(name)(gd)):
        parameters = inspect.signature(function).parameters.values()
        found[name] = [
            [each.name for each in parameters if each.kind == kind]
            for kind in (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        ]
print(json.dumps(found))
"""


def first_column(release, page, heading):
    """The text in the first column of the table with this heading."""
    table = release.text(f"docs/{page}.md").split(f"| {heading} |")[1].split("\n\n")[0]
    return " ".join(re.findall(r"(?m)^\| ([^|]*)", table))


def documented_names(release):
    """The names in the manual, as dotted paths from `gd`."""
    manual = "\n".join(map(release.text, ["README.md", *release.folder.glob("docs/*.md")]))
    names = set(re.findall(r"\bgd\.((?:\w+\.)*\w+)", manual))
    tables = [
        ("api", "function | data", "datasets"),
        ("api", "function | draws", "plots"),
        ("explorers", "control | slider", "explorers.controls"),
        ("explorers", "pen | is called with", "explorers.pens"),
    ]
    for page, heading, home in tables:
        functions = re.findall(r"`(\w+)\(", first_column(release, page, heading))
        names |= {f"{home}.{name}" for name in functions}
    explorers = re.findall(r"\| \d\d \| `(\w+)`", release.text("docs/explorers.md"))
    names |= {f"explorers.{name}" for name in explorers} | {"exercises.Formula"}
    for module, imported in re.findall(r"(?m)^from gdcourse\.(\w+) import (.*)", manual):
        names |= {f"{module}.{name}" for name in imported.split(", ")}
    assert len(names) > 70
    return names


def test_every_name_in_the_manual_exists(release):
    for name in documented_names(release):
        attrgetter(name)(gd)


def test_every_function_in_the_manual_takes_the_arguments_that_it_took(release):
    parameters = json.loads(release.python(PRINT_PARAMETERS, *documented_names(release)))
    assert len(parameters) > 60
    for name, (positional, keywords) in parameters.items():
        signature = inspect.signature(attrgetter(name)(gd))
        assert list(signature.parameters)[: len(positional)] == positional, name
        signature.bind(*positional, **dict.fromkeys(keywords))


@since("0.2.0")
def test_every_attribute_in_the_manuals_tables_exists(release):
    trace = gd.descend(lambda theta: theta @ theta, [1], 0.1, 1)
    table = gd.read_table(gd.datasets.path("engel"), "foodexp")
    tables = [
        ("api", "`Trace` | holds", trace),
        ("api", "method | returns", gd.Network([2, 2])),
        ("your-data", "attribute | holds", table),
        ("explorers", "attribute | is", gd.explorers.step_size()),
    ]
    for page, heading, owner in tables:
        names = re.findall(r"`\.?(\w+)", first_column(release, page, heading))
        assert names and [name for name in names if not hasattr(owner, name)] == []


def test_the_manuals_interactive_examples_give_the_same_results(release):
    results = doctest.testfile(str(release.folder / "docs/api.md"), False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_the_examples_in_the_help_of_public_names_give_the_same_results(release):
    public = {name: getattr(gd, name) for name in gd.__all__} | {"basis": gd.models.basis}
    parse = doctest.DocTestParser().get_doctest
    docstrings = [
        parse(ast.get_docstring(node) or "", {"np": np, **public}, node.name, str(file), 0)
        for file in release.folder.glob("gdcourse/**/*.py")
        for node in ast.parse(file.read_bytes()).body
        if getattr(node, "name", None) in public
    ]
    assert sum(bool(each.examples) for each in docstrings) == HELP_EXAMPLE_COUNTS[release.version]
    for docstring in docstrings:
        assert not doctest.DocTestRunner(verbose=False).run(docstring).failed


def test_the_manuals_explorers_are_drawn(release, tmp_path):
    cells = run(notebook_of(release.blocks("docs/explorers.md", "python")), tmp_path).cells
    assert [len(shown(cell, "image/png")) for cell in cells] == [1, 1]


def test_the_manuals_tables_are_read_as_they_were(release, tmp_path):
    examples = release.blocks("docs/your-data.md", "python")
    table = run(notebook_of(["import gdcourse as gd", *examples]), tmp_path).cells[1]
    assert shown(table, "text/plain")[0].startswith("342 rows: body_mass_g against bill_length_mm")
    summary = "print(data.feature_names, data.x.tolist(), data.y.tolist())"
    for example in examples:
        code = f"import gdcourse as gd\n{example}\n{summary}"
        before, now = release.python(code), python(code, cwd=tmp_path)
        assert now.splitlines()[-1] == before.splitlines()[-1]


def test_the_manuals_exercises_are_checked(release, tmp_path):
    exercises, stub, *_ = release.blocks("docs/writing-exercises.md", "python")
    save(tmp_path / "my_exercises.py", exercises)
    sources = [
        stub,
        'gd.check("penalty_gradient", lambda theta, s: [0, *(s * theta[1:])])',
        'gd.check("penalty_by_hand", 9)',
    ]
    untried, right, also_right = run(notebook_of(sources), tmp_path).cells
    assert shown(untried, "text/plain")[0].startswith("Not tried")
    assert all(shown(cell, "text/plain")[0].startswith("Correct") for cell in (right, also_right))


@since("0.2.0")
def test_the_manuals_challenge_is_checked(release, tmp_path):
    exercises, stub, challenge = release.blocks("docs/writing-exercises.md", "python")
    save(tmp_path / "my_exercises.py", exercises + challenge)
    sources = [
        stub,
        'gd.check("find_the_bottom", lambda gradient: -gradient(np.zeros(2)))',
        'gd.check("find_the_bottom", lambda gradient: np.zeros(2))',
        'gd.check("find_the_bottom", lambda g: [-g(np.zeros(2)) for _ in range(21)][0])',
    ]
    cells = run(notebook_of(["import numpy as np", *sources]), tmp_path).cells[2:]
    right, too_far, over_budget = (shown(cell, "text/plain")[0] for cell in cells)
    assert right.startswith("Correct")
    assert "from the minimum, and the goal is 0.01" in too_far
    assert over_budget.startswith("Not right") and "20" in over_budget
