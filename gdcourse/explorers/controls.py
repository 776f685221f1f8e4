"""The kinds of slider that an explorer can have."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np


@dataclass(frozen=True)
class Control:
    """A description of a slider, from which each explorer makes a widget of its own.

    `make` returns a new slider widget, and `positions` are the values that it can be dragged to.
    `play` says whether it has a play button. `format` is how its value is shown, such as ".3g".
    """

    make: Callable[..., Any]
    positions: Sequence[float]
    play: bool = False
    format: str = "g"

    def nearest_position(self, typed: str, default: float) -> float:
        """Return the position nearest to a typed number, or `default` if it is not a number."""
        positions = np.array(self.positions)
        try:
            number = np.clip(float(typed.replace("−", "-")), positions.min(), positions.max())
        except ValueError:
            return default
        if np.isnan(number):
            return default
        return self.positions[abs(positions - number).argmin()]


def slider(low: float, high: float, step: float, value: float) -> Control:
    """A slider from `low` to `high` in increments of `step`, set at first to `value`."""
    decimals = len(f"{step:g}".partition(".")[2])
    make_slider = partial(widgets.FloatSlider, min=low, max=high, step=step, value=value)
    positions = np.arange(low, high + step / 2, step).round(10).tolist()
    return Control(make_slider, positions, format=f"z.{decimals}f")


def log_slider(low: float, high: float, value: float, notches: int = 200) -> Control:
    """A slider from `low` to `high` on a log scale, set at first to `value`.

    It has about `notches` positions, each the same multiple of the one before.
    """
    log_low, log_value, log_high = np.log10([low, value, high])
    step = (log_high - log_low) / notches
    # Adjust the step so that `value` is one of the positions. The browser would round it to one.
    if log_value - log_low > step:
        step = (log_value - log_low) / round((log_value - log_low) / step)
    make_slider = partial(widgets.FloatLogSlider, min=log_low, max=log_high, step=step, value=value)
    positions = [*(10 ** np.arange(log_low, log_high - step / 2, step)).tolist(), high]
    return Control(make_slider, positions, format=".3g")


def choice(options: Sequence[float], value: float) -> Control:
    """A slider that takes only the numbers in `options`, set at first to `value`."""
    return Control(partial(widgets.SelectionSlider, options=options, value=value), options)


def steps(last: int, value: int) -> Control:
    """A slider for a step number from 0 to `last`, with a play button, set at first to `value`."""
    return Control(partial(widgets.IntSlider, max=last, value=value), range(last + 1), play=True)


def slider_row(control: Control, name: str, redraw: Callable[[], None]) -> Any:
    """Make an HBox of a slider, a text box for its value, and a play button if it has one.

    The slider is the first child, and calls `redraw` when it moves. Two rows fit above a figure.
    """
    label = name.replace("_", " ")
    slider_widget = control.make(
        description=label,
        readout=False,  # The built-in one can go on showing a typed value that was rejected.
        style={"description_width": "8.7em"},
        layout={"width": "auto", "flex": "1 1 230px"},
    )
    text_box = widgets.Text(
        format(slider_widget.value, control.format),
        placeholder=label,
        continuous_update=False,
        layout={"width": "72px", "flex": "none"},
    )

    def on_slider_change(_change: Any) -> None:
        try:
            redraw()
        finally:
            text_box.value = format(slider_widget.value, control.format)

    def on_text_change(_change: Any) -> None:
        if text_box.value != format(slider_widget.value, control.format):
            slider_widget.value = control.nearest_position(
                text_box.value, default=slider_widget.value
            )
            text_box.value = format(slider_widget.value, control.format)

    slider_widget.observe(on_slider_change, "value")
    text_box.observe(on_text_change, "value")
    row = widgets.HBox(
        [slider_widget, text_box], layout={"flex": "1 1 410px", "max_width": "640px"}
    )
    row.layout.flex_flow, row.layout.justify_content = "row wrap", "flex-end"
    if control.play:
        interval = max(40, 8000 // len(control.positions))  # in ms, so playing takes about 8 s
        play = widgets.Play(
            value=slider_widget.value, max=slider_widget.max, interval=interval, show_repeat=False
        )
        play.layout.width, play.layout.flex = "84px", "none"
        widgets.jslink((slider_widget, "value"), (play, "value"))
        row.children = [slider_widget, text_box, play]
    return row
