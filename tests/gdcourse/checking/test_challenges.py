"""Goals and budgets, on the guide's own example, and the right answers that come in other forms."""

import re
from pathlib import Path

import numpy as np
import pytest

import gdcourse as gd
from gdcourse.exercises import Budget, Unseen, exercise, load, registry

GUIDE = (Path(__file__).parents[3] / "docs/writing-exercises.md").read_text(encoding="utf-8")
[EXAMPLE] = re.findall(r"## Challenges.*?```python\n(.*?)```", GUIDE, re.DOTALL)
FILE = f"import numpy as np\nfrom gdcourse.exercises import exercise\n{EXAMPLE}"


@pytest.fixture(autouse=True)
def example(tmp_path):
    before = dict(registry)
    (tmp_path / "my_challenge.py").write_text(FILE, encoding="utf-8")
    load(tmp_path / "my_challenge.py")
    yield
    registry.clear()
    registry.update(before)


def walker(steps, rate):
    def walk(gradient):
        theta = [0, 0]
        for _ in range(steps):
            theta = theta - rate * gradient(theta)
        return theta

    return walk


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (walker(20, 0.4), "meets the goal"),
        (lambda gradient: -gradient([0, 0]), "meets the goal"),
        (walker(21, 0.4), "budget is 20, and this call would make 21"),
        (walker(20, 0.01), "the goal is 0.01"),
        (lambda gradient: [np.nan] * 2, "You end nan"),
        (lambda gradient: 0, "two numbers"),
    ],
)
def test_any_method_passes_that_meets_the_goal_within_the_budget(answer, words):
    for _ in range(2):
        verdict = gd.check("find_the_bottom", answer)
        assert words in verdict.message and verdict.passed == (words == "meets the goal")


def test_a_call_may_cost_its_rows_and_what_is_unseen_is_never_shown():
    def cases(rng):
        yield Budget("f", lambda theta, rows: 0, 10, lambda theta, rows: len(rows)), Unseen(4321)

    @exercise(cases=cases, judge=lambda result, f, _: f(0, range(99)) or None, hints=("", ""))
    def frugal(f):
        """Ask for nothing."""
        return 0

    assert gd.check("frugal", lambda f: f(0, range(6)) + f(0, range(4))).passed
    verdict = gd.check("frugal", lambda f: f(0, range(6)) + f(0, range(5)))
    assert "would make 11" in verdict.message and "4321" not in verdict.message


def test_an_answer_that_is_right_on_lists_passes_where_lists_are_allowed():
    def doubled_by_slice(values):
        new = values[:]  # A copy of a list, but a view of an array.
        new[0] *= 2
        return new

    for lists in (True, False):

        @exercise(cases=lambda rng: [(rng.normal(size=3),)], lists=lists, hints=("", ""))
        def doubled(values):
            """Only the first."""
            return [2 * values[0], *values[1:]]

        assert gd.check("doubled", doubled_by_slice).passed == lists
        assert gd.check("doubled", lambda values: values * [2, 1, 1]).passed
        assert not gd.check("doubled", lambda values: values[:]).passed


def test_a_matrix_of_one_entry_is_a_number():
    def loss(X, y, theta, divisor=2):
        r = X @ theta[:, None] - y[:, None]
        return r.T @ r / (divisor * len(y))

    assert gd.check("fix_the_shapes", loss).passed
    assert "shape" not in gd.check("fix_the_shapes", lambda *a: loss(*a, 7)).summary


def test_only_a_value_that_needs_rounding_may_be_rounded():
    # The answer is [2.1, 1.2667].
    for answer in ([2.1, 1.27], [2.1, 1.26]):
        assert gd.check("step_by_hand", answer).passed, answer
    for answer in ([2.105, 1.27], [2.096, 1.27], [2.1, 1.28], [2.1, 1.25]):
        assert not gd.check("step_by_hand", answer).passed, answer


def test_the_largest_rate_may_be_just_under_the_limit_and_never_past_it():
    for rate in (0.1, 2 / 20, 0.099, 0.096):
        assert gd.check("largest_rate", rate).passed, rate
    for rate in (0.105, 0.102, 0.101, 0.09):
        assert not gd.check("largest_rate", rate).passed, rate
