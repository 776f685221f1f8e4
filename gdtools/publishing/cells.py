"""Render a lesson's cells as HTML, for both the book and the slides."""

import re
from base64 import b64decode
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from . import markup
from .lessons import Lesson
from .site import IMAGE_SUFFIXES, TEMPLATES, Site

MACROS: Any = TEMPLATES.get_template("parts.html").module
HEADING = re.compile("^h[1-6]$")


@dataclass(frozen=True)
class RenderedCell:
    book: Markup
    slide: Markup
    slide_type: str | None
    is_prose: bool
    notes: Markup = Markup()  # for the speaker


def render(lesson: Lesson, site: Site) -> list[RenderedCell]:
    cells = []
    for index, cell in enumerate(lesson.cells):
        if cell.cell_type == "raw" or not cell.source.strip():
            continue
        where, notes = f"{lesson.path.name}: cell {index + 1}", Markup()
        if cell.cell_type == "markdown":
            book = slide = site.resolve_links(
                markup.markdown(cell.source), where, cell.get("attachments")
            )
        elif exercises := lesson.exercises.get(index):
            slide = markup.python(cell.source)
            notes = Markup().join(_render_help(each, site, where) for each in exercises.values())
            book = (MACROS.editor(index, cell.source, exercises) if site.live else slide) + notes
        else:
            book, slide = _render_code(cell, lesson, site, where)
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        cells.append(RenderedCell(book, slide, slide_type, cell.cell_type == "markdown", notes))
    return cells


def _render_help(exercise: dict[str, Any], site: Site, where: str) -> Markup:
    """Render an exercise's hints, and its solution unless withheld, as collapsed sections."""
    hints = [site.resolve_links(markup.markdown(hint), where) for hint in exercise["hints"]]
    if "code" not in exercise:
        return MACROS.help(hints, None, None)
    why = site.resolve_links(markup.markdown(exercise["why"]), where)
    return MACROS.help(hints, markup.python(exercise["code"]), why)


def _render_code(
    cell: NotebookNode, lesson: Lesson, site: Site, where: str
) -> tuple[Markup, Markup]:
    """Return a code cell's HTML for the book, and its HTML for a slide."""
    rendered, pictures = [], []
    for output in cell.outputs:
        data = output.get("data", {})
        if kind := next((kind for kind in IMAGE_SUFFIXES if kind in data), None):
            alt = cell.metadata.get("alt") or data.get("text/plain", "")
            pictures.append(_render_image(output, kind, alt, lesson, site))
            rendered.append(pictures[-1])
        elif "text/html" in data and not re.search("<(script|iframe|link)", data["text/html"]):
            rendered.append(MACROS.rich(site.resolve_links(data["text/html"], where)))
        elif text := data.get("text/markdown") or data.get("text/latex"):
            rendered.append(MACROS.rich(site.resolve_links(markup.markdown(text), where)))
        elif "ename" in output:
            rendered.append(MACROS.printed(f"{output.ename}: {output.evalue}"))
        elif text := output.get("text") or data.get("text/plain"):
            rendered.append(MACROS.printed(re.sub(r"\x1b\[[0-9;]*m", "", text).rstrip()))
    book = markup.python(cell.source) + Markup().join(rendered)
    return book, Markup().join(pictures) or book


def _render_image(output: NotebookNode, kind: str, alt: str, lesson: Lesson, site: Site) -> Markup:
    def add_image(base64: str, kind: str) -> str:
        return site.add_image(b64decode(base64), IMAGE_SUFFIXES[kind])

    metadata = output.metadata.get(kind, {})
    if sweep := lesson.sweeps.get(str(output.get("execution_count"))):
        frames = [
            (caption, add_image(wide, "image/webp"), add_image(narrow, "image/webp"))
            for caption, wide, narrow in sweep["frames"]
        ]
        return MACROS.sweep(sweep, frames, alt, metadata)
    data = output.data[kind]
    source = site.add_image(data.encode(), ".svg") if "svg" in kind else add_image(data, kind)
    narrow = metadata.get("narrow")
    return MACROS.figure(source, narrow and add_image(narrow, kind), alt, metadata)
