"""Line plots: functions and their tangents, loss curves, and any other lists of values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import style
from .figures import plot_function
from .maps import mark
from .style import Limits


@plot_function
def function(
    f: Callable[[float], float],
    xlim: Limits,
    *,
    xlabel: str = "θ",
    ylabel: str = "f",
    title: str = "",
    ax: Any = None,
) -> None:
    """Draw `f`, a function of one number, over the range `xlim`, which is (left, right).

    The axis limits are then fixed, so that what is drawn afterwards does not change them.
    """
    x = np.linspace(*xlim, 400)
    ax.plot(x, [f(value) for value in x], color=style.FOREGROUND)
    ax.set(xlim=xlim, ylim=ax.get_ylim())
    ax.grid(True)
    style.set_labels(ax, xlabel, ylabel, title)


@plot_function
def tangent(at: float, height: float, slope: float, *, ax: Any = None) -> None:
    """Draw a tangent: the line with this `slope` through the point x = `at`, y = `height`."""
    x = np.array(ax.get_xlim())
    ax.plot(x, height + slope * (x - at), color=style.GRADIENT, label="tangent")
    mark((at, height), "_touch", ax=ax)


@plot_function
def curves(
    x: Any,
    ys: Mapping[str, Any],
    xlabel: str,
    ylabel: str,
    *,
    log: str = "",
    dots: bool = False,
    theory: Mapping[str, Any] | None = None,
    at: Mapping[str, float] | None = None,
    ylim: Limits | None = None,
    title: str = "",
    ax: Any = None,
) -> None:
    """Draw a line for each entry of `ys`, which maps a name for the legend to a list of y values.

    `x` is one list for all the lines, a dict with a list for each name, or None for 0, 1, 2, ...
    `log` names the axes that get a log scale: "x", "y" or "xy". `dots=True` marks each point.
    `theory` adds up to three black reference lines: it maps a name to a list of y values, or to
    one number for a horizontal line. `at` adds up to three vertical lines: it maps a name to an x.
    `ylim` is the (bottom, top) of the y axis.
    """
    for series, (name, y) in enumerate(ys.items()):
        line_x = np.arange(len(y)) if x is None else x[name] if isinstance(x, Mapping) else x
        look = style.SERIES[series % len(style.SERIES)]
        direction_changes = np.count_nonzero(np.diff(np.sign(np.diff(y))))
        if direction_changes > 100:  # Dashes cannot be made out on so noisy a line.
            look = {**look, "linestyle": "-", "linewidth": 0.8}
        marker = style.SERIES_MARKERS[series % len(style.SERIES)] if dots else ""
        ax.plot(line_x, y, marker=marker, label=name, **look)
    for (name, y), linestyle in zip((theory or {}).items(), ["--", ":", "-."], strict=False):
        look = {"color": "black", "linestyle": linestyle, "linewidth": 1.4, "label": name}
        if np.ndim(y):
            ax.plot(np.arange(len(y)) if x is None else x, y, **look)
        else:
            ax.axhline(y, **look)
    for (name, position), linestyle in zip((at or {}).items(), [":", "-.", "--"], strict=False):
        ax.axvline(position, color=style.GUIDE, linestyle=linestyle, linewidth=1.8, label=name)
    ax.set(**{f"{axis}scale": "log" for axis in log})
    if x is None and "x" not in log:
        ax.locator_params(axis="x", integer=True, nbins=6)
    if ylim:
        ax.set_ylim(ylim)
    ax.grid(True)
    style.set_labels(ax, xlabel, ylabel, title)


def losses(runs: Mapping[str, Any], *, minimum: float | None = None, **options: Any) -> Any:
    """Draw the loss J against the step number, on a log scale, with a line for each run.

    `runs` maps a name for the legend to a run's losses, such as `trace.losses`. If `minimum`, the
    lowest possible J, is given, it is subtracted from them. Other `options` go to `curves`.
    """
    ys = {name: np.asarray(values) - (minimum or 0) for name, values in runs.items()}
    ylabel = "J" if minimum is None else "J above its minimum"
    return curves(None, ys, "step", ylabel, **{"log": "y", **options})
