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

X, Y = 2, 1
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
FONT, SIZE = FontProperties(family="DejaVu Sans", weight="bold"), 12


def _forward(w: float) -> tuple[dict[str, float], list[tuple[str, str, float]]]:
    """Return each node's value, and the tape of (source, result, local slope)."""
    r = w * X - Y
    values = {"x": X, "w": w, "h": w * X, "y": Y, "r": r, "s": r**2, "p": w**2, "J": r**2 + w**2}
    arrows = ["wh", "xh", "hr", "yr", "rs", "wp", "sJ", "pJ"]
    local_slopes = [X, w, 1, -1, 2 * r, 2 * w, 1, 1]
    return values, [(arrow[0], arrow[1], local) for arrow, local in zip(arrows, local_slopes)]


def _written(number: float) -> str:
    return f"{round(number, 2):zg}".replace("-", "−")


@cache
def _glyph(character: str) -> Any:
    return TextPath((0, 0), character, SIZE, FONT)


@cache
def _outline(text: str) -> Path:
    """Return a number's outline in points, centred on zero."""
    glyphs, left = [], 0.0
    for glyph in map(_glyph, text):
        glyphs.append(Path(glyph.vertices + [left, 0], glyph.codes))
        left += glyph.vertices[:, 0].max() + 0.06 * SIZE
    whole: Any = Path.make_compound_path(*glyphs)
    return Path(whole.vertices - [left / 2, 0.36 * SIZE], whole.codes)


def _numbers(ax: Any, label: str, places: Any, color: str) -> Callable[[Iterable[str]], None]:
    """Make a pen that writes a number at each place. Outlines draw far quicker than text."""
    artist = PathCollection([], offsets=places, offset_transform=ax.transData)
    artist.set(facecolor=color, linewidth=0, zorder=9, animated=True, gid=label)
    artist.set_transform(Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans)
    ax.add_collection(artist, autolim=False)
    ax.plot([], [], linestyle="", marker="s", color=color, label=label)
    return lambda texts: artist.set_paths([_outline(text) for text in texts])


@explorer(
    step=steps(8, 3),
    w=slider(-1, 3, 0.1, 3),
    goal="finish the pass at a w where its two routes cancel.",
)
def backward_steps(left: Any, right: Any) -> Move:
    """Step backward through the graph of J = (w x − y)² + w², and watch the slopes collect."""
    left.get_gridspec().set_width_ratios([2.8, 1])
    arrows = [(source, result) for source, result, _ in _forward(0)[1]]
    boxes = {name: (x, y, f"{text:^9}\n\n") for name, (x, y, text) in NODES.items()}
    plots.flow(boxes, arrows, ax=left)
    places = {name: np.array(node[:2]) for name, node in NODES.items()}
    ends = np.array([[places[source], places[result]] for source, result in arrows])
    centres, is_level = np.array([*places.values()]), ends[:, 0, 1] == ends[:, 1, 1]
    falls = np.sign(ends[:, 0, 1] - ends[:, 1, 1])
    beside = np.column_stack([0.2 * falls, 0.07 + 0.06 * is_level])
    write_values = _numbers(left, "value", centres, style.FOREGROUND)
    write_locals = _numbers(left, "local slope", ends.mean(axis=1) + beside, style.DATA)
    write_slopes = _numbers(left, "slope so far", centres - [0, 0.18], style.FIT)
    current = pens.line(left, "this arrow", color=style.GRADIENT, linewidth=9, alpha=0.45)

    plots.function(lambda w: _forward(w)[0]["J"], (-1.5, 3.7), xlabel="w", ylabel="J", ax=right)
    line, point = pens.line(right, "_slope", color=style.FIT), pens.mark(right, "_w")

    def move(step: int, w: float) -> Reading:
        values, tape = _forward(w)
        slopes = dict.fromkeys(NODES, 0.0) | {"J": 1.0}
        text, arrow = "The slope at J is 1, and all the others start at 0.", np.empty((0, 2))
        for source, result, local in tape[::-1][:step]:
            before, arriving = slopes[source], slopes[result]
            slopes[source] += arriving * local
            terms = map(_written, (before, arriving, local, slopes[source]))
            text = "From {} back to {}: {} + {} × {} = {}.".format(result, source, *terms)
            arrow = places[source] + np.outer([0.4, 0.6], places[result] - places[source])
        write_values(map(_written, values.values()))
        write_locals(f"×{_written(local)}" for _, _, local in tape)
        write_slopes(map(_written, slopes.values()))
        current(arrow)
        line([(w + run, values["J"] + run * slopes["w"]) for run in (-1.2, 1.2)])
        point((w, values["J"]))
        finished = step == len(tape)
        state = "The pass is finished: the slope at w is" if finished else "So far w has collected"
        met = finished and abs(slopes["w"]) < 1e-9
        return Reading(f"{text}\n{state} {_written(slopes['w'])}.", met)

    return move
