"""Pens: functions that update the lines, markers and arrows that move in an explorer.

Each function here adds a matplotlib artist, such as a line, to the panel `ax`, and returns a pen.
Calling the pen gives that artist new data, which is far quicker than drawing a new one.

`label` names the artist in the legend, unless it starts with "_". `series`, from 0 to 3, chooses a
colour. `look` holds matplotlib line properties, such as `color`. A NaN leaves a gap in a line.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import plots
from ..core.models import Model, linear
from ..plots import style

Pen = Callable[[Any], None]
_NO_POINT = (np.nan, np.nan)  # Matplotlib draws nothing for it.


def hold(artist: Any) -> Pen:
    """Return a pen for `artist`, a line that is already plotted. The pen takes (x, y) points."""
    artist.set_animated(True)
    return lambda points: artist.set_data(*np.reshape(points, (-1, 2)).T)


def _artists_added_by(
    plot: Callable[..., Any], *arguments: Any, ax: Any, **options: Any
) -> list[Any]:
    """Call the function `plot` on `ax`, and return the artists that it added."""
    before = set(ax.get_children())
    plot(*arguments, ax=ax, **options)
    return [artist for artist in ax.get_children() if artist not in before]


def _hide_steps_out_of_view(ax: Any, points: Any) -> Any:
    """Replace a point by NaN if it and both of its neighbours are outside the axis limits.

    Otherwise a diverging run, which jumps from side to side, would cover the panel with lines.
    """
    inside = ((ax.viewLim.min <= points) & (points <= ax.viewLim.max)).all(axis=1)
    keep = np.convolve(inside, [1, 1, 1])[1:-1]
    return np.where(keep[:, None], points, np.nan)


def line(ax: Any, label: str, **look: Any) -> Pen:
    """Add a line. Its pen takes the (x, y) points to join."""
    return hold(*ax.plot([], [], label=label, **look))


def graph(ax: Any, label: str, series: int = 0, **look: Any) -> Callable[..., None]:
    """Add a line of values against the step number, with a dot on the last value.

    Its pen takes the values, and optionally `spacing`, the number of steps from one to the next.
    """
    look = style.SERIES[series] | look
    curve, last_point = line(ax, label, **look), line(ax, "", marker="o", color=look["color"])

    def pen(values: Any, spacing: int = 1) -> None:
        points = np.column_stack([np.arange(len(values)) * spacing, values])
        curve(_hide_steps_out_of_view(ax, points))
        last_point(points[-1])

    return pen


def mark(ax: Any, label: str, role: str = "point") -> Pen:
    """Add a marker, as `plots.mark` draws it for this `role`. Its pen takes one (x, y) point."""
    return hold(*_artists_added_by(plots.mark, _NO_POINT, label, role=role, ax=ax))


def path(ax: Any, label: str = "path", series: int = 0, *, dots: bool = True, **look: Any) -> Pen:
    """Add the path of a run, as `plots.path` draws it. Its pen takes the points of the run.

    With `dots=False`, only the last point has a marker.
    """
    path_line, start_marker = _artists_added_by(
        plots.path, [_NO_POINT], label, series=series, ax=ax
    )
    if not dots:
        look = {"markevery": slice(-1, None), "markersize": 7, **look}
    path_line.set(**look)
    line_pen, start_pen = hold(path_line), hold(start_marker)

    def pen(points: Any) -> None:
        line_pen(_hide_steps_out_of_view(ax, points))
        start_pen(points[0])

    return pen


def arrow(ax: Any, label: str) -> Callable[[Any, Any], None]:
    """Add an arrow, as `plots.arrows` draws it. Its pen takes a starting point and a vector."""
    [artist] = _artists_added_by(plots.arrows, [0, 0], [1, 1], label, ax=ax)
    artist.set_animated(True)

    def pen(point: Any, vector: Any) -> None:
        artist.set_offsets([point])
        artist.set_UVC(*vector)

    return pen


def cloud(ax: Any, full: Any) -> Pen:
    """Add dots for mini-batch gradients and an arrow for the `full` one, as in `plots.cloud`.

    Its pen takes the mini-batch gradients, one in each row.
    """
    dots, full_arrow = _artists_added_by(plots.cloud, [_NO_POINT], full, reach=1, ax=ax)
    full_arrow.set_animated(True)  # Otherwise the dots would be drawn over it.
    return hold(dots)


def fit(ax: Any, label: str = "fit", model: Model = linear, **look: Any) -> Pen:
    """Add a line for the predictions of `model`, as `plots.hypothesis` draws it.

    Its pen takes one theta of length 2, or several, and draws a line for each.
    """
    [artist] = _artists_added_by(plots.hypothesis, model, _NO_POINT, label, ax=ax, **look)
    line_pen = hold(artist)
    x = np.append(artist.get_xdata(), np.nan)  # The NaN separates one theta's line from the next.

    def pen(thetas: Any) -> None:
        thetas = np.reshape(thetas, (-1, 2))
        line_pen([np.column_stack([x, model.predict(x, theta)]) for theta in thetas])

    return pen


def contours(ax: Any, radii: Any) -> Pen:
    """Add the contours of a quadratic whose minimum is at (0, 0). Its pen takes the Hessian.

    The contours are ellipses, and `radii` holds half the length of each one's longest axis.
    """
    line_pen = line(ax, "contours of J", color=style.CONTOUR, linewidth=0.7)
    angles = np.append(np.linspace(0, 2 * np.pi, 90), np.nan)
    circles = np.multiply.outer(radii, np.column_stack([np.cos(angles), np.sin(angles)]))

    def pen(hessian: Any) -> None:
        curvatures, directions = np.linalg.eigh(hessian)
        line_pen(circles * np.sqrt(curvatures[0] / curvatures) @ directions.T)

    return pen
