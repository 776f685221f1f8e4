"""The releases, taken from git so that they cannot be edited to suit the code."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
import pytest

COMMITS = {"0.1.0": "e4eb95d", "0.2.0": "8980ab6"}  # oldest first
ROOT = Path(__file__).parents[1]

_ASSERT_IMPORTED_FROM = """
import pathlib, sys
for name, module in list(sys.modules.items()):
    if name.split(".")[0] in ("gdcourse", "gdtools"):
        assert pathlib.Path(module.__file__).resolve().is_relative_to({folder!r}), module
"""


@dataclass(frozen=True)
class Release:
    """A release's files, and ways to run its code."""

    version: str
    folder: Path

    def python(self, code, *arguments, cwd=None):
        """Run code on this release's packages, check that it did, and return what it printed."""
        code += _ASSERT_IMPORTED_FROM.format(folder=str(self.folder))
        env = os.environ | {"PYTHONPATH": str(self.folder)}  # which its child processes inherit
        return output_of(sys.executable, "-c", code, *arguments, cwd=cwd or self.folder, env=env)

    def gdcourse(self, *arguments, cwd):
        """Run this release's `gdcourse` command."""
        scripts = tomllib.loads(self.text("pyproject.toml"))["project"]["scripts"]
        module, main = scripts["gdcourse"].split(":")
        return self.python(f"import {module}; assert {module}.{main}() == 0", *arguments, cwd=cwd)

    def text(self, file):
        return (self.folder / file).read_text(encoding="utf-8")

    def blocks(self, page, language):
        """The fenced code of a page, without the indentation that it has in a list."""
        found = re.findall(r"(?ms)^( *)```(\w*)\n(.*?)^\1```", self.text(page))
        return [re.sub(f"(?m)^{pad}", "", code) for pad, kind, code in found if kind == language]

    def lesson(self, number):
        [path] = self.folder.glob(f"notebooks/{number:02}_*.ipynb")
        return path

    @cached_property
    def solutions(self):
        """Each exercise's code, as this release shows it."""
        code = (
            "import json, gdcourse.exercises as old;"
            "print(json.dumps({name: e.code for name, e in old.registry.items()}))"
        )
        return json.loads(self.python(code))

    def solved(self, path):
        """Read one of this release's lessons, with the solutions in place of the stubs."""
        lesson = nbformat.read(path, 4)
        for cell in lesson.cells:
            if "exercise" in cell.metadata.get("tags", []):
                check = cell.source.splitlines()[-1]
                name = check.split('"')[1]
                cell.source = f"{self.solutions[name]}\n{check}"
        return lesson


def output_of(*command, cwd, env=None):
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(code, *arguments, cwd):
    """Run code on today's packages, and return what it printed."""
    return output_of(sys.executable, "-c", code, *arguments, cwd=cwd)


def gdcourse(*arguments, cwd):
    """Run today's `gdcourse` command."""
    program = shutil.which("gdcourse", path=sysconfig.get_path("scripts"))
    return output_of(program, *arguments, cwd=cwd)


def since(version):
    """Run a test on this release and the later ones only."""
    versions = list(COMMITS)
    return pytest.mark.parametrize("release", versions[versions.index(version) :], indirect=True)


def git(*arguments, check=True):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=check)


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """Every release, by its version."""
    unpacked = {}
    for version, commit in COMMITS.items():
        if not shutil.which("git") or git("cat-file", "-e", commit, check=False).returncode:
            pytest.skip(f"this copy has no git history back to version {version}, {commit}")
        folder = tmp_path_factory.mktemp("release").resolve()
        archive = git("archive", "--format=zip", commit).stdout
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        unpacked[version] = Release(version, folder)
    return unpacked


@pytest.fixture(scope="module", params=COMMITS)
def release(request, releases):
    """Each release in turn."""
    return releases[request.param]
