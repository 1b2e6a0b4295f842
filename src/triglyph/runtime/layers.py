"""A network as a plain list of convolutions, which training, export and adaptation all read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

INPUT = "pixels"
PIXEL_CENTRE, PIXEL_SCALE = 128, 64  # a network sees (pixel - centre) / scale
LARGEST_STRIDE = 128  # px; inputs are padded to a multiple of a network's largest

Pair = tuple[int, int]  # rows, columns
Weights = Mapping[str, tuple[np.ndarray, np.ndarray]]  # each layer's (outputs, inputs, rows, columns) kernel and bias


class Layer(NamedTuple):
    """A convolution and a ReLU, which the last layer lacks. With `skip`, the answer is enlarged and added to it."""

    name: str
    source: str
    inputs: int
    outputs: int
    kernel: Pair = (3, 3)
    stride: Pair = (1, 1)
    padding: Pair = (1, 1)
    skip: str | None = None
    enlargement: Pair = (2, 2)


def round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


def halving(name: str, source: str, inputs: int, outputs: int) -> Layer:
    return Layer(name, source, inputs, outputs, stride=(2, 2))


def pointwise(name: str, source: str, inputs: int, outputs: int, skip: str | None = None) -> Layer:
    return Layer(name, source, inputs, outputs, (1, 1), padding=(0, 0), skip=skip)


def strides(layers: Sequence[Layer]) -> list[Pair]:
    """For each layer, how many of the input's pixels lie between two of its values.

    Raises `ValueError` if the layers do not fit together.
    """
    found, channels = {INPUT: (1, 1)}, {INPUT: 3}
    for layer in layers:
        pairs = (layer.kernel, layer.stride, layer.enlargement, [side + 1 for side in layer.padding])
        if not all(len(pair) == 2 and all(type(it) is int and it > 0 for it in pair) for pair in pairs):
            raise ValueError(f"the layer {layer.name} has an impossible size")
        if channels.get(layer.source) != layer.inputs or (layer.skip and channels.get(layer.skip) != layer.outputs):
            raise ValueError(f"the layer {layer.name} does not fit those before it")
        (down, across), channels[layer.name] = found[layer.source], layer.outputs
        found[layer.name] = found[layer.skip] if layer.skip else (down * layer.stride[0], across * layer.stride[1])
        if max(found[layer.name]) > LARGEST_STRIDE:
            raise ValueError(f"the layer {layer.name} has a stride of over {LARGEST_STRIDE} pixels")
    return [found[layer.name] for layer in layers]
