"""The course's plotting functions.

Each draws on the matplotlib Axes that it is given as `ax`, or on a new one, and returns that Axes.
One Axes of a figure is called a panel here, and `panels` makes a figure with several.
"""

from .classes import classes, images, regions
from .diagrams import Block, blocks, flow
from .figures import panels
from .fits import features, fit, hypothesis, plane, points, predictions, residuals
from .graphs import curves, function, losses, tangent
from .labels import note, steps
from .maps import arrows, basins, cloud, contour_map, mark, path, surface

__all__ = [
    "Block",
    "arrows",
    "basins",
    "blocks",
    "classes",
    "cloud",
    "contour_map",
    "curves",
    "features",
    "fit",
    "flow",
    "function",
    "hypothesis",
    "images",
    "losses",
    "mark",
    "note",
    "panels",
    "path",
    "plane",
    "points",
    "predictions",
    "regions",
    "residuals",
    "steps",
    "surface",
    "tangent",
]
