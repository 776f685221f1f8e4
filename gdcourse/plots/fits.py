"""Plots of data, and of the models that are fitted to them."""

from __future__ import annotations

from collections.abc import Iterable
from textwrap import fill
from typing import Any

import numpy as np

from ..core.inputs import Array
from ..core.models import Model, linear
from ..datasets import Dataset
from . import style
from .figures import panels, plot_function

MOST_PANELS = 12


@plot_function
def scatter(x: Any, y: Any, xlabel: str, ylabel: str, *, title: str = "", ax: Any = None) -> None:
    """Draw a scatter plot. The more points there are, the smaller and fainter the dots."""
    size = float(np.clip(50 / np.sqrt(len(y)), 2.5, 10))
    look = {"markersize": max(size, 5) if len(y) < 500 else size, "markeredgewidth": 0}
    alpha = 1 if len(y) < 50 else 0.6
    ax.plot(np.ravel(x), y, "o", color=style.DATA, alpha=alpha, label="data", zorder=3, **look)
    ax.locator_params(axis="x", nbins=6 if np.abs(x).max() < 1e4 else 4)  # Room for long numbers.
    ax.ticklabel_format(scilimits=(-3, 5), useMathText=True)
    style.set_labels(ax, fill(xlabel, 32), fill(ylabel, 32), title)


@plot_function
def points(data: Dataset, *, title: str = "", ax: Any = None) -> None:
    """Draw a scatter plot of the target against the feature, for `data` with one feature."""
    if data.x.size != len(data.y):
        raise ValueError(f"data has x of shape {data.x.shape}; for several, use plots.features")
    scatter(data.x, data.y, data.feature_names[0], data.target_name, title=title, ax=ax)


def features(data: Dataset) -> Any:
    """Draw a scatter plot of the target against each feature of `data`, up to the first twelve.

    This makes a new figure with a panel for each feature, and returns the first panel.
    """
    names = data.feature_names
    axes = panels(min(len(names), MOST_PANELS))
    for ax, column, name in zip(axes, data.x.reshape(len(data.y), -1).T, names, strict=False):
        scatter(column, data.y, name, data.target_name, ax=ax)
        if np.isin(column, (0, 1)).all():
            ax.set(xticks=(0, 1), xlim=(-0.5, 1.5))
    if len(names) > MOST_PANELS:
        axes[0].figure.suptitle(f"The first {MOST_PANELS} of {len(names)} features")
    return axes[0]


@plot_function
def hypothesis(
    model: Model, theta: Any, label: str = "fit", *, ax: Any = None, **look: Any
) -> None:
    """Draw the predictions of `model` at `theta` as a line across the whole panel.

    `label` names the line in the legend. `look` holds matplotlib line properties, such as `color`.
    """
    left, right = ax.get_xlim()
    x = np.linspace(left, right, 2 if model is linear else 1000)
    look = {"color": style.FIT, "zorder": 3.5, **look}
    ax.plot(x, model.predict(x, np.asarray(theta)), label=label, scalex=False, **look)


def residual_segments(data: Dataset, model: Model, theta: Any) -> Array:
    """Return the (x, y) points of a vertical segment from each data point to its prediction.

    A NaN follows each segment. Matplotlib leaves a gap there, so one line can draw them all.
    """
    x = np.ravel(data.x)
    ends = np.column_stack([data.y, model.predict(x, np.asarray(theta)), np.full(len(x), np.nan)])
    return np.column_stack([x.repeat(3), ends.ravel()])


@plot_function
def fit(
    data: Dataset,
    theta: Any,
    *,
    model: Model = linear,
    earlier: Iterable[Any] = (),
    residuals: bool = False,
    title: str = "",
    ax: Any = None,
) -> None:
    """Draw `data` with one feature as dots, and the predictions of `model` at `theta` as a line.

    Each theta in `earlier` adds a faint line. With `residuals=True`, a vertical segment joins each
    data point to its prediction.
    """
    points(data, title=title, ax=ax)
    for earlier_theta in earlier:
        hypothesis(model, earlier_theta, "earlier fits", alpha=0.35, linewidth=1.5, zorder=2, ax=ax)
    if residuals:
        width = 2 if len(data.y) < 20 else 0.6
        segments = residual_segments(data, model, theta)[:-1]
        ax.plot(*segments.T, color=style.GUIDE, lw=width, label="residuals")
    hypothesis(model, theta, ax=ax)


@plot_function
def _plane(data: Dataset, theta: Any, *, ax: Any) -> None:
    ax.plot(*data.x.T, data.y, "o", color=style.DATA, label="data")
    if theta is not None:
        x1, x2 = np.meshgrid(*np.linspace(data.x.min(axis=0), data.x.max(axis=0), 8).T)
        h = linear.predict(np.column_stack([x1.ravel(), x2.ravel()]), theta).reshape(x1.shape)
        ax.plot_wireframe(x1, x2, h, color=style.FIT, linewidth=1, label="fit")
    ax.view_init(elev=16, azim=-68)
    ax.locator_params(nbins=4)
    style.set_labels(ax, *data.feature_names)
    ax.set_zlabel(data.target_name, **style.literal_text_properties(data.target_name))


def plane(data: Dataset, theta: Any = None, *, ax: Any = None) -> Any:
    """Draw `data` with two features as a 3D scatter plot.

    If `theta` is given, also draw the linear model's predictions, which form a plane.
    """
    return _plane(data, theta, ax=ax or panels(solid=True)[0])


@plot_function
def predictions(predicted: Any, y: Any, name: str, *, title: str = "", ax: Any = None) -> None:
    """Draw a scatter plot of the `predicted` values against the actual values `y`.

    Perfect predictions would lie on the dashed diagonal. `name` is the target's name, for the axes.
    """
    scatter(y, predicted, f"actual {name}", f"predicted {name}", title=title, ax=ax)
    hypothesis(linear, [0, 1], "perfect prediction", color="black", ls="--", lw=1.4, ax=ax)


@plot_function
def residuals(x: Any, values: Any, xlabel: str, *, title: str = "", ax: Any = None) -> None:
    """Draw a scatter plot of the residuals `values` against `x`, with a dashed line at zero.

    `xlabel` says what `x` is. A good model's residuals show no pattern around the line.
    """
    scatter(x, values, xlabel, "residual h − y", title=title, ax=ax)
    ax.axhline(0, color="black", linestyle="--", linewidth=1.4, zorder=4)
