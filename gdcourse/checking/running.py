"""Run an answer on a case, quietly, and record what it did as plain data. Nothing here judges."""

from __future__ import annotations

import copy
import dis
import inspect
import io
import sys
import traceback
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .results import close, is_number, plain, shortened

Function = Callable[..., Any]
Case = tuple[Any, ...]

# Lines are counted, not seconds, so that a slow machine gives the same verdict.
MOST_LINES = 200_000
CHALLENGE_LINES = 2_000_000


class EndlessLoop(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


@dataclass(frozen=True)
class CallResult:
    """What one call did."""

    value: Any = None
    error: str = ""  # the name of the exception's class
    message: str = ""  # the exception as Python prints it
    line: str = ""  # the last line of the learner's own that ran before it
    printed: str = ""
    changed: Sequence[int] = ()  # positions of the arguments that the call wrote into
    used_generator: bool = False  # whether it drew from a random generator among its arguments


@dataclass(frozen=True)
class Clues:
    """What may explain why a function fails on a case."""

    accepts: bool  # whether it takes that many arguments
    subtracts_across: bool
    outside_variables: Sequence[str]


@dataclass(frozen=True)
class Answer:
    """All that the judge learns of an answer, which may live in another process."""

    kind: str  # "function", "tuple", "array" or "other"
    value: Any
    run: Callable[[Case, int], CallResult]  # on a case, for at most so many lines
    clues: Callable[[Case], Clues]


def as_answer(given: Any) -> Answer:
    kinds = {"function": Callable, "tuple": tuple, "array": np.ndarray}
    kind = next((name for name, it in kinds.items() if isinstance(given, it)), "other")  # type: ignore[arg-type]
    value = attempt(lambda: given, ()).value
    return Answer(kind, value, partial(attempt, given), partial(_clues, given))


def attempt(function: Function, case: Case, most_lines: int = MOST_LINES) -> CallResult:
    """Call `function` on a copy of `case`. Only the learner's own interrupt gets out."""
    arguments = copy.deepcopy(case)
    value, failure, printed = None, ("", "", ""), io.StringIO()
    with (
        redirect_stdout(printed),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            with _line_limit(function, most_lines):
                result = function(*arguments)
                value = plain(result)
        except (Exception, SystemExit, EndlessLoop) as error:
            message = "".join(traceback.format_exception_only(error)).strip()
            message = shortened(message.removeprefix(f"{type(error).__module__}."))
            failure = type(error).__name__, message, shortened(_failing_line(function, error))
    pairs = list(zip(case, arguments))
    return CallResult(
        value,
        *failure,
        printed=shortened(" | ".join(printed.getvalue().splitlines())),
        changed=[i for i, pair in enumerate(pairs) if _changed(*pair)],
        used_generator=any(_drew(*pair) for pair in pairs),
    )


def _changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray) and np.array_equal(before, after):
        return False
    # Nudging an entry and nudging it back may leave a rounding error, which does no harm.
    return isinstance(before, np.ndarray | list) and not close(plain(after), plain(before), 1e-11)


def _drew(before: Any, after: Any) -> bool:
    return isinstance(before, np.random.Generator) and (
        before.bit_generator.state != after.bit_generator.state
        or repr(before.bit_generator.seed_seq) != repr(after.bit_generator.seed_seq)  # by spawn()
    )


def _namespace(function: Function) -> dict[str, Any]:
    """Return the globals that all the learner's functions share, whichever cell they are in."""
    return getattr(inspect.unwrap(function), "__globals__", {})


@contextmanager
def _line_limit(function: Function, most_lines: int) -> Iterator[None]:
    namespace, lines, watching = _namespace(function), 0, True

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        if frame.f_globals is not namespace:
            return None
        lines += 1
        if event == "call":
            frame.f_trace_opcodes = _spins(frame.f_code)
        if lines <= most_lines or event not in ("line", "opcode"):
            return count
        # Python drops a tracer that raises, and a bare `except` would then let the loop go on
        # unwatched. So the frame gets a stand-in, whose being dropped turns tracing back on.
        frame.f_trace = partial(count)
        weakref.finalize(frame.f_trace, resume, frame)
        raise EndlessLoop

    def resume(frame: FrameType) -> None:
        if watching:
            frame.f_trace = count
            sys.settrace(count)

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        watching = False
        sys.settrace(previous)


@lru_cache
def _spins(code: CodeType) -> bool:
    """Find a one-line `while True: pass`, in which Python 3.11 never starts another line."""
    return any(i.opcode in dis.hasjrel and i.argval == i.offset for i in dis.get_instructions(code))


def _failing_line(function: Function, error: BaseException) -> str:
    """Return the last line of the learner's own code that ran before `error`, if any did."""
    namespace = _namespace(function)
    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_globals is namespace]
    if not frames:
        return ""
    last = traceback.StackSummary.extract(iter(frames[-1:]))[0]
    return f"line {last.lineno}, in {last.name}: {last.line}"


def _clues(function: Function, case: Case) -> Clues:
    across = subtracts_across(function, case)
    return Clues(_accepts(function, case), across, _outside_variables(function))


def _accepts(function: Function, case: Case) -> bool:
    try:
        inspect.signature(function).bind(*case)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say what they take.
        pass
    return True


def _outside_variables(function: Function) -> list[str]:
    """Return the names of the notebook's own numbers and arrays that `function` reads."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from names(constant)

    if not inspect.isfunction(function):
        return []
    values = {name: function.__globals__.get(name) for name in names(function.__code__)}
    return sorted(n for n, v in values.items() if is_number(v) or isinstance(v, np.ndarray | list))


def subtracts_across(function: Function, case: Case) -> bool:
    """Say whether the call subtracts a column (m, 1) and a flat array (m,) from one another."""
    seen = []

    class Watched(np.ndarray):
        def __sub__(self, other: Any) -> Any:
            seen.append({self.shape, np.shape(other)})
            return super().__sub__(other)

        def __rsub__(self, other: Any) -> Any:
            seen.append({self.shape, np.shape(other)})
            return super().__rsub__(other)

    attempt(function, tuple(a.view(Watched) if isinstance(a, np.ndarray) else a for a in case))
    rows = {len(a) for a in case if isinstance(a, np.ndarray) and a.ndim and len(a) > 1}
    return any({(m,), (m, 1)} in seen for m in rows)
