"""The colours, line styles and fonts that all of the course's figures share."""

from __future__ import annotations

from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

Limits = tuple[float, float]  # the two ends of an axis

# The colours differ in lightness as well as hue, and each role has its own marker or dash.
DATA = "#0072B2"
FIT = "#D55E00"
PATH = "#762A83"
GRADIENT = "#E69F00"
TRUTH = "#009E73"
MINIMUM = "#000000"
FOREGROUND = "#27394A"  # for text, outlines and lines that have none of the roles above
GUIDE = "#666666"  # for reference lines, and whatever else should attract less attention
CONTOUR = "#5B7488"
LOSS_COLORMAP = LinearSegmentedColormap.from_list("loss", ["#FFFFFF", "#93AEC4"])

FONT = "DejaVu Sans"

SERIES: list[dict[str, Any]] = [
    {"color": PATH, "linestyle": "-"},
    {"color": "#B8860B", "linestyle": (0, (5, 1))},
    {"color": "#1295C9", "linestyle": (0, (3, 1, 1, 1))},
    {"color": "#C2185B", "linestyle": (0, (1, 1))},
]
"""The colour and line style of the first, second, third and fourth line in a comparison."""

SERIES_MARKERS = ("o", "s", "D", "^")

_STYLE_SHEET = mpl.rc_params_from_file(
    Path(__file__).with_name("course.mplstyle"), use_default_template=False
)


def styled() -> AbstractContextManager[None]:
    """Apply the style sheet inside a `with` block, and restore the user's settings after it."""
    return mpl.rc_context(_STYLE_SHEET)


@cache
def _font_with(character: str) -> str:
    """Return the name of an installed font that has this character, preferring `FONT`."""
    fonts = sorted(
        font_manager.fontManager.ttflist,
        key=lambda font: (
            font.name != FONT,
            font.weight != 400,
            "Sans" not in font.name,
            font.name,
        ),
    )
    for font in fonts:
        # The "Last Resort" font claims to have every character, but draws each as a box.
        usable = "Last" not in font.name and font.style == "normal" and Path(font.fname).exists()
        if usable and font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return FONT


def literal_text_properties(text: str) -> dict[str, Any]:
    """Return the matplotlib text properties that show `text` exactly as it was typed.

    Dollar signs do not start a formula, and other scripts, such as Chinese, get a fallback font.
    """
    families = [FONT, *(_font_with(letter) for letter in text if not letter.isascii())]
    return {"parse_math": False, "fontfamily": list(dict.fromkeys(families))}


def set_labels(ax: Axes, xlabel: str, ylabel: str, title: str = "") -> None:
    """Set the labels of the x and y axes, and the title if there is one."""
    ax.set_xlabel(xlabel, **literal_text_properties(xlabel))
    ax.set_ylabel(ylabel, **literal_text_properties(ylabel))
    if title:
        ax.set_title(title, **literal_text_properties(title))


def hide_axes(ax: Axes, xlim: Limits, ylim: Limits, title: str) -> None:
    """Set the limits and the title of a diagram, and hide its x and y axes."""
    ax.set(xlim=xlim, ylim=ylim)
    ax.set_axis_off()
    set_labels(ax, "", "", title)
