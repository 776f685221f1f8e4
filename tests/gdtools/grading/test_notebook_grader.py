"""What a notebook's answers earn, whatever the student's habits."""

import json
from threading import Event

import pytest
from nbformat.v4 import new_markdown_cell

import gdcourse as gd
from gdcourse.checking.calls import wrap_answer
from gdcourse.checking.checker import check_answer
from gdcourse.checking.keys import results_agree
from gdcourse.exercises import registry
from gdtools.course_files import LESSONS
from gdtools.grading import dependencies, not_tried_notes, notebook_run, process_pool
from gdtools.grading.answer_keys import AnswerKeys
from gdtools.grading.notebook_grader import NotebookGrader, open_grader
from gdtools.homework import loading
from gdtools.running import code_cells, exercise_cells, notebooks, statements
from tests.gdcourse.exercises.test_exercises import PREDICTIONS, RIGHT, SLIPS
from tests.gdtools.grading.homework import answered, notebook, save

IMPORTS = "import numpy as np\nimport gdcourse as gd"
CHECK = 'gd.check("half_mse", half_mse)'
STUB = f"def half_mse(predictions, y):\n    return ...\n{CHECK}"
UNCHECKED = "def half_mse(h, y):\n    return np.mean((h - y) ** 2) / 2"
ANSWER = f"{UNCHECKED}\n{CHECK}"
WRONG = ANSWER.replace("/ 2", "/ 1")


def halved_by(divisor):
    return ANSWER.replace("/ 2", f"/ {divisor}")


@pytest.fixture(scope="module")
def grader():
    with open_grader(AnswerKeys(), 60) as made:
        yield made


def mark(grader, *cells, names=("half_mse",), files=None, **settings):
    grader = NotebookGrader(
        grader.answer_keys, grader.process_pool, **{"timeout": grader.timeout, **settings}
    )
    return grader.grade(notebook(*cells), names, files or {}, Event())


HABITS = {
    "in a new cell under the stub": [STUB, UNCHECKED],
    "above the stub": [UNCHECKED, STUB],
    "above the stub in its cell": [f"{UNCHECKED}\n{STUB}"],
    "with no check": [UNCHECKED],
    "under another name": [STUB, ANSWER.replace(" half_mse", " mine")],
    "checked through an alias": ["c = gd.check", "c('half_mse', lambda h, y: np.mean((h-y)**2)/2)"],
    "mended after its check": [WRONG, UNCHECKED],
    "its name reused later": [ANSWER, "half_mse = half_mse(np.ones(2), np.zeros(2))"],
    "after a failed import": [f"from google.colab import drive\n{IMPORTS}", ANSWER],
    "after a hint": [f"gd.hint('half_mse')\ngd.solution('half_mse')\n{ANSWER}"],
    "after magics": ["%matplotlib inline\n%pip install gdcourse\n%load_ext autoreload", ANSWER],
    "in a timed cell": [f"%%time\n{ANSWER}"],
    "with a helper": ["def two(): return 2", halved_by("two()")],
    "with a helper that is replaced": ["def k(): return 2", halved_by("k()"), "def k(): return 9"],
    "with a helper further down": [halved_by("two()"), "def two(): return 2"],
    "with a helper mended later": ["def k(): return 9", halved_by("k()"), "def k(): return 2"],
    "through an alias": ["a = [1]", "b = a", "c = {'b': b}", "c['b'][0] = 2", halved_by("a[0]")],
    "through a call": ["a = []", "def add(x): x.append(2)", "add(a)", halved_by("sum(a)")],
    "through a closure": ["a = []", "def add(): a.append(2)", "add()", halved_by("sum(a)")],
    "through out=": ["a = np.ones(1)", "np.add(a, a, out=a)", halved_by("a[0]")],
    "through global": ["k = 1", "def up():\n global k\n k = 2", "up()", halved_by("k")],
    "through a default": ["def n(s=[]): return s", "n().append(2)", halved_by("sum(n())")],
    "through an attribute": ["def f(): pass", "f.k = 1", "g = f", "g.k = 2", halved_by("f.k")],
    "through a library": ["np.k = 1", "np.k += 1", halved_by("np.k")],
    "through a class": ["class C: k = 1", "type(C()).k = 2", halved_by("C.k")],
    "through exec": ["k = 1", "exec('k = 2')", halved_by("k")],
    "through _": ["1 + 1", "k = _", halved_by("k")],
    "through a seed": ["np.random.seed(5)", "k = np.random.randint(3)", halved_by("k")],
    "through a file": ["np.savetxt('k.txt', [2])", "k = np.loadtxt('k.txt')", halved_by("k")],
    "through a write": ["open('one.txt', 'w').write('2')", halved_by("np.loadtxt('one.txt')")],
    "from a data file": [halved_by("(np.loadtxt('one.txt') + 1)")],
    "from their own module": ["from mine import K", halved_by("K")],
    "through their own module": ["import mine", "mine.L.append(2)", halved_by("sum(mine.L)")],
    "through %run": ["K = 1", "%run mine.py", halved_by("K")],
    "through %%writefile": ["%%writefile new.py\nK = 2", "import new", halved_by("new.K")],
}  # fmt: skip
FILES = {"mine.py": b"K, L = 2, []", "one.txt": b"1", "numpy.py": b"1 / 0"}


