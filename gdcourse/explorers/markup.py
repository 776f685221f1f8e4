"""An explorer's HTML: its read-out, and the fallback image shown when there is no kernel."""

from __future__ import annotations

import atexit
from base64 import b64encode
from html import escape
from importlib.resources import files
from typing import Any

from IPython.display import display

from .. import showing

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_WIDEST_LINE = "0000000 " * 12  # About as wide as 100 characters of text, a read-out's limit.


def goal_line(goal: str, met: bool) -> str:
    """Return the line of the read-out that states the goal, or "" if there is no goal."""
    if not goal:
        return ""
    return ("✓ Goal met: " if met else "Goal: ") + goal


def readout(text: str, goal: str, met: bool) -> str:
    """Return the read-out's HTML. It wraps in a narrow window, at one height for any `text`."""
    css = "background: #CCEBDF; color: black" if met else ""
    return (
        '<div style="line-height: 20px; white-space: pre-wrap; font-size: 14px">'
        + _with_fixed_size(f"{_WIDEST_LINE}\n{_WIDEST_LINE}", escape(text))
        + _with_fixed_size(
            f"<b>{escape(goal_line(goal, True))}</b>",
            f'<b style="{css}">{escape(goal_line(goal, met))}</b>',
        )
        + "</div>"
    )


def _with_fixed_size(longest: str, html: str) -> str:
    """Put `html` on top of an invisible `longest`, so that it always takes up that much space."""
    return (
        f'<div style="display: grid"><div style="grid-area: 1/1">{html}</div>'
        f'<div style="grid-area: 1/1; visibility: hidden">{longest}</div></div>'
    )


def mark_as_connected(box: Any) -> None:
    """Give an explorer's box the CSS class that hides the fallback image, until the kernel ends."""
    box.add_class("gd-explorer")
    # Jupyter marks a widget as disconnected when the kernel restarts, but not when it shuts down.
    atexit.register(box.remove_class, "gd-explorer")


def display_fallback_image(png: bytes, caption: str, width: int) -> None:
    """Display a hidden copy of an explorer's PNG just above the explorer.

    JupyterLab and Notebook save a widget's id but not the widget. When the notebook is reopened
    they show an error, and ignore the PNG in the same output. The CSS in fallback.html then shows
    this copy instead of the error. If that CSS is removed or matches nothing, it stays hidden.
    """
    request = getattr(showing.shell(), "parent_header", {}).get("content", {})
    if request.get("allow_stdin"):  # True in Jupyter, and False under nbval or `gdcourse refresh`.
        html = files(__package__).joinpath("fallback.html").read_text("utf-8") + (
            f'<div class="gd-fallback" hidden><div style="max-width: {width}px">'
            f'<img width="0" alt="{escape(caption)}" '
            f'src="data:image/png;base64,{b64encode(png).decode()}"></div></div>'
        )
        display({"text/html": html, "text/plain": ""}, raw=True)
