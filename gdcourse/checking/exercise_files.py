"""Load a teacher's exercise file from its path."""

from __future__ import annotations

import sys
from pathlib import Path
from types import ModuleType


def load(path: str | Path) -> ModuleType:
    """Run an exercise file as a module, so that a later `import` does not run it again."""
    path = Path(path).resolve()
    code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    sys.modules.setdefault(path.stem, module)
    try:
        exec(code, vars(module))
    except BaseException:
        if sys.modules[path.stem] is module:
            del sys.modules[path.stem]
        raise
    return module
