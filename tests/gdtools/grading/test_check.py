import _thread
import contextlib
import csv
import io
import os
import subprocess
import sys
import threading
import time

import nbformat
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from gdcourse.exercises import Verdict
from gdtools.cli import main
from gdtools.course_files import LESSONS
from gdtools.grading import process_pool, report
from gdtools.grading.result import NotebookResult
from gdtools.running import code_cells, notebooks, scratch
from tests.machine import CHINESE

LISTED = ("half_mse", "matrix_gradient")
LOSS = "gd.check('half_mse', lambda predictions, y: ((predictions - y) ** 2).mean() / 2)"
GRADIENT = "gd.check('matrix_gradient', lambda X, y, theta: X.T @ (X @ theta - y) / len(y))"
WRONG_SIGN = GRADIENT.replace("X @ theta - y", "y - X @ theta")
OWN = """
from gdcourse.exercises import exercise

@exercise(hints=("Count.", "Count again."))
def legs():
    "A spider has {0}."
    return {0}
"""
UNTOUCHED = "gd.check('half_mse', lambda predictions, y: ...)"


def submit(path, *sources, listed=LISTED):
    cells = [new_code_cell(source) for source in ("import gdcourse as gd, os, sys", *sources)]
    cells[-1].outputs = [new_output("stream", text="passed")]
    metadata = {"gdcourse": {"exercises": list(listed)}} if listed is not None else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


def check(folder, *options):
    """Give the gradebook's rows by name, and what was printed."""
    gradebook = folder.with_suffix(".csv")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(["check", str(folder), "--csv", str(gradebook), *options]) == 0
    return read(gradebook), printed.getvalue()


def read(gradebook):
    with gradebook.open(encoding="utf-8-sig", newline="") as file:
        return {row["notebook"]: row for row in csv.DictReader(file)}


def statuses(row):
    return [row[name] for name in LISTED]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def detach(record, **options):
    """Code that starts a child which would outlive the kernel, and records its id."""
    return (
        "import subprocess\n"
        "sleep = [sys.executable, '-c', 'import time; time.sleep(90)']\n"
        f"child = subprocess.Popen(sleep, start_new_session=True, **{options!r})\n"
        f"with open({str(record)!r}, 'w') as file: file.write(str(child.pid))\n"
    )


