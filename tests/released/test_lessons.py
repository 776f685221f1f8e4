"""Each release's lessons, solved, run on today's code."""

import re

import pytest

from tests.release import COMMITS
from tests.released.files import run, shown

pytestmark = pytest.mark.released

LESSON_COUNTS = {"0.1.0": 10, "0.2.0": 16}
LESSONS = [(version, number) for version in COMMITS for number in range(LESSON_COUNTS[version])]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def numbers_shown(cell):
    """The numbers in a cell's result and in its figures' descriptions, but for timings."""
    text = re.sub(r" time: .*", "", "\n".join(shown(cell, "text/plain")))
    return re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text)


def is_subsequence(part, whole):
    remaining = iter(whole)
    return all(item in remaining for item in part)


@pytest.mark.parametrize(("release", "number"), LESSONS, indirect=["release"])
def test_a_lesson_prints_and_draws_as_it_did_and_its_solutions_pass(release, number, tmp_path):
    saved, fresh = (release.solved(release.lesson(number)) for _ in range(2))
    for before, now in zip(saved.cells, run(fresh, tmp_path).cells):
        if "exercise" in now.metadata.get("tags", []):
            [verdict] = shown(now, "text/plain")
            assert verdict.startswith("Correct"), now.source
        elif now.cell_type == "code":
            for kind in ("image/png", "text/markdown"):
                assert len(shown(now, kind)) == len(shown(before, kind)), now.source
            assert is_subsequence(numbers_shown(before), numbers_shown(now)), now.source
            if " ms" not in printed(before):
                assert printed(now) == printed(before), now.source
