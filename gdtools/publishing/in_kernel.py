"""The part of the build that runs inside a lesson's kernel."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from IPython import get_ipython
from IPython.display import display
from PIL import Image

import gdcourse
from gdcourse import exercises
from gdcourse.explorers.engine import Explorer

from . import narrow_figures
from .live import stub_modules

_recorded_tables: stub_modules.Tables = {}


def prepare() -> None:
    """Before a lesson runs, start recording narrow figures and the results of `read_table`."""
    narrow_figures.add_to_every_figure()
    vars(gdcourse)["read_table"] = stub_modules.recording_read_table(_recorded_tables)


def report() -> None:
    """After a lesson has run, output its sweeps, hints, solutions and tables as JSON."""
    shell: Any = get_ipython()
    sweeps = {
        str(count): _recording(result)
        for count, result in shell.history_manager.output_hist.items()
        if isinstance(result, Explorer)
    }
    exercise_help = {
        name: {"hints": exercise.hints}
        | (
            {"code": exercise.code, "why": exercise.why}
            if isinstance(exercise, exercises.Exercise)
            else {}
        )
        for name, exercise in exercises.registry.items()
    }
    solved = [  # a teacher's exercises that were loaded with their solutions
        name
        for name, exercise in exercises.registry.items()
        if isinstance(exercise, exercises.Exercise)
        and not exercise.solution.__module__.startswith("gdcourse.")
    ]
    found = {
        "sweeps": sweeps,
        "exercises": exercise_help,
        "solved": solved,
        "tables": _recorded_tables,
    }
    display({"application/json": found}, raw=True)


def _recording(explorer: Explorer) -> dict[str, Any]:
    frames = [
        (caption, _webp(wide), _webp(stacked))
        for (caption, wide), (_, stacked) in zip(
            explorer.sweep(), narrow_figures.narrow_copy(explorer).sweep()
        )
    ]
    name, *controls = (
        word.replace("_", " ") for word in [explorer.scene.draw.__name__, *explorer.controls]
    )
    return {"name": name, "controls": controls, "frames": frames, "panels": explorer.scene.panels}


def _webp(jpeg: bytes) -> str:
    """Convert a JPEG frame to base64 WebP, which is about 40% of the size."""
    Image.open(BytesIO(jpeg)).save(file := BytesIO(), "webp", quality=80, method=2)
    return b64encode(file.getvalue()).decode()
