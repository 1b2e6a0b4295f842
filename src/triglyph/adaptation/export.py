"""Networks to and from 8-bit ONNX graphs, which take (1, height, width, planes) bytes and answer channels last.

ONNX Runtime is slow at convolving three channels, at channel counts that 16 does not divide, and at enlarging. The
graphs avoid all three by rearranging kernels, which changes no value and takes a third off the time.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from triglyph.errors import import_extra
from triglyph.runtime.answers import ANSWER_STEP, ANSWER_ZERO, padded_channels
from triglyph.runtime.layers import INPUT, PIXEL_CENTRE, PIXEL_SCALE, Layer, Weights
from triglyph.runtime.sessions import open_session

onnx = import_extra("onnx", "train")

# Seven bits: without VNNI, x86 sums pairs of products in 16 bits, which eight-bit weights would overflow.
_LARGEST_WEIGHT = 63
_CALIBRATION_PERCENTILE = 99.99
_PIXEL_GROUP = 4  # neighbours in a row that the first layer takes as one pixel


class _Graph:
    def __init__(self, planes: int) -> None:
        self.planes = planes
        self.nodes: list[Any] = []
        self.constants: dict[str, np.ndarray] = {}

    def constant(self, value: object, dtype: type, name: str = "") -> str:
        name = name or f"constant{len(self.constants)}"
        self.constants[name] = np.array(value, dtype)
        return name

    def add(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"tensor{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def reshape(self, tensor: str, *shape: int) -> str:
        """0 keeps a dimension, and -1 takes what is left."""
        return self.add("Reshape", tensor, self.constant(shape, np.int64))

    def channels_first(self, tensor: str) -> str:
        return self.add("Transpose", tensor, perm=[0, 3, 1, 2])

    def serialise(self, outputs: Iterable[str], element: int) -> bytes:
        describe = onnx.helper.make_tensor_value_info
        constants = [onnx.numpy_helper.from_array(value, name) for name, value in self.constants.items()]
        inputs = [describe("input", element, [1, "height", "width", self.planes])]
        results = [describe(name, element, None) for name in outputs]
        graph = onnx.helper.make_graph(self.nodes, "triglyph", inputs, results, constants)
        operators = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
        return bytes(onnx.helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())


def _convolved(layer: Layer) -> str:
    return f"{layer.name}.convolved" if layer.skip else layer.name


def _activation_steps(layers: Sequence[Layer], weights: Weights, samples: Iterable[np.ndarray]) -> dict[str, float]:
    """The value of one 8-bit step of each tensor, from the range that it takes in float."""
    graph = _Graph(layers[0].inputs)
    graph.add("Identity", graph.channels_first("input"), name=INPUT)
    for layer in layers[:-1]:
        parameters = (graph.constant(part, np.float32) for part in weights[layer.name])
        summed = graph.add("Conv", layer.source, *parameters, pads=2 * layer.padding, strides=layer.stride)
        convolved = graph.add("Relu", summed, name=_convolved(layer))
        if layer.skip:
            enlarged = graph.add("Resize", convolved, "", graph.constant([1, 1, *layer.enlargement], np.float32))
            graph.add("Add", enlarged, layer.skip, name=layer.name)
    tensors = sorted({name for layer in layers[:-1] for name in (layer.name, _convolved(layer))})
    session = open_session(graph.serialise(tensors, onnx.TensorProto.FLOAT))
    peaks = []
    for pixels in samples:
        values = session.run(None, {"input": (pixels[None].astype(np.float32) - PIXEL_CENTRE) / PIXEL_SCALE})
        peaks.append([np.percentile(value, _CALIBRATION_PERCENTILE) for value in values])
    steps = np.maximum(np.percentile(peaks, 97, axis=0), 1e-3) / 255
    return dict(zip(tensors, steps, strict=True)) | {INPUT: 1 / PIXEL_SCALE, layers[-1].name: ANSWER_STEP}


def _over_pixel_groups(layer: Layer, kernel: np.ndarray) -> np.ndarray:
    """The first layer's kernel over three groups of pixels. It answers at once for every step within the middle one."""
    rows, columns = layer.kernel
    wide = np.zeros((_PIXEL_GROUP // layer.stride[1], layer.outputs, layer.inputs, rows, 3 * _PIXEL_GROUP))
    for step, copy in enumerate(wide):
        first = _PIXEL_GROUP + step * layer.stride[1] - layer.padding[1]
        copy[..., first : first + columns] = kernel
    grouped = wide.reshape(-1, layer.inputs, rows, 3, _PIXEL_GROUP).transpose(0, 4, 1, 2, 3)
    return grouped.reshape(-1, layer.inputs * _PIXEL_GROUP, rows, 3)


def to_onnx(layers: Sequence[Layer], weights: Weights, samples: Iterable[np.ndarray]) -> bytes:
    """Quantise a network. `samples` are typical (height, width, planes) inputs."""
    steps, graph = _activation_steps(layers, weights, samples), _Graph(layers[0].inputs)
    zeros = {INPUT: PIXEL_CENTRE, layers[-1].name: ANSWER_ZERO}
    tensors = {INPUT: graph.reshape("input", 0, 0, -1, graph.planes * _PIXEL_GROUP)}

    def scale(tensor: str) -> tuple[str, str]:
        step = graph.constant(steps[tensor], np.float32, f"{tensor}.step")
        return step, graph.constant(zeros.get(tensor, 0), np.uint8, f"{tensor}.zero")

    for layer in layers:
        name, (kernel, bias) = layer.name, weights[layer.name]
        kernel_step = np.maximum(np.abs(kernel).max(axis=(1, 2, 3)), 1e-3) / _LARGEST_WEIGHT
        kernel = np.rint(kernel / kernel_step[:, None, None, None])
        bias = np.rint(bias / kernel_step / steps[layer.source])
        kernel_name = graph.constant(kernel, np.int8, f"{name}.kernel")
        graph.constant(kernel_step, np.float32, f"{name}.kernel_step")
        graph.constant(bias, np.int32, f"{name}.bias")
        channels = padded_channels(layer.outputs) if layer is layers[-1] else layer.outputs
        padding, stride = layer.padding, layer.stride
        if layer.source == INPUT:
            kernel, padding, stride = _over_pixel_groups(layer, kernel), (padding[0], 1), (stride[0], 1)
        else:  # channels that repeat become columns that repeat
            kernel = np.resize(kernel, (channels * (layer.enlargement[1] if layer.skip else 1), *kernel.shape[1:]))
        inputs = [
            *(graph.channels_first(tensors[layer.source]), *scale(layer.source)),
            kernel_name if kernel.shape == weights[name][0].shape else graph.constant(kernel, np.int8),
            graph.constant(np.resize(kernel_step, len(kernel)), np.float32),
            graph.constant(np.zeros(len(kernel)), np.int8),
            *scale(_convolved(layer)),
            graph.constant(np.resize(bias, len(kernel)), np.int32),
        ]
        tensor = graph.add("QLinearConv", *inputs, pads=2 * padding, strides=stride)
        tensor = graph.add("Transpose", tensor, perm=[0, 2, 3, 1])
        if layer.skip:  # and rows repeat by broadcasting
            shape = graph.add("Shape", tensors[layer.skip])
            row_groups = graph.add("Shape", tensor, end=2)
            grouped = graph.add("Concat", row_groups, graph.constant([layer.enlargement[0], -1], np.int64), axis=0)
            terms = [graph.reshape(tensor, 0, 0, 1, -1), *scale(_convolved(layer))]
            terms += [graph.add("Reshape", tensors[layer.skip], grouped), *scale(layer.skip)]
            tensor = graph.add("Reshape", graph.add("QLinearAdd", *terms, *scale(name), domain="com.microsoft"), shape)
        tensors[name] = graph.reshape(tensor, 0, 0, -1, channels) if layer.skip or layer.source == INPUT else tensor
    return graph.serialise([tensors[layers[-1].name]], onnx.TensorProto.UINT8)


def read_weights(layers: Sequence[Layer], network: bytes) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The float weights of a graph that `to_onnx` wrote, so that a model file needs no second copy."""
    stored = {it.name: onnx.numpy_helper.to_array(it) for it in onnx.load_from_string(network).graph.initializer}
    weights = {}
    for layer in layers:
        kernel, kernel_step, bias = (stored[f"{layer.name}.{part}"] for part in ("kernel", "kernel_step", "bias"))
        bias_step = kernel_step * stored[f"{layer.source}.step"]
        weights[layer.name] = (kernel * kernel_step[:, None, None, None], (bias * bias_step).astype(np.float32))
    return weights