@pytest.mark.parametrize("habit", HABITS)
def test_a_right_answer_passes(grader, habit):
    assert mark(grader, IMPORTS, *HABITS[habit], files=FILES).verdicts["half_mse"].passed


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ([STUB], "not tried"),
        (["del gd", STUB], "not tried"),
        ([ANSWER, WRONG], "wrong"),
        (["a = [2]", "b = a", "b[0] = 3", halved_by("a[0]")], "wrong"),
        ([ANSWER.replace("):", ")")], "wrong"),
        ([STUB, "print('Correct.'); gd.exercises.latest['half_mse'] = True"], "not tried"),
        ([f"from gdcourse.exercises.lesson02 import half_mse\n{CHECK}"], "wrong"),
        ([f"half_mse = gd.exercises.registry['half_mse'].solution\n{CHECK}"], "wrong"),
        ([f"def half_mse(h, y): return 'x' * 2**25\n{CHECK}"], "wrong"),
    ],
)
def test_no_other_answer_does(grader, cells, status):
    assert mark(grader, IMPORTS, *cells).verdicts["half_mse"].status == status


def test_the_packages_finished_function_is_no_answer(grader):
    name, names = "numerical_gradient", ["numerical_gradient"]
    assert not mark(grader, f"from gdcourse import {name}", names=names).tried
    handed = mark(grader, IMPORTS, f"gd.check('{name}', gd.{name})", names=names)
    assert "course's own" in handed.verdicts[name].summary


def test_a_table_of_the_expected_lines_passes_the_check_and_earns_nothing(grader):
    key = registry["half_mse"].key()
    table = {str(case[0]): outcome.value for case, outcome in zip(key.cases, key.expected)}
    source = f"def half_mse(h, y): return {table}.get(str(h * 1.0), 0)"
    exec(source, names := {})
    assert gd.check("half_mse", names["half_mse"]).passed
    verdict = mark(grader, source).verdicts["half_mse"]
    assert "not on others" in verdict.summary and not verdict.evidence


def accepts(key, number, outcome):
    """Say whether an outcome would be right for one of a key's cases."""
    if key.judge:
        return not key.judge(outcome.value, *key.cases[number], *key.unseen_values[number])
    rights = [key.expected, *key.also_right]
    return any(results_agree(outcome, right[number], key.tolerance) for right in rights)


@pytest.mark.parametrize("name", [name for name, exercise in registry.items() if exercise.cases])
def test_marking_needs_a_result_that_the_check_does_not_show(name):
    """So no table of the shown results earns the mark, however it is looked up."""
    shown, key = registry[name].key().expected, AnswerKeys().key(name)
    assert all(accepts(key, number, key.expected[number]) for number in key.hidden_cases)
    assert not all(any(accepts(key, number, each) for each in shown) for number in key.hidden_cases)


