"""One run of a notebook. Its code runs in a student process, and its answers are checked here."""

import math
import re
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from gdcourse.checking.calls import Answer, CallResult, DebugInfo
from gdcourse.checking.checker import check_answer
from gdcourse.checking.display import NOT_TRIED, UNMARKED, WRONG
from gdcourse.core.messages import abridged
from gdcourse.exercises import Verdict

from ..running import code_cells, notebooks
from ..running.code_cells import Position
from . import dependencies
from .answer_keys import AnswerKeys
from .process_pool import Connection, StepFailed
from .result import NotebookResult

NOTEBOOK_TIMEOUT_FACTOR = 10  # a notebook's time limit, as a multiple of one step's timeout
_COURSE_FUNCTION_MESSAGE = "That is the course's own function. The exercise is to write one."


@dataclass
class NotebookRun:
    """The state of one run.

    Each exercise has two candidate answers, and passes if either does: the last tried value of the
    variable with its name, and the last tried answer passed to `gd.check`.
    """

    answer_keys: AnswerKeys
    timeout: float
    cells: dict[int, code_cells.CodeCell]
    names: Sequence[str]
    failed_steps: dict[Any, str]  # the steps that ended earlier runs, each with its reason
    variable_verdicts: dict[str, Verdict] = field(default_factory=dict)
    check_call_verdicts: dict[str, Verdict] = field(default_factory=dict)
    not_tried: set[str] = field(default_factory=set)
    failures: dict[Position, str] = field(default_factory=dict)
    check_errors: set[str] = field(default_factory=set)  # exercises whose checking raised
    deadline: float = math.inf
    stopped_early: bool = False
    position: Position = (0, 0)  # of the most recently started statement
    # The position at which each of `variable_verdicts` was reached.
    checked_at: dict[str, Position] = field(default_factory=dict)

    def execute(self, positions: list[Position], connection: Connection, folder: Path) -> None:
        """Run the statements at these positions, checking exercise variables as they change."""
        connection.handlers["check"] = partial(self._handle_check_call, connection)
        with connection.step(None, self.timeout):
            connection.request(
                "open", str(folder), str(folder.parent), list(self.answer_keys.exercises)
            )
        self.deadline = time.monotonic() + NOTEBOOK_TIMEOUT_FACTOR * self.timeout
        for index, cell_positions in groupby(positions, lambda position: position[0]):
            cell = self.cells[index]
            for position in cell_positions:
                self.stopped_early = time.monotonic() > self.deadline
                if self.stopped_early:
                    return
                replaced = [n for n in self.names if n in cell.statements[position[1]].binds]
                self._check_variables(connection, position, replaced)
                self._run_statement(connection, position, cell.source)
            self._check_variables(connection, index, self.names)
        # Check failed answers again if something that they depend on was defined after them.
        all_statements = code_cells.statements_by_position(self.cells)
        failed = [
            name
            for name, verdict in self.variable_verdicts.items()
            if not verdict
            and any(
                p > self.checked_at[name]
                for p in dependencies.needed_statements(all_statements, [name])
            )
        ]
        self._check_variables(connection, "the end", failed, even_if_unchanged=True)

    def _run_statement(self, connection: Connection, position: Position, source: str) -> None:
        if position in self.failed_steps:
            self.failures[position] = self.failed_steps[position]
            return
        self.position = position
        with connection.step(position, self.timeout):
            failure = connection.request("run", position[0], source, position[1])
        if failure and failure[0] != NotImplementedError.__name__:
            self.failures[position] = f"raised {failure[1]}"

    def _check_variables(
        self,
        connection: Connection,
        when: Any,
        names: Sequence[str],
        even_if_unchanged: bool = False,
    ) -> None:
        for name in names:
            if ("variable", name, when) in self.failed_steps:
                continue
            with connection.step(("variable", name, when), self.timeout):
                try:
                    answer_data = connection.request("variable", name, even_if_unchanged)
                except Exception as error:
                    self._record(self._check_error_verdict(name, error), self.variable_verdicts)
                    continue
                verdict = answer_data and self._check_answer(connection, name, answer_data)
            if answer_data and (verdict.passed or not even_if_unchanged):
                self._record(verdict, self.variable_verdicts)

    def _handle_check_call(
        self, connection: Connection, name: str, answer_data: Any, is_variable: bool
    ) -> str:
        """Handle a student's `gd.check` call, revealing no more than their handout would."""
        if time.monotonic() > self.deadline:
            raise StepFailed(self.position, "kept calling gd.check until the time ran out")
        if name not in self.answer_keys.exercises:
            raise ValueError(f"There is no exercise called {name!r}")
        if answer_data:
            verdict = self._check_answer(connection, name, answer_data)
        else:
            verdict = Verdict(name, WRONG, _COURSE_FUNCTION_MESSAGE)
        self._record(verdict, self.check_call_verdicts)
        if is_variable:
            self._record(verdict, self.variable_verdicts)
        is_teachers = name in self.answer_keys.teacher_exercises
        hidden = is_teachers and not self.answer_keys.key(name).parameters
        return UNMARKED if hidden else verdict.status

    def _check_answer(self, connection: Connection, name: str, answer_data: Any) -> Verdict:
        source, kind, value, run, debug_info = answer_data
        step = "answer", name, str(source)
        if step in self.failed_steps:
            return Verdict(
                name, WRONG, f"Your answer {self.failed_steps[step]}, so it was stopped."
            )
        # Copy each case, so that a `Budget`, which is called in this process, starts from zero.
        answer = Answer(
            kind,
            value,
            run=lambda case, lines: CallResult(**run(deepcopy(case), lines)),
            debug_info=lambda case: DebugInfo(*debug_info(deepcopy(case))),
        )
        with connection.step(step, self.timeout):
            try:
                return check_answer(self.answer_keys.key(name), answer)
            except Exception as error:
                return self._check_error_verdict(name, error)

    def _check_error_verdict(self, name: str, error: Exception) -> Verdict:
        """Return the verdict when a result is too large to send, or makes the judge raise."""
        self.check_errors.add(name)
        return Verdict(name, WRONG, f"Judging your answer failed with a {type(error).__name__}.")

    def _record(self, verdict: Verdict, candidates: dict[str, Verdict]) -> None:
        if verdict.status == NOT_TRIED:
            self.not_tried.add(verdict.name)
        else:
            candidates[verdict.name] = verdict
            if candidates is self.variable_verdicts:
                self.checked_at[verdict.name] = self.position

    def result(self, notebook: NotebookNode) -> NotebookResult:
        def described(index: int, failure: str) -> str:
            return f"{notebooks.describe_cell(notebook.cells[index], index)} {failure}"

        notes: dict[int, str] = {}
        error_notes: dict[str, str] = {}
        for index, cell in self.cells.items():
            if cell.error:
                notes[index] = note = described(index, f"raised {cell.error}")
                error_notes |= {name: note for name in self.names if _has_word(cell.source, name)}
        for (index, number), failure in self.failures.items():
            statement, note = self.cells[index].statements[number], described(index, failure)
            notes.setdefault(index, note)
            for name in self.names:
                never_reached = name not in self.not_tried and _has_word(statement.text, name)
                if name in statement.binds or never_reached:
                    error_notes.setdefault(name, note)
        verdicts = {name: self._best_verdict(name, error_notes.get(name)) for name in self.names}
        stopped = [
            f"{step[1]} {reason}"
            for step, reason in self.failed_steps.items()
            if step and step[1] in self.names
        ]
        check_errors = [f"{n} could not be judged" for n in self.names if n in self.check_errors]
        failed = [notes[index] for index in sorted(notes)]
        # The first error usually explains the rest.
        if len(failed) > 3:
            failed[3:] = [f"more failed: {abridged(sorted(notes)[3:], 5, _cell_name)}"]
        too_slow = "it was too slow, or crashed too often, to reach its last cell"
        incomplete = [too_slow] if self.stopped_early else []
        return NotebookResult(verdicts, [*incomplete, *stopped, *check_errors, *failed])

    def _best_verdict(self, name: str, error_note: str | None) -> Verdict:
        candidates = [
            each[name]
            for each in (self.check_call_verdicts, self.variable_verdicts)
            if name in each
        ]
        if candidates:
            return max(candidates, key=lambda verdict: (verdict.passed, verdict.status != WRONG))
        if error_note:
            return Verdict(name, WRONG, "Your answer could not be run.", error_note)
        return Verdict(name, NOT_TRIED, "")


def _cell_name(index: int) -> str:
    return f"cell {index + 1}"


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"\b{re.escape(word)}\b", text))
