"""Parse the file names in Canvas and Moodle exports, and build their grade upload tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# doejane_LATE_4711_90210_work-1.ipynb: the student's name and id, the upload id, the file name.
_CANVAS = re.compile(
    r"(?P<prefix>(?P<name>\w*?)(_?LATE)?(^|_)(?P<id>[1-9]\d*|anon_[A-Za-z0-9]{5})"
    r"(_(?P<upload_id>[1-9]\d*)|(?=_(text|link)\.html$)))_(?P<file>.+)"
)
# Jane Doe_4711_assignsubmission_file_ is a folder's name, or the prefix of a file's name.
_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+)(_(?P<file>.*))?"
)


@dataclass(frozen=True)
class ExportName:
    """The fields in the name of an exported file or folder."""

    platform: str
    student: str
    id: str
    file: str  # as the student named it
    upload_id: int  # Canvas's file id, which increases with each upload
    prefix: str  # a feedback file with this prefix is returned to this student


def parse(name: str) -> ExportName | None:
    for platform, pattern in (("moodle", _MOODLE), ("canvas", _CANVAS)):
        if found := pattern.fullmatch(name):
            parts = found.groupdict("")
            student, upload_id = parts["name"] or parts["id"], int(parts.get("upload_id") or 0)
            return ExportName(
                platform, student, parts["id"], parts["file"], upload_id, parts["prefix"]
            )
    return None


def upload_rows(
    platform: str, title: str, scores: Sequence[tuple[ExportName, str]]
) -> list[list[str]]:
    """Return the rows of the platform's grade import, omitting anonymous Canvas ids."""
    known = [(export, score) for export, score in scores if export.id.isdigit()]
    if platform == "canvas":
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        return [header, *([each.student, each.id, "", "", "", score] for each, score in known)]
    header = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    return [header, *([f"Participant {each.id}", each.student, score, ""] for each, score in known)]
