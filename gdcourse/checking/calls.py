"""Call an answer on a test case, and record what it returned, printed, raised or changed."""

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

from .values import is_close, is_number, to_builtin, truncate

Function = Callable[..., Any]
Case = tuple[Any, ...]

# Lines are counted, not seconds, so that a slow machine gives the same verdict.
MAX_LINES = 200_000
MAX_CHALLENGE_LINES = 2_000_000


class EndlessLoop(BaseException):
    """Raised in a function that has run too many lines.

    It is not a subclass of `Exception`, so a learner's `except Exception` does not catch it.
    """


@dataclass(frozen=True)
class CallResult:
    """The record of one call of a function on one case."""

    value: Any = None
    error: str = ""  # the name of the exception's class
    message: str = ""  # the exception as Python prints it
    line: str = ""  # the last line of the learner's code that ran before the exception
    printed: str = ""
    changed: Sequence[int] = ()  # the positions of the arguments that the call changed
    used_generator: bool = False  # whether the call used a random generator among its arguments


@dataclass(frozen=True)
class DebugInfo:
    """Facts about a function that may explain why it fails on a case."""

    accepts_arguments: bool  # whether it can be called with the case's arguments
    mixes_column_and_flat: bool  # whether it subtracts arrays of shapes (m, 1) and (m,)
    global_variables: Sequence[str]  # the notebook's numbers and arrays that it reads


@dataclass(frozen=True)
class Answer:
    """The checker's view of a learner's answer, which may be in another process."""

    kind: str  # "function", "tuple", "array" or "other"
    value: Any
    run: Callable[[Case, int], CallResult]  # takes a case and the maximum number of lines
    debug_info: Callable[[Case], DebugInfo]


def wrap_answer(answer: Any) -> Answer:
    """Wrap a learner's function or predicted value as an `Answer`."""
    kinds = {"function": Callable, "tuple": tuple, "array": np.ndarray}
    kind = next((name for name, class_ in kinds.items() if isinstance(answer, class_)), "other")  # type: ignore[arg-type]
    value = call_on_case(lambda: answer, ()).value
    return Answer(kind, value, partial(call_on_case, answer), partial(_debug_info, answer))


def call_on_case(function: Function, case: Case, max_lines: int = MAX_LINES) -> CallResult:
    """Call `function` on a copy of `case`, and record the result.

    Printed text and exceptions are recorded and not shown. Ctrl-C still interrupts the call.
    """
    arguments = copy.deepcopy(case)
    value, failure, printed = None, ("", "", ""), io.StringIO()
    with (
        redirect_stdout(printed),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            with _line_limit(function, max_lines):
                result = function(*arguments)
                value = to_builtin(result)
        except (Exception, SystemExit, EndlessLoop) as error:
            message = "".join(traceback.format_exception_only(error)).strip()
            message = truncate(message.removeprefix(f"{type(error).__module__}."))
            failure = type(error).__name__, message, truncate(_failing_line(function, error))
    pairs = list(zip(case, arguments))
    return CallResult(
        value,
        *failure,
        printed=truncate(" | ".join(printed.getvalue().splitlines())),
        changed=[i for i, pair in enumerate(pairs) if _was_changed(*pair)],
        used_generator=any(_generator_was_used(*pair) for pair in pairs),
    )


def _was_changed(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray) and np.array_equal(before, after):
        return False
    if not isinstance(before, np.ndarray | list):
        return False
    # Adding to an entry and subtracting again may leave a rounding error. That is not a change.
    return not is_close(to_builtin(after), to_builtin(before), 1e-11)


def _generator_was_used(before: Any, after: Any) -> bool:
    return isinstance(before, np.random.Generator) and (
        before.bit_generator.state != after.bit_generator.state
        # Spawn() changes this.
        or repr(before.bit_generator.seed_seq) != repr(after.bit_generator.seed_seq)
    )


def _globals_of(function: Function) -> dict[str, Any]:
    """Return the function's global variables, which all functions in a notebook share."""
    return getattr(inspect.unwrap(function), "__globals__", {})


@contextmanager
def _line_limit(function: Function, max_lines: int) -> Iterator[None]:
    """Raise `EndlessLoop` once the learner's code has run more than `max_lines` lines."""
    namespace, lines, tracing = _globals_of(function), 0, True

    def count_line(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        if frame.f_globals is not namespace:
            return None
        lines += 1
        if event == "call":
            frame.f_trace_opcodes = _has_jump_to_itself(frame.f_code)
        if lines <= max_lines or event not in ("line", "opcode"):
            return count_line
        # Python turns tracing off when a trace function raises, so a loop with a bare `except`
        # would go on with no limit. To prevent that, the frame gets a temporary trace function.
        # When Python discards it, the finalizer turns tracing back on.
        frame.f_trace = partial(count_line)
        weakref.finalize(frame.f_trace, resume_tracing, frame)
        raise EndlessLoop

    def resume_tracing(frame: FrameType) -> None:
        if tracing:
            frame.f_trace = count_line
            sys.settrace(count_line)

    previous = sys.gettrace()
    sys.settrace(count_line)
    try:
        yield
    finally:
        tracing = False
        sys.settrace(previous)


@lru_cache
def _has_jump_to_itself(code: CodeType) -> bool:
    """Detect a one-line `while True: pass`, for which Python 3.11 reports no new lines."""
    return any(i.opcode in dis.hasjrel and i.argval == i.offset for i in dis.get_instructions(code))


def _failing_line(function: Function, error: BaseException) -> str:
    """Return the last line of the learner's own code that ran before `error`, if any did."""
    namespace = _globals_of(function)
    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_globals is namespace]
    if not frames:
        return ""
    last = traceback.StackSummary.extract(iter(frames[-1:]))[0]
    return f"line {last.lineno}, in {last.name}: {last.line}"


def _debug_info(function: Function, case: Case) -> DebugInfo:
    mixes_shapes = mixes_column_and_flat(function, case)
    return DebugInfo(_accepts_arguments(function, case), mixes_shapes, _global_variables(function))


def _accepts_arguments(function: Function, case: Case) -> bool:
    try:
        inspect.signature(function).bind(*case)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say what they take.
        pass
    return True


def _global_variables(function: Function) -> list[str]:
    """Return the names of the global numbers, arrays and lists that `function` reads."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from names(constant)

    if not inspect.isfunction(function):
        return []
    values = {name: function.__globals__.get(name) for name in names(function.__code__)}
    return sorted(n for n, v in values.items() if is_number(v) or isinstance(v, np.ndarray | list))


def mixes_column_and_flat(function: Function, case: Case) -> bool:
    """Return whether the call subtracts a column (m, 1) and a flat array (m,), in either order."""
    shape_pairs = []

    class SubtractionRecorder(np.ndarray):
        def __sub__(self, other: Any) -> Any:
            shape_pairs.append({self.shape, np.shape(other)})
            return super().__sub__(other)

        def __rsub__(self, other: Any) -> Any:
            shape_pairs.append({self.shape, np.shape(other)})
            return super().__rsub__(other)

    recorded = tuple(a.view(SubtractionRecorder) if isinstance(a, np.ndarray) else a for a in case)
    call_on_case(function, recorded)
    rows = {len(a) for a in case if isinstance(a, np.ndarray) and a.ndim and len(a) > 1}
    return any({(m,), (m, 1)} in shape_pairs for m in rows)
