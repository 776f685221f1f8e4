"""Extract the passages for the search index: headings, paragraphs, code and glossary rows."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from .cells import HEADING
from .markup import element_text

_PASSAGE_SELECTOR = "h1, h2, h3, h4, h5, h6, p, li, tbody tr, pre, summary"


def passages(tree: Any, is_glossary: bool) -> Iterator[dict[str, str]]:
    """Yield a page's passages, and give an id to each that has none.

    `term` is what a passage defines: its heading, its bold words, or its glossary entry.
    """
    section, numbers = "", count(1)
    for tag in tree.select(_PASSAGE_SELECTOR):
        if tag.find_parent(["li", "tr", "figure"]) or tag.find_parent(class_="editor"):
            continue
        cells = [element_text(cell) for cell in tag.find_all("td")]
        text = " · ".join(filter(None, cells)) or element_text(tag)
        if HEADING.match(tag.name):
            kind, term, section = "heading", text, text
        elif is_glossary and cells:
            kind, term = "entry", cells[0]
        elif tag.name == "pre" or tag.find_parent("details"):
            kind, term = "aside", ""
        else:
            kind, term = "prose", "; ".join(map(element_text, tag.find_all("strong")))
        element_id = tag.attrs.setdefault("id", f"p{next(numbers)}")
        yield {"id": element_id, "section": section, "kind": kind, "term": term, "text": text}
