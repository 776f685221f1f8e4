"""Write a handout: the students' version of an exercise file, with no solutions.

`gdcourse.checking.handout_format` defines the file format.
"""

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

from .literals import NotSerializable, SourceWriter, is_importable, referenced_globals
from .loading import ExerciseFile, exercise_file_context


@dataclass(frozen=True)
class Handout:
    content: bytes
    samples: dict[str, list[int]]  # for each exercise, the indices of the cases in the handout
    left_out: dict[str, str]  # each name that the lesson uses but cannot be given, and the reason


def handout(file: ExerciseFile, code: str) -> Handout:
    """Return a handout with the hints, the sample results, and the names that `code` uses."""
    if file.is_handout:
        return Handout(file.path.read_bytes(), {}, {})
    exercises = [each for each in file.exercises.values() if isinstance(each, Exercise)]
    secrets = [secret for each in exercises for secret in _secret_functions(each, file.modules)]

    def new_writer() -> SourceWriter:
        writer = SourceWriter(file.modules, secrets)
        writer.definitions = dict.fromkeys(handout_format.IMPORTED_NAMES, "")
        return writer

    writer, samples, declarations, left_out = new_writer(), {}, [], {}
    with exercise_file_context(file.path):
        for exercise in exercises:
            samples[exercise.name] = _choose_samples(exercise, new_writer())
            declarations.append(_withheld_call(exercise, samples[exercise.name], writer))
    for name in _names_used_from(file, code):
        try:
            writer.define(name, getattr(file.module, name))
        except NotSerializable as error:
            left_out[name] = str(error)
    parts = [handout_format.HEADER, *filter(None, writer.definitions.values()), *declarations]
    return Handout(("\n\n".join(parts) + "\n").encode(), samples, left_out)


def _secret_functions(exercise: Exercise, private: set[str]) -> Iterator[Any]:
    """Yield the case generator, judge, mistakes, solutions and the solutions' own helpers."""
    yield from filter(None, [exercise.cases, exercise.judge])
    yield from (wrong for variants in exercise.mistakes.values() for wrong in variants)
    pending, seen = [exercise.solution, *exercise.also_right], set()
    while pending:
        function = pending.pop()
        if isinstance(function, partial):
            pending.append(function.func)
        elif isinstance(function, FunctionType) and not is_importable(function, private):
            pending += [] if function in seen else referenced_globals(function).values()
            seen.add(function)
    yield from seen


def _choose_samples(exercise: Exercise, writer: SourceWriter) -> list[int]:
    """Return the indices of the cases to include in the handout.

    These are the random cases, because grading generates others with its own seed. If no case is
    random, the first half are included and the rest are kept for grading.
    """

    def case_source(case: Case) -> str | None:
        with suppress(NotSerializable):
            source = writer.literal(answer_arguments(case))
            writer.literal(exercise.run_solution(case).value)
            return re.sub(r"(_make_\w+)_\d+", r"\1", source)
        return None

    if not exercise.cases:
        return []
    sources = [case_source(case) for case in exercise.generate_cases()]
    other_seed_sources = set()
    for case in exercise.generate_cases(1):
        with suppress(ValueError):  # the solution fails on it, so grading skips it too
            other_seed_sources.add(case_source(case))
    usable = [index for index, source in enumerate(sources) if source]
    random_cases = [index for index in usable if sources[index] not in other_seed_sources]
    return random_cases or usable[: len(sources) // 2]


def _withheld_call(exercise: Exercise, samples: list[int], writer: SourceWriter) -> str:
    if exercise.cases:
        key = _sample_key(exercise, samples, writer)
    else:
        # Store only the shape. A verdict of right or wrong would let students search for the value.
        zeros = None if exercise.judge else _zeros_like(exercise.run_solution(()).value)
        key = AnswerKey(exercise.name, expected=[CallResult(zeros)], expected_is_example=True)
    keywords = handout_format.to_keywords(exercise.hints, key)
    lines = [f"    {name}={writer.literal(value)},\n" for name, value in keywords.items()]
    return f"withheld(\n    {exercise.name!r},\n{''.join(lines)})"


def _sample_key(exercise: Exercise, samples: list[int], writer: SourceWriter) -> AnswerKey:
    cases = exercise.generate_cases()
    key = exercise.key([cases[index] for index in samples])

    def serializable(variants: Sequence[Sequence[CallResult]]) -> Iterator[list[CallResult]]:
        for results in variants:
            stripped = [CallResult(each.value, each.error) for each in results]
            with suppress(NotSerializable):
                writer.literal([each.value for each in stripped])
                yield stripped

    return replace(
        key,
        also_right=list(serializable(key.also_right)),
        mistakes={text: list(serializable(variants)) for text, variants in key.mistakes.items()},
        # A judge is never handed out, since its code may contain the method.
        expected_is_example=bool(exercise.judge) or not samples,
    )


def _zeros_like(value: Any) -> Any:
    """Return a value of the same shape, with 0 for each number and None for anything else."""
    if isinstance(value, list):
        return [_zeros_like(item) for item in value]
    return 0 if isinstance(value, int | float) else None


def _names_used_from(file: ExerciseFile, code: str) -> list[str]:
    """Return the public names of the exercise file that `code` imports or accesses."""
    stem = re.escape(file.path.stem)
    aliases = "|".join([stem, *re.findall(rf"\b{stem} +as +(\w+)", code)])
    import_lists = re.findall(rf"from +{stem} +import +(\([^)]*|.*)", code)
    words = re.findall(rf"\b(?:{aliases})\.(\w+)", code)
    words += re.findall(r"\w+", " ".join(import_lists))
    if any(each.startswith("*") for each in import_lists):
        words += [word for word in re.findall(r"\w+", code) if word not in file.exercises]
    return [word for word in dict.fromkeys(words) if word in vars(file.module) and word[0] != "_"]
