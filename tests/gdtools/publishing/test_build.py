"""`gdcourse build`, on small lessons of a teacher's own. test_book.py builds the real one."""

import json
import sys
from importlib import import_module
from importlib.metadata import PackageNotFoundError
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from zipfile import ZipFile

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gdtools.publishing import cells, markup, slides
from gdtools.publishing.build import build
from gdtools.publishing.markup import soup
from gdtools.publishing.site import Site
from gdtools.running.output import OutputFolder
from tests.machine import CHINESE

ODD = f"1 <b> & {CHINESE} #2" if sys.platform != "win32" else f"1 & {CHINESE} #2"
PIXEL = "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
OWN_EXERCISES = """
from gdcourse.exercises import exercise

@exercise(cases=lambda rng: [(3,)], hints=("Think of 3.", "Add it to itself."))
def double(x):
    "Twice as much."
    return 2 * x
"""


@pytest.fixture(scope="session")
def teach():
    for module in ("pylatexenc", "sphinx_revealjs"):
        pytest.importorskip(module)


def text(source, kind=None, **more):
    metadata = {"slideshow": {"slide_type": kind}} if kind else {}
    return new_markdown_cell(source, metadata=metadata, **more)


def code(source, **metadata):
    return new_code_cell(source, metadata={"slideshow": {"slide_type": "slide"}, **metadata})


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def built(teach, tmp_path_factory):
    """A teacher's folder, what it held before the build, and the site, which is inside it."""
    root = tmp_path_factory.mktemp("teacher")
    folder, exercises = root / "lessons", root / "homework.py"
    exercises.write_text(OWN_EXERCISES, encoding="utf-8")
    save(
        folder / f"{ODD}.ipynb",
        text("No heading, ![a dot](dot.gif), [gone](03_gone.ipynb) and [words](glossary.md)."),
        text("![pasted](attachment:a.gif)", attachments={"a.gif": {"image/gif": PIXEL}}),
    )
    save(
        folder / "index.ipynb",
        text("# Is x<y & <script>y>z?\n\n[On](index.ipynb#Next-part)", "slide"),
        code("import os, warnings\nimport gdcourse as gd\nimport homework\nprint('<i>', 6 * 7)"),
        code("open('made.txt', 'w').close()\nprint(os.getcwd(), gd.__file__)\nwarnings.warn('!')"),
        text("## Next part", "slide"),
        code("gd.plots.panels()[0]", alt='An "empty" panel'),
        code("gd.explorers.tangent_line()", tags=["explorer"]),
        code('def double(x):\n    return ...\n\ngd.check("double", double)', tags=["exercise"]),
    )
    save(folder / "submissions" / "student.ipynb", code("1 / 0"))
    (folder / "dot.gif").write_bytes(b"GIF89a")
    (folder / "grades.csv").write_bytes(b"private")
    before = contents(folder)
    build(folder, folder / "site", exercises, with_solutions=True)
    return folder, before, contents(folder / "site")


@pytest.fixture
def site(built):
    return built[2]


def test_sources_are_untouched_and_only_lessons_are_published(built):
    folder, before, site = built
    assert {n: c for n, c in contents(folder).items() if not n.startswith("site/")} == before
    assert b"private" not in site.values()
    assert {name for name in site if name.startswith("slides/")} == {
        f"slides/{ODD}.html",
        "slides/index.html",
    }
    assert {f"assets/{name}/LICENSE" for name in ("mathjax", "reveal", "font")} < site.keys()


def test_no_path_of_this_machine_is_published(built):
    for folder in (built[0], Path(sys.prefix), Path(__file__).parents[3]):
        assert [name for name, content in built[2].items() if bytes(folder) in content] == []
    printed = soup(built[2]["lessons/index.html"]).select(".printed")
    assert [pre.text[0] for pre in printed[1:]] == ["…", "…"]


def test_titles_names_and_output_stay_text(site):
    links = soup(site["index.html"]).select(".lessons div > a")
    assert [a.text for a in links] == [ODD, "Is x<y & <script>y>z?"]
    assert links[0]["href"].endswith(f"%26%20{quote(CHINESE)}%20%232.html")
    assert soup(site["slides/index.html"]).select_one(".printed").text == "<i> 42"


def test_links_and_pictures_point_into_the_site(site):
    for kind in ("lessons", "slides"):
        page = soup(site[f"{kind}/{ODD}.html"])
        assert [a["href"] for a in page.select(":is(article, section) a")] == [
            "../glossary/index.html"
        ]
        assert [site[img["src"][3:]][:6] for img in page.select("img")] == [b"GIF89a", b"GIF89a"]
    page = soup(site["lessons/index.html"])
    assert page.select_one("article a")["href"] == "../lessons/index.html#Next-part"
    assert page.select_one("#Next-part").text == "Next part"


