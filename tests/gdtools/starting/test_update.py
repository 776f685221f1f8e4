"""`start --update`, on a folder that the released version made and a learner worked in."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gdtools.cli import main
from gdtools.running import exercise_cells, notebooks, output
from gdtools.starting import editions
from gdtools.starting.merging import merge_work
from tests.gdtools.grading.homework import answered, contents, rows_of

RENAMED = "my notes on SGD.ipynb"
# It uses an import and a helper of the learner's, and a function of the first edition's lesson.
SGD_EPOCH = """def sgd_epoch(X, y, theta, learning_rate, batches):
    step = lambda t, rows: moved(t, learning_rate, batch_gradient(X, y, t, rows))
    return functools.reduce(step, batches, theta)"""


@pytest.fixture(scope="module")
def worked_in(releases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner") / "my-course"
    releases["0.1.0"].gdcourse("start", "--no-launch", cwd=folder.parent)
    answers = releases["0.1.0"].solutions | {"sgd_epoch": SGD_EPOCH}
    for path in folder.glob("*.ipynb"):
        lesson = answered(path, answers.get)
        lesson.cells.insert(2, new_markdown_cell(f"My note on {path.stem}"))
        if path.name.startswith("05"):
            lesson.cells.insert(2, new_code_cell("import functools"))
            lesson.cells.insert(9, new_code_cell("def moved(t, rate, g):\n    return t - rate * g"))
        nbformat.write(lesson, path)
    (folder / "05_sgd.ipynb").rename(folder / RENAMED)
    nbformat.write(new_notebook(cells=[new_code_cell("1 + 1")]), folder / "scratch.ipynb")
    (folder / "broken.ipynb").write_bytes(b"{")
    return folder


@pytest.fixture
def folder(worked_in, tmp_path):
    return shutil.copytree(worked_in, tmp_path / "my-course")


def start(folder, *options):
    return main(["start", "--no-launch", str(folder), *options])


def sources(path):
    return [cell.source for cell in notebooks.read(path).cells]


@pytest.mark.released
def test_the_first_editions_fingerprints_are_the_releases(releases):
    release = releases["0.1.0"].folder
    expected = {
        path.name: " ".join(map(editions.fingerprint, sources(path)))
        for path in release.glob("notebooks/*.ipynb")
    }
    words = (release / "docs/glossary.md").read_text(encoding="utf-8")
    assert editions.first_edition() == expected | {"glossary.md": editions.fingerprint(words)}


@pytest.mark.released
def test_start_only_says_what_is_newer(folder, capsys):
    before = contents(folder)
    assert start(folder) == 0
    assert contents(folder).items() >= before.items()
    [offer] = [line for line in capsys.readouterr().out.splitlines() if "newer edition" in line]
    assert "09_your_own_data.ipynb" in offer and RENAMED in offer
    assert "scratch" not in offer and "05_sgd" not in offer


@pytest.mark.released
def test_an_update_keeps_every_answer_every_cell_and_every_old_file(folder, releases, capsys):
    solutions = releases["0.1.0"].solutions
    before, today = contents(folder), editions.current()
    assert start(folder, "--update") == 0
    for name, content in before.items():
        untouched = name in ("scratch.ipynb", "broken.ipynb")
        assert (folder / ("" if untouched else "earlier-editions") / name).read_bytes() == content
    for name in (RENAMED, "03_loop_gd.ipynb"):
        lesson = today["05_sgd.ipynb" if name == RENAMED else name]
        nbformat.validate(nbformat.read(folder / name, 4))
        prose = [cell.source for cell in lesson.cells if cell.cell_type == "markdown"]
        assert [text for text in sources(folder / name) if text in prose] == prose
        assert sources(folder / name)[-1].startswith("My note on")

    assert main(["check", str(folder), "--csv", str(folder.parent / "marks.csv")]) == 0
    rows = rows_of(folder.parent / "marks.csv", "notebook")
    assert sum(int(row["passed"]) for row in rows.values()) == len(solutions) - 1  # the warm-up
    assert (rows[RENAMED]["passed"], rows[RENAMED]["notes"]) == ("4", "")

    after = contents(folder)
    capsys.readouterr()
    assert start(folder, "--update") == start(folder) == 0
    assert contents(folder) == after and "edition" not in capsys.readouterr().out


@pytest.mark.released
@pytest.mark.parametrize("writes", [0, 1, 8, 9])
def test_an_interrupted_update_loses_nothing_and_can_be_finished(folder, monkeypatch, writes):
    start(folder)
    before, whole = contents(folder), shutil.copytree(folder, folder.with_name("uninterrupted"))
    start(whole, "--update")
    written, write = [], output.Path.write_bytes

    def half_way(path, content):
        if len(written) == writes:
            write(path, content[: len(content) // 2])
            raise KeyboardInterrupt
        written.append(write(path, content))

    with monkeypatch.context() as patch:
        patch.setattr(output.Path, "write_bytes", half_way)
        assert start(folder, "--update") == 130
    assert set(before.values()) <= set(contents(folder).values())
    assert start(folder, "--update") == 0
    assert contents(folder).keys() == contents(whole).keys()
    assert all(
        sources(folder / name) == sources(whole / name) for name in (RENAMED, "01_gradients.ipynb")
    )


@pytest.mark.released
def test_a_teachers_version_and_a_read_only_copy_are_left_alone(folder, capsys):
    homework = notebooks.read(folder / "02_loss_function.ipynb")
    homework.metadata.gdcourse.exercises.append("penalty_gradient")
    nbformat.write(homework, folder / "02_loss_function.ipynb")
    (folder / "09_your_own_data.ipynb").chmod(0o444)
    before = contents(folder)
    assert start(folder, "--update") == 1
    assert "because it is read-only" in capsys.readouterr().out
    for name in ("02_loss_function.ipynb", "09_your_own_data.ipynb"):
        assert (folder / name).read_bytes() == before[name]


def lesson(*cells):
    def cell(source):
        return new_code_cell(source, metadata={"tags": ["exercise"] * ("gd.check" in source)})

    return new_notebook(cells=list(map(cell, cells)))


def test_an_answer_under_its_stub_comes_with_what_the_new_edition_dropped():
    stub, check = "a = ...\ngd.check('a', a)", "gd.check('a', a)"
    first = ["k = 2", "def f(x):\n    return k * x", "unused = 1", stub, "print(k)"]
    origin = editions.Origin("", list(map(editions.fingerprint, first)))
    old = lesson(*first[:4], "a = f(3)", "print(a)", first[4], "mine = 5")
    new = merge_work(old, origin, lesson("other = 0", stub, "print(other)"))
    assert [cell.source.splitlines()[-1] for cell in new.cells if cell.cell_type == "code"] == [
        *["other = 0", check, "k = 2", "    return k * x", "a = f(3)", "print(a)"],
        *["print(other)", "mine = 5"],
    ]
    assert [task.name for task in exercise_cells.find_exercises(new)] == ["a"]


def test_a_later_edition_is_noticed_by_its_stamp(tmp_path, monkeypatch, capsys):
    start(tmp_path)
    later = editions.current()
    later["01_gradients.ipynb"].cells[0].source += " A new sentence."
    monkeypatch.setattr(editions, "current", lambda: later)
    start(tmp_path)
    assert "newer edition of 01_gradients.ipynb.\n" in capsys.readouterr().out
