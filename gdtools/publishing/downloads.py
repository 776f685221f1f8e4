"""The site's downloads: standalone notebooks, and a zip of the `gdcourse` helper package."""

import re
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

import gdcourse

from ..running import finding, notebooks

HELPER_ZIP, COURSE_ZIP = "notebooks/gdcourse.zip", "notebooks/course.zip"
SET_UP_TAG = "set-up"  # the tag of the cell that finds the helper
_SET_UP_SOURCE = Path(__file__).with_name("set_up_cell.py")


def helper_url(site_url: str | None) -> str:
    """Return the URL of the helper's zip, or "" if the site's URL is unknown."""
    if site_url is None:
        return ""
    if not re.fullmatch(r"https?://[!-~]+", site_url) or re.search("[?#]", site_url):
        raise ValueError(
            f"--url must be the site's address, beginning with https://; got {site_url!r}"
        )
    return f"{site_url.removesuffix('index.html').rstrip('/')}/{HELPER_ZIP}"


def standalone_notebook(lesson: NotebookNode, url: str) -> bytes:
    """Return the lesson's file, with a first cell that finds or downloads the helper."""
    lesson = deepcopy(lesson)
    source = _SET_UP_SOURCE.read_text(encoding="utf-8").strip().replace('=""', f"={url!r}")
    collapsed = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in Jupyter, and in Colab
    cell = new_code_cell(source, id=SET_UP_TAG, metadata={"tags": [SET_UP_TAG], **collapsed})
    if lesson.nbformat_minor < 5:
        del cell["id"]
    lesson.cells.insert(0, cell)
    return notebooks.encode(lesson)


def helper_files() -> dict[str, bytes]:
    package_folder = Path(gdcourse.__file__).parent
    return {
        f.relative_to(package_folder.parent).as_posix(): f.read_bytes()
        for f in finding.walk(package_folder)
    }


def zipped(files: dict[str, bytes]) -> bytes:
    """Return a reproducible zip of the files, with fixed timestamps."""
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # world-readable after extraction on a JupyterHub
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()