def has_ended(record):
    for _ in range(100):
        try:
            if psutil.Process(int(record.read_bytes())).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "handed in"
    reads_and_writes = (
        "assert open('houses.csv').read() == 'ana' and 'A_SECRET' not in os.environ\n"
        f"assert os.path.expanduser('~') != {os.path.expanduser('~')!r}\n"  # noqa: PTH111
        "open('houses.csv', 'w').close(); open('work.ipynb', 'w').close()\n"
    )
    never_shown = (
        f"class Figure:\n def _repr_png_(self): open({str(folder / 'shown')!r}, 'w')\nFigure()"
    )
    chatty = (
        "import tracemalloc; tracemalloc.start()\n"
        "for i in range(20): print(str(i) * 10**6)\n"
        "kept = tracemalloc.get_traced_memory()[0]; tracemalloc.stop(); assert kept < 10**7"
    )
    sources = [reads_and_writes + LOSS, never_shown, chatty, WRONG_SIGN, GRADIENT]
    submit(folder / "ana/work.ipynb", *sources)
    (folder / "ana/houses.csv").write_bytes(b"ana")
    submit(folder / "ana/.ipynb_checkpoints/work-checkpoint.ipynb")
    submit(folder / f"{CHINESE}/work.ipynb", UNTOUCHED, WRONG_SIGN)
    submit(folder / "=1+1.ipynb", "input()", "exit()", "def f(:\n" + LOSS, GRADIENT)
    crash = detach(folder.parent / "orphan") + "os._exit(1)"
    submit(folder / "crash.ipynb", f"{LOSS}\n{crash}", GRADIENT)
    submit(folder / "other lesson.ipynb", "import mine; gd.check('legs', 8)", LOSS, listed=["legs"])
    (folder / "mine.py").write_text(OWN.format(6), encoding="utf-8")
    (folder.parent / "mine.py").write_text(OWN.format(8), encoding="utf-8")
    (folder / "essay.ipynb").write_bytes(b"PK\x03\x04")
    before = contents(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("A_SECRET", "1")
        rows, printed = check(folder, "--exercises", str(folder.parent / "mine.py"), "--every-cell")
    return {"rows": rows, "printed": printed, "folder": folder, "before": before}


def test_each_notebook_has_one_row(graded):
    counts = {name: [int(row[s]) for s in report.STATUSES] for name, row in graded["rows"].items()}
    assert counts == {
        "ana/work.ipynb": [2, 0, 0],
        f"{CHINESE}/work.ipynb": [0, 1, 1],
        "'=1+1.ipynb": [1, 1, 0],
        "crash.ipynb": [2, 0, 0],
        "other lesson.ipynb": [1, 0, 0],
        "essay.ipynb": [0, 0, 0],
    }
    assert f"     0      1          1  {CHINESE}/work.ipynb\n" in graded["printed"]
    assert graded["rows"]["ana/work.ipynb"]["notes"] == ""


def test_submissions_are_not_changed_and_nothing_is_rendered(graded):
    assert contents(graded["folder"]) == graded["before"]


def test_a_learner_reads_why_an_answer_is_wrong(graded):
    assert "sign" in graded["printed"].split(f"{CHINESE}/work.ipynb")[1]
    assert "ana/work.ipynb\n  passed     half_mse, matrix_gradient\n" in graded["printed"]
    assert max(map(len, graded["printed"].split("passed  wrong")[0].splitlines())) < 80


def test_cells_after_an_error_still_count(graded):
    row = graded["rows"]["'=1+1.ipynb"]
    assert statuses(row) == ["wrong", "passed"]
    assert "cell 2 (input()) raised EOFError" in row["notes"]
    assert "cell 4 (def f(:) raised SyntaxError" in row["notes"]
    assert row["notes"].endswith("(line 1)")


def test_a_crash_costs_no_answer_and_leaves_no_process(graded):
    row = graded["rows"]["crash.ipynb"]
    assert statuses(row) == ["passed", "passed"]
    assert "crashed Python" in row["notes"]
    assert has_ended(graded["folder"].parent / "orphan")


def test_no_two_threads_parse_at_once(tmp_path, monkeypatch):
    """Python 3.11 may then raise a SystemError, which would cost a student every mark."""
    parsing, read_alone = threading.Lock(), code_cells.parse

    def read_slowly(notebook):
        assert parsing.acquire(blocking=False)
        try:
            time.sleep(0.05)
            return read_alone(notebook)
        finally:
            parsing.release()

    monkeypatch.setattr(code_cells, "parse", read_slowly)
    monkeypatch.setattr("gdtools.grading.check._lessons", list)
    for student in range(4):
        submit(tmp_path / f"class/{student}.ipynb", UNTOUCHED, GRADIENT)
    rows, _ = check(tmp_path / "class")
    assert [statuses(row) for row in rows.values()] == [["not tried", "passed"]] * 4


def test_the_teachers_file_decides_and_only_listed_exercises_count(graded):
    row = graded["rows"]["other lesson.ipynb"]
    assert [row["legs"], *statuses(row)] == ["passed", "", ""]
    assert "half_mse" in row["notes"]


def test_a_file_that_is_no_notebook_says_so(graded):
    assert "is not a Jupyter notebook" in graded["rows"]["essay.ipynb"]["notes"]


def test_endless_work_and_endless_growth_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(process_pool, "MAX_MEMORY", 2**28)
    endless = "while True: print('again'); os.write(1, b'again'); display('again')\n"
    child = detach(tmp_path / "child", env={"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")})
    submit(tmp_path / "class/loop.ipynb", LOSS, child, endless + GRADIENT)
    submit(tmp_path / "class/grow.ipynb", "kept = b'x' * 2**28\nwhile True: pass")
    rows, _ = check(tmp_path / "class", "--timeout", "2", "--every-cell")
    assert statuses(rows["loop.ipynb"]) == ["passed", "passed"]
    assert "timed out after 2 s" in rows["loop.ipynb"]["notes"]
    assert "0.25 GiB of memory" in rows["grow.ipynb"]["notes"]
    assert has_ended(tmp_path / "child")


def test_ctrl_c_ends_the_processes_and_keeps_the_old_gradebook(tmp_path):
    record, gradebook = tmp_path / "child", tmp_path / "grades.csv"
    gradebook.write_bytes(b"notebook,passed,wrong,not tried")
    slow = f"import time; time.sleep(30); open({str(tmp_path / 'finished')!r}, 'w')"
    submit(tmp_path / "class/slow.ipynb", detach(record) + slow)

    def interrupt():
        while not (record.exists() and record.read_bytes()):
            time.sleep(0.05)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    assert main(["check", str(tmp_path / "class"), "--csv", str(gradebook), "--every-cell"]) == 130
    assert has_ended(record)
    assert not (tmp_path / "finished").exists()
    assert gradebook.read_bytes() == b"notebook,passed,wrong,not tried"


