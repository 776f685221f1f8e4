"""One pass through a notebook: its code runs in another process, and is judged in this one."""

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
from ..running.code_cells import Place
from . import dependencies
from .hosts import Lost, Session
from .result import Result
from .scheme import Scheme

STEPS_IN_ALL = 10  # a whole notebook gets this many times the time of one step
_THE_COURSES = "That is the course's own function. The exercise is to write one."


@dataclass
class Run:
    """Each exercise has two candidates, of which either may pass."""

    scheme: Scheme
    seconds: float
    cells: dict[int, code_cells.CodeCell]
    names: Sequence[str]
    lost: dict[Any, str]  # the steps that ended earlier passes, and how
    variables: dict[str, Verdict] = field(default_factory=dict)  # on its last tried value
    checks: dict[str, Verdict] = field(default_factory=dict)  # on the last given to gd.check
    blank: set[str] = field(default_factory=set)
    failures: dict[Place, str] = field(default_factory=dict)
    unjudged: set[str] = field(default_factory=set)
    deadline: float = math.inf
    cut_short: bool = False
    place: Place = (0, 0)  # of the statement that was last begun
    judged_at: dict[str, Place] = field(default_factory=dict)  # for each of `variables`

    def through(self, plan: list[Place], session: Session, folder: Path) -> None:
        session.services["check"] = partial(self._check, session)
        with session.step(None, self.seconds):
            session.ask("open", str(folder), str(folder.parent), list(self.scheme.exercises))
        self.deadline = time.monotonic() + STEPS_IN_ALL * self.seconds
        for index, places in groupby(plan, lambda place: place[0]):
            cell = self.cells[index]
            for place in places:
                self.cut_short = time.monotonic() > self.deadline
                if self.cut_short:
                    return
                replaced = [n for n in self.names if n in cell.statements[place[1]].binds]
                self._look(session, place, replaced)
                self._run(session, place, cell.source)
            self._look(session, index, self.names)
        # What a function lacked where it was defined may have been defined further down.
        every = code_cells.statements(self.cells)
        failed = [
            name
            for name, verdict in self.variables.items()
            if not verdict
            and any(p > self.judged_at[name] for p in dependencies.needed(every, [name]))
        ]
        self._look(session, "the end", failed, again=True)

    def _run(self, session: Session, place: Place, source: str) -> None:
        if place in self.lost:
            self.failures[place] = self.lost[place]
            return
        self.place = place
        with session.step(place, self.seconds):
            failure = session.ask("run", place[0], source, place[1])
        if failure and failure[0] != NotImplementedError.__name__:
            self.failures[place] = f"raised {failure[1]}"

    def _look(self, session: Session, at: Any, names: Sequence[str], again: bool = False) -> None:
        for name in names:
            if ("look", name, at) in self.lost:
                continue
            with session.step(("look", name, at), self.seconds):
                try:
                    offer = session.ask("variable", name, again)
                except Exception as error:
                    self._keep(self._unjudged(name, error), self.variables)
                    continue
                verdict = offer and self._judge(session, name, offer)
            if offer and (verdict.passed or not again):
                self._keep(verdict, self.variables)

    def _check(self, session: Session, name: str, offer: Any, is_variable: bool) -> str:
        """Serve a call of `gd.check`, with no more than it would have told the student."""
        if time.monotonic() > self.deadline:
            raise Lost(self.place, "kept calling gd.check until the time ran out")
        if name not in self.scheme.exercises:
            raise ValueError(f"There is no exercise called {name!r}")
        verdict = self._judge(session, name, offer) if offer else Verdict(name, WRONG, _THE_COURSES)
        self._keep(verdict, self.checks)
        if is_variable:
            self._keep(verdict, self.variables)
        hidden = name in self.scheme.own and not self.scheme.key(name).parameters
        return UNMARKED if hidden else verdict.status

    def _judge(self, session: Session, name: str, offer: Any) -> Verdict:
        source, kind, value, run, debug_info = offer
        step = "answer", name, str(source)
        if step in self.lost:
            return Verdict(name, WRONG, f"Your answer {self.lost[step]}, so it was stopped.")
        # Copies, because an argument that stays here and is called back may keep a count.
        answer = Answer(
            kind,
            value,
            run=lambda case, lines: CallResult(**run(deepcopy(case), lines)),
            debug_info=lambda case: DebugInfo(*debug_info(deepcopy(case))),
        )
        with session.step(step, self.seconds):
            try:
                return check_answer(self.scheme.key(name), answer)
            except Exception as error:
                return self._unjudged(name, error)

    def _unjudged(self, name: str, error: Exception) -> Verdict:
        """The result was too large to send, or so odd that the teacher's judge tripped on it."""
        self.unjudged.add(name)
        return Verdict(name, WRONG, f"Judging your answer failed with a {type(error).__name__}.")

    def _keep(self, verdict: Verdict, candidates: dict[str, Verdict]) -> None:
        if verdict.status == NOT_TRIED:
            self.blank.add(verdict.name)
        else:
            candidates[verdict.name] = verdict
            if candidates is self.variables:
                self.judged_at[verdict.name] = self.place

    def result(self, notebook: NotebookNode) -> Result:
        def described(index: int, failure: str) -> str:
            return f"{notebooks.describe(notebook.cells[index], index)} {failure}"

        notes: dict[int, str] = {}
        blamed: dict[str, str] = {}
        for index, cell in self.cells.items():
            if cell.error:
                notes[index] = note = described(index, f"raised {cell.error}")
                blamed |= {name: note for name in self.names if _has_word(cell.source, name)}
        for (index, number), failure in self.failures.items():
            statement, note = self.cells[index].statements[number], described(index, failure)
            notes.setdefault(index, note)
            for name in self.names:
                unseen = name not in self.blank and _has_word(statement.text, name)
                if name in statement.binds or unseen:
                    blamed.setdefault(name, note)
        verdicts = {name: self._best(name, blamed.get(name)) for name in self.names}
        stopped = [
            f"{s[1]} {reason}" for s, reason in self.lost.items() if s and s[1] in self.names
        ]
        unjudged = [f"{n} could not be judged" for n in self.names if n in self.unjudged]
        failed = [notes[index] for index in sorted(notes)]
        # The first error usually explains the rest.
        if len(failed) > 3:
            failed[3:] = [f"more failed: {abridged(sorted(notes)[3:], 5, _cell_name)}"]
        late = ["it was too slow, or crashed too often, to reach its last cell"] * self.cut_short
        return Result(verdicts, [*late, *stopped, *unjudged, *failed])

    def _best(self, name: str, blame: str | None) -> Verdict:
        candidates = [each[name] for each in (self.checks, self.variables) if name in each]
        if candidates:
            return max(candidates, key=lambda verdict: (verdict.passed, verdict.status != WRONG))
        if blame:
            return Verdict(name, WRONG, "Your answer could not be run.", blame)
        return Verdict(name, NOT_TRIED, "")


def _cell_name(index: int) -> str:
    return f"cell {index + 1}"


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"\b{re.escape(word)}\b", text))
