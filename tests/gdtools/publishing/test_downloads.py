"""A downloaded notebook finds the helper by itself, on hosts that have never heard of it."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from gdtools.grading import dependencies
from gdtools.publishing import downloads
from gdtools.running import code_cells, statements
from tests.gdtools.publishing.hosting import served
from tests.lessons.course import NOTEBOOKS, filled_in

# From Colab's published list of its packages, in late 2026.
COLAB = """chardet==5.2.0 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jupyter-client==7.4.9
matplotlib==3.10.0 nbclient==0.10.4 numpy==2.1.3 openpyxl==3.1.5 pandas==2.2.3 pillow==11.3.0
traitlets==5.7.1""".split()  # noqa: SIM905
RUN = """import sys, nbclient, nbformat
nbformat.write(nbclient.execute(nbformat.read(sys.argv[1], 4)), sys.argv[1])"""
MOVE_EVERY_SLIDER = """
from gdcourse.explorers.engine import Explorer

for explorer in [each for each in Out.values() if isinstance(each, Explorer)]:
    for name, control in explorer.scene.controls.items():
        seen, first = set(), explorer.controls[name].value
        for position in (control.positions[0], control.positions[-1], first):
            explorer.controls[name].value = position
            seen.add(bytes(explorer.image.value))
        assert len(seen) > 1 and "Could not" not in explorer.readout.value, name
    print("moved")
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    site = tmp_path_factory.mktemp("host") / "book"
    (site / "notebooks").mkdir(parents=True)
    (site / downloads.HELPER_ZIP).write_bytes(downloads.zipped(downloads.helper_files()))
    with served(site) as server:
        server.zip, server.address = site / downloads.HELPER_ZIP, downloads.helper_url(server.url)
        yield server


def download(lesson="00_start_here", address=""):
    return nbformat.reads(downloads.standalone_notebook(NOTEBOOKS[lesson], address).decode(), 4)


def set_up(folder, address="", *flags):
    """Run the first cell in a Python with no libraries, and say where it finds the helper."""
    code = download(address=address).cells[0].source + "\nprint(find_spec('gdcourse').origin)"
    env = os.environ | dict.fromkeys(["TMPDIR", "TEMP"], str(folder.parent))
    command = [sys.executable, *(flags or ["-S", "-E"]), "-c", code]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.fixture
def folder(tmp_path, host):
    host.asked.clear()
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def test_it_does_nothing_where_the_helper_is_installed(folder, host):
    said = set_up(folder, host.address, "-E")
    assert Path(said.strip()).samefile(downloads.gdcourse.__file__)
    assert host.asked == [] and list(folder.parent.rglob("*")) == [folder]


def test_it_fetches_the_helper_and_leaves_the_readers_folder_alone(folder, host):
    advice, origin = set_up(folder, host.address).splitlines()
    assert advice.endswith("%pip install numpy matplotlib ipywidgets pandas openpyxl chardet")
    assert Path(origin).with_name("data").joinpath("digits.csv").is_file()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("unzipped_to", [None, ".", "gdcourse"])
def test_it_prefers_a_helper_beside_the_notebook_zipped_or_not(folder, host, unzipped_to):
    if unzipped_to:
        shutil.unpack_archive(host.zip, folder / unzipped_to)
    else:
        shutil.copy(host.zip, folder)
    assert set_up(folder, host.address).strip().endswith("__init__.py")
    assert host.asked == []


@pytest.mark.parametrize("trouble", ["no address", "moved", "not a zip"])
def test_it_says_what_to_do_if_it_finds_none(folder, host, trouble):
    address = {"no address": "", "moved": f"{host.url}gone.zip", "not a zip": host.url}[trouble]
    assert "RuntimeError: Download gdcourse.zip from the book" in set_up(folder, address)


@pytest.mark.parametrize("url", ["https://a.invalid/b", "https://a.invalid/b/index.html"])
def test_the_sites_address_may_be_written_as_a_browser_shows_it(url):
    assert downloads.helper_url(url) == "https://a.invalid/b/notebooks/gdcourse.zip"


@pytest.mark.parametrize(
    "url", ["", "a.invalid", "file:///b", "https://a.invalid/?b", "http://a b"]
)
def test_other_addresses_are_refused(url):
    with pytest.raises(ValueError, match="--url must be"):
        downloads.helper_url(url)


def test_the_zip_has_the_helper_alone_and_the_same_bytes_each_time(host):
    assert host.zip.read_bytes() == downloads.zipped(downloads.helper_files())
    names = ZipFile(io.BytesIO(host.zip.read_bytes())).namelist()
    assert all(name.startswith("gdcourse/") and ".pyc" not in name for name in names)


def test_the_grader_need_not_run_the_whole_lesson_because_of_the_set_up_cell():
    every = code_cells.statements_by_position(code_cells.parse(download("13_neural_networks")))
    needed = [
        every[place].text
        for place in dependencies.needed_statements(every, [statements.CHECK_CALLS])
    ]
    assert not any("plots." in text or "find_the_helper" in text for text in needed)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    home = tmp_path_factory.mktemp("colab")
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, home], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", home, *COLAB], check=True, cwd=home)
    return shutil.which("python", path=os.pathsep.join(str(home / d) for d in ("bin", "Scripts")))


@pytest.mark.install
@pytest.mark.skipif(sys.version_info >= (3, 14), reason="Colab's versions predate this Python")
@pytest.mark.parametrize("lesson", NOTEBOOKS)
def test_a_lesson_runs_under_colabs_versions(colab, host, lesson, tmp_path):
    notebook = download(lesson, host.address)
    for cell in notebook.cells:
        cell.source = filled_in(cell)
    notebook.cells.append(new_code_cell(MOVE_EVERY_SLIDER))
    nbformat.write(notebook, path := tmp_path / "lesson.ipynb")
    env = os.environ | dict.fromkeys(["TMPDIR", "IPYTHONDIR", "JUPYTER_DATA_DIR"], str(tmp_path))
    env.pop("MPLBACKEND", None)
    host.asked.clear()
    done = subprocess.run([colab, "-c", RUN, path], cwd=tmp_path, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    assert len(host.asked) == 1

    first, *cells, last = nbformat.read(path, 4).cells
    assert first.outputs == []
    explorers = 0
    for cell, saved in zip(cells, NOTEBOOKS[lesson].cells, strict=True):
        tags, outputs = cell.metadata.get("tags", []), cell.get("outputs", [])
        explorers += "explorer" in tags
        assert [o for o in outputs if o.get("name") == "stderr"] == [], cell.source
        assert len(shown(cell, "image/png")) == len(shown(saved, "image/png")), cell.source
        if "exercise" in tags:
            assert [text[:8] for text in shown(cell, "text/plain")] == ["Correct."]
    assert "".join(output.text for output in last.outputs) == "moved\n" * explorers


def shown(cell, kind):
    return [
        output.data[kind] for output in cell.get("outputs", []) if kind in output.get("data", {})
    ]
