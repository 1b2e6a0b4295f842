"""A list of layers run forwards and backwards as matrix products. Arrays are (batch, rows, columns, channels)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from triglyph.runtime.layers import INPUT, PIXEL_CENTRE, PIXEL_SCALE, Layer, Weights

Matrices = dict[str, np.ndarray]  # each layer's (kernel rows × kernel columns × inputs + 1, outputs); the bias is last


class Record(NamedTuple):
    """What a layer's forward pass leaves for its backward pass."""

    patches: np.ndarray
    convolved: np.ndarray  # after the ReLU, before the skip
    source_shape: tuple[int, ...]


def to_matrices(weights: Weights) -> Matrices:
    return {
        name: np.vstack([kernel.transpose(2, 3, 1, 0).reshape(-1, len(bias)), bias])
        for name, (kernel, bias) in weights.items()
    }


def to_weights(layers: Sequence[Layer], matrices: Matrices) -> Weights:
    def kernel(layer: Layer) -> np.ndarray:
        return matrices[layer.name][:-1].reshape(*layer.kernel, layer.inputs, layer.outputs).transpose(3, 2, 0, 1)

    return {layer.name: (kernel(layer), matrices[layer.name][-1]) for layer in layers}


def _padded(layer: Layer, shape: tuple[int, ...], dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Zeros with room for the layer's padding round an array of this shape, and a view of the part within."""
    (batch, rows, columns, channels), (above, beside) = shape, layer.padding
    padded = np.zeros((batch, rows + 2 * above, columns + 2 * beside, channels), dtype)
    return padded, padded[:, above : above + rows, beside : beside + columns]


def _windows(layer: Layer, padded: np.ndarray) -> np.ndarray:
    """A (batch, rows, columns, kernel rows, kernel columns, channels) view of what each output sees."""
    windows = sliding_window_view(padded, layer.kernel, (1, 2), writeable=True)
    return np.moveaxis(windows[:, :: layer.stride[0], :: layer.stride[1]], 3, 5)


def _blocks(layer: Layer, enlarged: np.ndarray) -> np.ndarray:
    """A view in which axes 2 and 4 run over the copies that the enlargement makes of one value."""
    (batch, rows, columns, channels), (down, across) = enlarged.shape, layer.enlargement
    return enlarged.reshape(batch, rows // down, down, columns // across, across, channels)


def forward(layers: Sequence[Layer], matrices: Matrices, pixels: np.ndarray) -> tuple[np.ndarray, list[Record]]:
    """The answer for uint8 pixels, in the matrices' precision."""
    dtype = matrices[layers[0].name].dtype
    values, records = {INPUT: (pixels.astype(dtype) - PIXEL_CENTRE) / PIXEL_SCALE}, []
    for layer in layers:
        source, matrix = values[layer.source], matrices[layer.name]
        padded = source
        if any(layer.padding):
            padded, within = _padded(layer, source.shape, dtype)
            within[:] = source
        windows = _windows(layer, padded)
        patches = windows.reshape(-1, len(matrix) - 1)
        value = (patches @ matrix[:-1]).reshape(*windows.shape[:3], -1)
        value += matrix[-1]
        if layer is not layers[-1]:
            np.maximum(value, 0, out=value)
        records.append(Record(patches, value, source.shape))
        if layer.skip:
            value = (_blocks(layer, values[layer.skip]) + value[:, :, None, :, None]).reshape(values[layer.skip].shape)
        values[layer.name] = value
    return value, records


def backward(layers: Sequence[Layer], matrices: Matrices, records: list[Record], slope: np.ndarray) -> Matrices:
    """The gradient of a loss for each matrix, from `slope`, its gradient for the answer."""
    slopes, gradients = {layers[-1].name: slope}, {}
    for layer, (patches, convolved, source_shape) in zip(layers[::-1], records[::-1], strict=True):
        slope, matrix = slopes.pop(layer.name), matrices[layer.name]
        if layer.skip:
            slopes[layer.skip] = slope + slopes[layer.skip] if layer.skip in slopes else slope
            slope = _blocks(layer, slope).sum(axis=(2, 4))
        if layer is not layers[-1]:
            slope = slope * (convolved > 0)
        flat = slope.reshape(-1, layer.outputs)
        gradients[layer.name] = np.vstack([patches.T @ flat, flat.sum(axis=0)])
        if layer.source == INPUT:
            continue
        padded, within = _padded(layer, source_shape, matrix.dtype)
        if layer.source in slopes:
            within[:] = slopes[layer.source]
        windows, taps = _windows(layer, padded), matrix[:-1].reshape(*layer.kernel, layer.inputs, layer.outputs)
        for row, column in np.ndindex(layer.kernel):  # windows overlap, but one tap of each does not
            windows[:, :, :, row, column] += (flat @ taps[row, column].T).reshape(*slope.shape[:3], -1)
        slopes[layer.source] = within
    return gradients
