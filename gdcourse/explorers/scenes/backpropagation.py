"""Lesson 12: a backward pass, one arrow at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ... import plots
from ...plots import style
from .. import pens
from ..controls import slider, steps
from ..engine import Move, Reading, explorer

X, Y = 2, 1  # the only data point
# Each node's position in the diagram, and its text.
NODES = {
    "x": (0, 2.2, "x"),
    "w": (0, 0, "w"),
    "h": (1, 1.1, "h = w · x"),
    "y": (1.4, 2.2, "y"),
    "r": (2.4, 1.1, "r = h − y"),
    "s": (3.8, 1.1, "s = r²"),
    "p": (2.4, 0, "p = w²"),
    "J": (4.8, 0, "J = s + p"),
}
BOLD_FONT, FONT_SIZE = FontProperties(family=style.FONT, weight="bold"), 12


def _forward(w: float) -> tuple[dict[str, float], list[tuple[str, str, float]]]:
    """Return each node's value, and a (source, result, local derivative) for each arrow."""
    r = w * X - Y
    values = {"x": X, "w": w, "h": w * X, "y": Y, "r": r, "s": r**2, "p": w**2, "J": r**2 + w**2}
    arrows = ["wh", "xh", "hr", "yr", "rs", "wp", "sJ", "pJ"]  # "wh" goes from w to h.
    local_derivatives = [X, w, 1, -1, 2 * r, 2 * w, 1, 1]
    tape = [(arrow[0], arrow[1], local) for arrow, local in zip(arrows, local_derivatives)]
    return values, tape


def _format_number(number: float) -> str:
    return f"{round(number, 2):zg}".replace("-", "−")


@cache
def _character_outline(character: str) -> Any:
    return TextPath((0, 0), character, FONT_SIZE, BOLD_FONT)


@cache
def _text_outline(text: str) -> Path:
    """Return the outline of `text` as a matplotlib Path, centred on (0, 0), in 1/72 inch."""
    glyphs, left = [], 0.0
    for glyph in map(_character_outline, text):
        glyphs.append(Path(glyph.vertices + [left, 0], glyph.codes))
        left += glyph.vertices[:, 0].max() + 0.06 * FONT_SIZE
    outline: Any = Path.make_compound_path(*glyphs)
    return Path(outline.vertices - [left / 2, 0.36 * FONT_SIZE], outline.codes)


def _number_pen(ax: Any, label: str, positions: Any, color: str) -> Callable[[Iterable[str]], None]:
    """Return a pen that takes a formatted number for each of the `positions`, and writes it.

    It fills in the outlines of the characters, which is far quicker than drawing Text artists.
    """
    artist = PathCollection([], offsets=positions, offset_transform=ax.transData)
    artist.set(facecolor=color, linewidth=0, zorder=9, animated=True, gid=label)
    artist.set_transform(Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans)
    ax.add_collection(artist, autolim=False)
    ax.plot([], [], linestyle="", marker="s", color=color, label=label)  # for the legend
    return lambda texts: artist.set_paths([_text_outline(text) for text in texts])


@explorer(
    step=steps(8, 3),
    w=slider(-1, 3, 0.1, 3),
    goal="finish the pass at a w where its two routes cancel.",
)
def backward_steps(left: Any, right: Any) -> Move:
    """Show a backward pass through the graph of J = (w x − y)² + w², with x = 2 and y = 1.

    Left: each node's value and gradient so far, and each arrow's local derivative. Right: J against
    w, and a line whose slope is w's gradient so far. `step` is how many arrows have been processed.
    """
    left.get_gridspec().set_width_ratios([2.8, 1])
    arrows = [(source, result) for source, result, _ in _forward(0)[1]]
    boxes = {name: (x, y, f"{text:^9}\n\n") for name, (x, y, text) in NODES.items()}
    plots.flow(boxes, arrows, ax=left)
    positions = {name: np.array(node[:2]) for name, node in NODES.items()}
    ends = np.array([[positions[source], positions[result]] for source, result in arrows])
    centres, is_horizontal = np.array([*positions.values()]), ends[:, 0, 1] == ends[:, 1, 1]
    goes_down = np.sign(ends[:, 0, 1] - ends[:, 1, 1])  # 1 for down, -1 for up, or else 0
    label_offsets = np.column_stack([0.2 * goes_down, 0.07 + 0.06 * is_horizontal])
    write_values = _number_pen(left, "value", centres, style.FOREGROUND)
    write_local_derivatives = _number_pen(
        left, "local slope", ends.mean(axis=1) + label_offsets, style.DATA
    )
    write_gradients = _number_pen(left, "slope so far", centres - [0, 0.18], style.FIT)
    highlight = pens.line(left, "this arrow", color=style.GRADIENT, linewidth=9, alpha=0.45)

    plots.function(lambda w: _forward(w)[0]["J"], (-1.5, 3.7), xlabel="w", ylabel="J", ax=right)
    line, point = pens.line(right, "_slope", color=style.FIT), pens.mark(right, "_w")

    def move(step: int, w: float) -> Reading:
        values, tape = _forward(w)
        gradients = dict.fromkeys(NODES, 0.0) | {"J": 1.0}
        text, arrow = "The slope at J is 1, and all the others start at 0.", np.empty((0, 2))
        for source, result, local_derivative in tape[::-1][:step]:
            previous, upstream = gradients[source], gradients[result]
            gradients[source] += upstream * local_derivative
            terms = map(_format_number, (previous, upstream, local_derivative, gradients[source]))
            text = "From {} back to {}: {} + {} × {} = {}.".format(result, source, *terms)
            arrow = positions[source] + np.outer([0.4, 0.6], positions[result] - positions[source])
        write_values(map(_format_number, values.values()))
        write_local_derivatives(
            f"×{_format_number(local_derivative)}" for _, _, local_derivative in tape
        )
        write_gradients(map(_format_number, gradients.values()))
        highlight(arrow)
        line([(w + dw, values["J"] + dw * gradients["w"]) for dw in (-1.2, 1.2)])
        point((w, values["J"]))
        finished = step == len(tape)
        state = "The pass is finished: the slope at w is" if finished else "So far w has collected"
        met = finished and abs(gradients["w"]) < 1e-9
        return Reading(f"{text}\n{state} {_format_number(gradients['w'])}.", met)

    return move
