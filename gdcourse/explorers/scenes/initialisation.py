"""Lesson 14: how the standard deviation of the starting weights affects a deep network's layers."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.networks import Network
from ...plots import style
from .. import pens
from ..controls import choice, log_slider
from ..engine import Move, Reading, explorer

WIDTHS, DEPTH, ROWS = (32, 64, 128), 10, 10


@explorer(
    std=log_slider(0.05, 0.6, 0.1),
    width=choice(WIDTHS, 32),
    goal="keep the size of the last layer's outputs within a factor of 2 of the first layer's.",
)
def starting_weights(left: Any, right: Any) -> Move:
    """Show how the starting weights affect each of ten ReLU layers, on ten of the digits.

    Left: the root mean square of each layer's outputs. Right: that of the gradient for its biases.
    `std` is the standard deviation of the random weights, and `width` the units in each layer.
    """
    digits, layer_numbers, lines = datasets.digits(), np.arange(1, DEPTH + 1), []
    for series, (ax, title) in enumerate([(left, "outputs →"), (right, "← slopes at b")]):
        plots.curves(None, {}, "hidden layer", "size", log="y", title=title, ax=ax)
        ax.set(xlim=(0.6, DEPTH + 0.4), ylim=(1e-9, 1e7), xticks=layer_numbers)
        lines.append(pens.line(ax, f"_{title}", marker="o", color=style.SERIES[series]["color"]))

    x, y, by_width = digits.x[:ROWS] / 16, digits.y[:ROWS], {}
    for width in WIDTHS:
        network = Network([64, *[width] * DEPTH, 10])
        unit_std_theta = network.start()
        for W, _ in network.layers(unit_std_theta):
            W *= np.sqrt(len(W) / 2)  # Undo He initialisation, for a standard deviation of 1.
        by_width[width] = network, network.loss(x, y), unit_std_theta

    def move(std: float, width: int) -> Reading:
        network, loss, unit_std_theta = by_width[width]
        theta = std * unit_std_theta
        outputs = network.forward(x, theta)[1:-1]
        bias_gradients = [b for _, b in network.layers(loss.gradient(theta))[:-1]]
        output_rms = np.sqrt(np.square(outputs).mean(axis=(1, 2)))
        gradient_rms = np.sqrt(np.square(bias_gradients).mean(axis=1))
        for line, rms in zip(lines, [output_rms, gradient_rms]):
            line(np.column_stack([layer_numbers, rms]))
        growth = output_rms[-1] / output_rms[0]
        text = f"The last layer's outputs are {growth:.3g} times the size of the first layer's."
        text += f"\nThat is a factor of {growth ** (1 / (DEPTH - 1)):.2f} for each layer."
        return Reading(text, 0.5 <= growth <= 2)

    return move
