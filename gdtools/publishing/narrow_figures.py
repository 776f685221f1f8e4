"""Narrow versions of figures for phones, with panels stacked. This runs in a lesson's kernel."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any

from gdcourse.explorers.engine import Explorer, Move, Scene
from gdcourse.plots.figures import CourseFigure
from gdcourse.plots.style import styled

WIDTH = 5.6  # inches, so that 12-point text is over 10 px high on a 390 px screen


def add_to_every_figure() -> None:
    """Patch `CourseFigure` to add a narrow version of each figure to its output's metadata."""
    original_bundle = CourseFigure.bundle

    def bundle(figure: CourseFigure) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = original_bundle(figure)
        if unstack := _stack_panels(figure):
            with styled():
                figure.savefig(file := BytesIO(), format="png", dpi=144)
            narrow = b64encode(file.getvalue()).decode()
            metadata["image/png"] |= {"narrow": narrow, "panels": len(figure.axes)}
            unstack()
        return data, metadata

    CourseFigure.bundle = bundle  # type: ignore[assignment]


def narrow_copy(explorer: Explorer) -> Explorer:
    """Return a copy of the explorer, with the same settings and a narrow figure."""
    other = Explorer(_NarrowScene(**vars(explorer.scene)))
    for name, value in explorer.settings.items():
        other.controls[name].value = value
    return other


class _NarrowScene(Scene):
    def stage(self) -> tuple[Any, Move]:
        figure, move = super().stage()
        _stack_panels(figure)
        return figure, move


def _stack_panels(figure: Any) -> Callable[[], None] | None:
    """Stack a figure's panels vertically, and return a function that undoes it.

    A diagram (a panel with no axes) keeps its width. Return None if there is nothing to stack.
    """
    specs = {ax: ax.get_subplotspec() for ax in figure.axes if ax.get_subplotspec()}
    order = list(dict.fromkeys(specs.values()))  # twin axes share a subplot spec
    if not order or (len(order) == 1 and not figure.axes[0].axison):
        return None
    size, grid = figure.get_size_inches(), figure.add_gridspec(len(order), 1, hspace=0.06)
    diagram_fractions = (
        spec.get_position(figure).width for ax, spec in specs.items() if not ax.axison
    )
    width = max(WIDTH, 1.4 * size[0] * max(diagram_fractions, default=0))  # with its margins
    panel_height = min(0.85 * size[1] / order[0].get_gridspec().nrows, WIDTH)
    figure.set_size_inches(width, panel_height * len(order) + 0.7)
    for ax, spec in specs.items():
        ax.set_subplotspec(grid[order.index(spec)])

    def unstack() -> None:
        figure.set_size_inches(size)
        for ax, spec in specs.items():
            ax.set_subplotspec(spec)

    return unstack
