"""Collect the live book's runtime: Pyodide, NumPy, `gdcourse`, and the page's scripts."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ...running import statements
from .. import downloads
from ..site import digest

PYODIDE, NUMPY = "314.0.8", "2.6.0"
# These must match the Pyodide version.
_WHEEL_OPTIONS = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
# The files whose download the progress bar measures.
_PROGRESS_FILES = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]
_OTHER_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "package.json"]  # package.json states the licence
_RUNTIME_FOLDER = f"assets/python-{PYODIDE}"
_BROWSER_MODULES = ["in_browser.py", "dependencies.py", "stub_modules.py"]
_WORKER = "assets/worker.js"
_HERE = Path(__file__).parent


def download() -> dict[str, bytes]:
    """Download Pyodide with npm and NumPy with pip, and return their files by site path."""
    npm = shutil.which("npm")
    if not npm:
        raise ValueError(
            "--live needs npm, to fetch the Python that runs in the browser. "
            "Install Node.js, which comes with it, or leave out --live"
        )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-deps",
        "--only-binary=:all:",
        *_WHEEL_OPTIONS,
    ]
    with TemporaryDirectory() as temporary:
        packed = _run_download([npm, "pack", f"pyodide@{PYODIDE}"], Path(temporary), "*.tgz")
        wheel = _run_download([*pip, f"numpy=={NUMPY}"], Path(temporary), "*.whl")
        files = {wheel.name: wheel.read_bytes()}
        with tarfile.open(packed) as archive:
            for name in _PROGRESS_FILES + _OTHER_FILES:
                files[name] = archive.extractfile(f"package/{name}").read()  # type: ignore[union-attr]
    return {f"{_RUNTIME_FOLDER}/{name}": content for name, content in files.items()}


def assets(fetched: dict[str, bytes], exercises: dict[str, bytes]) -> dict[str, bytes]:
    """Return the additional files that a live book needs, by site path."""
    project_root = _HERE.parents[2]
    sources = [*(_HERE / name for name in _BROWSER_MODULES), Path(statements.__file__)]
    code = {file.relative_to(project_root).as_posix(): file.read_bytes() for file in sources}
    course = downloads.zipped(downloads.helper_files() | exercises | code)
    [wheel] = (name for name in fetched if name.endswith(".whl"))
    counted = [wheel, *(f"{_RUNTIME_FOLDER}/{name}" for name in _PROGRESS_FILES)]
    config = {
        "home": f"../{_RUNTIME_FOLDER}/",
        "numpy": f"../{wheel}",
        "course": f"course.zip?v={digest(course)}",
        "bytes": len(course) + sum(len(fetched[name]) for name in counted),
    }
    page_assets = {
        f"assets/{file.name}": file.read_bytes() for file in (_HERE / "assets").iterdir()
    }
    page_assets[_WORKER] = (
        f"const RUNTIME = {json.dumps(config)};\n".encode() + page_assets[_WORKER]
    )
    return fetched | page_assets | {"assets/course.zip": course}


def _run_download(command: list[str], folder: Path, pattern: str) -> Path:
    print(f"Fetching {command[-1]} for the live book", file=sys.stderr, flush=True)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = "\n".join(done.stderr.strip().splitlines()[-6:])
        raise ValueError(f"could not fetch {command[-1]}, and --live needs it:\n{reason}")
    return next(folder.glob(pattern))
