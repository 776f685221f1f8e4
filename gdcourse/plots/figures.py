"""The course's Figure and Axes classes, which a notebook displays once and with one legend."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from io import BytesIO
from math import ceil
from typing import Any, ParamSpec

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

from .. import showing
from .describe import describe
from .style import literal_text_properties, styled

P = ParamSpec("P")
SCREEN_DPI = 80  # how many pixels of the page an inch of a figure takes


class CourseFigure(Figure):
    """A figure in the course's style, whose legend is rebuilt each time that it is drawn."""

    was_shown = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["layout"] = "constrained"
        with styled():
            super().__init__(*args, **kwargs)

    def _add_legend(self, renderer: Any) -> None:
        """Put one legend below all the panels, in the fewest rows that fit the figure's width."""
        self.legends.clear()
        entries = _legend_entries(ax for ax in self.axes if not ax.get_legend())
        column_counts = (ceil(len(entries) / rows) for rows in range(1, len(entries) + 1))
        for columns in dict.fromkeys(column_counts):
            self.legends.clear()
            legend = self.legend(
                entries.values(), entries, loc="outside lower center", ncols=columns
            )
            _show_labels_literally(legend)
            if legend.get_window_extent(renderer).width <= self.bbox.width:
                break

    def draw(self, renderer: Any) -> None:
        with styled():
            self._add_legend(renderer)
            super().draw(renderer)

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the figure's MIME bundle: the PNG and description to display, and their metadata.

        The figure then counts as shown, so that the end of the cell does not display it again.
        """
        showing.mark_shown(self)
        if self.canvas.manager:
            sys.modules["matplotlib.pyplot"].close(self)
        self.was_shown, png = True, BytesIO()
        with styled():
            self.savefig(png, format="png", dpi=144, metadata={"Software": None})
        data = {"image/png": png.getvalue(), "text/plain": describe(self)}
        return data, {"image/png": {"width": round(self.get_figwidth() * SCREEN_DPI)}}

    def _ipython_display_(self) -> None:
        """Display the figure. IPython tries this before its own formatter for figures."""
        from IPython.display import display

        data, metadata = self.bundle()
        display(data, metadata=metadata, raw=True)


class _DisplaysItsFigure:
    figure: Any

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.figure.bundle()


class Panel(_DisplaysItsFigure, Axes):
    """A matplotlib Axes that displays its whole figure when it is a cell's last line."""


class Panel3D(_DisplaysItsFigure, Axes3D):
    """A matplotlib Axes3D that displays its whole figure when it is a cell's last line."""


def panels(count: int = 1, *, solid: bool = False) -> list[Any]:
    """Make a figure with `count` empty panels, and return them as a list of matplotlib Axes.

    Up to four panels go in one row, and more go in rows of three. With `solid=True`, the first
    panel is 3D, as `surface` and `plane` need.
    """
    if not (showing.shell() or "matplotlib.pyplot" in sys.modules):
        return add_panels(CourseFigure(), count, solid)
    # A figure that pyplot makes is displayed at `plt.show()`, or else at the end of the cell.
    from matplotlib import pyplot

    return add_panels(pyplot.figure(FigureClass=CourseFigure), count, solid)


def add_panels(figure: Figure, count: int, first_is_3d: bool = False) -> list[Any]:
    """Set an empty figure's size, add `count` panels to it, and return them."""
    columns, rows = (count, 1) if count <= 4 else (3, ceil(count / 3))
    width, height = [(7.2, 4.6), (10.5, 4.6), (11.5, 4.2), (11.5, 3.8)][columns - 1]
    figure.set_size_inches(width, height * rows + 0.6 * first_is_3d)
    axes_classes = [Panel3D if first_is_3d else Panel, *[Panel] * (count - 1)]
    with styled():
        return [
            figure.add_subplot(rows, columns, number, axes_class=axes_class)
            for number, axes_class in enumerate(axes_classes, 1)
        ]


def _legend_entries(axes: Iterable[Axes]) -> dict[str, Any]:
    """Return the first artist with each label, or nothing if the only label is "data"."""
    entries: dict[str, Any] = {}
    for ax in axes:
        for handle, label in zip(*ax.get_legend_handles_labels()):
            entries.setdefault(label, handle)
    return entries if entries.keys() - {"data"} else {}


def _show_labels_literally(legend: Any) -> None:
    for text in legend.texts:
        text.set(**literal_text_properties(text.get_text()))


def plot_function(draw: Callable[P, Any]) -> Callable[P, Any]:
    """Decorate `draw` to use the course's style, make an `ax` if none is given, and return it."""

    @wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> Any:
        ax: Any = kwargs.get("ax") or panels()[0]
        kwargs["ax"] = ax
        with styled():
            draw(*args, **kwargs)
            if not isinstance(ax.figure, CourseFigure):
                if entries := _legend_entries([ax]):
                    _show_labels_literally(ax.legend(entries.values(), entries))
            elif ax.figure.was_shown:  # in an earlier cell, so pyplot will not display it again
                showing.show_by_end_of_cell(ax.figure)
        return ax

    return wrapper