def test_book_folds_help_and_the_deck_keeps_it_for_the_speaker(site):
    book, deck = soup(site["lessons/index.html"]), soup(site["slides/index.html"])
    folded = book.select(".help details")
    assert [part.summary.text for part in folded] == ["Hint 1", "Hint 2", "Solution"]
    assert "Add it to itself" in folded[1].text
    assert "return 2 * x" in folded[2].pre.text and "Twice as much" in folded[2].text
    assert "return ..." in deck.select("section")[-1].text and not deck.select(".cell details")
    assert "return 2 * x" in deck.select(".notes")[-1].text
    assert "not tried" not in (book.text + deck.text).lower()


def test_pictures_are_described_and_stand_alone_on_their_slides(site):
    figure, sweep = soup(site["slides/index.html"]).select("section:has(figure)")
    assert not figure.pre and not sweep.pre
    assert figure.h2.text == sweep.h2.text == "Next part"
    assert figure.img["alt"] == 'An "empty" panel'
    assert sweep.img["alt"].startswith("Explorer tangent_line")
    frames = {site[span["data-frame"][3:]] for span in sweep.select("[data-frame]")}
    assert len(frames) == 24 and {frame[8:12] for frame in frames} == {b"WEBP"}
    assert "A recording, in which only theta changes" in sweep.text and "nudge" in sweep.text


def test_download_is_the_lesson_unrun_with_its_exercises(built):
    _, before, site = built
    download = json.loads(site["notebooks/index.ipynb"])
    assert download["cells"].pop(0)["metadata"]["tags"] == ["set-up"]
    assert download == json.loads(before["index.ipynb"])
    assert site["notebooks/homework.py"].decode().split() == OWN_EXERCISES.split()


def test_an_exercise_file_beside_the_lesson_is_handed_out_unasked(teach, tmp_path):
    (tmp_path / "homework.py").write_text(OWN_EXERCISES, encoding="utf-8")
    (tmp_path / "private.py").touch()
    save(tmp_path / "a.ipynb", code("import homework, private"))
    build(tmp_path, tmp_path / "site")
    assert contents(tmp_path / "site/notebooks").keys() == {
        "a.ipynb",
        "homework.py",
        "gdcourse.zip",
        "course.zip",
    }


def test_a_teachers_solutions_are_withheld_from_the_whole_site(teach, tmp_path):
    (tmp_path / "homework.py").write_text(OWN_EXERCISES, encoding="utf-8")
    stubs = [f'def {n}(x):\n    return ...\n\ngd.check("{n}", {n})' for n in ("double", "warm_up")]
    opening = code("import gdcourse as gd, homework\ngd.solution('double')")
    save(tmp_path / "a.ipynb", text("# A\n[Needed](homework.py)"), opening, *map(code, stubs))
    build(tmp_path, tmp_path / "site")
    site = contents(tmp_path / "site")
    ours = [content for name, content in site.items() if "mathjax" not in name]
    for name in (name for name in site if name.endswith(".zip")):
        with ZipFile(BytesIO(site[name])) as archive:
            assert archive.read("homework.py") == site["notebooks/homework.py"]
    assert not any(b"Twice as much" in content or b"return 2 * x" in content for content in ours)
    folded = [part.summary.text for part in soup(site["lessons/a.html"]).select(".help details")]
    assert folded == ["Hint 1", "Hint 2", "Hint 1", "Hint 2", "Solution"]
    assert b"Add it to itself" in site["notebooks/homework.py"] == site["files/homework.py"]


def test_a_solution_that_cannot_be_withheld_stops_the_build(teach, tmp_path):
    (tmp_path / "homework.py").write_text(OWN_EXERCISES, encoding="utf-8")
    save(tmp_path / "a.ipynb", code("__import__('home' + 'work')"))
    with pytest.raises(ValueError, match="would publish the solution of double"):
        build(tmp_path, tmp_path / "site")


