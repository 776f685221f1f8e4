"""Render an explorer's figure quickly, by blitting.

Blitting draws the figure once without its animated artists (the lines and markers that move), and
saves that as the background. Each frame restores the background and draws only those artists on it.
"""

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

DPI = 120  # 1.5 times SCREEN_DPI, for a sharp image. Encoding takes most of a frame's time.


@contextmanager
def isolated_style() -> Iterator[None]:
    """Apply the course's style over matplotlib's defaults, ignoring the user's own settings."""
    with matplotlib.style.context("default"), style.styled():
        yield


def _encode(pixels: Any, image_format: str, **options: Any) -> bytes:
    # JPEG reads the canvas in place if told to skip the alpha channel; PNG needs a copy without it.
    image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
    file = BytesIO()
    (image if image_format == "jpeg" else image.convert("RGB")).save(file, image_format, **options)
    return file.getvalue()


class FrameRenderer:
    """Renders a figure in which only the animated artists change from one frame to the next."""

    draws_animated_artists = True

    def __init__(self, figure: Figure) -> None:
        self._canvas: Any = FigureCanvasAgg(figure)
        figure.set_dpi(DPI)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        artists = [artist for ax in figure.axes for artist in ax.get_children()]
        animated = [artist for artist in artists if artist.get_animated()]
        self._animated_artists = sorted(animated, key=lambda artist: artist.get_zorder())

    def _blit(self) -> Any:
        """Draw the animated artists over the background, and return the RGBA pixels."""
        self._canvas.restore_region(self._background)
        if self.draws_animated_artists:
            for artist in self._animated_artists:
                artist.draw(self._canvas.renderer)
        return np.asarray(self._canvas.buffer_rgba())

    def jpeg(self) -> bytes:
        """Return the current frame as a JPEG, which encodes several times quicker than a PNG."""
        return _encode(self._blit(), "jpeg", quality=88)

    def captioned_png(self, caption: str) -> bytes:
        """Return the current frame as a PNG, with `caption` written above it."""
        height = 0.15 + 0.25 * len(caption.splitlines())
        with isolated_style():
            caption_figure = Figure(figsize=(self._canvas.figure.get_figwidth(), height), dpi=DPI)
            look = style.literal_text_properties(caption)
            caption_figure.text(0.01, 0.5, caption, va="center", linespacing=1.4, **look)
            canvas = FigureCanvasAgg(caption_figure)
            canvas.draw()
        return _encode(np.vstack([np.asarray(canvas.buffer_rgba()), self._blit()]), "png")
