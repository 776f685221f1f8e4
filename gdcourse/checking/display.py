"""Verdicts, hints and solutions, and how a notebook or a terminal displays them."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass

from ..showing import mark_shown, show_by_end_of_cell
from .exercise_types import WithheldExercise
from .lookup import find

# A verdict is UNMARKED when only the teacher's grader can tell whether the answer is right.
PASSED, WRONG, NOT_TRIED, UNMARKED = "passed", "wrong", "not tried", "unmarked"

# The heading states the verdict, so colour is not needed to read it. The colour is used only for a
# border, so the text stays readable in light and dark themes.
_HEADING_AND_COLOUR = {
    PASSED: ("Correct.", "#009e73"),
    WRONG: ("Not right yet.", "#d55e00"),
    NOT_TRIED: ("Not tried yet.", "#999999"),
    UNMARKED: ("Marked after you hand in.", "#0072b2"),
}
_SOLUTION_IS_WITHHELD = "This exercise is for marks, so your teacher has kept its solution."


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `gd.check`.

    `summary` explains the status. `evidence` shows the failing case, and may contain text that the
    learner's code produced.
    """

    name: str
    status: str
    summary: str
    evidence: str = ""

    @property
    def passed(self) -> bool:
        return self.status == PASSED

    @property
    def heading(self) -> str:
        return _HEADING_AND_COLOUR[self.status][0]

    @property
    def message(self) -> str:
        mark_shown(self)  # The caller will print this text, so do not display it again.
        opening = f"{self.heading} {self.summary}"
        return "\n\n".join(filter(None, [opening, self.evidence, self.advice]))

    @property
    def advice(self) -> str:
        return f'For a hint, run `gd.hint("{self.name}")`.' if self.status == WRONG else ""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        heading, colour = _HEADING_AND_COLOUR[self.status]
        body = f"<strong>{heading}</strong> {text_to_html(self.summary)}"
        if self.evidence:
            # MathJax ignores <pre>, so dollar signs in the evidence are not read as formulas.
            style = "margin: 0.6em 0 0; white-space: pre-wrap; font-family: monospace"
            body += f'<pre style="{style}">{html.escape(self.evidence)}</pre>'
        if self.advice:
            body += f'<div style="margin-top: 0.6em">{text_to_html(self.advice)}</div>'
        return f'<div style="border-left: 4px solid {colour}; padding: 0.3em 0.8em">{body}</div>'


def text_to_html(text: str) -> str:
    """Escape text for HTML, and format the parts between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


@dataclass(frozen=True, repr=False)
class Markdown:
    """Markdown text, which a notebook renders and a terminal prints as it is."""

    text: str

    def __repr__(self) -> str:
        mark_shown(self)
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def hint(name: str, number: int = 1) -> Markdown:
    """Show hint 1 or hint 2 of an exercise. The second gives most of the method."""
    exercise = find(name)
    hints = exercise.hints
    if number == 1:
        text, next_step = hints[0], f'For a stronger hint, run `gd.hint("{name}", 2)`.'
    elif number == 2:
        text, next_step = hints[1], f'For the worked solution, run `gd.solution("{name}")`.'
        if isinstance(exercise, WithheldExercise):
            next_step = _SOLUTION_IS_WITHHELD
    else:
        raise ValueError(f'number must be 1 or 2; got {number!r}. Next is gd.solution("{name}")')
    return show_by_end_of_cell(Markdown(f"**Hint {number} of 2.** {text}\n\n{next_step}"))


def solution(name: str) -> Markdown:
    """Show an exercise's solution, and why it is right."""
    exercise = find(name)
    if isinstance(exercise, WithheldExercise):
        return show_by_end_of_cell(Markdown(_SOLUTION_IS_WITHHELD))
    text = f"**Solution.**\n\n```python\n{exercise.code}\n```\n\n{exercise.why}"
    return show_by_end_of_cell(Markdown(text))
