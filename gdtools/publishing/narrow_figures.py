"""Figures for a phone: the panels one above another. This runs inside a lesson's kernel."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any

from gdcourse.explorers.engine import Explorer, Move, Scene
from gdcourse.plots.figures import CourseFigure
from gdcourse.plots.style import styled

WIDTH = 5.6  # inches, at which a 12-point label has over 10 pixels on a phone of 390


def add_to_every_figure() -> None:
    """Have each of the course's figures carry its narrow form, in its output's metadata."""
    wide_only = CourseFigure.bundle

    def bundle(figure: CourseFigure) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = wide_only(figure)
        if unstack := _stack(figure):
            with styled():
                figure.savefig(file := BytesIO(), format="png", dpi=144)
            narrow = b64encode(file.getvalue()).decode()
            metadata["image/png"] |= {"narrow": narrow, "panels": len(figure.axes)}
            unstack()
        return data, metadata

    CourseFigure.bundle = bundle  # type: ignore[assignment]


def twin(explorer: Explorer) -> Explorer:
    """Make the same explorer, at the same settings, on a narrow figure."""
    other = Explorer(_NarrowScene(**vars(explorer.scene)))
    for name, value in explorer.settings.items():
        other.controls[name].value = value
    return other


class _NarrowScene(Scene):
    def stage(self) -> tuple[Any, Move]:
        figure, move = super().stage()
        _stack(figure)
        return figure, move


def _stack(figure: Any) -> Callable[[], None] | None:
    """Rearrange a figure, and return what puts it back. A diagram keeps its width."""
    places = {ax: ax.get_subplotspec() for ax in figure.axes if ax.get_subplotspec()}
    order = list(dict.fromkeys(places.values()))  # twin axes share a place
    if not order or (len(order) == 1 and not figure.axes[0].axison):
        return None
    size, grid = figure.get_size_inches(), figure.add_gridspec(len(order), 1, hspace=0.06)
    shares = (place.get_position(figure).width for ax, place in places.items() if not ax.axison)
    wide = max(WIDTH, 1.4 * size[0] * max(shares, default=0))  # with its margins
    tall = min(0.85 * size[1] / order[0].get_gridspec().nrows, WIDTH)
    figure.set_size_inches(wide, tall * len(order) + 0.7)
    for ax, place in places.items():
        ax.set_subplotspec(grid[order.index(place)])

    def unstack() -> None:
        figure.set_size_inches(size)
        for ax, place in places.items():
            ax.set_subplotspec(place)

    return unstack