def test_a_failing_cell_is_named_and_stops_an_endless_lesson(teach, tmp_path):
    save(tmp_path / "a.ipynb", text("# A"), code("1 / 0"))
    save(tmp_path / "b.ipynb", code("while True: pass"))
    with pytest.raises(ValueError, match=r"a\.ipynb: cell 2 \(1 / 0\) raised ZeroDivisionError"):
        build(tmp_path, tmp_path / "site", None)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("folder", "out", "exercises", "message"),
    [
        ("notebooks", "notebooks", None, "holds the lessons themselves"),
        ("notebooks", "notebooks/..", None, "holds the lessons themselves"),
        ("notebooks", "web", None, "index.html is in the way"),
        ("notebooks", "web/index.html", None, "index.html is in the way"),
        ("notebooks", "site", "none.py", "none.py is not a file"),
        ("none", "site", None, "is not a folder"),
        ("web", "site", None, "no .ipynb file"),
    ],
)
def test_mistakes_are_refused_at_once(teach, tmp_path, folder, out, exercises, message):
    save(tmp_path / "notebooks" / "a.ipynb", code("1 / 0"))
    (tmp_path / "web").mkdir()
    (tmp_path / "web" / "index.html").write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=message):
        build(tmp_path / folder, tmp_path / out, exercises and tmp_path / exercises)
    assert contents(tmp_path) == before


def test_a_missing_extra_is_explained(monkeypatch, tmp_path):
    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(import_module("gdtools.publishing.build"), "distribution", absent)
    with pytest.raises(ValueError, match="--extra teach"):
        build(tmp_path, tmp_path / "site", None)


@pytest.mark.parametrize("source", ["https://example.invalid/a.png", "none.png", "../outside.png"])
def test_a_picture_from_elsewhere_is_refused(tmp_path, source):
    (tmp_path / "outside.png").touch()
    with pytest.raises(ValueError, match="cell 3 shows .* not in the lessons' folder"):
        Site(tmp_path / "lessons", {}).resolve_links(f'<img src="{source}">', "cell 3")


def test_a_dead_link_is_reported_and_becomes_text(tmp_path, capsys):
    assert Site(tmp_path, {}).resolve_links('<a href="gone.ipynb">on</a>', "cell 3") == "on"
    assert "cell 3 links to gone.ipynb" in capsys.readouterr().err


def test_rebuild_removes_its_own_stale_files_and_nothing_else(tmp_path):
    OutputFolder(tmp_path, "build").write(
        {"a/old": b"1", "b/old": b"2", "b/edited": b"3", "index": b"4"}
    )
    (tmp_path / "b" / "edited").write_bytes(b"work")
    (tmp_path / "b" / "copy").write_bytes(b"2")
    OutputFolder(tmp_path, "build").write({"b/new": b"2", "index": b"5"})
    left = contents(tmp_path)
    del left[".gdcourse-build.json"]
    assert left == {"b/edited": b"work", "b/copy": b"2", "b/new": b"2", "index": b"5"}
    assert not (tmp_path / "a").exists()


def test_rebuild_does_not_overwrite_work_done_in_a_download(tmp_path):
    OutputFolder(tmp_path, "build").write({"index": b"1", "a.ipynb": b"2"})
    (tmp_path / "a.ipynb").write_bytes(b"work")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="a.ipynb is in the way"):
        OutputFolder(tmp_path, "build").write({"index": b"3", "a.ipynb": b"2"})
    assert contents(tmp_path) == before


