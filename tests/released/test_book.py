"""Today's book takes the place of one that a release built, and its readers lose nothing."""

import shutil

import nbformat
import pytest

from tests.gdtools.publishing.hosting import downloaded, editor_of, served, visitor
from tests.release import ROOT, gdcourse, since
from tests.released.files import contents, save

pytestmark = pytest.mark.released

BUILD = ["build", "lectures", "--out", "site"]


def copy_lesson(path, folder):
    (folder / "lectures").mkdir(exist_ok=True)
    shutil.copy(path, folder / "lectures")


def test_building_again_keeps_the_addresses_and_the_teachers_own_files(release, tmp_path):
    pytest.importorskip("pylatexenc", reason="build needs the teach extra")
    copy_lesson(release.lesson(0), tmp_path)
    release.gdcourse(*BUILD, cwd=tmp_path)
    save(tmp_path / "site/timetable.html", "Mondays")
    before = contents(tmp_path / "site")
    addresses = {name for name in before if name.endswith((".html", ".ipynb"))}
    addresses |= {name for name in before if name.startswith("notebooks/")}

    gdcourse(*BUILD, cwd=tmp_path)
    now = contents(tmp_path / "site")
    assert now.keys() >= addresses >= {"lessons/00_start_here.html", "slides/00_start_here.html"}
    assert now["timetable.html"] == b"Mondays"


def answer_in_released_book(page, name, code, check):
    """This has selectors of its own, since those of `hosting` follow today's book."""
    editor = page.locator(f""".editor[data-exercises*='"{name}"']""")
    editor.locator("textarea").fill(code)
    if check:
        editor.locator(".check").click()
        editor.locator(".verdict").wait_for()


@since("0.2.0")
@pytest.mark.browser
def test_answers_kept_by_the_live_book_appear_in_todays(release, browser, tmp_path):
    lesson = release.lesson(3)
    address = f"lessons/{lesson.stem}.html"
    answers = {
        "step_by_hand": ("step_by_hand = [0, 0]", "wrong"),
        "loop_step": (f"# 梯度\n{release.solutions['loop_step']}", "passed"),
        "steps_until_flat": ("def steps_until_flat(  # unfinished", None),
    }
    copy_lesson(lesson, tmp_path)
    release.gdcourse(*BUILD, "--live", cwd=tmp_path)
    with served(tmp_path / "site") as server, visitor(browser, server) as context:
        page = context.new_page()
        page.goto(server.url + address)
        for name, (code, status) in answers.items():
            answer_in_released_book(page, name, code, check=bool(status))
        page.close()

        copy_lesson(ROOT / "notebooks" / lesson.name, tmp_path)
        gdcourse(*BUILD, "--live", cwd=tmp_path)
        page = context.new_page()
        page.goto(server.url + address)
        for name, (code, status) in answers.items():
            editor = editor_of(page, name)
            assert editor.locator("textarea").input_value() == code
            verdicts = [
                each.get_attribute("data-status") for each in editor.locator(".verdict").all()
            ]
            assert verdicts == ([status] if status else [])
        notebook = nbformat.read(downloaded(page, "Download the notebook", tmp_path), 4)
        assert {cell.source for cell in notebook.cells} >= {code for code, _ in answers.values()}
        page.goto(server.url)
        assert page.locator(".passed").inner_text().startswith("1 of ")
