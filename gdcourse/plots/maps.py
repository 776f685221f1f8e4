"""Plots whose axes are two parameters: contours and surfaces of a loss, paths and gradients."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.inputs import Array
from ..core.objectives import Function
from . import style
from .figures import panels, plot_function
from .style import Limits

_MARKER_BY_ROLE: dict[str, dict[str, Any]] = {
    "minimum": {"marker": "*", "color": style.MINIMUM, "markersize": 17, "zorder": 4},
    "truth": {"marker": "X", "color": style.TRUTH, "markersize": 13, "zorder": 5},
    "point": {"marker": "o", "color": style.PATH, "markersize": 11, "zorder": 6},
}


def _evaluate_on_grid(
    objective: Any, xlim: Limits, ylim: Limits, size: int
) -> tuple[Array, Array, Array]:
    """Return the x, y and objective's value at each point of a `size` by `size` grid."""
    if not hasattr(objective, "values"):
        objective = Function(objective)
    x, y = np.meshgrid(np.linspace(*xlim, size), np.linspace(*ylim, size))
    return x, y, objective.values(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)


def _contour_levels(values: Array) -> list[float]:
    """Choose contour levels: rounded quantiles of `values`, so that contours cover the plot."""
    quantiles = np.quantile(values, np.linspace(0.1, 0.95, 8) ** 2)
    gaps = np.diff(quantiles, prepend=values.min())
    return sorted(
        {
            round(level, -int(np.floor(np.log10(gap / 2))))
            for level, gap in zip(quantiles, gaps)
            if gap
        }
    )


@plot_function
def contour_map(
    objective: Any,
    xlim: Limits,
    ylim: Limits,
    *,
    paths: Mapping[str, Any] | None = None,
    minimum: Any = None,
    truth: Any = None,
    levels: Any = None,
    numbered: bool = True,
    equal: bool = False,
    title: str = "",
    ax: Any = None,
) -> None:
    """Draw a contour plot of a loss or function of two parameters, darker where it is higher.

    `xlim` and `ylim` are the (lowest, highest) values of θ₀ and θ₁ to show. `paths` maps a name for
    the legend to a run's points, such as `trace.path`. `minimum` and `truth` are points to mark.
    `levels` lists the values at which to draw contours, and `numbered` writes the value on every
    second one. `equal=True` gives both axes the same scale, so that angles are not distorted.
    """
    x, y, values = _evaluate_on_grid(objective, xlim, ylim, 120)
    levels = _contour_levels(values) if levels is None else list(levels)
    if len(levels) > 1:  # A constant function has no contours.
        colors = style.LOSS_COLORMAP(np.linspace(0, 1, len(levels) + 1))
        ax.contourf(x, y, values, levels, colors=colors, extend="both")
        lines = ax.contour(x, y, values, levels, colors=style.CONTOUR, linewidths=0.7)
        if numbered:
            ax.clabel(
                lines, levels[1::2], fmt="{:,.7g}".format, fontsize=11, colors=style.FOREGROUND
            )
    ax.set(xlim=xlim, ylim=ylim, aspect="equal" if equal else "auto")
    style.set_labels(ax, "θ₀", "θ₁", title)
    for series, (name, points) in enumerate((paths or {}).items()):
        path(points, name, series=series, ax=ax)
    if minimum is not None:
        mark(minimum, "minimum", role="minimum", ax=ax)
    if truth is not None:
        mark(truth, "true value", role="truth", ax=ax)


@plot_function
def _surface(objective: Any, xlim: Limits, ylim: Limits, zlabel: str, *, ax: Any) -> None:
    x, y, values = _evaluate_on_grid(objective, xlim, ylim, 25)
    ax.plot_surface(x, y, values, cmap=style.LOSS_COLORMAP, edgecolor=style.CONTOUR, linewidth=0.3)
    ax.locator_params(nbins=4)
    ax.set_box_aspect(None, zoom=0.95)
    style.set_labels(ax, "θ₀", "θ₁")
    ax.xaxis.labelpad = ax.yaxis.labelpad = 10
    ax.set_zlabel(zlabel)


