"""Marking again, over the marks that a release wrote, loses nothing."""

import csv
import shutil
from contextlib import suppress

import pytest

from tests.release import gdcourse, since
from tests.released.files import contents, rows_of, save

pytestmark = pytest.mark.released

GRADE = ["grade", "homework.ipynb", "submissions", "--out", "marks"]
CHECK = ["check", "submissions", "--csv", "grades.csv"]
EXPORTS = {
    "canvas": "{name}_{id}_90{id}_homework.ipynb",
    "moodle": "{name}_{id}_assignsubmission_file/homework.ipynb",
}


def hand_in(release, path, solved):
    lesson = release.lesson(2)
    save(path, release.solved(lesson) if solved else release.text(lesson))


def assert_rows_kept(before, now):
    """Every cell of every earlier row is still there. There may be more rows and columns."""
    assert before
    for row in before:
        assert any(each.items() >= row.items() for each in now), (row, now)


def mark_two_students(release, folder, platform):
    shutil.copy(release.lesson(2), folder / "homework.ipynb")
    for number, name in enumerate(["ana", "bob"], 1):
        file = EXPORTS[platform].format(name=name, id=number)
        hand_in(release, folder / "submissions" / file, solved=name == "ana")
    release.gdcourse(*GRADE, cwd=folder)
    return folder / "marks"


def scores_in(marks):
    return {row["student"]: row["score"] for row in rows_of(marks / "grades.csv")}


@since("0.2.0")
@pytest.mark.parametrize("platform", EXPORTS)
def test_grading_again_keeps_every_mark_and_file_and_adds_a_late_student(
    release, platform, tmp_path
):
    marks = mark_two_students(release, tmp_path, platform)
    save(marks / "my notes.txt", "Ask Bob.")
    files, grades = contents(marks), rows_of(marks / "grades.csv")
    uploaded = rows_of(marks / f"upload-to-{platform}.csv")
    late = EXPORTS[platform].format(name="cy", id=3)
    hand_in(release, tmp_path / "submissions" / late, solved=True)

    gdcourse(*GRADE, cwd=tmp_path)
    assert scores_in(marks) == {"ana": "5", "bob": "0", "cy": "5"}
    assert_rows_kept(grades, rows_of(marks / "grades.csv"))
    # A cell that the release left blank may be filled in now.
    filled = [{column: value for column, value in row.items() if value} for row in uploaded]
    assert_rows_kept(filled, rows_of(marks / f"upload-to-{platform}.csv"))
    assert contents(marks).keys() >= files.keys()
    assert contents(marks)["my notes.txt"] == files["my notes.txt"]


@since("0.2.0")
def test_grading_again_keeps_what_the_teacher_typed_into_the_marks(release, tmp_path):
    marks = mark_two_students(release, tmp_path, "canvas")
    add_column(marks / "grades.csv", "remark", "Seen in class")
    with suppress(AssertionError):  # it may refuse
        gdcourse(*GRADE, cwd=tmp_path)
    assert [row.get("remark") for row in rows_of(marks / "grades.csv")] == ["Seen in class"] * 2


def add_column(path, column, value):
    rows = [row | {column: value} for row in rows_of(path)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_checking_again_keeps_a_gradebooks_cells_and_the_teachers_own_column(release, tmp_path):
    hand_in(release, tmp_path / "submissions/ana.ipynb", solved=True)
    hand_in(release, tmp_path / "submissions/bob.ipynb", solved=False)
    release.gdcourse(*CHECK, cwd=tmp_path)
    add_column(tmp_path / "grades.csv", "备注", "Seen in class")
    before = rows_of(tmp_path / "grades.csv")
    hand_in(release, tmp_path / "submissions/cy.ipynb", solved=True)

    gdcourse(*CHECK, cwd=tmp_path)
    now = rows_of(tmp_path / "grades.csv")
    assert [row["notebook"] for row in now] == ["ana.ipynb", "bob.ipynb", "cy.ipynb"]
    assert_rows_kept(before, now)
