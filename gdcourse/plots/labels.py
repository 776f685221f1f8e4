"""Text and arrows that annotate a plot."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.patheffects import withStroke

from . import style
from .figures import plot_function

Offset = tuple[float, float]


def add_text(ax: Any, text: str, point: Any, offset: Offset = (0, 0), **look: Any) -> Any:
    """Add text near `point`, with a white outline that keeps it legible over lines, and return it.

    `offset` is in typographic points, and `look` holds matplotlib text properties.
    """
    outline = [withStroke(linewidth=3, foreground="white")]
    defaults = {
        "ha": "center",
        "va": "center",
        "color": style.FOREGROUND,
        "zorder": 8,
        "path_effects": outline,
    }
    look = defaults | style.literal_text_properties(text) | look
    return ax.annotate(text, tuple(point), offset, textcoords="offset points", **look)


def add_arrow(ax: Any, tail: Any, head: Any, color: str = style.FOREGROUND, **look: Any) -> None:
    """Add an arrow from `tail` to `head`. `look` holds matplotlib's `arrowprops`."""
    defaults = {"arrowstyle": "-|>", "color": color, "linewidth": 1.8, "mutation_scale": 18}
    annotation = ax.annotate("", tuple(head), tuple(tail), arrowprops=defaults | look, zorder=5)
    # An arrow that leaves the panel is clipped at the edge. By default it would be hidden.
    annotation.set(annotation_clip=False, in_layout=False)
    annotation.arrow_patch.set_clip_box(ax.bbox)


@plot_function
def note(point: Any, text: str, offset: Offset = (30, 30), *, ax: Any = None) -> None:
    """Write `text` near the (x, y) `point`, with a thin line from the text to the point.

    `offset` is how far right and up the text goes, in units of 1/72 inch. With (0, 0), the text is
    centred on the point and has no line, which suits the name of a region.
    """
    connector = {"arrowstyle": "-", "color": style.FOREGROUND, "linewidth": 0.9, "shrinkB": 4}
    add_text(ax, text, point, offset, gid="label", arrowprops=connector if any(offset) else None)


@plot_function
def steps(
    points: Any, label: str = "steps", *, numbered: int = 0, series: int = 0, ax: Any = None
) -> None:
    """Draw a short run as dots, with an arrow from each one to the next.

    `points` has one (x, y) row for each dot, and `label` names them in the legend. The first
    `numbered` dots are numbered from 0. `series`, from 0 to 3, chooses the colour.
    """
    points, color = np.asarray(points, dtype=float), style.SERIES[series]["color"]
    ax.plot(*points.T, "o", color=color, label=label, zorder=5)
    for tail, head in pairwise(points):
        add_arrow(ax, tail, head, color, shrinkA=0, shrinkB=3)
    for number, point in enumerate(points[:numbered]):
        add_text(ax, str(number), point, (0, 14), color=color, fontweight="bold")
