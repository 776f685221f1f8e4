"""`gdcourse assign`: what students get, and what their `gd.check` then does."""

import inspect
import re
from types import ModuleType

import numpy as np
import pytest

import gdcourse as gd
from gdcourse.checking.values import to_builtin
from gdcourse.exercises import HANDOUT_FORMAT, load, registry
from gdtools.cli import main
from gdtools.grading.answer_keys import AnswerKeys
from gdtools.homework import loading
from gdtools.homework.handout import handout
from gdtools.running import notebooks
from tests.gdtools.grading.homework import contents, notebook, rows_of, save, worked_assignment

RICH = """
from functools import partial
import numpy as np
from gdcourse.exercises import Formula, exercise

HINTS = ("One.", "Two.")
DATA = np.arange(3.0)

def _bowl(t, centre, power=2):
    return np.sum((t - centre) ** power)

def _method(f, t):
    return f(t) + 0.31415

def cases(rng):
    yield Formula("fixed", lambda t: t[0] * 77.125), np.ones(1)
    for k in rng.uniform(1, 2, 2):
        yield Formula("a bowl", partial(_bowl, centre=k)), np.ones(2)
        yield Formula("a slope", lambda t, k=k: k * t[0] + DATA[1]), rng.normal(size=2)
    yield Formula("a leak", lambda t: _method(sum, t)), rng.normal(size=2)

@exercise(hints=HINTS, cases=cases)
def height(f, t):
    "Why."
    return _method(f, t)

def _judge(result, m, rng):
    return None if sorted(result) == list(range(m)) else "JUDGE'S WORDS"

def sizes(rng):
    return [(m, np.random.default_rng(m)) for m in (5, 6)]

@exercise(hints=HINTS, cases=sizes, judge=_judge)
def shuffled(m, rng):
    "Why."
    return rng.permutation(m)

@exercise(hints=HINTS, mistakes={"Halved.": 2135.5})
def top_speed():
    "Why."
    return 4271
"""


pytestmark = pytest.mark.usefixtures("forget_declarations")


def assign(folder, *options):
    lesson, exercises = folder / "homework.ipynb", folder / "my_exercises.py"
    options = options or ("--exercises", exercises, "--out", folder / "handout")
    return main(list(map(str, ["assign", lesson, *options])))


def test_the_guides_homework_helps_a_student_and_gives_nothing_away(tmp_path):
    lesson = worked_assignment(tmp_path)
    save(tmp_path / "private.csv", "1")
    assert assign(tmp_path) == 0
    files = contents(tmp_path / "handout")
    assert files.keys() == {"homework.ipynb", "my_exercises.py", ".gdcourse-assign.json"}
    assert not re.search(
        rb"gradient\[0\]|strength \* theta|3\*\*2|proportional", files["my_exercises.py"]
    )

    load(tmp_path / "handout/my_exercises.py")
    assert gd.check("penalty_gradient", lambda t, s: [0, *(s * t[1:])]).passed
    assert "not penalised" in gd.check("penalty_gradient", lambda t, s: s * t).summary
    assert "expected:" in gd.check("penalty_gradient", lambda t, s: t**2).evidence
    assert gd.check("penalty_by_hand", 9).summary == gd.check("penalty_by_hand", 18).summary
    assert "single number" in gd.check("penalty_by_hand", [9, 9]).summary
    assert "just one term" in repr(gd.hint("penalty_gradient"))
    assert "kept its solution" in repr(gd.solution("penalty_gradient"))

    mine = notebooks.read(tmp_path / "handout" / lesson.name)
    mine.cells.append(notebook("penalty_by_hand = 9").cells[0])
    save(tmp_path / "handout" / lesson.name, mine)
    assert main(["check", str(tmp_path / "handout"), "--csv", str(tmp_path / "own.csv")]) == 0
    assert rows_of(tmp_path / "own.csv", "notebook")[lesson.name]["penalty_by_hand"] == "unmarked"


def test_a_handout_states_its_format_and_check_refuses_a_newer_one(tmp_path, capsys):
    worked_assignment(tmp_path)
    assert assign(tmp_path) == 0
    path = tmp_path / "handout/my_exercises.py"
    text, version = path.read_text(encoding="utf-8"), f"_FORMAT_VERSION = {HANDOUT_FORMAT}\n"
    assert version in text
    save(path, text.replace(version, f"_FORMAT_VERSION = {HANDOUT_FORMAT + 1}\n"))
    assert main(["check", str(path.parent)]) == 1
    assert "Upgrade the course" in capsys.readouterr().err


