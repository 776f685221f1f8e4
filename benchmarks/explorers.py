"""Time an explorer from a slider's change to its JPEG, against drawing the same figure afresh."""

import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from statistics import median
from typing import Any

import numpy as np

import gdcourse as gd
from gdcourse.explorers.engine import Scene
from gdcourse.explorers.frames import DPI, isolated_style

from .timing import duration, table, verdict

TARGET = 30
NOT_EXPLORERS = {"Explorer", "Reading", "controls", "explorer", "pens"}
NAMES = [name for name in gd.explorers.__all__ if name not in NOT_EXPLORERS]


def draw_afresh(scene: Scene, **settings: float) -> bytes:
    """Build the whole figure and save it as a PNG of the same size, as `interact` would."""
    picture = BytesIO()
    with isolated_style():
        figure, move = scene.stage()
        move(**settings)
        figure.savefig(picture, format="png", dpi=DPI)
    return picture.getvalue()


def _processor_time(work: Callable[[], Any]) -> float:
    """Return the processor time of `work()`, which other programs affect less than wall time."""
    began = time.process_time()
    work()
    return time.process_time() - began


def _row(name: str) -> list[str]:
    creation = _processor_time(getattr(gd.explorers, name))
    explorer = getattr(gd.explorers, name)()
    defaults, moves_by_control, redraws = explorer.settings, [], []
    for key, control in explorer.scene.controls.items():
        slider, moves = explorer.controls[key], []
        for count, index in enumerate(np.linspace(0, len(control.positions) - 1, 15, dtype=int)):
            moves.append(
                _processor_time(partial(setattr, slider, "value", control.positions[index]))
            )
            if count % 5 == 2:
                redraws.append(
                    _processor_time(partial(draw_afresh, explorer.scene, **explorer.settings))
                )
        slider.value = defaults[key]
        moves_by_control.append(moves)
    move, redraw = max(map(median, moves_by_control)), median(redraws)
    times = map(duration, [creation, move, max(map(max, moves_by_control)), redraw])
    return [name, *times, f"{redraw / move:.0f}", verdict(redraw >= TARGET * move)]


def run() -> None:
    print("A move is the median over 15 positions of the explorer's slowest slider.\n")
    draw_afresh(gd.explorers.step_size().scene, learning_rate=0.1, step=60)  # Loads the fonts.
    header = [
        "explorer",
        "create",
        "move",
        "worst move",
        "afresh",
        "times quicker",
        f"target {TARGET}",
    ]
    table(header, map(_row, NAMES))
