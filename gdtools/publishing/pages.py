"""Assemble the site: the book's pages, the search index, the slide decks and the downloads."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from ..course_files import GLOSSARY, GLOSSARY_NOTEBOOK, HOSTS
from ..running import notebooks
from . import cells, downloads, front_page, markup, search, slides
from .lessons import Lesson
from .site import Site

_GLOSSARY_PAGE, _HOSTS_PAGE = "glossary/index.html", "notebooks.html"


@dataclass(frozen=True)
class Page:
    file: str
    title: str
    body: Markup
    sections: list[tuple[str, str]]  # the id and title of each
    passages: list[dict[str, str]]
    lesson: Lesson | None

    @property
    def deck(self) -> str:
        return self.file.replace("lessons/", "slides/", 1)


def pages(
    lessons: list[Lesson], exercises: dict[str, bytes], assets: dict[str, bytes], live: bool
) -> dict[str, bytes]:
    """Return every file of the site, by path."""
    folder = lessons[0].path.parent
    names = {lesson.path.name: f"lessons/{lesson.path.stem}.html" for lesson in lessons}
    glossaries = dict.fromkeys([GLOSSARY.name, GLOSSARY_NOTEBOOK], _GLOSSARY_PAGE)
    site = Site(folder, names | glossaries, assets | _code_colours(), exercises, live)
    glossary = _glossary(folder)
    _add_downloads(site, lessons, glossary)

    chapters = []
    for lesson in lessons:
        rendered = cells.render(lesson, site)
        body = Markup("\n").join(cell.book for cell in rendered)
        chapters.append(page := _page(names[lesson.path.name], lesson.path.stem, body, lesson))
        deck = slides.make_slides(rendered, page.title)
        slides.warn_of_overflow(deck, lesson.path.name)
        site.write(page.deck, "deck.html", page=page, slides=deck)
    glossary_html = site.resolve_links(markup.markdown(glossary), "the glossary")
    hosts = site.resolve_links(markup.markdown(HOSTS.read_text(encoding="utf-8")), HOSTS.name)
    book = [
        *chapters,
        _page(_GLOSSARY_PAGE, "Glossary", glossary_html),
        _page(_HOSTS_PAGE, "", hosts),
    ]

    index = [
        passage | {"page": page.title, "href": f"{quote(page.file)}#{quote(passage['id'])}"}
        for page in book
        for passage in page.passages
    ]
    # A script and not JSON, because a page opened from a file: URL cannot use fetch.
    site.add("assets/passages.js", f"const PASSAGES = {json.dumps(index)};".encode())
    site.write("search.html", "search.html", book=book, page=None)
    for before, page, after in zip([None, *book], book, [*book[1:], None]):
        site.write(page.file, "page.html", book=book, page=page, before=before, after=after)
    site.write(
        "index.html",
        "index.html",
        book=book,
        page=None,
        parts=front_page.parts([lesson.path.name for lesson in lessons]),
        questions=front_page.questions(chapters[0].body),
        recording=front_page.featured_recording([page.body for page in chapters]),
    )
    return site.files


def _add_downloads(site: Site, lessons: list[Lesson], glossary: str) -> None:
    files = {name: content for lesson in lessons for name, content in lesson.downloads.items()}
    site.files.update({f"notebooks/{name}": content for name, content in files.items()})
    helper = downloads.helper_files()
    site.add(downloads.HELPER_ZIP, downloads.zipped(helper | site.exercises))
    glossary_file = {GLOSSARY_NOTEBOOK: notebooks.encode(notebooks.glossary_notebook(glossary))}
    site.add(downloads.COURSE_ZIP, downloads.zipped(files | glossary_file | helper))


def _code_colours() -> dict[str, bytes]:
    light = HtmlFormatter(style="xcode").get_token_style_defs(".code")
    dark = HtmlFormatter(style="github-dark").get_token_style_defs(".book .code")
    css = [*light, "@media screen and (prefers-color-scheme: dark) {", *dark, "}"]
    return {"assets/code.css": "\n".join(css).encode()}


def _glossary(folder: Path) -> str:
    """Return the teacher's own glossary if their folder has one, and otherwise the course's."""
    text, notebook = folder / GLOSSARY.name, folder / GLOSSARY_NOTEBOOK
    if notebook.is_file() and not text.is_file():
        prose = (cell for cell in notebooks.read(notebook).cells if cell.cell_type == "markdown")
        return "\n\n".join(cell.source for cell in prose)
    return (text if text.is_file() else GLOSSARY).read_text(encoding="utf-8-sig")


def _page(file: str, name: str, body: str, lesson: Lesson | None = None) -> Page:
    tree = markup.soup(body)
    if not tree.find("h1", recursive=False):
        tree.insert(0, tree.new_tag("h1", string=name))
    taken = set()
    for heading in tree(cells.HEADING, recursive=False):
        heading["id"] = heading.text.strip().replace(" ", "-")  # as JupyterLab names it
        while heading["id"] in taken:
            heading["id"] += "-"
        taken.add(heading["id"])
    if file == _GLOSSARY_PAGE:  # On phones each row is a card, whose cells need labels.
        for row in tree.select("tbody tr"):
            for cell, head in zip(row("td"), row.find_parent("table")("th")):
                cell["data-column"] = markup.element_text(head)
    sections = [(h2["id"], markup.element_text(h2)) for h2 in tree("h2", recursive=False)]
    passages = list(search.passages(tree, is_glossary=file == _GLOSSARY_PAGE))
    title = markup.element_text(tree.h1)
    return Page(file, title, Markup(str(tree)), sections, passages, lesson)