def test_the_lessons_files_go_out_and_the_exercise_files_own_stay(tmp_path):
    lesson, exercises = worked_assignment(tmp_path), tmp_path / "my_exercises.py"
    save(exercises, b"import method\nopen('cases.csv').close()\n" + exercises.read_bytes())
    save(lesson, lesson.read_bytes().replace(b"import my_exercises", b"import my_exercises, tools"))
    save(tmp_path / "tools.py", "PATH = 'data/houses.csv'")
    for name in ("method.py", "exercises.py", "cases.csv", "data/houses.csv", "data/other.csv"):
        save(tmp_path / name, "")
    assert assign(tmp_path) == 0
    given = {name for name in contents(tmp_path / "handout") if not name.startswith(".")}
    assert given == {"homework.ipynb", "my_exercises.py", "tools.py", "data/houses.csv"}


def test_functions_and_data_are_handed_out_but_no_secret_is(tmp_path):
    [file] = loading.load_all([save(tmp_path / "rich.py", RICH)])
    given = handout(file, "from rich import DATA, _method\nrich.height(1)")
    assert given.samples == {"height": [1, 2, 3, 4], "shuffled": [0], "top_speed": []}
    assert list(given.left_out) == ["height"]
    for secret in (b"77.125", b"0.31415", b"JUDGE", b"4271", b"2135", b"Halved", b"a leak"):
        assert secret not in given.content

    assert load(save(tmp_path / "out/rich.py", given.content)).DATA.tolist() == [0, 1, 2]
    assert gd.check("height", lambda f, t: f(t) + 0.31415).passed
    assert not gd.check("height", lambda f, t: f(t)).passed
    assert gd.check("shuffled", lambda m, rng: rng.permutation(m)).passed
    assert gd.check("shuffled", lambda m, rng: rng.permutation(m)[::-1]).status == "unmarked"
    assert gd.check("shuffled", lambda m, rng: 1 / 0).status == "wrong"
    assert gd.check("top_speed", 4271).status == "unmarked"
    assert all(AnswerKeys([file]).key(name).hidden_cases for name in ("height", "shuffled"))


@pytest.mark.parametrize("name", [name for name, each in registry.items() if each.cases])
@pytest.mark.sweep
def test_any_exercise_like_the_courses_own_can_be_handed_out(tmp_path, name):
    exercise = registry[name]
    file = loading.ExerciseFile(tmp_path / "rich.py", ModuleType("rich"), {name: exercise}, set())
    given = handout(file, "")
    assert inspect.getsource(exercise.solution).splitlines()[-1].encode() not in given.content
    load(save(file.path, given.content))
    assert given.samples[name] and gd.check(name, exercise.solution).passed
    assert not gd.check(name, lambda *case: [to_builtin(exercise.solution(*case)), np.pi]).passed


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("penalty_by_hand = ...", "penalty_by_hand = 9", "already holds the answer"),
        ("import my_exercises", "from my_exercises import penalty_gradient", "cannot be given"),
        ('\\"penalty_by_hand\\"', '\\"penalty_by_hnad\\"', "Check the spelling"),
        ("import my_exercises", "pass", "never imports"),
    ],
)
def test_a_lesson_that_is_not_fit_to_hand_out_is_refused(tmp_path, capsys, old, new, words):
    lesson = worked_assignment(tmp_path)
    save(lesson, lesson.read_text(encoding="utf-8").replace(old, new))
    assert assign(tmp_path) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "handout").exists()


def test_no_file_of_the_teachers_is_forgotten_or_overwritten(tmp_path, capsys):
    worked_assignment(tmp_path)
    save(tmp_path / "taken/homework.ipynb", "mine")
    before, own = contents(tmp_path), ["--exercises", tmp_path / "my_exercises.py", "--out"]
    for options, words in [
        (["--out", tmp_path / "handout"], "add --exercises"),
        ([*own, tmp_path], "a folder of its own"),
        ([*own, tmp_path / "taken"], "in the way"),
    ]:
        assert assign(tmp_path, *options) == 1
        assert words in capsys.readouterr().err
    assert contents(tmp_path) == before
