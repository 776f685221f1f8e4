"""The network of lesson 13 in its finished form, with all its parameters in one flat theta."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from . import inputs
from .base import Objective
from .inputs import Array

# Each activation function, which overwrites its argument, and its derivative in terms of its own
# output. NumPy compares with a row of zeros faster than with one zero.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "relu": (lambda z: np.maximum(z, np.zeros(z.shape[-1]), out=z), lambda a: a > 0),
    "tanh": (lambda z: np.tanh(z, out=z), lambda a: 1 - a**2),
}


class Network:
    """Layers of these `sizes`, from the features to one score for each class.

    Like a model it holds no parameters: its methods take a theta.

    >>> network = Network([2, 8, 3])
    >>> [(W.shape, b.shape) for W, b in network.layers(network.start())]
    [((2, 8), (8,)), ((8, 3), (3,))]
    """

    def __init__(self, sizes: Sequence[int], activation: str = "relu") -> None:
        if np.ndim(sizes) != 1 or len(sizes) < 2:
            raise ValueError(f"sizes must be a list such as [64, 32, 10]; got {sizes!r}")
        inputs.as_whole_number("the last size, which is the number of classes,", sizes[-1], 2)
        if activation not in ACTIVATIONS:
            raise ValueError(f"activation must be 'relu' or 'tanh'; got {activation!r}")
        self.sizes = tuple(inputs.as_whole_number("each of sizes", size, 1) for size in sizes)
        self.activation = activation
        self.n = sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(self.sizes))

    def __repr__(self) -> str:
        return f"Network({list(self.sizes)}, {self.activation!r}), with {self.n:,} parameters"

    def layers(self, theta: Array) -> list[tuple[Array, Array]]:
        """Return each layer's weights W and biases b, as views of `theta` or of its gradient."""
        if np.shape(theta) != (self.n,):
            raise ValueError(f"theta has shape {np.shape(theta)}; it must be ({self.n},)")
        theta, layers, end = np.asarray(theta), [], 0
        for fan_in, fan_out in pairwise(self.sizes):
            first, end = end, end + (fan_in + 1) * fan_out
            W, b = theta[first : end - fan_out], theta[end - fan_out : end]
            layers.append((W.reshape(fan_in, fan_out), b))
        return layers

    def start(self, seed: int = 0, scale: float = 1.0) -> Array:
        """He initialisation: zero biases, and normal weights with std scale * sqrt(2 / fan_in)."""
        theta, rng = np.zeros(self.n), np.random.default_rng(seed)
        for W, _ in self.layers(theta):
            W[:] = rng.normal(size=W.shape) * scale * np.sqrt(2 / len(W))
        return theta

    def forward(self, x: Array, theta: Array) -> list[Array]:
        """Return x, then the outputs of each hidden layer, and last the scores."""
        *hidden, (last_W, last_b) = self.layers(theta)
        activate, outputs = ACTIVATIONS[self.activation][0], [x]
        for W, b in hidden:
            z = (outputs[-1] @ W).astype(float, copy=False)
            z += b
            outputs.append(activate(z))
        return [*outputs, outputs[-1] @ last_W + last_b]

    def probabilities(self, x: Any, theta: Array) -> Array:
        """Return a row of probabilities, one for each class, for each row of `x`."""
        with np.errstate(all="ignore"):
            scores = self.forward(self._features(x), inputs.as_finite_floats("theta", theta))[-1]
        if not np.isfinite(scores).all():
            raise ValueError(
                "the scores overflow: theta or x is huge, as after a run that diverged"
            )
        return softmax(scores)

    def predict(self, x: Any, theta: Array) -> Array:
        """Return the likeliest class for each row of `x`."""
        return self.probabilities(x, theta).argmax(axis=1)

    def loss(self, x: Any, y: Any) -> NetworkLoss:
        """Return the mean cross-entropy on these rows, whose classes `y` count from 0."""
        x, y = inputs.as_x_and_y(self._features(x), inputs.as_class_labels(y, self.sizes[-1]))
        return NetworkLoss(self, inputs.read_only(x.copy()), inputs.read_only(y.astype(int)))

    def _features(self, x: Any) -> Array:
        x = inputs.as_finite_floats("x", x)
        if x.shape[1:] != self.sizes[:1]:
            raise ValueError(f"x has shape {x.shape}; it must be (m, {self.sizes[0]})")
        return x


class NetworkLoss(Objective):
    """A network's mean cross-entropy, with its gradient by backpropagation."""

    def __init__(self, network: Network, x: Array, y: Array) -> None:
        self.network, self.x, self.y, self.m, self.n = network, x, y, len(y), network.n

    def value_at(self, theta: Array) -> float:
        scores = self.network.forward(self.x, theta)[-1]
        scores -= scores.max(axis=1, keepdims=True)
        true_class_scores = scores[np.arange(self.m), self.y]
        return float(np.mean(np.log(np.exp(scores).sum(axis=1)) - true_class_scores))

    @property
    def zero_prediction_loss(self) -> float:
        return math.log(self.network.sizes[-1])

    def gradient_at(self, theta: Array, rows: Array | None = None) -> Array:
        x, y = (self.x, self.y) if rows is None else (self.x[rows], self.y[rows])
        network, gradient = self.network, np.empty(self.n)
        *layer_inputs, scores = network.forward(x, theta)

        delta = softmax(scores)  # becomes (h - y) / m, the gradient with respect to the scores
        delta[np.arange(len(y)), y] -= 1
        delta /= len(y)

        layers = list(zip(layer_inputs, network.layers(theta), network.layers(gradient)))
        for a, (W, _), (W_gradient, b_gradient) in reversed(layers):
            np.matmul(a.T, delta, out=W_gradient)
            delta.sum(axis=0, out=b_gradient)
            if a is not x:
                delta = delta @ W.T
                delta *= ACTIVATIONS[network.activation][1](a)
        return gradient


def softmax(scores: Array) -> Array:
    """Turn each row of scores into probabilities that add up to 1."""
    exponentials = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)
