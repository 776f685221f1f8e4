"""Describe a figure in text, for screen readers and for nbval, which does not compare images."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def _format_coordinate(value: float, limits: tuple[float, float], scale: str) -> str:
    """Round a coordinate to what can be read off its axis, so that rounding errors do not show."""
    low, high = sorted(limits)
    if not low <= value <= high:
        return "off the scale"
    # Adding 0 turns -0.0 into 0.0.
    if scale == "log":
        return f"about 1e{np.log10(value).round() + 0:.0f}"
    decimals = 2 - int(np.floor(np.log10(high - low)))
    return f"{round(value, decimals) + 0:g}"


def _describe_panel(ax: Axes) -> list[str]:
    title = f"{ax.get_title()}: " if ax.get_title() else ""
    has_axes = ax.axison or ax.name == "3d"
    subject = f"{ax.get_ylabel()} against {ax.get_xlabel()}" if has_axes else "a picture"
    description = [title + subject]
    for line in ax.lines:
        name, points = str(line.get_label()), np.asarray(line.get_xydata())
        if name.startswith("_") or ax.name == "3d" or len(points) == 0:
            continue
        if line.get_transform() is not ax.transData:  # It comes from axhline or axvline.
            description.append(f"  {name}")
            continue
        first, last = (
            f"({_format_coordinate(x, ax.get_xlim(), ax.get_xscale())}, "
            f"{_format_coordinate(y, ax.get_ylim(), ax.get_yscale())})"
            for x, y in points[[0, -1]]
        )
        description.append(
            f"  {name}: at {first}" if first == last else f"  {name}: {first} to {last}"
        )
    if labels := [text.get_text() for text in ax.texts if text.get_gid() == "label"]:
        description.append(f"  labelled: {'; '.join(labels)}".replace("\n", " "))
    return description


def describe(figure: Figure) -> str:
    """List each panel's title and axis labels, the ends of its named lines, and its annotations."""
    return "\n".join(text for ax in figure.axes for text in _describe_panel(ax))
