"""Compare an answer's results with the answer key, and explain what is wrong.

`gd.check` and the grader both use `check_answer`. It uses an answer only through the `Answer`
class, so the answer's code may run in another process.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..core.messages import abridged, counted
from . import calls
from .arguments import OverBudget
from .calls import Answer, CallResult, Case, EndlessLoop
from .display import NOT_TRIED, PASSED, UNMARKED, WRONG, Verdict
from .keys import AnswerKey, as_integers, as_lists, results_agree, unwrap_single_number
from .values import flatten, format_value, is_close, is_number, shape, to_builtin

COLUMN_MINUS_FLAT = (
    "One side of a subtraction is a column, of shape (m, 1), and the other is flat, of shape (m,). "
    "NumPy then pairs every row with every other row and makes an (m, m) table. "
    "Give both sides the same shape."
)
# Explanations of confusing Python and NumPy errors, by a regular expression for the message.
ERROR_EXPLANATIONS = {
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
    """One case, with the answer's result (`actual`) and the solution's result (`expected`)."""

    index: int
    case: Case
    actual: CallResult
    expected: CallResult


def check_answer(key: AnswerKey, answer: Answer) -> Verdict:
    """Return the verdict on an answer, which is a function or a predicted value."""
    if _contains_ellipsis(answer.value):
        return _not_tried(key)
    if not key.parameters:
        return _check_prediction(key, answer)
    verdict = _check_function(key, answer)
    if key.accepts_lists and not verdict.passed and answer.kind == "function" and key.cases:
        on_lists = replace(
            answer, run=lambda case, max_lines: answer.run(as_lists(case), max_lines)
        )
        if not on_lists.run(key.cases[0], calls.MAX_LINES).error:
            return _check_function(key, on_lists)
    return verdict


def _not_tried(key: AnswerKey, instruction: str = "Put your answer in place of `...`") -> Verdict:
    summary = f'{instruction} and run the cell. For a hint, run `gd.hint("{key.name}")`.'
    return Verdict(key.name, NOT_TRIED, summary)


def _passed(key: AnswerKey, summary: str) -> Verdict:
    if key.is_from_handout:
        summary = "Your function is right on the sample cases. Your mark will come from others."
    else:
        summary += f' For our working, run `gd.solution("{key.name}")`.'
    return Verdict(key.name, PASSED, summary)


def _wrong(key: AnswerKey, summary: str, evidence: str = "") -> Verdict:
    return Verdict(key.name, WRONG, summary, evidence)


def _contains_ellipsis(value: Any) -> bool:
    return any(item is ... for item in flatten(value))


def _describe_shape(value: Any) -> str:
    size = shape(value)
    if size is None:
        return "something other than a number or a regular array of numbers"
    if len(size) == 1:  # The first lessons do not use the word "shape".
        return f"an array or list of {counted(size[0], 'number')}"
    return f"an array or list of shape {size}" if size else "a single number"


def _check_prediction(key: AnswerKey, answer: Answer) -> Verdict:
    value, expected = answer.value, key.expected[0].value
    if answer.kind == "array" and shape(value) == (1, *(shape(expected) or ())):
        value = value[0]  # The learner used a matrix with one row.

    def matches(results: Sequence[CallResult]) -> bool:
        return is_close(value, results[0].value, key.tolerance, rounded=True)

    evidence = f"your answer: {format_value(value)}"
    format_problem = _explain_wrong_type_or_shape(answer.kind, value, expected)
    if key.expected_is_example:
        if format_problem:
            return _wrong(key, format_problem, evidence)
        summary = "Your answer is in place. The check does not know whether it is right."
        return Verdict(key.name, UNMARKED, summary, evidence)
    if key.judge:
        if complaint := key.judge(value):
            return _wrong(key, complaint, evidence)
    elif not any(map(matches, [key.expected, *key.also_right])):
        for diagnosis, variants in key.mistakes.items():
            if any(map(matches, variants)):
                return _wrong(key, diagnosis, evidence)
        # The expected value is not shown, because that would give the answer away.
        summary = format_problem or "That is not the value. Write the working out a line at a time."
        return _wrong(key, summary, evidence)
    return _passed(key, "That is the answer.")


def _explain_wrong_type_or_shape(kind: str, value: Any, expected: Any) -> str | None:
    if isinstance(value, str) and not isinstance(expected, str | None):
        return "That is text. Write the answer without quotes."
    if shape(expected) in (None, shape(value)):
        return None
    summary = (
        f"The answer should be {_describe_shape(expected)}, and yours is {_describe_shape(value)}."
    )
    if kind == "tuple" and len(value) == 2 and is_number(expected):
        summary += " For a decimal, Python needs a point and not a comma."
    return summary


def _check_function(key: AnswerKey, answer: Answer) -> Verdict:
    if answer.kind != "function":
        summary = "This exercise needs a function. Hand over its name, with no brackets after it: "
        return _wrong(key, f'{summary}`gd.check("{key.name}", {key.name})`.')

    trials, max_lines = [], calls.MAX_CHALLENGE_LINES if key.is_challenge else calls.MAX_LINES
    for index, case in enumerate(key.cases):
        expected = CallResult() if key.is_challenge and key.judge else key.expected[index]
        trial = Trial(index, case, answer.run(case, max_lines), expected)
        if trial.actual.error == NotImplementedError.__name__:
            return _not_tried(key, "Delete the `raise` line, make the function right")
        if _contains_ellipsis(trial.actual.value):
            return _not_tried(key)
        if trial.actual.error == EndlessLoop.__name__:
            summary = (
                f"Your function was still going after {max_lines:,} lines, so the check "
                "stopped it. Look for a loop that never ends."
            )
            summary += " If there is none, take fewer steps, or use arrays." * key.is_challenge
            return _wrong(key, summary, _evidence(key, trial))
        if trial.actual.error == OverBudget.__name__:
            return _wrong(key, "Your function went over its budget.", _evidence(key, trial))
        trials.append(trial)

    if failures := _failed_trials(key, trials):
        return _diagnose(key, answer, trials, failures[0])
    if key.is_challenge and not key.expected_is_example:
        return _passed(key, "Your function meets the goal on every test case.")
    if problem := _explain_changed_argument(key, trials) or _explain_unused_generator(trials):
        return _wrong(key, problem)
    for trial in _integer_trials(key, answer, trials):
        if _failed_trials(key, [trial]):
            summary = (
                "Your function is right for floats, but fails when the same numbers come in an "
                "integer array. Such an array, and any copy of it, cannot hold a fraction. "
                "Make the array you write into with `np.array(values, dtype=float)` or `np.zeros`."
            )
            return _wrong(key, summary, _evidence(key, trial))
    if key.expected_is_example and not (
        trials and _matches_on_every_case(key, key.expected, trials)
    ):
        summary = "The check can find no fault, but it cannot tell whether your results are right."
        return Verdict(key.name, UNMARKED, summary, _evidence(key, trials[0]) if trials else "")
    return _passed(key, "Your function is right on every test case.")


def _matches_on_every_case(
    key: AnswerKey, results: Sequence[CallResult], trials: list[Trial]
) -> bool:
    return all(results_agree(trial.actual, results[trial.index], key.tolerance) for trial in trials)


def _call_judge(key: AnswerKey, trial: Trial) -> str | None:
    """Return what the exercise's judge says is wrong, or None if it accepts or there is none."""
    if not key.judge:
        return None
    return key.judge(trial.actual.value, *trial.case, *key.unseen_values[trial.index])


