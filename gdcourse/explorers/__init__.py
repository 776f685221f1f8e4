"""Explorers: interactive figures with sliders, and a read-out that describes the result in text.

To show one, call it in a notebook's cell, as in `gd.explorers.step_size()`. To write your own, use
`explorer`, `controls`, `pens` and `Reading`.
"""

from . import controls, pens
from .engine import Explorer, Reading, explorer
from .scenes.backpropagation import backward_steps
from .scenes.basins import basin_map
from .scenes.batches import batch_and_rate, gradient_cloud
from .scenes.boundaries import move_the_boundary
from .scenes.conditioning import feature_scale, race, stability_limit
from .scenes.derivatives import direction_dial, tangent_line
from .scenes.initialisation import starting_weights
from .scenes.line_fitting import choose_start, fit_by_hand, step_size, step_through
from .scenes.networks import spiral_network
from .scenes.newton import newton_or_descent
from .scenes.regularisation import steps_and_penalty

__all__ = [
    "Explorer",
    "Reading",
    "backward_steps",
    "basin_map",
    "batch_and_rate",
    "choose_start",
    "controls",
    "direction_dial",
    "explorer",
    "feature_scale",
    "fit_by_hand",
    "gradient_cloud",
    "move_the_boundary",
    "newton_or_descent",
    "pens",
    "race",
    "spiral_network",
    "stability_limit",
    "starting_weights",
    "step_size",
    "step_through",
    "steps_and_penalty",
    "tangent_line",
]
