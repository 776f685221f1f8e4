"""A handout that a release wrote works today, and so does marking what was answered with it."""

import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest

from tests.release import gdcourse, python, since
from tests.released.files import notebook_of, rows_of, save

pytestmark = [pytest.mark.released, since("0.2.0")]

HOMEWORK = ["lectures/homework.ipynb", "--exercises", "lectures/my_exercises.py"]
IMPORTS = "import numpy as np\nimport gdcourse as gd\nimport my_exercises as ex"
RIGHT = {
    "penalty_gradient": "lambda theta, strength: [0, *(strength * theta[1:])]",
    "penalty_by_hand": "ex.weighted_sum([1, 2, 1])",
    "rise": "lambda f, t: f(t + 1) - f(t)",
    "downhill": "lambda loss, theta: ex.descend(loss, theta, 1, 1).theta - theta",
    "find_the_bottom": "lambda gradient: -gradient(np.zeros(2))",
}
WRONG = {
    "penalty_gradient": "lambda theta, strength: strength * theta",
    "penalty_by_hand": "18",
    "rise": "lambda f, t: f(t) - f(t + 1)",
    "downhill": "lambda loss, theta: loss.gradient(theta)",
    "find_the_bottom": "lambda gradient: [-gradient(np.zeros(2)) for _ in range(21)][0]",
}
UNTRIED = dict.fromkeys(RIGHT, "...")
OTHERS = [
    ("penalty_gradient", "lambda theta, strength: strength * theta[1:]"),  # `also_right`
    ("penalty_gradient", "lambda theta, s: [0, *(1.0001 * s * theta[1:])]"),  # `tolerance`
    ("penalty_gradient", "lambda theta, s: [0] + [s * t for t in theta[1:] + []]"),  # `lists`
    ("penalty_by_hand", "[9, 9]"),
    ("rise", "lambda f, t: 0"),
    ("find_the_bottom", "lambda gradient: np.zeros(2)"),
]
# Expressions that use everything that the teacher's file hands out.
NUMERIC_USES = [
    "ex.WEIGHTS, ex.weighted_sum([1, 1, 1]), ex.fitted_slope(ex.dataset), ex.final_loss",
    "ex.dataset.x, ex.dataset.rows([0, 3]).y, ex.dataset.truth, ex.dataset.start",
    "gd.fit(ex.table).theta, ex.table.rows([0, 1]).x, ex.table.dropped",
    "ex.network.start(1), ex.network.probabilities([[1, 2]], ex.network.start())",
    "ex.network_loss(ex.network.start()), ex.network_loss.gradient(ex.network.start(), [0, 1])",
    "gd.descend(ex.least_squares, [2, 1], 0.01, 5, rule=ex.adam).path,",
    "gd.descend(ex.least_squares, [2, 1], 0.001, 5, rule=ex.momentum, batch_size=4).path,",
    "ex.sine.predict([1, 2], [3, 4]), gd.LeastSquares(ex.sine, [1], [2]).gradient([3, 4])",
    "ex.least_squares([2, 1]), ex.least_squares.values([[1, 1], [3, 2]])",
    "ex.cross_entropy([2, 1]), ex.cross_entropy.gradient([2, 1])",
    "ex.function([3, 4]), ex.descend(ex.function_with_gradient, [3, 4], ex.schedule, 3).path",
    "ex.trace.path, ex.trace.theta, ex.trace.steps, ex.trace.losses",
    "ex.network_trace.losses, ex.network_trace.checkpoints, ex.network_trace.steps",
    "ex.predict_line([1, 2], [3, 4]), ex.predict_parabola([1, 2], [3, 4])",
    "ex.models.linear.predict([1, 2], [3, 4]), ex.models.sine.jacobian([1, 2], [3, 4])",
]
OTHER_USES = [
    "repr(ex.dataset), repr(ex.network), repr(ex.trace).splitlines()[:2], ex.trace.status",
    "repr(ex.table).splitlines()[0], ex.table.categories, ex.table.left_out",
    "ex.verdict.status, ex.verdict.passed, ex.verdict.message.split('.')[0]",
    "repr(ex.hint).splitlines()[0], ex.reading.text, ex.reading.met",
    "len(gd.plots.blocks(ex.block).figure.axes)",
    "gd.explorers.explorer(a=ex.control, panels=1)(lambda ax: lambda a: ex.reading)().settings",
    "[name for name, value in ex.public.items() if value is not eval(f'gd.{name}')]",
]


