"""Plots for classification: labelled points, predicted probabilities, and small images."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import ceil, isqrt
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ..core.inputs import Array
from ..datasets import Dataset
from . import style
from .figures import plot_function
from .labels import add_text

COLORS_AND_MARKERS = [(style.DATA, "o"), (style.FIT, "^"), (style.TRUTH, "s"), (style.PATH, "D")]
PROBABILITY_COLORMAP = LinearSegmentedColormap.from_list(
    "probability", ["#B4D5EA", "#FFFFFF", "#F6CDAD"]
)
SIGNED_COLORMAP = LinearSegmentedColormap.from_list("signed", [style.DATA, "#FFFFFF", style.FIT])


@plot_function
def classes(data: Dataset, names: Sequence[str] = (), *, title: str = "", ax: Any = None) -> None:
    """Draw a scatter plot of two features, with a different colour and marker for each class.

    `data.x` has two columns, and `data.y` holds class numbers from 0 to 3. `names` are the names
    of the classes for the legend, in that order.
    """
    most_classes = len(COLORS_AND_MARKERS)
    if data.x.shape[1:] != (2,) or not np.isin(data.y, range(most_classes)).all():
        raise ValueError(f"data must have two features, and classes from 0 to {most_classes - 1}")
    look = {"markeredgecolor": "white", "markeredgewidth": 0.4, "zorder": 3}
    for k in np.unique(data.y).astype(int):
        color, marker = COLORS_AND_MARKERS[k]
        name = names[k] if names else f"class {k}"
        ax.plot(*data.x[data.y == k].T, marker, color=color, label=name, **look)
    style.set_labels(ax, data.feature_names[0], data.feature_names[1], title)


@plot_function
def regions(probability: Callable[[Array], Any], *, ax: Any = None) -> None:
    """Shade a panel by the predicted probability of class 1, and draw the decision boundary.

    `probability(rows)` takes an array with two columns and returns a probability for each row.
    The boundary is where that is 1/2. Pass as `ax` the panel that `classes` returned.
    """
    left, right, bottom, top = ax.axis()
    x, y = np.meshgrid(np.linspace(left, right, 150), np.linspace(bottom, top, 150))
    h = np.reshape(probability(np.column_stack([x.ravel(), y.ravel()])), x.shape)
    ax.imshow(
        h,
        extent=(left, right, bottom, top),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="bilinear",
        cmap=PROBABILITY_COLORMAP,
        clim=(0, 1),
    )
    if h.min() < 0.5 < h.max():
        ax.contour(x, y, h, [0.5], colors=style.FOREGROUND, linewidths=1.8, zorder=3.5)
        ax.plot([], [], color=style.FOREGROUND, linewidth=1.8, label="decision boundary")


@plot_function
def images(
    rows: Any, titles: Sequence[Any] = (), *, columns: int = 5, title: str = "", ax: Any = None
) -> None:
    """Draw each of the `rows` as a square image: a row of 64 numbers becomes 8 × 8 pixels.

    The images go in a grid with `columns` columns, each under its entry in `titles`. They share
    one colour scale, from white at 0 to black. If any value is negative, as a weight can be,
    negative values are blue and positive ones are orange.
    """
    rows = np.atleast_2d(rows)
    side, columns = isqrt(rows.shape[1]), min(columns, len(rows))
    vmax = np.abs(rows).max() or 1
    if side**2 != rows.shape[1]:
        raise ValueError(f"each row must fill a square, as 64 does; got shape {rows.shape}")
    cmap, vmin = (SIGNED_COLORMAP, -vmax) if rows.min() < 0 else ("Greys", 0)
    x_spacing = 1.15  # Each image is 1 wide and 1 high.
    y_spacing = 1.5 if len(titles) else 1.15
    for k, row in enumerate(rows):
        x, y = x_spacing * (k % columns), -y_spacing * (k // columns)
        ax.imshow(
            row.reshape(side, side), extent=(x, x + 1, y - 1, y), cmap=cmap, clim=(vmin, vmax)
        )
        ax.fill([x, x + 1, x + 1, x], [y, y, y - 1, y - 1], fill=False, color=style.GUIDE, lw=0.6)
        if len(titles):
            add_text(ax, str(titles[k]), (x + 0.5, y), (0, 10), gid="label")
    bottom = -y_spacing * (ceil(len(rows) / columns) - 1) - 1.05
    style.hide_axes(ax, (-0.05, x_spacing * columns - 0.1), (bottom, y_spacing - 1.1), title)
