"""Time an explorer in JupyterLab from a drag to its image, against `interact`."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from tests import browser as driver

from .timing import duration, table

NAMES = ["step_size", "batch_and_rate"]
INTERACT = """
unshown = gd.explorers.{name}()
mark_shown(unshown)
{name} = unshown.scene

@ipywidgets.interact(**{{key: control.make() for key, control in {name}.controls.items()}})
def redraw(**settings):
    display(Image(draw_afresh({name}, **settings), width=840))
"""
IMPORTS = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
import ipywidgets
from IPython.display import Image
import gdcourse as gd
from gdcourse.showing import mark_shown
from benchmarks.explorers import draw_afresh
"""


def _measure(page: Any, index: int) -> tuple[float, float, float]:
    """Return the seconds from one move to its picture, and a long drag's frame rate and lag."""
    cell = driver.show(page, index)
    single_moves = [
        driver.drag(page, cell, share / 10, moves=1, quiet=300) for share in (6, 2, 7, 3) * 2
    ]
    latency = median(drag["frames"][0] - drag["moves"][-1] for drag in single_moves)
    long_drag = driver.drag(page, cell, 0.8, moves=100, quiet=2000)
    frames, moves = long_drag["frames"], long_drag["moves"]
    rate = len(frames) / (frames[-1] - moves[0])
    return latency / 1000, rate * 1000, max(0, frames[-1] - moves[-1]) / 1000


def run() -> None:
    sources = [IMPORTS]
    for name in NAMES:
        sources += [f"gd.explorers.{name}()", INTERACT.format(name=name)]
    with TemporaryDirectory() as folder:
        driver.write_notebook(Path(folder), "dragging", sources)
        with (
            driver.chromium() as browser,
            driver.jupyterlab(Path(folder)) as server,
            driver.notebook(browser, server, "dragging") as (page, _),
        ):
            results = [_measure(page, index) for index in range(1, len(sources))]
    rows = []
    for name, ours, theirs in zip(NAMES, results[::2], results[1::2]):
        for label, (latency, rate, lag) in {name: ours, "  under interact": theirs}.items():
            ratio = f"{theirs[0] / latency:.1f}"
            rows.append([label, duration(latency), ratio, f"{rate:.1f}", duration(lag)])
    table(["", "move to picture", "times quicker", "frames a second", "lag after a drag"], rows)
