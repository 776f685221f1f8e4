"""The checker itself: verdicts, their display, and a teacher's own exercises."""

import importlib
import itertools
import json
import re
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdcourse as gd
from gdcourse.checking import calls
from gdcourse.exercises import exercise, latest, load, registry

GUIDE = Path(__file__).parents[3] / "docs" / "writing-exercises.md"
HINTS = ("A nudge.", "The method.")
ROWS = 235


pytestmark = pytest.mark.usefixtures("forget_declarations")


def gradient(X, y, theta):
    return (X @ theta - y) @ X / len(y)


def unfinished(X, y, theta):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("matrix_gradient", ...),
        ("matrix_gradient", lambda X, y, theta: ...),
        ("matrix_gradient", lambda X, y, theta: np.array([..., ...])),
        ("matrix_gradient", unfinished),
        ("step_by_hand", ...),
        ("step_by_hand", [1.2, ...]),
    ],
)
def test_a_blank_is_not_tried_in_one_calm_line(name, answer):
    verdict = gd.check(name, answer)
    assert (verdict.status, verdict.passed) == ("not tried", False)
    assert verdict.message.startswith("Not tried yet.")
    assert "\n" not in verdict.message
    assert f'gd.hint("{name}")' in verdict.message


def test_none_is_wrong():
    assert gd.check("top_speed", None).status == "wrong"
    assert gd.check("matrix_gradient", None).status == "wrong"
    assert "`None`" in gd.check("matrix_gradient", lambda X, y, theta: None).summary


def test_latest_holds_the_last_verdict():
    gd.check("top_speed", 2)
    verdict = gd.check("top_speed", 3)
    assert latest["top_speed"] is verdict
    assert not verdict


@pytest.mark.parametrize("form", [list, tuple, iter, pd.Series, np.float32, np.complex128])
def test_the_container_does_not_matter(form):
    assert gd.check("matrix_gradient", lambda *a: form(gradient(*a))).passed


def test_an_unknown_mistake_gets_an_example_and_no_diagnosis():
    verdict = gd.check("half_mse", lambda h, y: np.max(h - y))
    assert verdict.summary not in registry["half_mse"].mistakes
    # The residuals are -1, 4 and 3, so J is 26 / 6.
    assert verdict.evidence.splitlines() == [
        "predictions: [3, 5, 9]",
        "y:           [4, 1, 6]",
        "expected:    4.333333",
        "returned:    4",
    ]


def test_a_mistake_that_fits_only_some_cases_is_not_named():
    verdict = gd.check("matrix_gradient", lambda X, y, t: gradient(X, y, t) * (2 + (len(y) == 9)))
    assert verdict.summary.startswith("Your result differs")


def test_being_right_on_the_case_shown_is_not_enough():
    assert gd.check("half_mse", lambda h, y: 26 / 6).status == "wrong"


def test_a_constant_factor_is_reported():
    assert "7 times" in gd.check("matrix_gradient", lambda *a: 7 * gradient(*a)).summary


def test_a_variable_from_the_rest_of_the_notebook_is_pointed_out():
    verdict = gd.check("half_mse", lambda h, y: sum((a - b) ** 2 / ROWS for a, b in zip(h, y)) / 2)
    assert "reads `ROWS` from" in verdict.summary


def test_a_wrong_prediction_does_not_give_the_value_away():
    assert "5250" not in gd.check("predict_in_grams", 17).message
    assert "without quotes" in gd.check("predict_in_grams", "5250").summary
    assert "not a comma" in gd.check("loss_by_hand", (0, 83)).summary
    assert "list of 2 numbers" in gd.check("step_by_hand", 1.2).summary


def test_an_error_shows_the_learners_own_line():
    def helper(X, y):
        return np.linalg.solve(X, y)

    verdict = gd.check("matrix_gradient", lambda X, y, theta: helper(X, y))
    line = helper.__code__.co_firstlineno + 1
    assert f"line {line}, in helper: return np.linalg.solve(X, y)" in verdict.evidence
    assert "LinAlgError" in verdict.evidence
    assert not re.search(r"Traceback|\.py", verdict.message)


def test_an_error_inside_our_formula_is_laid_at_the_learners_call():
    verdict = gd.check("numerical_gradient", lambda function, point: function(point[0]))
    assert "function(point[0])" in verdict.evidence


