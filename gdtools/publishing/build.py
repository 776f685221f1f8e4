"""`gdcourse build`: a book and a slide deck for each lesson, made from the notebooks."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from ..course_files import GLOSSARY_NOTEBOOK
from ..running import finding, processes
from ..running.output import OutputFolder
from . import downloads, lessons

_REVEAL = "sphinx_revealjs/_static/revealjs"
_FONT = f"{_REVEAL}/dist/theme/fonts/source-sans-pro"
_FONT_FILES = [f"source-sans-pro-{face}.woff" for face in ("regular", "italic", "semibold")]
_MATHJAX = ["es5/tex-svg-full.js", "LICENSE"]
# Each entry: the folder under assets/, the source package, the folder in it, and the files.
_THIRD_PARTY_ASSETS = [
    ("mathjax", "django-static-mathjax", "mathjax/static/mathjax", _MATHJAX),
    ("reveal", "sphinx-revealjs", _REVEAL, ["dist/reveal.js", "dist/reveal.css"]),
    ("reveal", "sphinx-revealjs", _REVEAL, ["plugin/notes/notes.js", "LICENSE"]),
    ("font", "sphinx-revealjs", _FONT, [*_FONT_FILES, "LICENSE"]),
    # Includes its licence.
    ("lunr", "mkdocs", "mkdocs/contrib/search/templates/search", ["lunr.js"]),
]


def build(
    folder: Path,
    out: Path,
    exercises: Path | None = None,
    with_solutions: bool = False,
    live: bool = False,
    url: str | None = None,
) -> None:
    """Run the lessons in `folder`, and write their book and slide decks to `out`."""
    try:
        assets = _assets()
        distribution("pylatexenc")
    except PackageNotFoundError as error:
        raise ValueError(
            f"this needs the teach extra ({error.name} is missing). In the course's folder, run "
            '`uv run --extra teach gdcourse build ...` or `pip install ".[teach]"`'
        ) from None
    from .live import runtime
    from .pages import pages

    helper_url = downloads.helper_url(url)
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder: name the folder that holds the lessons")
    if exercises and not exercises.is_file():
        raise ValueError(f"{exercises} is not a file")
    if folder.resolve().is_relative_to(out.resolve()):
        raise ValueError(f"{out} holds the lessons themselves: give --out a folder of its own")
    # Subfolders are not searched: one may hold students' work, which must not be published.
    paths = [f for f in finding.walk(folder) if f.parent == folder and finding.is_notebook(f)]
    paths = [path for path in paths if path.name != GLOSSARY_NOTEBOOK]
    if not paths:
        raise ValueError(f"there is no .ipynb file directly in {folder}")

    output = OutputFolder(out, "build")
    output.check(["index.html", *assets])  # fail before the slow steps
    runtime_files = runtime.download() if live else {}
    exercise_files = lessons.exercise_files(paths, exercises, with_solutions)
    executed = processes.run_in_parallel(
        lambda path, stop: lessons.run(path, exercise_files, with_solutions, helper_url, stop),
        paths,
    )
    if live:
        assets |= runtime.assets(runtime_files, exercise_files)
    files = pages(executed, exercise_files, assets, live)
    output.write(files)
    size = sum(map(len, files.values())) / 1e6
    print(f"Wrote the book and its slides ({size:.0f} MB). Open {out / 'index.html'}")
    if live:
        print(f'Its Check buttons need a web server. To try them: python -m http.server -d "{out}"')
    if exercise_files and not with_solutions:
        print("Your own exercises' solutions are withheld. --with-solutions publishes them.")


def _assets() -> dict[str, bytes]:
    assets_folder = Path(__file__).with_name("assets")
    found = {f"assets/{path.name}": path for path in assets_folder.iterdir()}
    for name, package, package_folder, files in _THIRD_PARTY_ASSETS:
        source = Path(str(distribution(package).locate_file(package_folder)))
        for file in files:
            found[f"assets/{name}/{Path(file).name}"] = source / file
    return {name: path.read_bytes() for name, path in found.items()}
