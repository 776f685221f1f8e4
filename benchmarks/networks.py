"""Train a network on the digits: 30 epochs of Adam, on batches of 32, in float64.

PyTorch gets our start and our batches, and must end at our theta. scikit-learn draws its own.
"""

import warnings
from itertools import islice

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier

import gdcourse as gd
from gdcourse.core.batches import shuffled_epochs

from .timing import duration, seconds, table, verdict

ROWS, BATCH, EPOCHS, RATE = 1437, 32, 30, 0.005
STEPS = EPOCHS * -(-ROWS // BATCH)


def compare(width: int) -> list[str]:
    digits = gd.datasets.digits().rows(np.random.default_rng(0).permutation(1797)[:ROWS])
    x, y, network = digits.x / 16, digits.y, gd.Network([64, width, 10])

    def ours() -> np.ndarray:
        loss, start = network.loss(x, y), network.start()
        options = {"batch_size": BATCH, "rule": gd.Adam(), "keep_every": STEPS // EPOCHS}
        return gd.descend(loss, start, RATE, STEPS, **options).theta

    def pytorch() -> np.ndarray:
        layers = network.layers(network.start())
        parts = [torch.tensor(part, requires_grad=True) for layer in layers for part in layer]
        (W1, b1, W2, b2), features, classes = parts, torch.tensor(x), torch.tensor(y)
        optimizer = torch.optim.Adam(parts, RATE, fused=True)
        for rows in islice(shuffled_epochs(ROWS, BATCH, np.random.default_rng(0)), STEPS):
            optimizer.zero_grad()
            scores = torch.addmm(b2, torch.addmm(b1, features[rows], W1).relu(), W2)
            torch.nn.functional.cross_entropy(scores, classes[rows]).backward()
            optimizer.step()
        return np.concatenate([part.detach().numpy().ravel() for part in parts])

    def scikit_learn() -> None:
        options = {"alpha": 0, "batch_size": BATCH, "learning_rate_init": RATE}
        with warnings.catch_warnings(action="ignore"):  # that it has not converged
            MLPClassifier([width], max_iter=EPOCHS, n_iter_no_change=EPOCHS, **options).fit(x, y)

    def matrix_products() -> None:
        (W1, _), (W2, _) = network.layers(network.start())
        batch, hidden, scores = x[:BATCH], x[:BATCH] @ W1, x[:BATCH] @ W1 @ W2
        for _ in range(STEPS):
            batch @ W1, hidden @ W2, hidden.T @ scores, scores @ W2.T, batch.T @ hidden  # noqa: B018

    def roots_and_quotients() -> None:
        squares, result = np.full((2, network.n), 0.3)
        for _ in range(STEPS):
            np.divide(squares, np.sqrt(squares, out=result), out=result)

    np.testing.assert_allclose(ours(), pytorch(), rtol=0, atol=1e-6)
    works = ours, pytorch, scikit_learn, matrix_products, roots_and_quotients
    # Taking turns spreads the machine's slow spells over all of them.
    times = np.min([[seconds(work, 2) for work in works] for _ in range(5)], axis=0)
    gain, shares = min(times[1:3]) / times[0], [f"{time / times[0]:.0%}" for time in times[3:]]
    return [str(width), *map(duration, times[:3]), f"{gain:.1f}x {verdict(gain >= 2)}", *shares]


def run() -> None:
    header = ["hidden units", "gdcourse", "PyTorch", "MLPClassifier", "against the quicker (2x)"]
    header += ["our time in matrix products", "in Adam's roots and quotients"]
    table(header, map(compare, (64, 640)))