def homework(answers):
    # The lesson names what it takes from the teacher's file, or `assign` would leave that out.
    uses = "".join(f"    {use}\n" for use in NUMERIC_USES + OTHER_USES)
    cells = [f'{name} = {code}\n\ngd.check("{name}", {name})' for name, code in answers.items()]
    return notebook_of([IMPORTS, f"def uses():\n{uses}", *cells], gdcourse={"exercises": [*RIGHT]})


@pytest.fixture(scope="module")
def assigned(release, tmp_path_factory):
    """A folder with the teacher's `lectures`, and the `handout` that the release wrote."""
    folder = tmp_path_factory.mktemp("teacher")
    shutil.copytree(Path(__file__).with_name("teacher"), folder / "lectures")
    save(folder / HOMEWORK[0], homework(UNTRIED))
    release.gdcourse("assign", *HOMEWORK, "--out", "handout", cwd=folder)
    return folder


@pytest.fixture
def folder(assigned, tmp_path):
    """A copy of it, with `submissions` from three students who each sent back the whole handout."""
    shutil.copytree(assigned, tmp_path, dirs_exist_ok=True)
    for student, answers in {"ana": RIGHT, "bob": WRONG, "cy": UNTRIED}.items():
        own = shutil.copytree(tmp_path / "handout", tmp_path / "submissions" / student)
        notebook = nbformat.read(own / "homework.ipynb", 4)
        for cell, answer in zip(notebook.cells[2:], answers.values(), strict=True):
            cell.source = cell.source.replace("...", answer)
        save(own / "homework.ipynb", notebook)
    return tmp_path


def values_then_and_now(release, assigned, expressions):
    """Evaluate expressions beside the handout, on the release's code and on today's."""
    code = (
        f"{IMPORTS}\nimport json, sys\n"
        "values = {expression: eval(expression) for expression in sys.argv[1:]}\n"
        "print(json.dumps(values, default=lambda array: array.tolist()))"
    )
    outputs = (
        run(code, *expressions, cwd=assigned / "handout") for run in (release.python, python)
    )
    return [json.loads(output.splitlines()[-1]) for output in outputs]


def test_the_handouts_objects_give_the_same_results(release, assigned):
    before, now = values_then_and_now(release, assigned, NUMERIC_USES + OTHER_USES)
    for use in NUMERIC_USES:
        for actual, expected in zip(now[use], before[use], strict=True):
            np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12, err_msg=use)
    for use in OTHER_USES:
        assert now[use] == before[use], use


def test_check_gives_the_same_verdicts_with_the_handout(release, assigned):
    answers = [*RIGHT.items(), *WRONG.items(), *UNTRIED.items(), *OTHERS]
    checks = [f"gd.check({name!r}, {answer}).status" for name, answer in answers]
    before, now = values_then_and_now(release, assigned, checks)
    assert set(before.values()) == {"passed", "wrong", "not tried", "unmarked"}
    assert now == before


def test_the_handout_still_gives_the_teachers_words(release, assigned):
    mistake = f"gd.check('penalty_gradient', {WRONG['penalty_gradient']}).message"
    words = {
        mistake: "The intercept is not penalised.",
        f"gd.check('rise', {WRONG['rise']}).message": "That is the fall.",
        "gd.check('rise', lambda f, t: 0).message": "t**2",
        "repr(gd.hint('rise'))": "A nudge.",
        "repr(gd.hint('rise', 2))": "Nearly the method.",
    }
    for values in values_then_and_now(release, assigned, words):
        for expression, expected in words.items():
            assert expected in values[expression]


def test_grade_marks_the_notebooks_that_were_answered_with_the_handout(folder):
    lesson, *options = HOMEWORK
    gdcourse("grade", lesson, "submissions", *options, "--out", "marks", cwd=folder)
    rows = rows_of(folder / "marks/grades.csv")
    assert [(row["student"], row["score"], {row[name] for name in RIGHT}) for row in rows] == [
        ("ana", "5", {"passed"}),
        ("bob", "0", {"wrong"}),
        ("cy", "0", {"not tried"}),
    ]


def test_a_student_can_check_their_notebook_with_the_handout(folder):
    gdcourse("check", "submissions/ana", "--csv", "own.csv", cwd=folder)
    [row] = rows_of(folder / "own.csv")
    assert [row[name] for name in RIGHT] == ["passed", "unmarked", "passed", "passed", "passed"]


def test_assign_writes_again_into_the_handouts_folder(folder):
    lesson = homework(UNTRIED)
    lesson.cells[0].source += "\n# Due on Friday"
    save(folder / HOMEWORK[0], lesson)
    gdcourse("assign", *HOMEWORK, "--out", "handout", cwd=folder)
    assert "Due on Friday" in (folder / "handout/homework.ipynb").read_text(encoding="utf-8")