def test_names_survive_a_locale_that_is_not_utf8(tmp_path):
    (tmp_path / f"{CHINESE}.ipynb").touch()
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "gdcourse", "check", ".", "--csv", "grades.csv"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | locale, check=True)
    assert list(read(tmp_path / "grades.csv")) == [f"{CHINESE}.ipynb"]
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("kept", ["title", "exercise"])
def test_a_lesson_is_recognised_without_its_metadata(tmp_path, kept):
    lesson = notebooks.read(LESSONS / "02_loss_function.ipynb")
    cell = new_markdown_cell(lesson.cells[0].source) if kept == "title" else new_code_cell(LOSS)
    (tmp_path / "class").mkdir()
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "class/a.ipynb")
    row = check(tmp_path / "class")[0]["a.ipynb"]
    assert list(row)[4:-1] == lesson.metadata.gdcourse.exercises
    assert "metadata" in row["notes"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (". --csv a.ipynb", "overwrite"),
        (". --csv houses.csv", "overwrite"),
        ("a.ipynb --csv houses.csv", "overwrite"),
        ("own", "--exercises"),
        (". --csv missing/grades.csv", "cannot write"),
        (". --csv .", "cannot write"),
        (". --csv new.csv --exercises missing.py", "missing.py"),
        (". --timeout 0", "positive"),
        (". --timeout nan", "positive"),
        ("missing", "does not exist"),
        ("empty", "no .ipynb"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(tmp_path, monkeypatch, capsys, typed, message):
    submit(tmp_path / "a.ipynb", f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "houses.csv").write_bytes(b"area,price")
    (tmp_path / "empty").mkdir()
    submit(tmp_path / "own/a.ipynb", "gd.check('legs', 8)", listed=["legs"])
    before = contents(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert main(["check", *typed.split()]) == 1
    assert message in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_an_earlier_gradebook_among_the_submissions_is_replaced(tmp_path):
    for name in ("a.ipynb", "b.ipynb"):
        (tmp_path / name).touch()
        assert main(["check", str(tmp_path), "--csv", str(tmp_path / "grades.csv")]) == 0
    assert list(read(tmp_path / "grades.csv")) == ["a.ipynb", "b.ipynb"]


def test_a_teachers_edits_outlive_the_next_run(tmp_path):
    submit(tmp_path / "class/a.ipynb", LOSS)
    gradebook = tmp_path / "class.csv"
    check(tmp_path / "class")
    header, row = gradebook.read_text(encoding="utf-8-sig").splitlines()
    gradebook.write_text(f"{header},total\n{row},=B2*2\n", encoding="utf-8")
    assert check(tmp_path / "class")[0]["a.ipynb"]["total"] == "=B2*2"
    assert list(tmp_path.glob("*.csv")) == [gradebook]

    corrected = gradebook.read_bytes().replace(b"passed,not tried", b"passed,excused")
    gradebook.write_bytes(corrected)
    assert check(tmp_path / "class")[0]["a.ipynb"]["total"] == "=B2*2"
    assert (tmp_path / "class-earlier-1.csv").read_bytes() == corrected

    gradebook.write_text(f"{header}\n{row},a remark with no heading\n", encoding="utf-8")
    check(tmp_path / "class")
    assert b"a remark" in (tmp_path / "class-earlier-2.csv").read_bytes()


def test_a_crowded_folder_gives_only_what_the_code_names(tmp_path):
    folder = tmp_path / "class"
    named = ["7.csv", "helpers.py", "data/a.csv", "../shared.csv"]
    for name in [*named, *(f"{i}.{end}" for i in range(150) for end in ("csv", "ipynb"))]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    code = f"""import helpers; f("7.csv", '../shared.csv', Path("data") / name, "{"x" * 5000}")"""
    with scratch.temporary_folder(
        scratch.collect_files(folder, scratch.possible_paths(code) | {"."}, 100, 1)
    ) as copy:
        assert set(contents(copy.parent)) == {(copy / name).resolve() for name in named}
    assert not copy.exists()


def test_a_small_folder_comes_whole_but_for_its_notebooks(tmp_path):
    submit(tmp_path / "ana/work.ipynb")
    (tmp_path / "ana/run1.csv").touch()
    with scratch.temporary_folder(scratch.collect_files(tmp_path / "ana", ["."], 1, 1)) as copy:
        assert [path.name for path in copy.iterdir()] == ["run1.csv"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(text=st.text("=+-@;,\"' \t\r\n\x1b\udce9aé李", min_size=1, max_size=6))
def test_no_text_becomes_a_formula_or_a_second_row(tmp_path_factory, text):
    gradebook = tmp_path_factory.getbasetemp() / "formulas.csv"
    gradebook.unlink(missing_ok=True)
    report.write_csv({text: NotebookResult({"a": Verdict("a", "wrong", "")}, [text])}, gradebook)
    lines = gradebook.read_text(encoding="utf-8-sig").splitlines()
    assert [len(row) for row in csv.reader(lines)] == [6, 6]
    for row in csv.reader(lines):
        for part in (part for cell in row for part in cell.split(";")):
            assert not part.lstrip(' "').startswith(tuple("=+-@"))
