"""`gdcourse grade`: a class as it is really handed in."""

import os
import shutil
import zipfile
from html.parser import HTMLParser

import pytest

from gdtools.cli import main
from gdtools.grading import archives, platforms
from gdtools.grading.submissions import StudentFinder
from tests.gdtools.grading.homework import contents, notebook, rows_of, save
from tests.machine import CHINESE

SETTINGS = {"exercises": ["warm_up", "top_speed"], "points": {"warm_up": 2.5}}


def work(square="...", speed="...", *more):
    cells = [
        "import gdcourse as gd",
        f"def warm_up(x):\n    return {square}\ngd.check('warm_up', warm_up)",
        f"top_speed = {speed}\ngd.check('top_speed', top_speed)",
    ]
    return notebook(*more, *cells, **SETTINGS)


RIGHT, HALF, OTHER = work("x * x", 2), work("2 * x", 2), notebook("half_mse = 1")


def write(folder, files):
    """Save these files, each a minute after the one before. A dict is a zip."""
    for minute, (name, content) in enumerate(files.items()):
        path = folder / name
        if name.endswith(".zip") and type(content) is dict:
            inside = write(path.with_suffix(".unzipped"), content)
            shutil.make_archive(path.with_suffix(""), "zip", inside)
            shutil.rmtree(inside)
        else:
            save(path, content)
        os.utime(path, (1.7e9 + 60 * minute,) * 2)
    return folder


def grade(tmp_path, *submissions, status=0):
    lesson = tmp_path / "lectures/hw.ipynb"
    if not lesson.exists():
        save(lesson, work())
    arguments = ["grade", lesson, *submissions, "--out", tmp_path / "marks"]
    assert main(list(map(str, arguments))) == status
    return None if status else rows_of(tmp_path / "marks/grades.csv")


def scores(rows):
    return {name: float(row["score"]) for name, row in rows.items()}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("folders")
    loud = work("[print('<script>1</script>'), 1 / 0]", "'<img src=x>'")
    files = {
        "ana/hw.ipynb": HALF,
        "ana/hw-Copy1.ipynb": RIGHT,
        "ana/04_other.ipynb": OTHER,
        "ana/.ipynb_checkpoints/hw-checkpoint.ipynb": HALF,
        "bo/mine.ipynb": HALF,
        "bo/hw.ipynb": work(),
        f"{CHINESE}/all.zip": {"hw/hw.ipynb": work("x * K", 2), "__MACOSX/hw/._hw.ipynb": "x"},
        "di/hw.pdf": "%PDF",
        "ed/hw.py": "def warm_up(x): return x ** 2",
        "fay/hw.ipynb": "not json",
        "gus.zip": {"hw.ipynb": work("x ** K", 2, "from mine import K"), "mine.py": "K = 2"},
        "=1+1 & co/hw.ipynb.json": loud,
        "numpy.py": "1 / 0",
        "houses.csv": "1,2",
    }  # fmt: skip
    write(root / "class", files | {"bo/more.ipynb": notebook("import numpy")})
    (root / "class/hal").mkdir()
    with zipfile.ZipFile(root / "class/ivy.zip", "w") as archive:
        archive.writestr("../../outside.ipynb", "{}")
    before = contents(root / "class")
    rows = grade(root, root / "class")
    assert contents(root / "class") == before
    return rows, contents(root / "marks/feedback")


def test_each_student_has_one_row_one_score_and_one_page(folders):
    rows, pages = folders
    assert scores(rows) == {
        **{"ana": 3.5, "bo": 1, CHINESE: 1, "di": 0, "ed": 2.5, "fay": 0, "gus": 3.5},
        **{"hal": 0, "ivy": 0, "'=1+1 & co": 0},
    }
    assert list(rows["bo"].items())[:4] == [
        ("student", "bo"),
        ("score", "1"),
        ("warm_up", "wrong"),
        ("top_speed", "passed"),
    ]
    assert pages.keys() == {f"{name.lstrip(chr(39))}.html" for name in rows}


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("ana", "marked hw-Copy1.ipynb | not marked: 04_other.ipynb (it has none"),
        ("ana", "hw.ipynb (older)"),
        ("bo", "hw.ipynb (nothing tried)"),
        ("di", "hw.pdf (not a notebook)"),
        ("ed", "marked hw.py"),
        ("fay", "hw.ipynb (damaged"),
        ("hal", "no file"),
        ("ivy", "outside its folder"),
    ],
)
def test_the_row_says_what_was_not_marked(folders, student, words):
    assert words in folders[0][student]["notes"]


