"""Choose the rows of each mini-batch."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .inputs import Array


def shuffled_epochs(m: int, batch_size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield batches that use every row once in each epoch. The last of an epoch may be short."""
    while True:
        order = rng.permutation(m)
        for first in range(0, m, batch_size):
            yield order[first : first + batch_size]


def fresh_subsets(m: int, batch_size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield batches of `batch_size` different rows, each drawn independently of the others."""
    while True:
        yield rng.choice(m, batch_size, replace=False)


SAMPLINGS = {"shuffle": shuffled_epochs, "subset": fresh_subsets}
