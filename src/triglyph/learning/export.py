"""Networks to and from 8-bit ONNX graphs, which take (1, height, width, 3) pixels and answer channels last."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from triglyph.errors import import_extra
from triglyph.learning.layers import INPUT, PIXEL_CENTRE, PIXEL_SPREAD, Layer
from triglyph.stages.maps import ANSWER_STEP, ANSWER_ZERO
from triglyph.stages.network import open_session

onnx = import_extra("onnx", "train")

Weights = Mapping[str, tuple[np.ndarray, np.ndarray]]  # each layer's (outputs, inputs, rows, columns) kernel and bias

# Seven bits: without VNNI, x86 sums pairs of products in 16 bits, which eight-bit weights would overflow.
_LARGEST_WEIGHT = 63
_CALIBRATION_PERCENTILE = 99.99


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: dict[str, np.ndarray] = {}

    def constant(self, name: str, value: object, dtype: type) -> str:
        self.constants[name] = np.array(value, dtype)
        return name

    def add(self, operator: str, inputs: Sequence[str], output: str, **attributes: Any) -> str:
        self.nodes.append(onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def enlarge(self, layer: Layer, source: str) -> str:
        factors = self.constant(f"{layer.name}.factors", [1, 1, *layer.enlargement], np.float32)
        modes = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        return self.add("Resize", [source, "", factors], f"{layer.name}.enlarged", **modes)

    def serialise(self, outputs: Iterable[str], element: int) -> bytes:
        describe = onnx.helper.make_tensor_value_info
        constants = [onnx.numpy_helper.from_array(value, name) for name, value in self.constants.items()]
        inputs = [describe("input", element, [1, "height", "width", 3])]
        first = onnx.helper.make_node("Transpose", ["input"], [INPUT], perm=[0, 3, 1, 2])
        results = [describe(name, element, None) for name in outputs]
        graph = onnx.helper.make_graph([first, *self.nodes], "triglyph", inputs, results, constants)
        operators = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
        return bytes(onnx.helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())


def _convolved(layer: Layer) -> str:
    return f"{layer.name}.convolved" if layer.skip else layer.name


def _window(layer: Layer) -> dict[str, Sequence[int]]:
    return {"pads": 2 * layer.padding, "strides": layer.stride}


def _activation_steps(layers: Sequence[Layer], weights: Weights, samples: Iterable[np.ndarray]) -> dict[str, float]:
    """The value of one 8-bit step of each tensor, from the range that it takes in float."""
    graph = _Graph()
    for layer in layers[:-1]:
        names = (f"{layer.name}.kernel", f"{layer.name}.bias")
        parts = [graph.constant(name, part, np.float32) for name, part in zip(names, weights[layer.name], strict=True)]
        summed = graph.add("Conv", [layer.source, *parts], f"{layer.name}.sum", **_window(layer))
        convolved = graph.add("Relu", [summed], _convolved(layer))
        if layer.skip:
            graph.add("Add", [graph.enlarge(layer, convolved), layer.skip], layer.name)
    tensors = sorted({name for layer in layers[:-1] for name in (layer.name, _convolved(layer))})
    session = open_session(graph.serialise(tensors, onnx.TensorProto.FLOAT))
    peaks = []
    for pixels in samples:
        values = session.run(None, {"input": (pixels[None].astype(np.float32) - PIXEL_CENTRE) / PIXEL_SPREAD})
        peaks.append([np.percentile(value, _CALIBRATION_PERCENTILE) for value in values])
    steps = np.maximum(np.percentile(peaks, 97, axis=0), 1e-3) / 255
    return dict(zip(tensors, steps, strict=True)) | {INPUT: 1 / PIXEL_SPREAD, layers[-1].name: ANSWER_STEP}


def to_onnx(layers: Sequence[Layer], weights: Weights, samples: Iterable[np.ndarray]) -> bytes:
    """Quantise a network. `samples` are typical (height, width, 3) inputs."""
    steps, graph = _activation_steps(layers, weights, samples), _Graph()
    zeros = {INPUT: PIXEL_CENTRE, layers[-1].name: ANSWER_ZERO}

    def scale(tensor: str) -> list[str]:
        step = graph.constant(f"{tensor}.step", steps[tensor], np.float32)
        return [step, graph.constant(f"{tensor}.zero", zeros.get(tensor, 0), np.uint8)]

    for layer in layers:
        name, (kernel, bias) = layer.name, weights[layer.name]
        kernel_step = np.maximum(np.abs(kernel).max(axis=(1, 2, 3)), 1e-3) / _LARGEST_WEIGHT
        inputs = [
            layer.source,
            *scale(layer.source),
            graph.constant(f"{name}.kernel", np.rint(kernel / kernel_step[:, None, None, None]), np.int8),
            graph.constant(f"{name}.kernel_step", kernel_step, np.float32),
            graph.constant(f"{name}.kernel_zero", np.zeros(len(kernel)), np.int8),
            *scale(_convolved(layer)),
            graph.constant(f"{name}.bias", np.rint(bias / kernel_step / steps[layer.source]), np.int32),
        ]
        convolved = graph.add("QLinearConv", inputs, _convolved(layer), **_window(layer))
        if layer.skip:
            terms = [graph.enlarge(layer, convolved), *scale(convolved), layer.skip, *scale(layer.skip), *scale(name)]
            graph.add("QLinearAdd", terms, name, domain="com.microsoft")
    return graph.serialise(
        [graph.add("Transpose", [layers[-1].name], "answer", perm=[0, 2, 3, 1])], onnx.TensorProto.UINT8
    )


def read_weights(layers: Sequence[Layer], network: bytes) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The float weights of a graph that `to_onnx` wrote, so that a model file needs no second copy."""
    stored = {it.name: onnx.numpy_helper.to_array(it) for it in onnx.load_from_string(network).graph.initializer}
    weights = {}
    for layer in layers:
        kernel, kernel_step, bias = (stored[f"{layer.name}.{part}"] for part in ("kernel", "kernel_step", "bias"))
        bias_step = kernel_step * stored[f"{layer.source}.step"]
        weights[layer.name] = (kernel * kernel_step[:, None, None, None], (bias * bias_step).astype(np.float32))
    return weights