def test_handing_over_the_wrong_thing_is_explained():
    assert "(X, y, theta)" in gd.check("matrix_gradient", lambda X, y: 0).summary
    assert "needs a function" in gd.check("matrix_gradient", np.zeros(2)).summary
    with pytest.raises(TypeError, match="name comes first"):
        gd.check(gradient, "matrix_gradient")


def test_exit_is_an_error_but_an_interrupt_gets_through():
    def interrupted(x):
        raise KeyboardInterrupt

    assert "SystemExit" in gd.check("warm_up", sys.exit).evidence
    with pytest.raises(KeyboardInterrupt):
        gd.check("warm_up", interrupted)


def test_an_endless_loop_is_stopped():
    def batches(m, batch_size, rng):
        first, found = 0, []
        while first < m:
            found.append(first)

    tracer = sys.gettrace()
    assert "never ends" in gd.check("minibatches", batches).summary
    assert sys.gettrace() is tracer
    assert gd.check("minibatches", lambda m, *_: itertools.repeat([m])).status == "wrong"


@pytest.mark.parametrize(
    "body",
    [
        "try: x += 1\n  except: pass",
        "try: x = abs(x)\n  except BaseException as error: kept.append(error)",
        "try: x += 1\n  finally: continue",
        "try:\n   while True:\n    try: x += 1\n    except: pass\n  except: pass",
        "try: spin()\n  except: pass",
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("limit", [1000, 1001, 1002])
def test_an_endless_loop_cannot_swallow_its_stop(body, limit, monkeypatch):
    monkeypatch.setattr(calls, "MAX_LINES", limit)
    names, tracer = {"kept": []}, sys.gettrace()
    exec(f"def spin():\n while True: pass\ndef f(x):\n while True:\n  {body}", names)
    assert "never ends" in gd.check("warm_up", names["f"]).summary
    assert sys.gettrace() is tracer


def test_prints_and_warnings_do_not_leak(capsys):
    def noisy(x):
        print("checking\n" * 1000)
        print("oops", file=sys.stderr)
        np.mean([])
        return np.float64(1) / 0

    with warnings.catch_warnings(record=True) as caught, np.errstate(all="raise"):
        warnings.simplefilter("always")
        verdict = gd.check("warm_up", noisy)
    assert not caught
    assert capsys.readouterr() == ("", "")
    assert re.search(r"returned: +inf\nprinted: +checking", verdict.evidence)
    assert len(verdict.message) < 1000


def test_a_learners_text_stays_text():
    def answer(x):
        print("<img src=x>")
        raise ValueError("<script>$x$ `y`</script>")

    page = gd.check("warm_up", answer)._repr_html_()
    assert set(re.findall(r"<(\w+)", page)) == {"div", "strong", "pre", "code"}
    assert re.search(r"<pre[^<]*&lt;script&gt;\$x\$ `y`", page)


def test_the_words_carry_the_verdict_and_the_theme_keeps_its_colours():
    for answer, words in [(2, "Correct."), (3, "Not right yet."), (..., "Not tried yet.")]:
        verdict = gd.check("top_speed", answer)
        assert repr(verdict).startswith(words)
        assert f"<strong>{words}</strong>" in verdict._repr_html_()
        assert not re.search("color|background", verdict._repr_html_())


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | st.text("a<"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.integers(), inner, max_size=2),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(anything)
def test_any_constant_result_is_wrong_and_never_a_crash(value):
    for name in ("half_mse", "gradient_by_hand", "minibatches", "fix_the_shuffle", "hold_out"):
        assert gd.check(name, lambda *arguments: value).status == "wrong"
    assert "<strong>" in gd.check("step_by_hand", value)._repr_html_()


@pytest.mark.parametrize("ask", [gd.hint, gd.solution, lambda name: gd.check(name, 0)])
def test_a_mistyped_name_gets_the_nearest(ask):
    with pytest.raises(ValueError, match="nearest names are: matrix_gradient"):
        ask("matrix_gardient")


def test_each_hint_leads_to_the_next():
    declared = registry["half_mse"]
    first, second = (gd.hint("half_mse", n)._repr_markdown_() for n in (1, 2))
    assert declared.hints[0] in first and 'gd.hint("half_mse", 2)' in first
    assert declared.hints[1] in second and 'gd.solution("half_mse")' in second
    shown = gd.solution("half_mse")._repr_markdown_()
    assert f"```python\n{declared.code}\n```\n\n{declared.why}" in shown
    with pytest.raises(ValueError, match="1 or 2"):
        gd.hint("half_mse", 3)


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


@pytest.fixture
def teachers_file(tmp_path):
    path = tmp_path / "my_exercises.py"
    path.write_text(blocks("python")[0], encoding="utf-8")
    return path


def test_the_guides_example_works(teachers_file, monkeypatch):
    monkeypatch.syspath_prepend(teachers_file.parent)
    cell = blocks("python")[1]
    (name,) = json.loads(blocks("json")[0])["gdcourse"]["exercises"]
    for answer, words in [
        ("...", "Not tried yet"),
        ("[0] + [strength * t for t in theta[1:]]", "Correct"),
        ("theta * strength", "intercept is not penalised"),
        ("[0] + [2 * strength * t for t in theta[1:]]", "cancels the 2"),
    ]:
        exec(cell.replace("...", answer), {})
        assert words in latest[name].message
    assert registry["penalty_by_hand"].code == "penalty_by_hand = 2 / 2 * 3**2"
    assert gd.check("penalty_by_hand", 9).passed
    assert "half is missing" in gd.check("penalty_by_hand", 18).message


def test_a_teachers_file_can_be_loaded_twice_and_then_imported(teachers_file):
    load(teachers_file)
    teachers_file.write_text(blocks("python")[0].replace("3**2", "(-4) ** 2"), encoding="utf-8")
    load(str(teachers_file))
    assert gd.check("penalty_by_hand", 16).passed
    assert "(-4)" in registry["penalty_by_hand"].code
    assert importlib.import_module("my_exercises").__file__ == str(teachers_file.resolve())


def test_a_teachers_exercise_outlives_one_of_the_courses_with_its_name(teachers_file):
    text = blocks("python")[0].replace("penalty_by_hand", "top_speed")
    teachers_file.write_text(text, encoding="utf-8")
    load(teachers_file)
    assert gd.check("top_speed", 9).passed


def double(x):
    """Twice x."""
    return 2 * x


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"hints": ["One."]}, "two hints"),
        ({"cases": None}, "needs cases"),
        ({"cases": lambda rng: []}, "no cases"),
        ({"cases": lambda rng: [3]}, "must be a tuple"),
        ({"cases": lambda rng: [(None,)]}, "solution of double"),
        ({"tolerance": 0}, "tolerance"),
        ({"judge": lambda result, x: "No."}, "rejects its solution"),
        ({"judge": lambda result, x: None, "mistakes": {"No.": abs}}, "has a judge"),
    ],
)
def test_a_faulty_declaration_is_the_authors_error(settings, words):
    with pytest.raises(ValueError, match=words):
        exercise(**{"hints": HINTS, "cases": lambda rng: [(1,)], **settings})(double)
        gd.check("double", double)


