"""The command lines in each release's manual work today, on the files that it describes."""

import csv
import json
import shlex
import shutil

import pytest

from tests.release import gdcourse, since
from tests.released.files import notebook_of, rows_of, save

pytestmark = pytest.mark.released


def run_lines(lines, folder):
    for line in lines:
        words = shlex.split(line, comments=True)
        gdcourse(*words[words.index("gdcourse") + 1 :], cwd=folder)


def test_the_first_manuals_commands_work_on_what_a_teacher_stored(releases, tmp_path):
    pytest.importorskip("pylatexenc", reason="build needs the teach extra")
    release, guide = releases["0.1.0"], "docs/writing-exercises.md"
    for folder in ("lectures", "submissions"):
        save(tmp_path / folder / "02.ipynb", release.solved(release.lesson(2)))
    save(tmp_path / "lectures/my_exercises.py", release.blocks(guide, "python")[0])
    lines = release.blocks(guide, "sh")[0].splitlines()
    run_lines([*lines, "gdcourse refresh lectures", "gdcourse start --no-launch"], tmp_path)

    assert (tmp_path / "site/lessons/02.html").is_file()
    assert (tmp_path / "my-course/00_start_here.ipynb").is_file()
    [row] = rows_of(tmp_path / "grades.csv")
    header = list(row)
    assert header[:4] == ["notebook", "passed", "wrong", "not tried"] and header[-1] == "notes"
    assert list(row.values()) == ["02.ipynb", "4", "0", "0", *["passed"] * 4, ""]


@pytest.fixture
def worked_assignment(release, tmp_path):
    """A folder with the files of docs/grading.md's assignment, and its three students' work."""
    cells = release.blocks("docs/grading.md", "python")
    metadata = json.loads(release.blocks("docs/grading.md", "json")[0])
    exercises = release.blocks("docs/writing-exercises.md", "python")[0]
    save(tmp_path / "lectures/my_exercises.py", exercises)
    save(tmp_path / "lectures/homework.ipynb", notebook_of(cells, **metadata))
    gradients = {
        "doejane_1_11": "[0, *(strength * theta[1:])]",
        "liwei_2_12": "strength * theta",
    }
    for student, gradient in gradients.items():
        answers = ["", "np.mean((predictions - y) ** 2) / 2", gradient, "9"]
        answered = [cell.replace("...", answer) for cell, answer in zip(cells, answers)]
        save(tmp_path / f"canvas/{student}_homework.ipynb", notebook_of(answered, **metadata))
    save(tmp_path / "canvas/raysam_3_13_homework.pdf", "%PDF")
    shutil.make_archive(tmp_path / "submissions", "zip", tmp_path / "canvas")
    return tmp_path


@since("0.2.0")
@pytest.mark.parametrize("options", ["", "--every-cell --timeout 60"])
def test_the_worked_assignment_gets_the_marks_in_the_manual(release, worked_assignment, options):
    assign, grade = release.blocks("docs/grading.md", "sh")
    run_lines([assign, f"{grade} {options}"], worked_assignment)

    for file in ("homework.ipynb", "my_exercises.py"):
        assert (worked_assignment / "handout" / file).is_file()
    marks = worked_assignment / "marks"
    expected = csv.DictReader(release.blocks("docs/grading.md", "csv")[0].splitlines())
    for before, now in zip(expected, rows_of(marks / "grades.csv"), strict=True):
        assert bool(now.pop("notes")) == bool(before.pop("notes"))
        assert now.items() >= before.items()
    assert len(list(marks.glob("feedback/*"))) == 3
    assert (marks / "upload-to-canvas.csv").is_file()


@since("0.2.0")
def test_the_manuals_check_commands_report_each_notebook(release, tmp_path):
    for file in ("my-course/02.ipynb", "submissions/ana/work.ipynb"):
        save(tmp_path / file, release.solved(release.lesson(2)))
    lines = release.blocks("docs/grading.md", "")[0].splitlines()
    run_lines([*lines, "gdcourse check my-course --every-cell --timeout 60"], tmp_path)
    [row] = rows_of(tmp_path / "grades.csv")
    assert list(row.values()) == ["ana/work.ipynb", "5", "0", "0", *["passed"] * 5, ""]


@since("0.2.0")
def test_the_manuals_build_command_publishes_a_solution_only_if_asked(release, worked_assignment):
    pytest.importorskip("pylatexenc", reason="build needs the teach extra")
    [line] = [each for each in release.blocks("docs/building.md", "") if "lectures" in each]
    options = "--with-solutions --exercises lectures/my_exercises.py --url https://example.org/gd"
    page = worked_assignment / "site/lessons/homework.html"
    for command, published in [(line, False), (f"{line} {options}", True)]:
        run_lines([command], worked_assignment)
        assert ("only the 3 is squared" in page.read_text(encoding="utf-8")) == published