def test_a_page_names_the_mistake_keeps_text_as_text_and_names_nobody_else(folders):
    pages = {name: page.decode() for name, page in folders[1].items()}
    assert "That doubles <code>x</code>" in pages["bo.html"] and "1 out of 3.5" in pages["bo.html"]
    assert not any(name in pages["bo.html"] for name in ("ana", "gus", "fay"))
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(pages["=1+1 & co.html"])
    assert "&lt;script&gt;1" in pages["=1+1 & co.html"] and not tags & {"script", "img"}


def test_a_canvas_export_gives_canvas_its_own_ids_back(tmp_path):
    needs = work("x * x * K", 2, "from helpers import K")
    export = {
        "doejane_LATE_11_905_hw-1.ipynb": needs,
        "doejane_LATE_11_906_helpers-1.py": "K = 1",
        "doejane_11_99_hw.ipynb": HALF,
        "doejane_12_907_hw.ipynb": needs,
        "liwei_13_text.html": "Sorry",
    }
    write(tmp_path, {"submissions.zip": export})
    rows = grade(tmp_path, tmp_path / "submissions.zip")
    assert scores(rows) == {"doejane (11)": 3.5, "doejane (12)": 1, "liwei": 0}
    upload = rows_of(tmp_path / "marks/upload-to-canvas.csv", "ID")
    assert {key: row["hw"] for key, row in upload.items()} == {"11": "3.5", "12": "1", "13": "0"}
    assert (tmp_path / "marks/feedback/doejane_LATE_11_906_feedback.html").exists()


def test_a_moodle_export_gives_a_grading_worksheet(tmp_path):
    export = {
        "Jane Doe_7_assignsubmission_file/hw.ipynb": RIGHT,
        "Jane Doe_7_assignsubmission_onlinetext/onlinetext.html": "Done",
        "Li Wei_8_assignsubmission_file_/hw.ipynb": HALF,
        "Al Ray_9_assignsubmission_file_hw.ipynb": RIGHT,
    }
    rows = grade(tmp_path, write(tmp_path / "export", export))
    assert scores(rows) == {"Al Ray": 3.5, "Jane Doe": 3.5, "Li Wei": 1}
    assert not any(row["notes"] for row in rows.values())
    upload = rows_of(tmp_path / "marks/upload-to-moodle.csv", "Identifier")
    assert upload["Participant 8"]["Grade"] == "1"


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("van_der_berg_7_88_hw_2_3_x.ipynb", ("van_der_berg", "7", "hw_2_3_x.ipynb")),
        ("LATE_anon_aB3xZ_88_hw.ipynb", ("anon_aB3xZ", "anon_aB3xZ", "hw.ipynb")),
        ("anon_aB3xZ_88_hw.ipynb", ("anon_aB3xZ", "anon_aB3xZ", "hw.ipynb")),
        ("7_88_hw.ipynb", ("7", "7", "hw.ipynb")),
        ("Participant_5_assignsubmission_file_", ("Participant", "5", "")),
        ("ana_03_loop_gd.ipynb", None),
        ("hw_2027_01_ana.ipynb", None),
    ],
)
def test_exported_names_are_read(name, parts):
    export = platforms.parse(name)
    assert (export and (export.student, export.id, export.file)) == parts


