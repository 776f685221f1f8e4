"""Collect the site's files, and resolve the links in a lesson's text."""

import json
import sys
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .markup import soup

TEMPLATES = Environment(
    loader=PackageLoader("gdtools.publishing"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
IMAGE_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "image/svg+xml": ".svg",
}
_URL_ATTRIBUTES = {"href": "a", "src": ":is(img, video, audio, source, track)", "poster": "video"}


@dataclass(frozen=True)
class Site:
    """The site's files in memory. Links assume that lesson pages are one folder below the root."""

    folder: Path
    pages: dict[str, str]  # a source file's name -> its page
    files: dict[str, bytes] = field(default_factory=dict)
    exercises: dict[str, bytes] = field(default_factory=dict)  # replace the originals
    live: bool = False

    def add(self, name: str, content: bytes) -> str:
        """Add a file, and return its URL relative to a lesson's page."""
        self.files[name] = content
        return f"../{quote(name)}"

    def add_image(self, content: bytes, suffix: str) -> str:
        return self.add(f"pictures/{digest(content)}{suffix}", content)

    def versioned_url(self, name: str) -> str:
        """Return a file's URL with a hash of its content, for cache busting."""
        return f"{quote(name)}?v={digest(self.files[name])}"

    def add_as_script(self, name: str) -> str:
        """Embed a file in a script, which a page at a file: URL can load. Return its path."""
        content = json.dumps(b64encode(self.files[name]).decode())
        script = f"assets/downloads/{digest(self.files[name])}.js"
        self.add(script, f"document.currentScript.content = {content};".encode())
        return script

    def write(self, name: str, template: str, **values: Any) -> None:
        values |= {"root": "../" * name.count("/"), "site": self}
        self.add(name, TEMPLATES.get_template(template).render(values).encode())

    def resolve_links(self, html: str, where: str, attachments: Any = None) -> Markup:
        """Rewrite link and media URLs to the site's files, and close any unclosed tags."""
        tree = soup(html)
        for attribute, tags in _URL_ATTRIBUTES.items():
            for tag in tree.select(f"{tags}[{attribute}]"):
                self._resolve_link(tag, attribute, where, attachments or {})
        for table in tree.find_all("table"):
            table.wrap(tree.new_tag("div", attrs={"class": "table"}))
        return Markup(str(tree))

    def _resolve_link(self, tag: Any, attribute: str, where: str, attachments: Any) -> None:
        url = urlsplit(tag[attribute])
        name = unquote(url.path)
        path, folder = (self.folder / name).resolve(), self.folder.resolve()
        local = not url.scheme and not url.netloc
        page = self.pages.get(Path(name).name)
        if url.scheme == "attachment" and name in attachments:
            kind, data = next(iter(attachments[name].items()))
            tag[attribute] = self.add_image(b64decode(data), IMAGE_SUFFIXES.get(kind, ""))
        elif local and page:
            tag[attribute] = f"../{quote(page)}#{url.fragment}".removesuffix("#")
        elif local and path.is_file() and path.is_relative_to(folder):
            content = self.exercises.get(path.name) or path.read_bytes()
            tag[attribute] = self.add(f"files/{path.relative_to(folder).as_posix()}", content)
        elif tag.name != "a" and url.scheme != "data":
            raise ValueError(f"{where} shows {tag[attribute]}, which is not in the lessons' folder")
        elif local and name:
            print(f"{where} links to {name}, which is missing: link removed", file=sys.stderr)
            tag.unwrap()


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
