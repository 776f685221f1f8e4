"""Diagrams of a computation: boxes joined by arrows, and arrays as grids of cells."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from . import style
from .figures import plot_function
from .labels import add_arrow, add_text

FILL_COLOR, HIGHLIGHT_COLOR = "#E8F0F6", "#FBE3AE"
GAP = 0.35  # between two parts that `blocks` draws, in cell widths


@plot_function
def flow(
    boxes: Mapping[str, tuple[float, float, str]],
    arrows: Iterable[tuple[str, ...]],
    *,
    lit: Collection[str] = (),
    title: str = "",
    ax: Any = None,
) -> None:
    """Draw a flow chart: boxes of text, joined by arrows.

    `boxes` maps each box's name to (x, y, text). Each of the `arrows` is (from, to) or
    (from, to, label), where from and to are names of boxes. Two arrows in opposite directions are
    curved, so that they do not overlap. `lit` names the boxes to highlight.
    """
    patches = {}
    for name, (x, y, text) in boxes.items():
        facecolor = HIGHLIGHT_COLOR if name in lit else FILL_COLOR
        bbox = {"boxstyle": "round,pad=0.5", "facecolor": facecolor, "edgecolor": style.FOREGROUND}
        box = add_text(ax, text, (x, y), bbox=bbox, path_effects=[], gid="label", zorder=4)
        patches[name] = box.get_bbox_patch()
    labels = {(tail, head): "".join(label) for tail, head, *label in arrows}
    for (tail, head), label in labels.items():
        start, end = (np.array(boxes[name][:2], dtype=float) for name in (tail, head))
        bend = -0.2 * ((head, tail) in labels)  # An arrow is straight unless one comes back.
        ends = {"patchA": patches[tail], "patchB": patches[head]}
        add_arrow(ax, start, end, connectionstyle=f"arc3,rad={bend}", **ends)
        if label:
            sideways = bend * (end - start)[::-1] * [1, -1]
            add_text(ax, label, (start + end) / 2 + sideways, (0, 0 if bend else 12), gid="label")
    centres = np.array([(x, y) for x, y, _ in boxes.values()], dtype=float)
    low, high = centres.min(axis=0) - 0.5, centres.max(axis=0) + 0.5
    style.hide_axes(ax, (low[0], high[0]), (low[1], high[1]), title)


@dataclass(frozen=True)
class Block:
    """An array for `blocks` to draw, as a grid of its `values` with its `name` above.

    `lit` selects the cells to highlight, and `faint` the cells to draw in grey. Each is a NumPy
    index, such as `1`, `np.s_[:, 0]` or a mask. A 1D array is drawn as a row, or with
    `upright=True` as a column. Below the grid goes the `caption`, or else the array's shape.
    """

    name: str
    values: Any
    lit: Any = None
    faint: Any = None
    upright: bool = False
    caption: str = ""


@plot_function
def blocks(*parts: Block | str, title: str = "", ax: Any = None) -> None:
    """Draw arrays side by side as grids of numbers, to illustrate a matrix calculation.

    Each of the `parts`, from left to right, is a `Block` or a symbol such as "@" or "=".
    """
    left, most_rows = 0.0, 1
    for part in parts:
        if isinstance(part, str):
            add_text(ax, part, (left + 0.3, 0), fontsize=20)
            left += 0.6 + GAP
        else:
            rows, columns = _draw_block(ax, part, left)
            left, most_rows = left + columns + GAP, max(most_rows, rows)
    ax.set_aspect("equal")
    style.hide_axes(ax, (-GAP, left), (-most_rows / 2 - 0.8, most_rows / 2 + 0.8), title)


def _draw_block(ax: Any, block: Block, left: float) -> tuple[int, int]:
    """Draw a block with its left edge at x = `left`, and return its (rows, columns)."""
    values = np.asarray(block.values)
    rows, columns = (values.size, 1) if block.upright else np.atleast_2d(values).shape
    lit, faint = (np.zeros(values.shape, bool) for _ in range(2))
    for mask, index in (lit, block.lit), (faint, block.faint):
        if index is not None:
            mask[index] = True
    for k, value in enumerate(values.flat):
        x, y = left + k % columns, rows / 2 - k // columns - 1
        facecolor = HIGHLIGHT_COLOR if lit.flat[k] else "white" if faint.flat[k] else FILL_COLOR
        color, linestyle = (style.GUIDE, ":") if faint.flat[k] else (style.FOREGROUND, "-")
        ax.add_patch(
            Rectangle((x, y), 1, 1, facecolor=facecolor, edgecolor=color, linestyle=linestyle)
        )
        text = str(value) if isinstance(value, str) else f"{value + 0:.3g}".replace("-", "−")
        add_text(ax, text, (x + 0.5, y + 0.5), color=color, path_effects=[])
    middle = left + columns / 2
    add_text(ax, block.name, (middle, rows / 2), (0, 14), fontweight="bold", gid="label")
    add_text(ax, block.caption or str(values.shape), (middle, -rows / 2), (0, -14), gid="label")
    return rows, columns
