"""The `Explorer` class, which connects sliders to a figure and a read-out, and its decorator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from threading import RLock
from typing import Any

import ipywidgets as widgets
import numpy as np

from .. import showing
from ..core import inputs
from ..plots.figures import SCREEN_DPI, CourseFigure, add_panels
from . import markup
from .controls import Control, slider_row
from .frames import FrameRenderer, isolated_style


@dataclass(frozen=True)
class Reading:
    """The content of a read-out: one or two lines of `text`, and whether the goal is `met`."""

    text: str
    met: bool = False


Move = Callable[..., Reading]
"""A function that takes the sliders' values by name, updates the pens, and returns a `Reading`."""


@dataclass(frozen=True)
class Scene:
    """The definition of an explorer, with no figure or widgets yet.

    `draw` takes one Axes for each of the `panels`, draws the background, and returns a `Move`.
    """

    draw: Callable[..., Move]
    controls: dict[str, Control]
    goal: str
    panels: int

    def stage(self) -> tuple[Any, Move]:
        """Draw the scene on a new figure, and return the figure and the scene's `Move`."""
        figure = CourseFigure()  # Not made by pyplot, which would display it a second time.
        axes = add_panels(figure, self.panels)
        figure.set_figwidth(10.5)  # Room for the read-out, even with one panel.
        return figure, self.draw(*axes)


class Explorer:
    """An interactive figure, which is redrawn whenever one of its sliders moves.

    Its widgets are `controls` (a dict of the sliders, by name), `image` and `readout`. `figure` is
    the matplotlib figure, and `reading` is the `Reading` that the read-out shows.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        with isolated_style():
            self.figure, self._move = scene.stage()
            self._renderer = FrameRenderer(self.figure)
        # JupyterLab handles sliders on a thread of their own, even while a cell is running.
        self._lock = RLock()
        rows = [slider_row(control, name, self._update) for name, control in scene.controls.items()]
        self.controls = {name: row.children[0] for name, row in zip(scene.controls, rows)}
        # The image has a fixed size, so that the page does not jump while a frame loads.
        width, height = (round(side * SCREEN_DPI) for side in self.figure.get_size_inches())
        self.image = widgets.Image(format="jpeg", width=width, height=height)
        self.image.layout.margin = "0"
        self.readout = widgets.HTML()
        sliders = widgets.Box(rows, layout={"flex_flow": "row wrap"})
        self._box = widgets.VBox([sliders, self.readout, self.image], layout={"max_width": "960px"})
        markup.mark_as_connected(self._box)
        self._update()

    @property
    def settings(self) -> dict[str, Any]:
        """The current value of each slider, by name."""
        return {name: control.value for name, control in self.controls.items()}

    def _caption(self, settings: dict[str, Any], reading: Reading) -> str:
        listed = ",  ".join(
            f"{name.replace('_', ' ')} = {settings[name]:{control.format}}"
            for name, control in self.scene.controls.items()
        )
        return f"{listed}\n{reading.text}"

    def _update(self) -> None:
        # The browser sends a slider's next value only when this returns, and then only its newest.
        # So drawing here, not on a timer or from a queue, skips the values that are out of date.
        with self._lock, np.errstate(all="ignore"):  # Diverging runs overflow.
            try:
                self._renderer.draws_animated_artists = True
                self.reading = self._move(**self.settings)
                self.image.value = self._renderer.jpeg()
            except Exception as error:  # Jupyter would report it only in its log.
                self._renderer.draws_animated_artists = False  # They show the previous settings.
                self.reading = Reading(f"Could not draw this: {error!r}")
                self.image.value = self._renderer.jpeg()
                raise
            finally:
                self.readout.value = markup.readout(
                    self.reading.text, self.scene.goal, self.reading.met
                )

    def sweep(self, frames: int = 24) -> list[tuple[str, bytes]]:
        """Return a (caption, JPEG) pair for up to `frames` positions of the first slider.

        The positions are spread evenly over its range. The sliders themselves do not move.
        """
        name, control = next(iter(self.scene.controls.items()))
        indices = np.linspace(
            0, len(control.positions) - 1, inputs.as_whole_number("frames", frames, 1)
        )
        captioned_frames = []
        with self._lock, np.errstate(all="ignore"):
            try:
                self._renderer.draws_animated_artists = True
                for index in np.unique(indices.round().astype(int)):
                    settings = {**self.settings, name: control.positions[index]}
                    caption = self._caption(settings, self._move(**settings))
                    captioned_frames.append((caption, self._renderer.jpeg()))
            finally:
                self._update()
        return captioned_frames

    def __repr__(self) -> str:
        return f"Explorer {self.scene.draw.__name__}, with sliders for {', '.join(self.controls)}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        showing.mark_shown(self)
        with self._lock, np.errstate(all="ignore"):
            goal = markup.goal_line(self.scene.goal, self.reading.met)
            caption = f"{self._caption(self.settings, self.reading)}\n{goal}".strip()
            png, width = self._renderer.captioned_png(caption), int(self.image.width)
        markup.display_fallback_image(png, caption, width)
        view = {"model_id": self._box.model_id, "version_major": 2, "version_minor": 0}
        data = {markup.WIDGET_MIME_TYPE: view, "image/png": png, "text/plain": repr(self)}
        return data, {"image/png": {"width": width}}


def explorer(
    *, goal: str = "", panels: int = 2, **controls: Control
) -> Callable[[Callable[..., Move]], Callable[[], Explorer]]:
    """Decorate a drawing function, so that calling it with no arguments shows a new `Explorer`.

    The function takes one matplotlib Axes for each of the `panels`. It draws the background, makes
    a pen for each thing that moves (see `pens`), and returns a function `move`. That takes the
    sliders' values by name, passes new points to the pens, and returns a `Reading`.

    Each other keyword argument names a slider, as in `rate=controls.slider(0, 1, 0.1, 0.5)`.
    `goal` is a task for the reader, which is shown below the reading.
    """

    def decorator(draw: Callable[..., Move]) -> Callable[[], Explorer]:
        def make_explorer() -> Explorer:
            return showing.show_by_end_of_cell(Explorer(Scene(draw, controls, goal, panels)))

        make_explorer.__name__ = make_explorer.__qualname__ = draw.__name__
        make_explorer.__doc__ = draw.__doc__
        return make_explorer

    return decorator
