"""Write the version of an exercise file that students get."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any

from gdcourse.checking import handout_format
from gdcourse.checking.arguments import answer_arguments
from gdcourse.checking.calls import CallResult, Case
from gdcourse.checking.keys import AnswerKey
from gdcourse.exercises import Exercise

from .literals import Unwritable, Writer, globals_of, is_shared
from .loading import ExerciseFile, running_code_of


@dataclass(frozen=True)
class Handout:
    content: bytes
    samples: dict[str, list[int]]  # for each exercise, the numbers of the cases that it shows
    left_out: dict[str, str]  # why a name that the lesson uses is missing


def handout(file: ExerciseFile, code: str) -> Handout:
    """Give the hints, the results on sample cases, and what `code` takes from the file."""
    if file.is_handout:
        return Handout(file.path.read_bytes(), {}, {})
    exercises = [each for each in file.exercises.values() if isinstance(each, Exercise)]
    secrets = [secret for each in exercises for secret in _secrets(each, file.modules)]

    def new_writer() -> Writer:
        writer = Writer(file.modules, secrets)
        writer.definitions = dict.fromkeys(handout_format.IMPORTED_NAMES, "")
        return writer

    writer, samples, declarations, left_out = new_writer(), {}, [], {}
    with running_code_of(file.path):
        for exercise in exercises:
            samples[exercise.name] = _samples(exercise, new_writer())
            declarations.append(_declaration(exercise, samples[exercise.name], writer))
    for name in _taken_from(file, code):
        try:
            writer.define(name, getattr(file.module, name))
        except Unwritable as error:
            left_out[name] = str(error)
    parts = [handout_format.HEADER, *filter(None, writer.definitions.values()), *declarations]
    return Handout(("\n\n".join(parts) + "\n").encode(), samples, left_out)


def _secrets(exercise: Exercise, private: set[str]) -> Iterator[Any]:
    """Yield the functions that must stay with the teacher, and those that the solution calls."""
    yield from filter(None, [exercise.cases, exercise.judge])
    yield from (wrong for ways in exercise.mistakes.values() for wrong in ways)
    waiting, seen = [exercise.solution, *exercise.also_right], set()
    while waiting:
        function = waiting.pop()
        if isinstance(function, partial):
            waiting.append(function.func)
        elif isinstance(function, FunctionType) and not is_shared(function, private):
            waiting += [] if function in seen else globals_of(function).values()
            seen.add(function)
    yield from seen


def _samples(exercise: Exercise, writer: Writer) -> list[int]:
    """Choose the cases to show: those drawn at random, since marking draws its own.

    Where none is drawn at random, the first half are shown and the rest are kept for marking.
    """

    def written(case: Case) -> str | None:
        with suppress(Unwritable):
            source = writer.literal(answer_arguments(case))
            writer.literal(exercise.run_solution(case).value)
            return re.sub(r"(_make_\w+)_\d+", r"\1", source)
        return None

    if not exercise.cases:
        return []
    sources = [written(case) for case in exercise.generate_cases()]
    others = set()
    for case in exercise.generate_cases(1):
        with suppress(ValueError):  # the solution cannot do it, so marking leaves it out too
            others.add(written(case))
    usable = [number for number, source in enumerate(sources) if source]
    return [n for n in usable if sources[n] not in others] or usable[: len(sources) // 2]


def _declaration(exercise: Exercise, samples: list[int], writer: Writer) -> str:
    if exercise.cases:
        key = _sample_key(exercise, samples, writer)
    else:
        # Even "right" or "wrong" would give the number to anyone who tries a thousand of them.
        form = None if exercise.judge else _form(exercise.run_solution(()).value)
        key = AnswerKey(exercise.name, expected=[CallResult(form)], expected_is_example=True)
    settings = handout_format.to_keywords(exercise.hints, key)
    lines = [f"    {name}={writer.literal(value)},\n" for name, value in settings.items()]
    return f"withheld(\n    {exercise.name!r},\n{''.join(lines)})"


def _sample_key(exercise: Exercise, samples: list[int], writer: Writer) -> AnswerKey:
    cases = exercise.generate_cases()
    key = exercise.key([cases[number] for number in samples])

    def recorded(ways: Sequence[Sequence[CallResult]]) -> Iterator[list[CallResult]]:
        for outcomes in ways:
            bare = [CallResult(each.value, each.error) for each in outcomes]
            with suppress(Unwritable):
                writer.literal([each.value for each in bare])
                yield bare

    return replace(
        key,
        also_right=list(recorded(key.also_right)),
        mistakes={text: list(recorded(ways)) for text, ways in key.mistakes.items()},
        # A judge is never handed out, since its code may contain the method.
        expected_is_example=bool(exercise.judge) or not samples,
    )


def _form(value: Any) -> Any:
    """Return a value of the same shape that says nothing of this one."""
    if isinstance(value, list):
        return [_form(item) for item in value]
    return 0 if isinstance(value, int | float) else None


def _taken_from(file: ExerciseFile, code: str) -> list[str]:
    """Name the data and the helpers that some code takes from the file."""
    stem = re.escape(file.path.stem)
    aliases = "|".join([stem, *re.findall(rf"\b{stem} +as +(\w+)", code)])
    lists = re.findall(rf"from +{stem} +import +(\([^)]*|.*)", code)
    words = re.findall(rf"\b(?:{aliases})\.(\w+)", code) + re.findall(r"\w+", " ".join(lists))
    if any(each.startswith("*") for each in lists):
        words += [word for word in re.findall(r"\w+", code) if word not in file.exercises]
    return [word for word in dict.fromkeys(words) if word in vars(file.module) and word[0] != "_"]