def surface(
    objective: Any, xlim: Limits, ylim: Limits, *, height: str = "J", ax: Any = None
) -> Any:
    """Draw a 3D surface plot of a loss or function of two parameters.

    `xlim` and `ylim` are the (lowest, highest) values of θ₀ and θ₁ to show. `height` is the label
    of the vertical axis.
    """
    return _surface(objective, xlim, ylim, height, ax=ax or panels(solid=True)[0])


@plot_function
def path(points: Any, label: str = "path", *, series: int = 0, ax: Any = None) -> None:
    """Draw the path of a run as a line, with a ring at its start.

    `points` has one (θ₀, θ₁) row for each point, as `trace.path` has. Up to 200 steps, each gets a
    marker. `label` names the path in the legend, and `series` (0, 1, ...) chooses its colour.
    """
    x, y = np.asarray(points, dtype=float).T
    color = style.SERIES[series % len(style.SERIES)]["color"]
    marker = style.SERIES_MARKERS[series % len(style.SERIES)] if len(x) <= 201 else ""
    ax.plot(x, y, color=color, linewidth=1.6, marker=marker, markersize=4, label=label, zorder=4.5)
    ax.plot(x[0], y[0], "o", color=color, markerfacecolor="white", markersize=9, zorder=4.6)


@plot_function
def mark(point: Any, label: str, *, role: str = "point", ax: Any = None) -> None:
    """Draw a marker at the (x, y) `point`, named `label` in the legend.

    `role` chooses the marker: a dot for "point", a star for "minimum" or a cross for "truth".
    """
    ax.plot(*point, linestyle="", markeredgecolor="white", label=label, **_MARKER_BY_ROLE[role])


@plot_function
def arrows(points: Any, vectors: Any, label: str = "gradient", *, ax: Any = None) -> None:
    """Draw each of the `vectors` as an arrow that starts at the matching one of the `points`.

    Give one (x, y) pair for each, or arrays with a row for each arrow. An arrow ends at
    point + vector. `label` names the arrows in the legend.
    """
    tails, components = np.atleast_2d(points).T, np.atleast_2d(vectors).T
    in_data_units = {"angles": "xy", "scale_units": "xy", "scale": 1}
    look = {"color": style.GRADIENT, "edgecolor": "black", "linewidth": 0.5, "zorder": 5}
    ax.quiver(*tails, *components, units="inches", width=0.04, label=label, **in_data_units, **look)


@plot_function
def cloud(gradients: Any, full: Any, *, reach: float, title: str = "", ax: Any = None) -> None:
    """Draw mini-batch gradients as dots, and the full gradient as an arrow from the origin.

    `gradients` has a row of two numbers for each batch, and `full` is the gradient on all the data.
    The axes extend a distance `reach` to each side of the arrow's tip.
    """
    dots = np.asarray(gradients).T
    ax.plot(*dots, ".", color=style.PATH, alpha=0.4, markeredgewidth=0, label="batch gradients")
    arrows([0, 0], full, "full gradient", ax=ax)
    xlim, ylim = [(middle - reach, middle + reach) for middle in full]
    ax.set(xlim=xlim, ylim=ylim, aspect="equal")
    style.set_labels(ax, "∂J/∂θ₀", "∂J/∂θ₁", title)


@plot_function
def basins(starts: Any, found: Any, *, ax: Any = None) -> None:
    """Draw starting points: a dot if descent from there finds the best minimum, or else a cross.

    `starts` has one (θ₀, θ₁) row for each start, and `found` has True or False for each.
    """
    starts, found = np.asarray(starts), np.asarray(found, dtype=bool)
    ax.plot(*starts[found].T, "o", color=style.TRUTH, markersize=7, label="finds the best fit")
    ax.plot(*starts[~found].T, "x", color=style.GUIDE, markersize=4, label="does not")
