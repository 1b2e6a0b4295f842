"""Tune a stored network by gradient descent, and store it again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from triglyph.adaptation.convolutions import Matrices, backward, forward, to_matrices, to_weights
from triglyph.adaptation.export import read_weights, to_onnx
from triglyph.adaptation.work import THREADS, Work
from triglyph.errors import ModelError
from triglyph.runtime.network import Network

WARM_UP = 0.06  # of the steps
# How far along the way from its first weights to the tuned ones a network is stored, the likeliest to serve first.
# Stopping short keeps most of what it learnt and most of what it knew (Wortsman et al., 2022).
BLENDS = (0.75, 0.5, 1.0)
_MOMENTUM, _SIZE_MEMORY = 0.85, 0.99
_CALIBRATION_INPUTS = 48


class Minibatch(NamedTuple):
    pixels: np.ndarray  # (batch, height, width, 3) uint8
    slope: Callable[[np.ndarray], np.ndarray]  # the loss's gradient at the network's answer


class _Adam:
    """Adam (Kingma and Ba, 2015) for one layer. A network's batch normalisation is folded into its kernels, which
    leaves each output with a scale of its own, so steps are in proportion to the size of that output's weights."""

    def __init__(self, matrix: np.ndarray) -> None:
        sizes = np.sqrt(np.square(matrix[:-1]).mean(axis=0))
        self.matrix, self.sizes = matrix, np.maximum(sizes, 0.1 * sizes.mean())
        self.mean, self.square, self.steps = np.zeros_like(matrix), np.zeros_like(matrix), 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        self.steps += 1
        self.mean += (1 - _MOMENTUM) * (gradient - self.mean)
        self.square += (1 - _SIZE_MEMORY) * (np.square(gradient) - self.square)
        rate *= (1 - _SIZE_MEMORY**self.steps) ** 0.5 / (1 - _MOMENTUM**self.steps)
        self.matrix -= rate * self.sizes * self.mean / (np.sqrt(self.square) + 1e-7)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _read_matrices(name: str, network: Network) -> Matrices:
    try:
        weights = read_weights(network.layers, network.graph)
        if all(weights[it.name][0].shape == (it.outputs, it.inputs, *it.kernel) for it in network.layers):
            return to_matrices(weights)
    except KeyError:
        pass
    raise ModelError(f"the model is damaged: its {name} network has other layers than it describes")


def tune[Tuned: Network](
    work: Work,
    name: str,
    network: Tuned,
    draw: Callable[[np.random.Generator], Minibatch],
    *,
    steps: int,
    rate: float,
) -> list[Tuned]:
    """A network for each of `BLENDS`.

    Each step follows the summed gradients of one batch for each thread. The rate rises, then falls to nothing.
    """
    layers, first, stage = network.layers, _read_matrices(name, network), f"Tuning the {name}"
    matrices = {layer: matrix.copy() for layer, matrix in first.items()}
    optimisers = {layer: _Adam(matrix) for layer, matrix in matrices.items()}

    def find_gradients(step: int, thread: int) -> Matrices:
        batch = draw(work.random(stage, step, thread))
        answer, records = forward(layers, matrices, batch.pixels)
        return backward(layers, matrices, records, batch.slope(answer).astype(np.float32, copy=False))

    def descend(gradients: list[Matrices], rate_now: float, thread: int) -> None:
        for layer in list(matrices)[thread::THREADS]:
            optimisers[layer].step(sum((it[layer] for it in gradients[1:]), gradients[0][layer]), rate_now)

    for step in range(steps):
        work.progress(stage, step, steps)
        gradients = list(work.pool.map(partial(find_gradients, step), range(THREADS)))
        share = min((step + 1) / (WARM_UP * steps), 1 - step / steps)
        list(work.pool.map(partial(descend, gradients, rate * share), range(THREADS)))
    typical: list[np.ndarray] = []
    while len(typical) < _CALIBRATION_INPUTS:
        typical += list(draw(work.random(stage, steps, len(typical))).pixels)

    def store(blend: float) -> Tuned:
        blended = {layer: matrix + blend * (matrices[layer] - matrix) for layer, matrix in first.items()}
        return replace(network, graph=to_onnx(layers, to_weights(layers, blended), typical))

    tuned = list(work.pool.map(store, BLENDS))
    work.progress(stage, steps, steps)
    return tuned
