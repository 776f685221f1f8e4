"""The front page's content: the lessons grouped into parts, and a featured recording."""

from dataclasses import dataclass

from markupsafe import Markup

from ..course_files import LESSONS
from .markup import element_text, soup


@dataclass(frozen=True)
class Part:
    title: str
    about: str
    numbers: range = range(0)


PARTS = [
    Part(
        "The core",
        "Derive gradient descent, and write it with loops, with matrices and on mini-batches. "
        "This part is complete on its own.",
        range(6),
    ),
    Part(
        "Real problems",
        "Real problems are badly scaled, have several valleys, and come in files. "
        "See what goes wrong, and what to do about it.",
        range(6, 10),
    ),
    Part(
        "From lines to networks",
        "Build a classifier, automatic differentiation and a neural network from nothing, "
        "and teach the network to read handwriting.",
        range(10, 16),
    ),
]
_TEACHER_PART = Part("", "")
_FEATURED_SWEEP = "spiral network"
_FEATURED_TITLE = "Where it leads: a neural network learns to tell two spirals apart."


def parts(names: list[str]) -> dict[Part, list[int]]:
    """Group lesson indices by part, given the file names. A teacher's own lessons come last."""
    found: dict[Part, list[int]] = {part: [] for part in [*PARTS, _TEACHER_PART]}
    for index, name in enumerate(names):
        number = int(name[:2]) if (LESSONS / name).is_file() else -1
        found[next((part for part in PARTS if number in part.numbers), _TEACHER_PART)].append(index)
    return {part: indices for part, indices in found.items() if indices}


def questions(first_lesson: Markup) -> dict[str, str]:
    """Return the question that each lesson answers, by page, from the table in the first lesson."""
    links = soup(first_lesson).select("td:first-child:nth-last-child(2) > a[href^='../lessons/']")
    return {link["href"].removeprefix("../"): element_text(link.find_next("td")) for link in links}


def featured_recording(bodies: list[Markup]) -> Markup:
    """Return one explorer's recording, with its links adjusted for a page at the site's root."""
    sweeps = [sweep for body in bodies for sweep in soup(body).select(".sweep")]
    if not sweeps:
        return Markup()
    best = max(sweeps, key=lambda sweep: sweep["data-name"] == _FEATURED_SWEEP)
    if best["data-name"] == _FEATURED_SWEEP:
        best.insert(0, soup(f"<p><b>{_FEATURED_TITLE}</b></p>"))
    return Markup(str(best).replace('"../pictures/', '"pictures/'))