def test_a_small_prediction_is_not_rounded_to_nothing():
    @exercise(hints=HINTS)
    def tiny():
        """It is small."""
        rows = 250
        return 1 / rows

    assert registry["tiny"].code == "rows = 250\ntiny = 1 / rows"
    assert gd.check("tiny", 0.004).passed
    assert not gd.check("tiny", 0).passed


def test_results_may_be_ragged_and_hold_text():
    @exercise(hints=HINTS, cases=lambda rng: [(rng.normal(size=3),)])
    def report(x):
        """Several kinds of thing."""
        return x / 3, {"total": x.sum(), "status": "fine"}

    assert gd.check("report", lambda x: [x * (1 / 3), {"status": "fine", "total": sum(x)}]).passed
    assert not gd.check("report", lambda x: [x / 3, {"status": "bad", "total": sum(x)}]).passed


@pytest.mark.parametrize(
    ("name", "answer", "meaning"),
    [
        ("gradient_by_hand", lambda t: [2 * t[0] * t[1], t[0] ^ 2 + 3], "power with `**`"),
        ("matrix_gradient", lambda X, y, t: X.T @ (X.T @ t - y) / len(y), "next to an `@`"),
        ("cooling_jacobian", lambda x, t: np.column_stack([1, x, x]), "entry for each row"),
    ],
)
def test_a_cryptic_error_is_put_in_plain_words(name, answer, meaning):
    assert meaning in gd.check(name, answer).message
