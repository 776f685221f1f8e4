import json
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from gdtools.cli import main
from gdtools.running import finding, kernels, notebooks

WIDGET = """
import ipywidgets
bundle = {**ipywidgets.IntSlider()._repr_mimebundle_(), "text/plain": "a still"}
display(bundle, raw=True)
"""


def test_refresh_saves_only_what_any_machine_would(tmp_path, monkeypatch, capsys):
    # Neither the user's own `python3` kernel nor their start-up files may take part.
    spec = tmp_path / "jupyter/kernels/python3/kernel.json"
    startup = tmp_path / "ipython/profile_default/startup/mine.py"
    broken = json.dumps({"argv": ["no-such-python"], "display_name": "", "language": "python"})
    for path, text in [(spec, broken), (startup, "print = None")]:
        path.parent.mkdir(parents=True)
        path.write_text(text, encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    (tmp_path / "beside.txt").write_text("two", encoding="utf-8")
    cells = [
        new_markdown_cell("# 梯度"),
        new_code_cell(
            "print('one', flush=True); print(open('beside.txt').read())",
            metadata={"tags": ["exercise"], "execution": {"iopub.status.busy": "2020"}},
        ),
        new_code_cell(WIDGET),
        new_code_cell("", outputs=[new_output("stream", text="stale")], execution_count=9),
    ]
    metadata = {
        "gdcourse": {"exercises": []},
        "kernelspec": {"name": "elsewhere", "display_name": "Elsewhere"},
        "language_info": {"name": "python", "version": "3.7.1"},
        "widgets": {},
    }
    lesson = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=cells, metadata=metadata), lesson)

    assert main(["refresh", str(lesson)]) == 0
    saved = nbformat.read(lesson, 4)
    assert [cell.id for cell in saved.cells] == [cell.id for cell in cells]
    assert [cell.execution_count for cell in saved.cells[1:]] == [1, 2, None]
    assert saved.cells[1].metadata == {"tags": ["exercise"]}
    assert [output.text for output in saved.cells[1].outputs] == ["one\ntwo\n"]
    assert [output.data for output in saved.cells[2].outputs] == [{"text/plain": "a still"}]
    assert saved.cells[3].outputs == []
    assert set(saved.metadata) == {"gdcourse", "kernelspec", "language_info"}
    assert saved.metadata.kernelspec.name == "python3"
    assert "version" not in saved.metadata.language_info

    first = lesson.read_bytes()
    assert main(["refresh", str(lesson)]) == 0
    assert lesson.read_bytes() == first
    assert capsys.readouterr().out.endswith("unchanged\n")


def test_a_failing_notebook_is_named_and_left_alone(tmp_path, capsys):
    lesson = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("#"), new_code_cell("1 / 0")]), lesson)
    before = lesson.read_bytes()
    assert main(["refresh", str(tmp_path)]) == 1
    assert "cell 2 (1 / 0) raised ZeroDivisionError" in capsys.readouterr().err
    assert lesson.read_bytes() == before


def test_a_read_only_notebook_is_left_alone(tmp_path, capsys):
    lesson = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1")]), lesson)
    lesson.chmod(0o444)
    before = lesson.read_bytes()
    assert main(["refresh", str(lesson)]) == 1
    assert "read-only" in capsys.readouterr().err
    assert lesson.read_bytes() == before


def test_an_error_that_only_the_outputs_show_is_a_failure(tmp_path):
    broken = new_code_cell("class Figure:\n def _repr_png_(self): 1 / 0\ndisplay(Figure())")
    with pytest.raises(ValueError, match="cell 1 .* raised ZeroDivisionError"):
        kernels.execute(new_notebook(cells=[broken]), tmp_path)


def test_an_edit_made_during_the_run_is_kept(tmp_path, monkeypatch):
    lesson = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(), lesson)
    monkeypatch.setattr(kernels, "execute", lambda *_: lesson.write_bytes(b"edited"))
    assert main(["refresh", str(lesson)]) == 1
    assert lesson.read_bytes() == b"edited"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_reads_the_same_however_an_editor_saved_it(tmp_path, encoding):
    path = tmp_path / "lesson.ipynb"
    text = nbformat.writes(new_notebook(cells=[new_code_cell("θ = 1\nα = 2")]))
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert notebooks.code(notebooks.read(path)) == "θ = 1\nα = 2"


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b"{}",
        b"%PDF\xff",
        b'{"nbformat": 4, "metadata": {}, "cells": [{"metadata": {}}]}',
    ],
)
def test_what_is_no_notebook_is_called_so(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match="a.ipynb is not a Jupyter notebook"):
        notebooks.read(tmp_path / "a.ipynb")


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "a.ipynb").touch()
    os.truncate(tmp_path / "a.ipynb", notebooks.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="100 MiB"):
        notebooks.read(tmp_path / "a.ipynb")


def test_find_takes_each_notebook_once_and_no_leftovers(tmp_path):
    wanted = ["a.IPYNB", "x/a.ipynb", "y/a.ipynb"]
    leftovers = [".ipynb_checkpoints/a.ipynb", "__MACOSX/a.ipynb", "._a.ipynb", "a.csv"]
    leftovers += ["env/pyvenv.cfg", "env/a.ipynb", "site/.gdcourse-build.json", "site/a.ipynb"]
    for name in [*wanted, *leftovers]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = finding.find_notebooks([tmp_path, tmp_path / "x/../y/a.ipynb"])
    assert found == [tmp_path / name for name in wanted]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("minor", "ids", "written"),
    [
        (5, [None, "cell-1", "cell-1", "own"], ["cell-2", "cell-1", "cell-3", "own"]),
        (4, [None, None], [None, None]),
    ],
)
def test_cells_are_written_with_the_ids_that_their_format_asks_for(tmp_path, minor, ids, written):
    blank = {"cell_type": "markdown", "metadata": {}, "source": ""}
    cells = [blank | {"id": name} if name else blank for name in ids]
    content = {"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": cells}
    (tmp_path / "a.ipynb").write_text(json.dumps(content), encoding="utf-8")
    saved = json.loads(notebooks.encode(notebooks.read(tmp_path / "a.ipynb")))
    assert [cell.get("id") for cell in saved["cells"]] == written
    nbformat.validate(saved)
