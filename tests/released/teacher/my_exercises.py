"""A teacher's exercise file for version 0.2.0, with each kind of thing that it could hand out."""

import numpy as np

import gdcourse as gd
from gdcourse.exercises import Budget, Formula, Unseen, exercise

HINTS = ("A nudge.", "Nearly the method.")

# Data and helpers that the lesson takes from this file.
WEIGHTS = np.array([1.0, 2.0, 4.0])


def weighted_sum(values):
    return WEIGHTS @ values


def fitted_slope(data):
    return gd.fit(data).theta[1]


# The package's objects, which a handout holds as pickles.
dataset = gd.datasets.sine().rows(slice(40, 60))
table = gd.read_table(gd.datasets.path("penguins"), "body_mass_g", ["bill_depth_mm", "sex"])
network = gd.Network([2, 3, 2], "tanh")
network_loss = network.loss(gd.datasets.spirals(8).x, gd.datasets.spirals(8).y)
adam = gd.Adam(beta1=0.8, beta2=0.9, epsilon=1e-3)
momentum = gd.Momentum(beta=0.5)
sine = gd.models.sine
least_squares = gd.LeastSquares(sine, dataset.x, dataset.y, reduction="sum")
cross_entropy = gd.CrossEntropy(sine, dataset.x, dataset.y > 0)
function = gd.Function(np.linalg.norm)
function_with_gradient = gd.Function(np.sum, np.ones_like)
trace = gd.descend(least_squares, [2, 1], 0.001, 10)
network_trace = gd.descend(network_loss, network.start(), 0.1, 10, keep_every=5)
final_loss = network_trace.losses[-1]  # so that this trace holds its losses, and the other does not
verdict = gd.check("warm_up", abs)
hint = gd.hint("warm_up")
reading = gd.explorers.Reading("J = 1", met=True)
control = gd.explorers.controls.slider(0, 1, 0.25, 0.5)
block = gd.plots.Block("X", np.eye(2))

# The package's inner functions, which it holds as source code.
schedule = gd.decay(0.1, halved_at=10)
predict_line = gd.models.linear.predict
predict_parabola = gd.models.parabola.predict

# The package's modules, functions and classes, which it names by the file that defined them.
descend = gd.descend
models = gd.models
modules = {
    "datasets": gd.datasets,
    "explorers": gd.explorers,
    "explorers.controls": gd.explorers.controls,
    "explorers.pens": gd.explorers.pens,
    "plots": gd.plots,
}
public = {
    **modules,
    **{name: getattr(gd, name) for name in gd.__all__},
    **{f"plots.{name}": getattr(gd.plots, name) for name in gd.plots.__all__},
    "explorers.explorer": gd.explorers.explorer,
    "datasets.line": gd.datasets.line,
    "explorers.controls.slider": gd.explorers.controls.slider,
    "explorers.pens.path": gd.explorers.pens.path,
    "models.basis": gd.models.basis,
}


def vectors(rng):
    yield np.array([1.0, 2.0]), 0.5
    for n in (2, 3, 6):
        yield rng.integers(1, 9, n).astype(float), round(rng.uniform(0.1, 3), 2)


@exercise(
    cases=vectors,
    hints=HINTS,
    mistakes={"The intercept is not penalised.": lambda theta, strength: strength * theta},
    also_right=[lambda theta, strength: strength * theta[1:]],
    tolerance=1e-3,
    lists=True,
)
def penalty_gradient(theta, strength):
    """Each slope is proportional to its own parameter."""
    return np.array([0, *(strength * theta[1:])])


@exercise(hints=HINTS, mistakes={"The half is missing.": 18})
def penalty_by_hand():
    """Only the 3 is squared."""
    return 9


def formulas(rng):
    for power in (2, 3, 4):
        yield Formula(f"t**{power}", lambda t, power=power: t**power), round(rng.uniform(1, 2), 2)


@exercise(cases=formulas, hints=HINTS, mistakes={"That is the fall.": lambda f, t: f(t) - f(t + 1)})
def rise(f, t):
    """The later value less the earlier."""
    return f(t + 1) - f(t)


def network_losses(rng):
    for _ in range(2):
        yield network_loss, rng.normal(size=network.n).round(1)


@exercise(cases=network_losses, hints=HINTS)
def downhill(loss, theta):
    """The gradient points uphill."""
    return -loss.gradient(theta)


def hidden_bowls(rng):
    for best in rng.normal(size=(3, 2)):
        yield Budget("the gradient", lambda theta, best=best: theta - best, calls=20), Unseen(best)


def near_enough(theta, gradient, best):
    if np.shape(theta) != (2,) or not np.linalg.norm(theta - best) < 0.01:
        return "You end too far from the minimum."


@exercise(cases=hidden_bowls, judge=near_enough, hints=HINTS)
def find_the_bottom(gradient):
    """One whole step reaches it."""
    return -gradient(np.zeros(2))
