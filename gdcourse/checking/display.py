"""What the learner reads: verdicts, hints and solutions."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass

from ..showing import mark_shown, show_by_end_of_cell
from .exercise_types import Withheld
from .lookup import find

PASSED, WRONG, NOT_TRIED, UNMARKED = "passed", "wrong", "not tried", "unmarked"

# The words carry the verdict. The colour is only a stripe, so the text keeps the theme's own.
_LOOKS = {
    PASSED: ("Correct.", "#009e73"),
    WRONG: ("Not right yet.", "#d55e00"),
    NOT_TRIED: ("Not tried yet.", "#999999"),
    UNMARKED: ("Marked after you hand in.", "#0072b2"),
}
_KEPT = "This exercise is for marks, so your teacher has kept its solution."


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. `summary` is in our words; `evidence` may quote the learner."""

    name: str
    status: str
    summary: str
    evidence: str = ""

    @property
    def passed(self) -> bool:
        return self.status == PASSED

    @property
    def heading(self) -> str:
        return _LOOKS[self.status][0]

    @property
    def message(self) -> str:
        mark_shown(self)  # whoever asks for the text is about to print it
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
        heading, colour = _LOOKS[self.status]
        body = f"<strong>{heading}</strong> {marked_up(self.summary)}"
        if self.evidence:
            # MathJax leaves <pre> alone, so a learner's dollar signs stay text too.
            style = "margin: 0.6em 0 0; white-space: pre-wrap; font-family: monospace"
            body += f'<pre style="{style}">{html.escape(self.evidence)}</pre>'
        if self.advice:
            body += f'<div style="margin-top: 0.6em">{marked_up(self.advice)}</div>'
        return f'<div style="border-left: 4px solid {colour}; padding: 0.3em 0.8em">{body}</div>'


def marked_up(text: str) -> str:
    """Return plain text as HTML, with what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


@dataclass(frozen=True, repr=False)
class Markdown:
    """Text that a notebook typesets and a terminal prints."""

    text: str

    def __repr__(self) -> str:
        mark_shown(self)
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def hint(name: str, number: int = 1) -> Markdown:
    """Show an exercise's first hint, a nudge, or its second, which is nearly the method."""
    exercise = find(name)
    hints = exercise.hints
    if number == 1:
        text, onwards = hints[0], f'For a stronger hint, run `gd.hint("{name}", 2)`.'
    elif number == 2:
        text, onwards = hints[1], f'For the worked solution, run `gd.solution("{name}")`.'
        if isinstance(exercise, Withheld):
            onwards = _KEPT
    else:
        raise ValueError(f'number must be 1 or 2; got {number!r}. Next is gd.solution("{name}")')
    return show_by_end_of_cell(Markdown(f"**Hint {number} of 2.** {text}\n\n{onwards}"))


def solution(name: str) -> Markdown:
    """Show an exercise's solution, and why it is right."""
    exercise = find(name)
    if isinstance(exercise, Withheld):
        return show_by_end_of_cell(Markdown(_KEPT))
    text = f"**Solution.**\n\n```python\n{exercise.code}\n```\n\n{exercise.why}"
    return show_by_end_of_cell(Markdown(text))
