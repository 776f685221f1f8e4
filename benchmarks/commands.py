"""What a user waits for at the command line, each command in a fresh interpreter."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from gdtools.course_files import LESSONS
from gdtools.running import finding, kernels, notebooks

from .timing import duration, seconds, table, verdict

COMMAND = ("-m", "gdcourse")


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def start(scratch: Path) -> None:
    def copy() -> None:
        python(*COMMAND, "start", "--no-launch", scratch / "course")
        shutil.rmtree(scratch / "course")

    ours, numpy = seconds(copy), seconds(lambda: python("-c", "import numpy"))
    row = [duration(ours), duration(numpy), f"{ours / numpy:.1f}x"]
    table(["start --no-launch", "Python importing NumPy", "ratio"], [row])


def lessons(scratch: Path) -> None:
    rows, total = [], 0.0
    for path in finding.find_notebooks([LESSONS]):
        notebook, times = notebooks.read(path), []
        began = time.perf_counter()
        with kernels.kernel(notebook, scratch) as client:
            for index, cell in enumerate(notebook.cells):
                times.append(seconds(lambda: client.execute_cell(cell, index), repeats=1))  # noqa: B023
        taken, slowest = time.perf_counter() - began, max(times)
        total += taken
        cell_time = f"{duration(slowest)} {verdict(slowest <= 5)}"
        rows.append([path.stem, duration(taken), cell_time, times.index(slowest) + 1])
    rows.append(["all (2 minutes at most)", f"{duration(total)} {verdict(total <= 120)}", "", ""])
    table(["lesson", "run", "slowest cell (5 s at most)", "its number"], rows)


def build(scratch: Path) -> None:
    taken = seconds(lambda: python(*COMMAND, "build", "--out", scratch / "site"), repeats=1)
    size = sum(path.stat().st_size for path in (scratch / "site").rglob("*") if path.is_file())
    row = [
        f"{duration(taken)} {verdict(taken <= 300)}",
        f"{size / 1e6:.0f} MB {verdict(size <= 1e8)}",
    ]
    table(["build (5 minutes at most)", "size (100 MB at most)"], [row])


def run() -> None:
    for measure in (start, lessons, build):
        with TemporaryDirectory() as scratch:
            measure(Path(scratch))
