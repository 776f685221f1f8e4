"""The paths of the lessons and of the documents that are shipped with them."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# They are inside the package in a wheel, and beside it in a checkout.
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent

LESSONS = _ROOT / "notebooks"
GLOSSARY = _ROOT / "docs" / "glossary.md"
HOSTS = _ROOT / "docs" / "hosts.md"  # also a page of the book
GLOSSARY_NOTEBOOK = "glossary.ipynb"  # the glossary's name in a learner's folder and in links
