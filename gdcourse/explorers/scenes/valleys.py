"""Lessons 06 and 08: narrow valleys, the learning rates they allow, and ways along them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from ... import datasets, plots
from ...core.descent import descend
from ...core.models import basis
from ...core.objectives import LeastSquares
from ...core.optimizers import Adam, Momentum
from ...core.trace import Trace
from ...plots import style
from .. import pens
from ..controls import log_slider, slider, steps
from ..engine import Move, Reading, explorer
from .lines import line_problem
from .readouts import loss_at


def bowl(*curvatures: float) -> LeastSquares:
    """Return J = sum(curvatures * theta**2) / 2, as least squares so that its limit is known."""
    return LeastSquares(basis(np.diag), np.sqrt(curvatures), np.zeros(len(curvatures)), "sum")


@explorer(
    learning_rate=log_slider(0.04, 1.2, 0.1, notches=250),
    curvature=slider(2, 20, 1, 8),
    goal="find a learning rate within 3% below the stability limit.",
)
def stability_limit(left: Any, right: Any) -> Move:
    """Raise the learning rate on J = (θ₀² + c θ₁²) / 2, of curvature c, until the run diverges."""
    style.set_labels(left, "θ₀", "θ₁")
    left.set(xlim=(-4.6, 2.6), ylim=(-2.7, 2.7), aspect="equal")
    plots.curves(None, {}, "step", "parameter", ylim=(-4.5, 4.5), ax=right).set_xlim(-0.5, 31)
    contours, path = pens.contours(left, [1, 2, 3, 4, 6, 9]), pens.path(left)
    graphs = pens.graph(right, "θ₀", 2), pens.graph(right, "θ₁", 1, linestyle="-", linewidth=1.6)
    plots.mark([0, 0], "minimum", role="minimum", ax=left)

    def move(learning_rate: float, curvature: float) -> Reading:
        trace = descend(bowl(1, curvature), [-4, 1], learning_rate, 30)
        contours(np.diag([1, curvature]))
        path(trace.path)
        for graph, values in zip(graphs, trace.path.T):
            graph(values)
        slow, fast = 1 - learning_rate, round(1 - learning_rate * curvature, 12)
        met = -1 < fast <= -0.94
        if met:
            remark = f"Only just stable: the limit is 2 / c = {2 / curvature:.3g}."
        elif fast == -1:
            remark = "θ₁ neither shrinks nor grows: it oscillates for ever."
        else:
            remark = "θ₁ grows at every step: the run diverged." if fast < -1 else "Both shrink."
        text = f"Each step multiplies θ₀ by 1 − α = {slow:z.3f} and θ₁ by 1 − αc = {fast:z.3f}."
        return Reading(f"{text}\n{remark}", met)

    return move


@explorer(
    scale=log_slider(0.02, 2, 1),
    shift=slider(-2, 2, 0.05, 0),
    goal="bring the condition number below 1.2.",
)
def feature_scale(left: Any, right: Any) -> Move:
    """Shift x by some standard deviations, then scale it, and descend at the best learning rate."""
    data, near = datasets.line(), 1e-6
    style.set_labels(left, "θ₀ − best θ₀", "θ₁ − best θ₁", "Zoomed to keep the start in view")
    left.set(xlim=(-1.4, 1.4), ylim=(-1.15, 1.15), aspect="equal")
    frame = {"theory": {"tolerance": near}, "ylim": (1e-8, 1e3)}
    plots.losses({}, minimum=0, ax=right, **frame).set_xlim(-4, 206)
    contours = pens.contours(left, np.geomspace(0.25, 8, 7))
    path, graph = pens.path(left), pens.graph(right, "_J")
    pens.mark(left, "minimum", "minimum")([0, 0])

    def move(scale: float, shift: float) -> Reading:
        loss, best = line_problem(scale * (data.x + shift * data.x.std()), data.y)
        low, high = np.linalg.eigvalsh(loss.hessian)
        rate = 2 / (low + high)
        trace = descend(loss, [0, 0], rate, 200)
        excess = trace.losses - loss(best)
        contours(loss.hessian)
        path((trace.path - best) / np.linalg.norm(best))
        graph(excess)
        # At the best rate, both directions shrink by the same factor at every step.
        factor = (high - low) / (high + low)
        needed = max(1, np.ceil(np.log(near / excess[0]) / np.log(factor**2)))
        text = f"Condition number: {high / low:,.2f}.  Best learning rate: {rate:.3g}."
        text += f"\nSteps needed to bring J within {near:f} of its minimum: {needed:,.0f}"
        return Reading(text, high / low < 1.2)

    return move


def _lanes(ax: Any, count: int) -> list[Any]:
    """Replace a panel by `count` panels, one above another."""
    figure, places = ax.figure, ax.get_subplotspec().subgridspec(count, 1)
    ax.remove()
    return [figure.add_subplot(place) for place in places]


@explorer(
    beta=slider(0, 0.99, 0.01, 0.4),
    momentum_rate=log_slider(0.001, 0.05, 0.019),
    adam_rate=log_slider(0.005, 2, 0.05),
    step=steps(100, 100),
    goal="get momentum's J below 1e-9 at step 100.",
)
def race(left: Any, right: Any) -> Move:
    """Race momentum and Adam against plain descent at its best, on J = (θ₀² + 100 θ₁²) / 2."""
    ravine, names = bowl(1, 100), ["plain", "momentum", "Adam"]
    plots.losses({}, theory={"goal": 1e-9}, ylim=(1e-13, 1e3), ax=right).set_xlim(-2, 103)
    look: dict[str, Any] = {"minimum": [0, 0], "numbered": False, "levels": [1, 8, 30, 65, 200]}
    paths = []
    for series, lane in enumerate(_lanes(left, len(names))):  # On one map the paths would tangle.
        plots.contour_map(ravine, (-4.4, 1.4), (-1.3, 1.3), ax=lane, **look)
        lane.label_outer()
        plots.note([0.4, 0.85], names[series], (0, 0), ax=lane)
        paths.append(pens.path(lane, f"_{names[series]}", series, dots=False, linewidth=1.3))
    graphs = [pens.graph(right, name, series) for series, name in enumerate(names)]

    @lru_cache(maxsize=8)  # A slider changes one run at most.
    def run(rate: float, rule: Momentum | Adam | None) -> Trace:
        return descend(ravine, [-4, 1], rate, 100, rule=rule)

    def move(step: int, momentum_rate: float, beta: float, adam_rate: float) -> Reading:
        traces = run(0.019, None), run(momentum_rate, Momentum(beta)), run(adam_rate, Adam())
        for path, graph, trace in zip(paths, graphs, traces):
            path(trace.path[: step + 1])
            graph(trace.losses[: step + 1])
        scores = ",  ".join(f"{name} {loss_at(trace, step)}" for name, trace in zip(names, traces))
        text = f"J at step {step}:  {scores}\n"
        text += "Plain gradient descent has learning rate 0.019, about its best."
        return Reading(text, step == 100 and traces[1].losses[-1] < 1e-9)

    return move
