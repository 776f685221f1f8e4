"""`gdcourse grade` on every lesson, against nbclient running each notebook in turn.

The environment variable CLASS sets the number of students.
"""

import csv
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from gdcourse.exercises import registry
from gdtools.course_files import LESSONS
from gdtools.running import exercise_cells, finding, notebooks

from .timing import duration, table, verdict

CLASS = int(os.environ.get("CLASS", 200))
BASELINE = 3  # notebooks; nbclient takes as long for each, and 200 would take hours
SERIAL = """
import sys, time, nbclient, nbformat
began = time.perf_counter()
for path in sys.argv[1:]:
    nbclient.execute(nbformat.read(path, 4))
print(time.perf_counter() - began)
"""


def hand_in(lesson: Path, folder: Path, count: int) -> Path:
    """Write a class in which no two answers have the same text, and one in three is wrong."""
    notebook = notebooks.read(lesson)
    folder.mkdir()
    for student in range(count):
        for number, task in enumerate(exercise_cells.find_exercises(notebook)):
            name, exercise = task.name, registry[task.name]
            code = f"{exercise.code}  # student {student}"
            if (student + number) % 3 == 0 and exercise.cases:
                code = code.replace(f"def {name}(", f"def part_of_{name}(")
                code += f"\n\ndef {name}(*given):\n    return [part_of_{name}(*given), 0.123]"
            elif (student + number) % 3 == 0:
                code = f"{name} = {student}.123"
            notebook.cells[task.cell].source = f'{code}\n\ngd.check("{name}", {name})'
        (folder / f"student{student:04}.ipynb").write_bytes(notebooks.encode(notebook))
    return folder


def graded(lesson: Path, paths: list[Path], out: Path, *options: str) -> tuple[float, int, int]:
    """Return the time, and the peak memory of the grader alone and with its other processes."""
    command = [sys.executable, "-m", "gdcourse", "grade", lesson, *paths, "--out", out, *options]
    began, alone, together = time.perf_counter(), 0, 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in [grader, *grader.children(True)]]
                alone, together = max(alone, sizes[0]), max(together, sum(sizes))
            time.sleep(0.1)
    assert grader.returncode == 0
    return time.perf_counter() - began, alone, together


def marks(out: Path) -> list[list[str]]:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def against_nbclient(lesson: Path, scratch: Path) -> list[str]:
    folder = hand_in(lesson, scratch / "class", CLASS)
    few = sorted(folder.iterdir())[:BASELINE]
    command = [sys.executable, "-c", SERIAL, *few]
    serial = float(subprocess.check_output(command, cwd=scratch, stderr=subprocess.DEVNULL))
    ours, *_ = graded(lesson, [folder], scratch / "quick")
    graded(lesson, few, scratch / "full", "--every-cell")
    quick, full = marks(scratch / "quick"), marks(scratch / "full")
    same = [row[1:] for row in quick] == [full[i % BASELINE][1:] for i in range(CLASS)]
    ratio = serial / BASELINE / (ours / CLASS)
    times = map(duration, (ours, ours / CLASS, serial / BASELINE))
    return [lesson.stem, *times, f"{ratio:.0f}x {verdict(ratio >= 10)}", verdict(same)]


def growth(scratch: Path) -> None:
    lesson, rows = LESSONS / "04_vectorized_gd.ipynb", []
    for count in (20, CLASS, 1000):
        folder = hand_in(lesson, scratch / f"class{count}", count)
        taken, *peaks = graded(lesson, [folder], scratch / f"marks{count}")
        rows.append([count, duration(taken), *(f"{peak / 2**20:.0f} MiB" for peak in peaks)])
    table([f"students, {lesson.stem}", "time", "grader's peak", "peak with their processes"], rows)


def run() -> None:
    rows = []
    for lesson in finding.find_notebooks([LESSONS]):
        with TemporaryDirectory() as scratch:
            rows.append(against_nbclient(lesson, Path(scratch)))
    header = ["lesson", f"grade, {CLASS} students", "each", "nbclient, each"]
    table([*header, "times quicker (10 at least)", "marks of a full run"], rows)
    with TemporaryDirectory() as scratch:
        growth(Path(scratch))
