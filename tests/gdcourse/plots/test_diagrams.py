import numpy as np
from matplotlib.colors import same_color

from gdcourse import plots
from gdcourse.plots import Block
from gdcourse.plots.diagrams import HIGHLIGHT_COLOR


def described(ax):
    return ax._repr_mimebundle_()[0]["text/plain"]


def arrows(ax):
    return [(text.xyann, text.xy) for text in ax.texts if not text.get_text()]


def test_a_note_points_at_its_place_and_stays_text():
    ax = plots.note((1, 2), r"$\nosuchcommand$", ax=plots.function(abs, (-3, 3)))
    assert ax.texts[-1].xy == (1, 2) and r"labelled: $\nosuchcommand$" in described(ax)


def test_steps_point_from_each_place_to_the_next():
    ax = plots.steps([[0, 0], [1, 2], [3, 1]], numbered=2)
    assert arrows(ax) == [((0, 0), (1, 2)), ((1, 2), (3, 1))]
    numbers = {text.get_text(): text.xy for text in ax.texts if text.get_text()}
    assert numbers == {"0": (0, 0), "1": (1, 2)}


def test_a_flow_joins_the_boxes_that_it_names():
    boxes = {"a": (0, 0, "first"), "b": (1, 0, "second"), "c": (1, 1, "third")}
    ax = plots.flow(boxes, [("a", "b", "on"), ("c", "a")], lit=["b"], title="loop")
    assert arrows(ax) == [((0, 0), (1, 0)), ((1, 1), (0, 0))]
    lit = [
        same_color(text.get_bbox_patch().get_facecolor(), HIGHLIGHT_COLOR) for text in ax.texts[:3]
    ]
    assert lit == [False, True, False]
    assert described(ax) == "loop: a picture\n  labelled: first; second; third; on"


def test_blocks_show_each_entry_in_its_row_and_column():
    X = np.array([[1, 2], [3, 4], [5, -6]])
    ax = plots.blocks(
        Block("X", X, lit=1), "@", Block("t", [7, 8], upright=True), Block("y", [9, 0])
    )
    at = {text.get_text(): text.xy for text in ax.texts}
    assert [at[entry] for entry in ("1", "2", "−6")] == [(0.5, 1), (1.5, 1), (1.5, -1)]
    assert at["7"][0] == at["8"][0] and at["9"][1] == at["0"][1]
    assert [
        i for i, cell in enumerate(ax.patches) if same_color(cell.get_facecolor(), HIGHLIGHT_COLOR)
    ] == [
        2,
        3,
    ]
    assert "X; (3, 2); t; (2,)" in described(ax)
