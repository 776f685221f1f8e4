"""Turn a figure into pictures quickly, by painting what moves over a kept background."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..plots import style

DPI = 120  # 1.5 dots to a screen pixel. Encoding the dots is most of a move's time.


@contextmanager
def own_style() -> Iterator[None]:
    """Apply the course's style over matplotlib's defaults, whatever the reader has set."""
    with matplotlib.style.context("default"), style.styled():
        yield


def _encode(pixels: Any, kind: str, **options: Any) -> bytes:
    # JPEG reads the canvas in place if told to skip the alpha channel; PNG needs a copy without it.
    picture = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
    file = BytesIO()
    (picture if kind == "jpeg" else picture.convert("RGB")).save(file, kind, **options)
    return file.getvalue()


class Frames:
    """A finished figure, of which only the animated artists may still change."""

    pens_shown = True

    def __init__(self, figure: Figure) -> None:
        self._canvas: Any = FigureCanvasAgg(figure)
        figure.set_dpi(DPI)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        moving = [part for ax in figure.axes for part in ax.get_children() if part.get_animated()]
        self._moving = sorted(moving, key=lambda part: part.get_zorder())

    def _pixels(self) -> Any:
        self._canvas.restore_region(self._background)
        for part in self._moving if self.pens_shown else []:
            part.draw(self._canvas.renderer)
        return np.asarray(self._canvas.buffer_rgba())

    def frame(self) -> bytes:
        """Return the picture as a JPEG, which encodes several times quicker than a PNG."""
        return _encode(self._pixels(), "jpeg", quality=88)

    def still(self, caption: str) -> bytes:
        """Return the picture as a PNG, under a caption."""
        height = 0.15 + 0.25 * len(caption.splitlines())
        with own_style():
            strip = Figure(figsize=(self._canvas.figure.get_figwidth(), height), dpi=DPI)
            strip.text(
                0.01,
                0.5,
                caption,
                va="center",
                linespacing=1.4,
                **style.literal_text_properties(caption),
            )
            canvas = FigureCanvasAgg(strip)
            canvas.draw()
        return _encode(np.vstack([np.asarray(canvas.buffer_rgba()), self._pixels()]), "png")