def _failed_trials(key: AnswerKey, trials: list[Trial]) -> list[Trial]:
    if key.judge or key.expected_is_example:
        return [trial for trial in trials if trial.actual.value is None or _call_judge(key, trial)]
    if any(_matches_on_every_case(key, results, trials) for results in key.also_right):
        return []
    return [
        trial for trial in trials if not results_agree(trial.actual, trial.expected, key.tolerance)
    ]


def _integer_trials(key: AnswerKey, answer: Answer, trials: list[Trial]) -> list[Trial]:
    """Run the answer again with integer arrays, on the cases where the solution accepts them."""
    # Hidden cases are skipped, so that a student loses no marks for something that `gd.check` could
    # not have shown.
    visible = [trial for trial in trials if trial.index not in key.hidden_cases]
    repeats = [
        (trial, as_integers(trial.case))
        for trial in visible
        if key.solution_takes_integers[trial.index]
    ]
    return [
        Trial(trial.index, case, answer.run(case, calls.MAX_LINES), trial.expected)
        for trial, case in repeats
    ]


def _explain_changed_argument(key: AnswerKey, trials: list[Trial]) -> str | None:
    changed = [
        i for trial in trials for i in trial.actual.changed if i not in trial.expected.changed
    ]
    if not changed:
        return None
    return (
        f"Your function changes the caller's `{key.parameters[changed[0]]}`, so running a "
        "cell twice would give two different results. An operator such as `-=`, an assignment to "
        "an entry and a shuffle all write into the array they are given. Work on a copy."
    )


