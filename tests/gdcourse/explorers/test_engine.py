"""The explorer engine: pictures, sweeps, errors, and keeping to itself."""

import gc
import sys
from io import BytesIO

import matplotlib as mpl
import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

import gdcourse as gd
from gdcourse.explorers import Reading, controls, explorer, pens
from gdcourse.explorers.frames import DPI, isolated_style


def pixels(picture):
    return np.asarray(Image.open(BytesIO(picture)).convert("RGB"), dtype=int)


def still(shown):
    return shown._repr_mimebundle_()[0]["image/png"]


@pytest.fixture(scope="module")
def live():
    return gd.explorers.step_size()


@pytest.mark.parametrize("name", ["direction_dial", "feature_scale"])
def test_a_frame_is_what_a_full_redraw_would_give(name):
    moved = getattr(gd.explorers, name)()
    before = pixels(moved.image.value)
    next(iter(moved.controls.values())).value = 0.2 if name == "feature_scale" else 200
    redrawn = BytesIO()
    moved.figure.set_layout_engine("none")
    with isolated_style():
        moved.figure.savefig(redrawn, format="png", dpi=DPI)
    expected = pixels(redrawn.getvalue())
    assert (abs(pixels(moved.image.value) - expected) > 100).sum() < 100
    assert (abs(before - expected) > 100).sum() > 1000


def test_the_display_has_a_widget_a_captioned_still_and_fixed_text(live):
    live.controls["learning_rate"].value = 0.02
    data, metadata = live._repr_mimebundle_()
    assert set(data) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert data["text/plain"] == "Explorer step_size, with sliders for learning_rate, step"
    picture, frame = pixels(data["image/png"]), pixels(live.image.value)
    assert picture.shape[1] >= 1.5 * metadata["image/png"]["width"]
    assert abs(picture[-len(frame) :] - frame).mean() < 2
    live.controls["learning_rate"].value = 0.03
    assert (pixels(still(live))[: -len(frame)] != picture[: -len(frame)]).any()


def test_a_sweep_covers_the_main_control_and_leaves_the_explorer_as_it_was(live):
    before = live.settings, live.readout.value, still(live)
    captions, frames = zip(*live.sweep(5))
    assert (live.settings, live.readout.value, still(live)) == before
    assert len(set(frames)) == 5
    assert captions[0].startswith("learning rate = 0.003")
    assert captions[-1].startswith("learning rate = 0.6") and "diverged" in captions[-1]
    live.controls["learning_rate"].value = 0.6
    assert frames[-1] == live.image.value
    with pytest.raises(ValueError, match="frames must be a whole number"):
        live.sweep(0)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.tuples(st.floats(0.003, 0.6), st.integers(0, 60)), min_size=1, max_size=3))
def test_the_picture_depends_on_the_settings_alone(live, moves):
    seen = []
    for rate, step in [(0.1, 20), *moves, (0.1, 20)]:
        live.controls["learning_rate"].value, live.controls["step"].value = rate, step
        seen.append((bytes(live.image.value), live.readout.value))
    assert seen[0] == seen[-1]


def test_other_explorers_and_the_readers_settings_do_not_interfere():
    first = gd.explorers.step_size()
    expected = still(first)
    theirs = {"figure.dpi": 30, "axes.grid": True, "text.usetex": True, "lines.marker": "x"}
    with mpl.style.context("dark_background"), mpl.rc_context(theirs):
        before = dict(mpl.rcParams.copy())
        second = gd.explorers.step_size()
        assert still(second) == expected
        second.controls["learning_rate"].value = 0.5
        assert still(first) == expected != still(second)
        assert dict(mpl.rcParams.copy()) == before


@explorer(n=controls.choice([1, 2, 0], 1), goal="make <b>$n$</b> even.", panels=1)
def reciprocal(ax):
    point = pens.mark(ax, "point")

    def move(n):
        point([0, 1 / n])
        return Reading(f"<i>{n}</i>", n == 2)

    return move


def test_a_declared_explorer_keeps_text_as_text_and_shows_its_errors():
    own = reciprocal()
    assert "&lt;i&gt;1" in own.readout.value and "Goal: make &lt;b&gt;" in own.readout.value
    assert len(own.sweep(1)) == 1
    with pytest.raises(ZeroDivisionError):
        own.controls["n"].value = 0
    assert "Could not draw this: ZeroDivisionError" in own.readout.value
    own.controls["n"].value = 2
    assert '">✓ Goal met' in own.readout.value


def test_an_error_leaves_nothing_of_the_last_setting():
    own = reciprocal()
    own.figure.axes[0].set(xlim=(-1, 1), ylim=(0, 2))
    own.controls["n"].value = 2
    drawn = own.image.value
    with pytest.raises(ZeroDivisionError):
        own.sweep()
    assert own.image.value == drawn and own.reading.met
    with pytest.raises(ZeroDivisionError):
        own.controls["n"].value = 0
    assert own.image.value != drawn and not own.reading.met
    frame = pixels(own.image.value)
    assert abs(pixels(still(own))[-len(frame) :] - frame).max() < 100
    own.controls["n"].value = 2
    assert own.image.value == drawn


@pytest.mark.parametrize(
    ("control", "typed", "value", "shown"),
    [
        (controls.choice([1, 4, 64], 4), "64", 64, "64"),
        (controls.choice([1, 4, 64], 4), " 50 ", 64, "64"),
        (controls.choice([1, 4, 64], 4), "1e300", 64, "64"),
        (controls.slider(-1, 1, 0.05, 0.5), "−0.26", -0.25, "-0.25"),
        (controls.slider(-1, 1, 0.05, 0.5), "0.51", 0.5, "0.50"),
        (controls.log_slider(0.01, 1, 0.1), "-inf", 0.01, "0.01"),
        *((controls.steps(9, 3), text, 3, "3") for text in ["", "nan", "0,5", "six"]),
    ],
)
def test_a_typed_value_goes_to_the_nearest_notch(control, typed, value, shown):
    drawn = []
    slider, text_box, *_ = controls.slider_row(
        control, "n", lambda: drawn.append(slider.value)
    ).children
    start, text_box.value = slider.value, typed
    assert (slider.value, text_box.value) == (pytest.approx(value), shown)
    assert drawn == ([] if value == start else [slider.value])


def test_an_explorer_appears_once_from_any_line():
    explorers_per_cell = {
        "import gdcourse as gd; make = gd.explorers.tangent_line": 0,
        "make()": 1,
        "kept = make(); kept.controls['theta'].value = 1": 1,
        "for _ in 'ab': make()": 2,
        "display(make()); pass": 1,
        "frames = kept.sweep(2)": 0,
        "kept": 1,
    }
    ran = NotebookClient(new_notebook(cells=list(map(new_code_cell, explorers_per_cell)))).execute()
    for cell, count in zip(ran.cells, explorers_per_cell.values()):
        assert [output.data["text/plain"][:8] for output in cell.outputs] == ["Explorer"] * count


def test_a_thousand_moves_leak_no_memory(live):
    def move(times):
        for rate in np.geomspace(0.003, 0.6, times):
            live.controls["learning_rate"].value = rate
        gc.collect()
        return np.array([sys.getallocatedblocks(), psutil.Process().memory_info().rss])

    before = move(100)
    objects, size = move(1000) - before
    assert objects < 1000  # Less than one a move. Caches take about 600 as they fill.
    assert size < 20e6  # A thousand kept frames would be 100 MB.
