"""Divide a lesson's cells into slides."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from markupsafe import Markup

from .cells import HEADING, RenderedCell
from .markup import element_text, soup

_MAX_LINES = 13  # the lines of prose that fit under a slide's heading
_OVERFLOW_LINES = 15.5  # the warning threshold, with a margin for error in the estimate


@dataclass(frozen=True)
class Slide:
    heading: Markup
    body: list[tuple[str, Markup]] = field(default_factory=list)  # slide type and HTML
    notes: list[Markup] = field(default_factory=list)


def make_slides(cells: list[RenderedCell], title: str) -> list[Slide]:
    """Group cells by slide type. Subslides become ordinary slides, so no key skips them."""
    section = Markup("<h1>{}</h1>").format(title)
    topic = section  # the current subheading, or else the section's heading
    slides: list[Slide] = []
    for kind, html, notes in _blocks(cells):
        tree = soup(html)
        headings = tree.find_all(HEADING, recursive=False)
        starts_with_heading = bool(headings) and headings[0] is tree.find(True)
        if not kind:
            body = "".join(part for _, part in slides[-1].body) if slides else ""
            is_full = body and _estimate_height(body + str(html)) > _MAX_LINES
            kind = "slide" if starts_with_heading or is_full else "-"
        if kind in ("slide", "subslide") or (not slides and kind != "skip"):
            has_own_heading = starts_with_heading and kind != "notes"
            slides.append(Slide(Markup(str(headings[0].extract())) if has_own_heading else topic))
        if kind == "notes":
            slides[-1].notes.append(html)
        elif kind != "skip" and str(tree).strip():
            slides[-1].body.append((kind, Markup(str(tree))))
            slides[-1].notes.extend(filter(None, [notes]))
        for heading in headings:
            topic = Markup(f"<h2>{heading.decode_contents()}</h2>")
            section = topic if heading.name in ("h1", "h2") else section
        if notes:  # An exercise's heading does not apply to later slides.
            topic = section
    return slides or [Slide(section)]


def warn_of_overflow(deck: list[Slide], lesson: str) -> None:
    for number, slide in enumerate(deck, 1):
        if _estimate_height("".join(html for _, html in slide.body)) > _OVERFLOW_LINES:
            where = f"{lesson}: slide {number} ({element_text(soup(slide.heading))})"
            print(f"{where} holds too much, and will scroll. Split it.", file=sys.stderr)


def _blocks(cells: list[RenderedCell]) -> Iterator[tuple[str | None, Markup, Markup]]:
    """Yield (slide type, HTML, notes), splitting prose with no slide type into paragraphs."""
    for cell in cells:
        if cell.slide_type or not cell.is_prose:
            yield cell.slide_type, cell.slide, cell.notes
        else:
            blocks = (
                block.decode() if block.name else block.output_ready() for block in soup(cell.slide)
            )
            yield from ((None, Markup(block), Markup()) for block in blocks if block.strip())


def _estimate_height(html: str) -> float:
    """Estimate the rendered height of HTML, in lines of prose."""
    tree = soup(html)
    maths = sum(2.2 + 0.7 * tag.extract().text.count("\\\\") for tag in tree.select(".display"))
    texts = [element_text(tag) for tag in tree.select("p, li, tr, summary")]
    prose = sum(math.ceil(len(text) / 85) + 0.3 for text in texts if text)
    code = sum(0.65 * tag.text.count("\n") + 1.4 for tag in tree.select("pre"))
    return prose + code + maths + 9 * len(tree.select("img:not(.stills img), video"))
