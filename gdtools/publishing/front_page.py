"""What the front page says of the lessons that are in this book."""

from dataclasses import dataclass

from markupsafe import Markup

from ..course_files import LESSONS
from .markup import plain, soup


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
_OWN = Part("", "")
_BEST_SWEEP = "spiral network"
_ITS_TITLE = "Where it leads: a neural network learns to tell two spirals apart."


def parts(names: list[str]) -> dict[Part, list[int]]:
    """Sort lessons, by their files' names, into the course's parts. A teacher's own come last."""
    found: dict[Part, list[int]] = {part: [] for part in [*PARTS, _OWN]}
    for index, name in enumerate(names):
        number = int(name[:2]) if (LESSONS / name).is_file() else -1
        found[next((part for part in PARTS if number in part.numbers), _OWN)].append(index)
    return {part: indices for part, indices in found.items() if indices}


def questions(first_lesson: Markup) -> dict[str, str]:
    """Read the course's map: for each lesson's page, the question that it answers."""
    links = soup(first_lesson).select("td:first-child:nth-last-child(2) > a[href^='../lessons/']")
    return {link["href"].removeprefix("../"): plain(link.find_next("td")) for link in links}


def moving_picture(bodies: list[Markup]) -> Markup:
    """Choose a recording from the lessons, and make it fit for a page at the top of the site."""
    sweeps = [sweep for body in bodies for sweep in soup(body).select(".sweep")]
    if not sweeps:
        return Markup()
    best = max(sweeps, key=lambda sweep: sweep["data-name"] == _BEST_SWEEP)
    if best["data-name"] == _BEST_SWEEP:
        best.insert(0, soup(f"<p><b>{_ITS_TITLE}</b></p>"))
    return Markup(str(best).replace('"../pictures/', '"pictures/'))
