"""A course that a release started, and that a learner worked through, loses nothing today."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.release import ROOT, gdcourse
from tests.released.files import contents, rows_of, save

pytestmark = pytest.mark.released


@pytest.fixture(scope="module")
def worked_in(release, tmp_path_factory):
    """The course, with every exercise answered and two cells added to each lesson."""
    course = tmp_path_factory.mktemp("learner") / "my-course"
    release.gdcourse("start", "--no-launch", cwd=course.parent)
    for path in lessons_in(course):
        lesson = release.solved(path)
        lesson.cells[2:2] = [new_markdown_cell("My note"), new_code_cell("my_number = 7")]
        save(path, lesson)
    save(course / "houses.csv", "area,price\n50,100\n")
    return course


@pytest.fixture
def course(worked_in, tmp_path):
    return shutil.copytree(worked_in, tmp_path / "my-course")


def lessons_in(folder):
    paths = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    assert len(paths) >= 10
    return paths


def sources(path, kind=None):
    cells = nbformat.read(path, 4).cells
    return [cell.source for cell in cells if kind in (None, cell.cell_type)]


def assert_check_passes_every_exercise(release, course):
    gdcourse("check", "my-course", "--csv", "marks.csv", cwd=course.parent)
    rows = {row["notebook"]: row for row in rows_of(course.parent / "marks.csv")}
    for path in lessons_in(release.folder / "notebooks"):
        names = nbformat.read(path, 4).metadata.gdcourse.exercises
        assert {name: rows[path.name].get(name) for name in names} == dict.fromkeys(names, "passed")


def test_start_and_check_change_no_file_and_every_answer_passes(release, course):
    before = contents(course)
    gdcourse("start", "--no-launch", cwd=course.parent)
    assert_check_passes_every_exercise(release, course)
    assert contents(course).items() >= before.items()


def test_an_update_brings_todays_text_and_keeps_every_answer_cell_and_file(release, course):
    before = contents(course)
    gdcourse("start", "--update", "--no-launch", cwd=course.parent)
    after = contents(course)
    for name, content in before.items():
        assert content in (after.get(name), after.get(f"earlier-editions/{name}")), name
    for path in lessons_in(release.folder / "notebooks"):
        own = set(sources(course / path.name))
        answers = {cell.source for cell in release.solved(path).cells} - set(sources(path))
        assert own >= {*answers, "My note", "my_number = 7"}, path.name
        assert own >= set(sources(ROOT / "notebooks" / path.name, "markdown")), path.name
    assert_check_passes_every_exercise(release, course)