def test_an_interrupted_build_does_not_block_the_next(tmp_path, monkeypatch):
    put = OutputFolder._write_file

    def until_b(out, name, content):
        if name == "b":
            raise KeyboardInterrupt
        put(out, name, content)

    OutputFolder(tmp_path, "build").write({"a": b"1", "b": b"2"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(OutputFolder, "_write_file", until_b)
        OutputFolder(tmp_path, "build").write({"a": b"3", "b": b"4"})
    OutputFolder(tmp_path, "build").write({"a": b"5"})
    assert contents(tmp_path).keys() == {"a", ".gdcourse-build.json"}


TEX = st.lists(st.sampled_from([*"a|*_<>&[]", r"\|", r"\\", r"\{", r"\$", " b "]), min_size=1)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(tex=TEX.map("".join))
@pytest.mark.parametrize(
    "place",
    [
        "*It* is $@$ and $x_1$.",
        "| a | b |\n|---|---|\n| $@$ | 2 |",
        "> Quoted\n> $$@$$",
        "<details><summary>Why?</summary> As $@$. </details>",
        "`$` and \\$5\n\n```\n$\n```\n\n$$@$$",
    ],
)
def test_any_formula_reaches_the_page_unchanged(teach, place, tex):
    assert soup(markup.markdown(place.replace("@", tex))).select_one(".math").text == tex


def test_formulas_may_span_lines_but_are_not_looked_for_in_code(teach):
    page = soup(markup.markdown("> So\n> $$\n> a\n> - b\n> $$\n\n    echo $A $B\n\n$5\n\nor $6"))
    assert [span.text.split() for span in page.select(".math")] == [["a", "-", "b"]]
    assert page.pre.text == "echo $A $B"


def dealt(*typed):
    lesson = [
        cells.RenderedCell(Markup(), Markup(html), kind, "<pre" not in html) for kind, html in typed
    ]
    return [
        (soup(slide.heading).text, [(k, soup(h).text) for k, h in slide.body], slide.notes)
        for slide in slides.make_slides(lesson, "Title")
    ]


def test_slide_types_are_followed():
    assert dealt(
        ("notes", "<p>first</p>"),
        ("slide", "<h2>A</h2><p>a</p>"),
        ("notes", "<p>said</p>"),
        ("-", "<p>b</p>"),
        ("skip", "<p>hidden</p>"),
        ("fragment", "<p>c</p>"),
        ("subslide", "<p>d</p>"),
        (None, "<p>e</p>"),
    ) == [
        ("Title", [], ["<p>first</p>"]),
        ("A", [("slide", "a"), ("-", "b"), ("fragment", "c")], ["<p>said</p>"]),
        ("A", [("subslide", "d"), ("-", "e")], []),
    ]


def test_cells_with_no_slide_type_are_split_by_heading_and_length():
    paragraph = f"<p>{'word ' * 60}</p>"
    deck = dealt((None, f"<h1>A</h1>{paragraph * 5}<h2>B</h2><p>b</p>"))
    assert [(heading, len(body)) for heading, body, _ in deck] == [
        ("A", 3),
        ("A", 2),
        ("B", 1),
    ]


def test_an_overflowing_slide_is_named(capsys):
    lesson = [
        cells.RenderedCell(Markup(), Markup(f"<h2>T</h2>{'<p>word</p>' * lines}"), "slide", True)
        for lines in (10, 13)
    ]
    slides.warn_of_overflow(slides.make_slides(lesson, "Title"), "a.ipynb")
    assert capsys.readouterr().err.splitlines() == [
        "a.ipynb: slide 2 (T) holds too much, and will scroll. Split it."
    ]


@pytest.mark.parametrize(
    ("source", "selector", "shown"),
    [
        ("See https://a.invalid/b.", "a[href='https://a.invalid/b']", "https://a.invalid/b"),
        (r"So \\(x_1\\) is", ".math", "x_1"),
        (r"So \\[x_1\\] is", ".display", "x_1"),
        ("So $$a\n+ b\n$$ is", ".display", "a\n+ b\n"),
        ("<pre>a *b*\n\n  $c$ <d></pre>", "pre", "a *b*\n\n  $c$ <d>"),
        ("```python\ndef f(): '$a-b$'\n```", "pre.code .k", "def"),
        ("```python\ndef f(): '$a-b$'\n```", "pre", "def f(): '$a-b$'"),
        ('<video controls src="a.mp4">old</video>', "video[controls]", "old"),
        ("<div><script>alert(1)</script></div>", "div", "<script>alert(1)</script>"),
    ],
)
def test_markdown_is_read_as_jupyter_reads_it(teach, source, selector, shown):
    assert soup(markup.markdown(source)).select_one(selector).text == shown


def test_a_teachers_formula_heading_video_and_downloaded_lesson(teach, tmp_path):
    lesson = [text("# On $\\alpha$\n\n## $\\nabla J$\n\n<video controls src='a.mp4'></video>")]
    save(tmp_path / "a.ipynb", code("find_the_helper()", tags=["set-up"]), *lesson)
    (tmp_path / "a.mp4").write_bytes(b"film")
    build(tmp_path, tmp_path / "site", url="https://a.invalid/book")
    site = contents(tmp_path / "site")
    page = soup(site["lessons/a.html"])
    assert page.title.text == "On α" and page.select_one("nav ul ul a").text == "∇ J"
    assert site[page.video["src"][3:]] == b"film"
    first, _ = nbformat.reads(site["notebooks/a.ipynb"].decode(), 4).cells
    assert "https://a.invalid/book/notebooks/gdcourse.zip" in first.source

    save(tmp_path / "a.ipynb", text("# Another"))
    build(tmp_path, tmp_path / "site")
    pages = [site["search.html"], (tmp_path / "site/search.html").read_bytes()]
    assert len({soup(each).select_one("[src*=passages]")["src"] for each in pages}) == 2


def test_live_says_at_once_that_npm_is_missing(teach, tmp_path, monkeypatch):
    save(tmp_path / "a.ipynb", code("1 / 0"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ValueError, match="--live needs npm"):
        build(tmp_path, tmp_path / "site", live=True)