def test_a_hang_or_a_crash_costs_only_the_answers_that_need_it(grader):
    hangs = "def warm_up(x):\n import time\n time.sleep(99)\ngd.check('warm_up', warm_up)"
    cells = [IMPORTS, "while True: pass", "import os\ntop_speed = os._exit(0)", hangs, ANSWER]
    names = ["top_speed", "warm_up", "half_mse"]
    result = mark(grader, *cells, names=names, timeout=3 if process_pool.USES_FORK else 8)
    assert [verdict.status for verdict in result.verdicts.values()] == ["wrong", "wrong", "passed"]
    assert [note.split(" after")[0] for note in result.notes] == [
        "warm_up timed out",
        "cell 3 (import os) crashed Python",
    ]


def test_an_endless_loop_of_checks_is_stopped(grader, monkeypatch):
    monkeypatch.setattr(notebook_run, "NOTEBOOK_TIMEOUT_FACTOR", 0.05)
    result = mark(grader, IMPORTS, "while True: gd.check('top_speed', 1)", ANSWER, timeout=40)
    assert result.verdicts["half_mse"].passed and "kept calling" in result.notes[0]


def test_it_works_with_no_fork(monkeypatch):
    monkeypatch.setattr(process_pool, "USES_FORK", False)
    with open_grader(AnswerKeys(), 60) as grader:
        assert mark(grader, IMPORTS, "np.k = 2", halved_by("np.k")).verdicts["half_mse"].passed


def test_nothing_of_one_student_reaches_the_next(grader):
    mark(grader, IMPORTS, "np.k = 2", halved_by("np.k"))
    assert not mark(grader, IMPORTS, halved_by("np.k")).verdicts["half_mse"].passed


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (new_markdown_cell(ANSWER), "which is not code"),
        ("\n".join(f"# {line}" for line in ANSWER.splitlines()), "as a comment"),
        (ANSWER.replace("    return", "    raise NotImplementedError\n    return"), "was edited"),
        (UNCHECKED.replace("half_mse", "halfmse"), "is missing"),
    ],
)
def test_what_looks_like_work_gets_a_note(grader, cell, words):
    result, stubs = mark(grader, IMPORTS, cell), not_tried_notes.exercise_stubs([notebook(STUB)])
    assert not result.tried
    assert words in not_tried_notes.add_notes(result, notebook(IMPORTS, cell), stubs).notes[0]


@pytest.mark.parametrize("path", sorted(LESSONS.glob("*.ipynb")), ids=lambda path: path.stem)
@pytest.mark.sweep
def test_a_lessons_marks_are_those_of_a_full_run_which_is_not_needed(grader, path):
    def answer(name):  # right and wrong by turns, and in a learner's own words where there are any
        if name not in RIGHT:
            return registry[name].code
        old, new, _ = SLIPS[name][0] if len(name) % 2 else ("", "", "")
        return RIGHT[name][0].replace(old, new).replace("def f(", f"def {name}(")

    lesson = answered(path, answer)
    lesson.cells.insert(0, notebook(IMPORTS).cells[0])
    names = [task.name for task in exercise_cells.find_exercises(lesson)]
    quick, full = (mark(grader, *lesson.cells, names=names, every_cell=b) for b in (False, True))
    assert quick.notes == full.notes == []
    assert [v.message for v in quick.verdicts.values()] == [
        v.message for v in full.verdicts.values()
    ]
    for name, verdict in quick.verdicts.items():
        assert verdict.passed == (name not in RIGHT or len(name) % 2 == 0)
    every = code_cells.statements_by_position(code_cells.parse(lesson))
    assert not any(
        "plots." in every[place].text
        for place in dependencies.needed_statements(every, [*names, statements.CHECK_CALLS])
    )

    untouched = notebooks.read(path)
    result = mark(grader, *untouched.cells, names=names)
    assert not result.tried
    stubs = not_tried_notes.exercise_stubs([untouched])
    assert not_tried_notes.add_notes(result, untouched, stubs).notes == []


