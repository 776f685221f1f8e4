"""Load a teacher's exercise files without changing the registry or `sys.modules`."""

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

_DECLARES_EXERCISES = re.compile(rb"\bgdcourse\b.*\b(exercise|withheld)( as |\()", re.DOTALL)


@dataclass(frozen=True)
class ExerciseFile:
    path: Path
    module: ModuleType
    exercises: dict[str, Exercise | WithheldExercise]
    modules: set[str]  # its module name, and those of the modules it imports from its folder

    @property
    def is_handout(self) -> bool:
        return any(isinstance(each, WithheldExercise) for each in self.exercises.values())


def find_exercise_files(code: str, folder: Path) -> list[Path]:
    """Return the exercise files in a folder that `code` imports or refers to by name."""
    names = [name for name in scratch.possible_paths(code) if name.endswith(".py")]
    files = scratch.collect_files(folder, names, 0, 0).values()
    return sorted(
        file
        for file in files
        if file.suffix == ".py" and _DECLARES_EXERCISES.search(file.read_bytes())
    )


def load_all(paths: Iterable[Path]) -> list[ExerciseFile]:
    """Load each file once. Raise a ValueError if a file or one of its solutions fails."""
    return [_load(path) for path in dict.fromkeys(path.resolve() for path in paths)]


@contextmanager
def exercise_file_context(path: Path) -> Iterator[None]:
    """Change to the exercise file's folder, and turn any error into a ValueError naming it."""
    try:
        with chdir(path.parent):
            yield
    except (Exception, SystemExit) as error:
        kind = type(error).__name__
        raise ValueError(f"cannot load the exercises in {path}: {kind}: {error}") from error


def _load(path: Path) -> ExerciseFile:
    if not path.is_file():
        raise ValueError(f"{path} is not a file")
    registry_before, modules_before = dict(registry), set(sys.modules)
    sys.path.append(str(path.parent))
    try:
        with exercise_file_context(path):
            module = load(path)
            declared = {
                name: exercise
                for name, exercise in registry.items()
                if exercise is not registry_before.get(name)
            }
            for exercise in declared.values():
                list(exercise.key().expected)
    finally:
        sys.path.remove(str(path.parent))
        registry.clear()
        registry.update(registry_before)
        local_modules = {
            name for name in set(sys.modules) - modules_before if _is_module_in(path.parent, name)
        }
        for name in local_modules:
            del sys.modules[name]
    return ExerciseFile(path, module, declared, {path.stem, *local_modules})


def _is_module_in(folder: Path, module: str) -> bool:
    return Path(getattr(sys.modules[module], "__file__", None) or "").parent == folder
