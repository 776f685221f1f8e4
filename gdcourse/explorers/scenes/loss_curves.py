"""A pen that draws several losses against the quantity that a slider sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.inputs import Array
from ...plots import style
from .. import pens


def loss_curves(ax: Any, x: Any, names: Sequence[str]) -> Callable[[Sequence[Array], float], None]:
    """Add a curve against `x` for each of the `names`, with a dot on each for the slider's value.

    The pen takes an array of losses for each curve, and the slider's value.
    """
    curves = [pens.line(ax, name, **look) for name, look in zip(names, style.SERIES)]
    dots = pens.line(ax, "_chosen", linestyle="", marker="o", markersize=9, color=style.FOREGROUND)

    def pen(losses: Sequence[Array], slider_value: float) -> None:
        for curve, values in zip(curves, losses):
            curve(np.column_stack([x, values]))
        index = np.abs(np.asarray(x) - slider_value).argmin()
        dots([[slider_value, values[index]] for values in losses])

    return pen
