"""Judge an answer by its results, and name its mistake where the evidence is clear.

`gd.check` and the grader both judge here. The answer itself is never touched: see `running`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core.messages import abridged, counted
from . import running
from .arguments import OverBudget
from .display import NOT_TRIED, PASSED, UNMARKED, WRONG, Verdict
from .keys import Key, agree, as_integers, as_lists, as_shaped
from .results import close, flat, is_number, plain, shape, shown
from .running import Answer, CallResult, Case, EndlessLoop

COLUMN_MINUS_FLAT = (
    "One side of a subtraction is a column, of shape (m, 1), and the other is flat, of shape (m,). "
    "NumPy then pairs every row with every other row and makes an (m, m) table. "
    "Give both sides the same shape."
)
# What some cryptic errors of Python and NumPy mean.
PLAIN_ERRORS = {
    r"bitwise_xor|operand type\(s\) for \^": "Python writes a power with `**`, not `^`.",
    r"mismatch in its core dimension|not aligned": (
        "The two sizes next to an `@` do not match. Write down both shapes."
    ),
    r"except for the concatenation axis": (
        "The columns that you stack differ in length. Even a constant needs an entry for each row."
    ),
}


@dataclass(frozen=True)
class Trial:
    """The answer and the solution, each run on one case."""

    number: int
    case: Case
    actual: CallResult
    expected: CallResult


def judge(key: Key, answer: Answer) -> Verdict:
    if _is_blank(answer.value):
        return _not_tried(key)
    if not key.parameters:
        return _judge_prediction(key, answer)
    verdict = _judge_function(key, answer)
    if key.accepts_lists and not verdict.passed and answer.kind == "function" and key.cases:
        on_lists = replace(answer, run=lambda case, lines: answer.run(as_lists(case), lines))
        if not on_lists.run(key.cases[0], running.MOST_LINES).error:
            return _judge_function(key, on_lists)
    return verdict


def _not_tried(key: Key, todo: str = "Put your answer in place of `...`") -> Verdict:
    summary = f'{todo} and run the cell. For a hint, run `gd.hint("{key.name}")`.'
    return Verdict(key.name, NOT_TRIED, summary)


def _passed(key: Key, summary: str) -> Verdict:
    if key.is_from_handout:
        summary = "Your function is right on the sample cases. Your mark will come from others."
    else:
        summary += f' For our working, run `gd.solution("{key.name}")`.'
    return Verdict(key.name, PASSED, summary)


def _wrong(key: Key, summary: str, evidence: str = "") -> Verdict:
    return Verdict(key.name, WRONG, summary, evidence)


def _is_blank(value: Any) -> bool:
    return any(item is ... for item in flat(value))


def _size(value: Any) -> str:
    size = shape(value)
    if size is None:
        return "something other than a number or a regular array of numbers"
    if len(size) == 1:  # The first lessons have not met shapes.
        return f"an array or list of {counted(size[0], 'number')}"
    return f"an array or list of shape {size}" if size else "a single number"


def _judge_prediction(key: Key, answer: Answer) -> Verdict:
    value, expected = answer.value, key.expected[0].value
    if answer.kind == "array" and shape(value) == (1, *(shape(expected) or ())):
        value = value[0]  # Worked out with a matrix of one row.

    def matches(outcomes: Sequence[CallResult]) -> bool:
        return close(value, outcomes[0].value, key.tolerance, rounded=True)

    evidence = f"your answer: {shown(value)}"
    slip = _wrong_form(answer.kind, value, expected)
    if key.expected_is_example:
        if slip:
            return _wrong(key, slip, evidence)
        summary = "Your answer is in place. The check does not know whether it is right."
        return Verdict(key.name, UNMARKED, summary, evidence)
    if key.judge:
        if complaint := key.judge(value):
            return _wrong(key, complaint, evidence)
    elif not any(map(matches, [key.expected, *key.also_right])):
        for diagnosis, ways in key.mistakes.items():
            if any(map(matches, ways)):
                return _wrong(key, diagnosis, evidence)
        # The expected value is not shown, since here it would be the whole answer.
        summary = slip or "That is not the value. Write the working out a line at a time."
        return _wrong(key, summary, evidence)
    return _passed(key, "That is the answer.")


def _wrong_form(kind: str, value: Any, expected: Any) -> str | None:
    if isinstance(value, str) and not isinstance(expected, str | None):
        return "That is text. Write the answer without quotes."
    if shape(expected) in (None, shape(value)):
        return None
    summary = f"The answer should be {_size(expected)}, and yours is {_size(value)}."
    if kind == "tuple" and len(value) == 2 and is_number(expected):
        summary += " For a decimal, Python needs a point and not a comma."
    return summary


def _judge_function(key: Key, answer: Answer) -> Verdict:
    if answer.kind != "function":
        summary = "This exercise needs a function. Hand over its name, with no brackets after it: "
        return _wrong(key, f'{summary}`gd.check("{key.name}", {key.name})`.')

    trials, lines = [], running.CHALLENGE_LINES if key.is_challenge else running.MOST_LINES
    for number, case in enumerate(key.cases):
        expected = CallResult() if key.is_challenge and key.judge else key.expected[number]
        trial = Trial(number, case, answer.run(case, lines), expected)
        if trial.actual.error == NotImplementedError.__name__:
            return _not_tried(key, "Delete the `raise` line, make the function right")
        if _is_blank(trial.actual.value):
            return _not_tried(key)
        if trial.actual.error == EndlessLoop.__name__:
            summary = (
                f"Your function was still going after {lines:,} lines, so the check "
                "stopped it. Look for a loop that never ends."
            )
            summary += " If there is none, take fewer steps, or use arrays." * key.is_challenge
            return _wrong(key, summary, _evidence(key, trial))
        if trial.actual.error == OverBudget.__name__:
            return _wrong(key, "Your function went over its budget.", _evidence(key, trial))
        trials.append(trial)

    if failures := _failures(key, trials):
        return _diagnose(key, answer, trials, failures[0])
    if key.is_challenge and not key.expected_is_example:
        return _passed(key, "Your function meets the goal on every test case.")
    if habit := _changes_arguments(key, trials) or _ignores_generator(trials):
        return _wrong(key, habit)
    for trial in _with_integers(key, answer, trials):
        if _failures(key, [trial]):
            summary = (
                "Your function is right for floats, but fails when the same numbers come in an "
                "integer array. Such an array, and any copy of it, cannot hold a fraction. "
                "Make the array you write into with `np.array(values, dtype=float)` or `np.zeros`."
            )
            return _wrong(key, summary, _evidence(key, trial))
    if key.expected_is_example and not (trials and _behaves_like(key, key.expected, trials)):
        summary = "The check can find no fault, but it cannot tell whether your results are right."
        return Verdict(key.name, UNMARKED, summary, _evidence(key, trials[0]) if trials else "")
    return _passed(key, "Your function is right on every test case.")


def _behaves_like(key: Key, outcomes: Sequence[CallResult], trials: list[Trial]) -> bool:
    return all(agree(t.actual, outcomes[t.number], key.tolerance) for t in trials)


def _complaint(key: Key, trial: Trial) -> str | None:
    return (
        key.judge(trial.actual.value, *trial.case, *key.unseen_values[trial.number])
        if key.judge
        else None
    )


def _failures(key: Key, trials: list[Trial]) -> list[Trial]:
    if key.judge or key.expected_is_example:
        return [t for t in trials if t.actual.value is None or _complaint(key, t)]
    if any(_behaves_like(key, outcomes, trials) for outcomes in key.also_right):
        return []
    return [t for t in trials if not agree(t.actual, t.expected, key.tolerance)]


def _with_integers(key: Key, answer: Answer, trials: list[Trial]) -> list[Trial]:
    """Repeat cases with integer arrays. Nothing is asked that the solution cannot do."""
    seen = [t for t in trials if t.number not in key.hidden_cases]  # so `gd.check` has warned of it
    repeats = [(t, as_integers(t.case)) for t in seen if key.solution_takes_integers[t.number]]
    return [
        Trial(t.number, case, answer.run(case, running.MOST_LINES), t.expected)
        for t, case in repeats
    ]


def _changes_arguments(key: Key, trials: list[Trial]) -> str | None:
    changed = [i for t in trials for i in t.actual.changed if i not in t.expected.changed]
    if not changed:
        return None
    return (
        f"Your function changes the caller's `{key.parameters[changed[0]]}`, so running a "
        "cell twice would give two different results. An operator such as `-=`, an assignment to "
        "an entry and a shuffle all write into the array they are given. Work on a copy."
    )


def _ignores_generator(trials: list[Trial]) -> str | None:
    if any(t.actual.used_generator for t in trials) or not any(
        t.expected.used_generator for t in trials
    ):
        return None
    return (
        "Your function never draws from the random generator that it is given. Use that one, so "
        "that each call gives a fresh draw and the caller's seed can repeat a whole run."
    )


def _diagnose(key: Key, answer: Answer, trials: list[Trial], first: Trial) -> Verdict:
    """Name a mistake that explains every case. Failing that, describe the first failure."""
    if all(t.actual.value is None and not t.actual.error for t in trials):
        if any(t.actual.printed for t in trials):
            summary = "Your function prints, but returns `None`. `print` only shows a value; "
            return _wrong(key, f"{summary}`return` hands it back to the caller.")
        return _wrong(key, "Your function returns `None`. Hand the result back with `return`.")

    if not all(t.actual.error for t in trials):
        for diagnosis, ways in key.mistakes.items():
            if any(_behaves_like(key, outcomes, trials) for outcomes in ways):
                return _wrong(key, diagnosis)
    if first.number in key.hidden_cases and not key.is_challenge:
        summary = "Your function is right on the cases that `gd.check` shows, but not on others."
        return _wrong(key, summary)

    clues = answer.clues(first.case)
    if clues.subtracts_across and not key.solution_mixes_column_and_flat[first.number]:
        summary = COLUMN_MINUS_FLAT
    elif first.actual.error:
        summary = "Your function stopped with an error."
        for pattern, meaning in PLAIN_ERRORS.items():
            if re.search(pattern, first.actual.message):
                summary += f" {meaning}"
        if not clues.accepts:
            summary = f"Your function must take the arguments `({', '.join(key.parameters)})`."
    elif first.actual.value is None:
        summary = "For this input your function returns `None`: it never reaches a `return`."
    elif key.judge:
        summary = str(_complaint(key, first))
    else:
        summary = (
            _wrong_shape(first)
            or _changes_arguments(key, trials)
            or _constant_factor(key, trials)
            or "Your result differs from the expected one. Try this input by hand."
        )
    if outside := clues.outside_variables:
        summary += (
            f" Note that it reads {abridged(outside, write='`{}`'.format)} from the rest of the "
            "notebook, and the check brings data of its own."
        )
    return _wrong(key, summary, _evidence(key, first))


def _wrong_shape(trial: Trial) -> str | None:
    actual, expected = trial.actual.value, trial.expected.value
    if shape(expected) in (None, shape(as_shaped(actual, expected))):
        return None
    return f"For this input the result should be {_size(expected)}, and yours is {_size(actual)}."


def _constant_factor(key: Key, trials: list[Trial]) -> str | None:
    actual = flat([t.actual.value for t in trials])
    expected = flat([t.expected.value for t in trials])
    if not all(is_number(v) and math.isfinite(v) for v in actual + expected):
        return None
    factor = next((a / e for a, e in zip(actual, expected) if a and e), None)
    if not factor or not close([a / factor for a in actual], expected, key.tolerance):
        return None
    return f"On every test case your result is {factor:.6g} times the expected one."


def _brief(key: Key, value: Any) -> str:
    """Where a judge has said what is wrong, a long array would only bury its words."""
    value = plain(value)
    return _size(value) if key.judge and shape(value) and len(flat(value)) > 30 else shown(value)


def _evidence(key: Key, trial: Trial) -> str:
    if trial.number in key.hidden_cases:
        return ""
    rows = [(name, _brief(key, value)) for name, value in zip(key.parameters, trial.case)]
    if not key.judge:
        rows.append(
            (
                "one right result" if key.expected_is_example else "expected",
                shown(trial.expected.value),
            )
        )
    actual = trial.actual
    rows += [
        ("returned", "" if actual.error else _brief(key, actual.value)),
        ("stopped at", actual.line),
        ("error", "" if actual.error == EndlessLoop.__name__ else actual.message),
        ("printed", actual.printed),
    ]
    width = max(len(label) for label, text in rows if text) + 2
    return "\n".join(f"{label + ':':{width}}{text}" for label, text in rows if text)