@pytest.mark.parametrize(
    ("files", "given", "names"),
    [
        ("c/ana.ipynb c/ana-Copy1.ipynb c/bo_hw.ipynb c/bo.pdf c/cy.py c/a.csv", "c", "ana bo cy"),
        ("c/s-1.ipynb c/s-2.ipynb", "c", "s-1 s-2"),
        ("c/ana.ipynb c/ana_v2.ipynb c/bo.ipynb c/bo-final.ipynb", "c", "ana bo"),
        ("c/ana.ipynb", "c", "ana"),
        ("c/ana/first.ipynb c/ana/final.ipynb", "c", "ana"),
        ("c/all/ana/work.ipynb c/all/bo/work.ipynb", "c", "ana bo"),
        ("ana/hw.ipynb", "ana", "ana"),
        ("ana/work.ipynb bo/work.ipynb", "ana bo", "ana bo"),
        ("c/ana.ipynb c/bo.ipynb late/ana.ipynb", "late c", "ana bo"),
        ("c/ana/w.ipynb c/bo/w.ipynb late/cy/w.ipynb", "c late", "ana bo cy"),
        ("c/ana.ipynb c/bo.ipynb", "c/ana.ipynb c/bo.ipynb", "ana bo"),
        ("c.zip:c/ana.ipynb c.zip:c/bo.ipynb", "c.zip", "ana bo"),
        ("c.zip:c/ana/w.ipynb c.zip:c/bo/w.ipynb", "c.zip", "ana bo"),
        ("c/all.zip:ana/w.ipynb c/all.zip:bo/w.ipynb", "c", "ana bo"),
        ("c/x.zip:a_1_5_w.ipynb c/x.zip:b_2_6_w.ipynb c/a_1_5_w.ipynb", "c", "a b"),
    ],
)
def test_students_are_told_apart_however_the_class_is_packed(tmp_path, files, given, names):
    tree = {}
    for file in files.split():
        outer, _, inner = file.partition(":")
        tree[outer] = tree.get(outer, {}) | {inner: "{}"} if inner else "{}"
    write(tmp_path, tree)
    finder = StudentFinder(tmp_path, ["hw"], [])
    finder.add([tmp_path / path for path in given.split()])
    assert sorted(student.name for student in finder.students.values()) == names.split()


@pytest.mark.parametrize("name", ["../x", "/x", "a\\..\\..\\x", "C:/x", "large"])
def test_an_unsafe_zip_of_the_class_stops_the_run(tmp_path, monkeypatch, capsys, name):
    monkeypatch.setattr(archives, "CLASS_LIMITS", archives.Limits(10, 1))
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(2**21 if name == "large" else 1))
    grade(tmp_path, tmp_path / "class.zip", status=1)
    assert ("limit" if name == "large" else "outside") in capsys.readouterr().err
    assert not (tmp_path / "marks").exists()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"exercises": ["legs"]}, "--exercises"),
        (SETTINGS | {"points": {"warmup": 1}}, "points for warmup"),
        (SETTINGS | {"points": {"warm_up": "2"}}, "must be a number"),
        (SETTINGS | {"points": [1, 2]}, "write the points"),
        ({"exercises": []}, "sets no exercise"),
    ],
)
def test_a_teachers_mistake_stops_the_run(tmp_path, capsys, settings, words):
    save(tmp_path / "lectures/hw.ipynb", notebook("1", **settings))
    grade(tmp_path, write(tmp_path / "class", {"ana.ipynb": RIGHT}), status=1)
    assert words in capsys.readouterr().err
    assert not (tmp_path / "marks").exists()


def test_grading_again_keeps_a_teachers_edits(tmp_path, capsys):
    submissions = write(tmp_path / "class", {"ana.pdf": "", "bo.pdf": ""})
    grade(tmp_path, submissions)
    (submissions / "bo.pdf").unlink()
    assert list(grade(tmp_path, submissions)) == ["ana"]
    assert list(contents(tmp_path / "marks/feedback")) == ["ana.html"]
    edited = save(tmp_path / "marks/grades.csv", "student,score\nana,3")
    grade(tmp_path, submissions, status=1)
    assert "grades.csv is in the way" in capsys.readouterr().err
    assert edited.read_bytes() == b"student,score\nana,3"