def _explain_unused_generator(trials: list[Trial]) -> str | None:
    answer_used_it = any(trial.actual.used_generator for trial in trials)
    solution_used_it = any(trial.expected.used_generator for trial in trials)
    if answer_used_it or not solution_used_it:
        return None
    return (
        "Your function never draws from the random generator that it is given. Use that one, so "
        "that each call gives a fresh draw and the caller's seed can repeat a whole run."
    )


def _diagnose(key: AnswerKey, answer: Answer, trials: list[Trial], first_failure: Trial) -> Verdict:
    """Report a known mistake that matches on every case, or else describe the first failure."""
    if all(trial.actual.value is None and not trial.actual.error for trial in trials):
        if any(trial.actual.printed for trial in trials):
            summary = "Your function prints, but returns `None`. `print` only shows a value; "
            return _wrong(key, f"{summary}`return` hands it back to the caller.")
        return _wrong(key, "Your function returns `None`. Hand the result back with `return`.")

    if not all(trial.actual.error for trial in trials):
        for diagnosis, variants in key.mistakes.items():
            if any(_matches_on_every_case(key, results, trials) for results in variants):
                return _wrong(key, diagnosis)
    if first_failure.index in key.hidden_cases and not key.is_challenge:
        summary = "Your function is right on the cases that `gd.check` shows, but not on others."
        return _wrong(key, summary)

    debug_info = answer.debug_info(first_failure.case)
    if (
        debug_info.mixes_column_and_flat
        and not key.solution_mixes_column_and_flat[first_failure.index]
    ):
        summary = COLUMN_MINUS_FLAT
    elif first_failure.actual.error:
        summary = "Your function stopped with an error."
        for pattern, meaning in ERROR_EXPLANATIONS.items():
            if re.search(pattern, first_failure.actual.message):
                summary += f" {meaning}"
        if not debug_info.accepts_arguments:
            summary = f"Your function must take the arguments `({', '.join(key.parameters)})`."
    elif first_failure.actual.value is None:
        summary = "For this input your function returns `None`: it never reaches a `return`."
    elif key.judge:
        summary = str(_call_judge(key, first_failure))
    else:
        summary = (
            _explain_wrong_shape(first_failure)
            or _explain_changed_argument(key, trials)
            or _explain_constant_factor(key, trials)
            or "Your result differs from the expected one. Try this input by hand."
        )
    if variables := debug_info.global_variables:
        summary += (
            f" Note that it reads {abridged(variables, write='`{}`'.format)} from the rest of the "
            "notebook, and the check brings data of its own."
        )
    return _wrong(key, summary, _evidence(key, first_failure))


def _explain_wrong_shape(trial: Trial) -> str | None:
    actual, expected = trial.actual.value, trial.expected.value
    if shape(expected) in (None, shape(unwrap_single_number(actual, expected))):
        return None
    return (
        f"For this input the result should be {_describe_shape(expected)}, "
        f"and yours is {_describe_shape(actual)}."
    )


def _explain_constant_factor(key: AnswerKey, trials: list[Trial]) -> str | None:
    actual = flatten([trial.actual.value for trial in trials])
    expected = flatten([trial.expected.value for trial in trials])
    if not all(is_number(v) and math.isfinite(v) for v in actual + expected):
        return None
    factor = next((a / e for a, e in zip(actual, expected) if a and e), None)
    if not factor or not is_close([a / factor for a in actual], expected, key.tolerance):
        return None
    return f"On every test case your result is {factor:.6g} times the expected one."


def _format_for_evidence(key: AnswerKey, value: Any) -> str:
    """Format a value. If there is a judge's message to read, give only a long array's shape."""
    value = to_builtin(value)
    if key.judge and shape(value) and len(flatten(value)) > 30:
        return _describe_shape(value)
    return format_value(value)


def _evidence(key: AnswerKey, trial: Trial) -> str:
    """Return the lines that show a trial's inputs and results, or "" if its case is hidden."""
    if trial.index in key.hidden_cases:
        return ""
    rows = [
        (name, _format_for_evidence(key, value)) for name, value in zip(key.parameters, trial.case)
    ]
    if not key.judge:
        label = "one right result" if key.expected_is_example else "expected"
        rows.append((label, format_value(trial.expected.value)))
    actual = trial.actual
    rows += [
        ("returned", "" if actual.error else _format_for_evidence(key, actual.value)),
        ("stopped at", actual.line),
        ("error", "" if actual.error == EndlessLoop.__name__ else actual.message),
        ("printed", actual.printed),
    ]
    width = max(len(label) for label, text in rows if text) + 2
    return "\n".join(f"{label + ':':{width}}{text}" for label, text in rows if text)
