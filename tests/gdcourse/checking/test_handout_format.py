"""Handouts that students already have keep working, and one of a newer format says to upgrade."""

import re
from pathlib import Path

import numpy as np
import pytest

import gdcourse as gd
from gdcourse.checking import handout_format
from gdcourse.exercises import HANDOUT_FORMAT, Outcome, load, registry, withheld

# Written by `gdcourse assign` at commit 8980ab6. Never edit it or write it again.
UNVERSIONED = Path(__file__).with_name("unversioned_handout.txt").read_text(encoding="utf-8")


pytestmark = pytest.mark.usefixtures("forget_declarations")


@pytest.fixture
def load_text(tmp_path):
    def load_text(text):
        (tmp_path / "handout.py").write_text(text, encoding="utf-8")
        return load(tmp_path / "handout.py")

    return load_text


def test_a_handout_with_no_version_gives_its_hints_and_data(load_text):
    network = load_text(UNVERSIONED).NETWORK
    assert network.predict(np.ones((4, 2)), network.start()).shape == (4,)
    assert "The method." in repr(gd.hint("half_gap", 2))
    assert "kept its solution" in repr(gd.solution("half_gap"))


@pytest.mark.parametrize(
    ("name", "answer", "status", "words"),
    [
        ("half_gap", lambda a, b: (a - b) / 2, "passed", "sample cases"),
        ("half_gap", lambda a, b: (a - b) / 2.0001, "passed", ""),
        ("half_gap", lambda a, b: (b - a) / 2, "passed", ""),
        ("half_gap", lambda a, b: [(x - y) / 2 for x, y in zip([] + a, b)], "passed", ""),
        ("half_gap", lambda a, b: (a + 0.0) - b, "wrong", "The half is missing."),
        ("half_gap", lambda a, b: (a + 0.0)[2] * b, "wrong", "Off the end."),
        ("half_gap", lambda a, b: (a + 0.0)[:, None] - b, "wrong", "is a column"),
        ("half_gap", lambda a, b: ((a - b) / 2).astype(a.dtype), "wrong", "integer array"),
        ("doubled_in_place", lambda a: np.multiply(a, 2, out=a), "passed", ""),
        ("height", lambda f, x: f([x]), "passed", ""),
        ("height", lambda f, x: x, "wrong", "t[0]**2"),
        ("bottom", lambda gradient: -gradient(0), "passed", ""),
        ("bottom", lambda gradient: [gradient(0), gradient(1)], "unmarked", "one right result"),
        ("bottom", lambda gradient: [gradient(t) for t in range(3)], "wrong", "budget"),
        ("by_hand", [1, 2], "unmarked", ""),
        ("by_hand", 1, "wrong", "2 numbers"),
    ],
)
def test_a_handout_with_no_version_checks_answers(load_text, name, answer, status, words):
    load_text(UNVERSIONED)
    verdict = gd.check(name, answer)
    assert verdict.status == status and words in verdict.message


def test_a_handout_records_that_the_solution_used_its_generator():
    cases, expected = [(np.random.default_rng(0),)], [Outcome(value=0.0, drew=True)]
    withheld("zero", parameters=["rng"], cases=cases, expected=expected, takes_integers=[False])
    assert gd.check("zero", lambda rng: 0 * rng.random()).passed
    assert "never draws" in gd.check("zero", lambda rng: 0).summary


def test_what_is_read_from_a_handout_is_written_back_unchanged(load_text, monkeypatch):
    load_text(UNVERSIONED)
    stored = {}
    monkeypatch.setattr(gd.exercises, "withheld", lambda name, **it: stored.update({name: it}))
    load_text(UNVERSIONED)
    assert len(stored) == 5
    for name, keywords in stored.items():
        written = handout_format.to_keywords(registry[name].hints, registry[name].key())
        assert repr(sorted(written.items())) == repr(sorted(keywords.items()))


def test_a_newer_format_says_to_upgrade_before_it_imports_anything_new(load_text):
    header = re.sub(r"(?<=_FORMAT_VERSION = )\d+", str(HANDOUT_FORMAT + 1), handout_format.HEADER)
    with pytest.raises(ImportError, match="newer version of the course. Upgrade the course"):
        load_text(f"{header}, a_name_from_the_future")


def test_a_course_from_before_format_versions_accepts_a_new_handout(load_text, monkeypatch):
    monkeypatch.delattr(gd.exercises, "HANDOUT_FORMAT")
    assert load_text(handout_format.HEADER)._FORMAT_VERSION == 2
