"""Load a teacher's exercise files, and leave this process as it was."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from gdcourse.checking.exercise_types import WithheldExercise
from gdcourse.exercises import Exercise, load, registry

from ..running import scratch

_DECLARES = re.compile(rb"\bgdcourse\b.*\b(exercise|withheld)( as |\()", re.DOTALL)


@dataclass(frozen=True)
class ExerciseFile:
    path: Path
    module: ModuleType
    exercises: dict[str, Exercise | WithheldExercise]
    modules: set[str]  # its own name, and those of the modules beside it that it imports

    @property
    def is_handout(self) -> bool:
        return any(isinstance(each, WithheldExercise) for each in self.exercises.values())


def imported_by(code: str, folder: Path) -> list[Path]:
    """Find the exercise files in a folder that some code imports or names."""
    names = [name for name in scratch.named_in(code) if name.endswith(".py")]
    files = scratch.gather(folder, names, 0, 0).values()
    return sorted(
        file for file in files if file.suffix == ".py" and _DECLARES.search(file.read_bytes())
    )


def load_all(paths: Iterable[Path]) -> list[ExerciseFile]:
    """Load each file once. A ValueError says what is wrong with one, or with a declaration."""
    return [_load(path) for path in dict.fromkeys(path.resolve() for path in paths)]


@contextmanager
def running_code_of(path: Path) -> Iterator[None]:
    """Work in an exercise file's folder, as a lesson would, and lay any error at its door."""
    try:
        with chdir(path.parent):
            yield
    except (Exception, SystemExit) as error:
        kind = type(error).__name__
        raise ValueError(f"cannot load the exercises in {path}: {kind}: {error}") from error


def _load(path: Path) -> ExerciseFile:
    if not path.is_file():
        raise ValueError(f"{path} is not a file")
    before, older = dict(registry), set(sys.modules)
    sys.path.append(str(path.parent))
    try:
        with running_code_of(path):
            module = load(path)
            declared = {name: it for name, it in registry.items() if it is not before.get(name)}
            for exercise in declared.values():
                list(exercise.key().expected)
    finally:
        sys.path.remove(str(path.parent))
        registry.clear()
        registry.update(before)
        beside = {name for name in set(sys.modules) - older if _lies_in(path.parent, name)}
        for name in beside:
            del sys.modules[name]
    return ExerciseFile(path, module, declared, {path.stem, *beside})


def _lies_in(folder: Path, module: str) -> bool:
    return Path(getattr(sys.modules[module], "__file__", None) or "").parent == folder
