import pickle

import numpy as np
import pytest

import gdcourse as gd


def copy_of(value):
    return pickle.loads(pickle.dumps(value))


def test_a_fit_and_its_table():
    data = gd.read_table(gd.datasets.path("penguins"), "body_mass_g", ["year", "species"])
    result = gd.fit(data)
    saved_data, saved = copy_of((data, result))
    assert (repr(saved), repr(saved_data)) == (repr(result), repr(data))
    assert saved.predict(saved_data.x).tolist() == result.predict(data.x).tolist()


@pytest.mark.parametrize("kind", [gd.LeastSquares, gd.CrossEntropy])
@pytest.mark.parametrize("model", [gd.models.linear, gd.models.parabola, gd.models.sine])
def test_a_trace_can_be_carried_on(kind, model):
    trace = gd.descend(kind(model, [1, 2, 3], [0, 1, 1]), [1, 1], copy_of(gd.decay(0.01, 5)), 20)
    saved = copy_of(trace)
    assert saved.losses.tolist() == trace.losses.tolist()
    onwards = [gd.descend(each.objective, each.theta, 0.01, 5) for each in (trace, saved)]
    assert repr(onwards[0]) == repr(onwards[1])


def test_a_network_and_its_trace():
    data, network = gd.datasets.spirals(), gd.Network([2, 4, 2], "tanh")
    trace = gd.descend(network.loss(data.x, data.y), network.start(), 0.1, 5, rule=gd.Adam())
    saved_network, saved = copy_of((network, trace))
    assert np.array_equal(
        saved_network.probabilities(data.x, saved.theta), network.probabilities(data.x, trace.theta)
    )