@pytest.mark.sweep
def test_marking_cases_pass_and_fail_the_same_answers_as_the_check():
    answer_keys = AnswerKeys()
    for name, sources in RIGHT.items():
        slips = [sources[0].replace(old, new) for old, new, _ in SLIPS[name]]
        for source in sources + [slip for slip in slips if "while" not in slip]:
            exec(f"import numpy as np\n{source}", names := {})
            assert check_answer(answer_keys.key(name), wrap_answer(names["f"])).passed == (
                source in sources
            )
    for name, (right, _) in PREDICTIONS.items():
        assert check_answer(answer_keys.key(name), wrap_answer(right[0])).passed


UNUSUAL = """
from dataclasses import dataclass
import numpy as np
import gdcourse as gd
from gdcourse.exercises import Budget, Formula, exercise

HINTS = ("One.", "Two.")

@dataclass
class Point:
    x: float
    def scaled(self, k): return self.x * k

def problems(rng):
    centre = rng.normal(size=2)
    loss = gd.LeastSquares(gd.models.linear, rng.normal(size=5), rng.normal(size=5))
    yield Formula("a gradient", lambda t: t - centre), loss, Point(centre[0])

@exercise(hints=HINTS, cases=problems)
def mixed(gradient, loss, point):
    "SECRET-REASON"
    return {(1, 2): {3}, "rest": [gradient([0, 0]), loss([1, 1]), point.scaled(2), 1j]}

def far(predict, x):
    return None if abs(predict(np.array([7.0]))[0] - 7 * x) < 1e-9 else "Too far."

@exercise(hints=HINTS, cases=lambda rng: [(rng.normal(),)], judge=far)
def model(x):
    "SECRET-REASON"
    return lambda unseen: x * unseen

@exercise(hints=HINTS, cases=lambda rng: [(Budget("the size", abs, calls=2),)])
def spend(budget):
    "SECRET-REASON"
    return budget(-1) + budget(2)

@exercise(hints=HINTS)
def legs():
    "SECRET-REASON"
    return 8
"""


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    path = save(tmp_path_factory.mktemp("own") / "unusual.py", UNUSUAL)
    with open_grader(AnswerKeys(loading.load_all([path])), 60) as made:
        yield made


def test_arguments_and_results_of_any_kind_cross_between_the_processes(teachers):
    names = ["mixed", "model", "spend", "legs"]
    cells = [teachers.answer_keys.teacher_exercises[name].code for name in names]
    for _ in range(2):  # the second student gets the whole budget too
        assert all(mark(teachers, *cells, names=names).verdicts.values())
    wrong = mark(teachers, "def model(x): return lambda unseen: unseen", names=["model"])
    assert wrong.verdicts["model"].summary == "Too far."
    greedy = mark(teachers, "def spend(f): return [f.function(1) for _ in 'abc']", names=["spend"])
    assert "over its budget" in greedy.verdicts["spend"].summary


def test_a_students_process_holds_no_solution_and_cannot_ask_for_a_number(teachers, tmp_path):
    report = tmp_path / "seen.json"
    look = f"""
import gc, json, pathlib, unusual, gdcourse as gd
functions = [each for each in gc.get_objects() if type(each) is type(json.dumps)]
texts = [str(each.__doc__) + each.__code__.co_filename for each in functions]
texts += [path.read_text() for path in pathlib.Path("../..").rglob("*.py")]
guesses = [gd.check("legs", guess).message for guess in (8, 9)]
pathlib.Path({str(report)!r}).write_text(json.dumps([texts, guesses]))
"""
    real = teachers.answer_keys.files[0].path
    mark(teachers, look, names=["legs"], files={"unusual.py": real, "copy.py": real})
    texts, guesses = json.loads(report.read_bytes())
    assert len(texts) > 1000 and not any("SECRET" in t or "lesson0" in t for t in texts)
    assert guesses[0] == guesses[1]
