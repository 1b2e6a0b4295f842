"""The network to and from its 8-bit file, which holds two ONNX graphs and their symbols."""

from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import torch

from training.reader.alphabet import NARROW, wide_index
from training.reader.descent import batches
from training.reader.network import FEATURES, FRAME_FEATURES, TRUNK, Network
from training.reader.samples import Supply
from triglyph.reading.candidates import CANDIDATES
from triglyph.reading.scripts import KINDS
from triglyph.reading.strips import GROUND, LEVELS_PER_DEVIATION, ROWS

_LARGEST_WEIGHT = 63  # without VNNI, x86 sums pairs of products in 16 bits, which eight-bit weights would overflow
_PEAK = 99.998  # the percentile of a layer's values that its eight bits reach


class _Listing:
    """A graph in ONNX's text form, and its constants."""

    def __init__(self, network: Network) -> None:
        self._network, self._rows, self._constants = network, [], {}

    def add(self, row: str) -> None:
        self._rows.append(row)

    def constant(self, name: str, value: object, dtype: type = np.float32) -> str:
        self._constants[name] = np.array(value, dtype)
        return name

    def levels(self, name: str, step: float, zero: int = 0) -> str:
        return f"{self.constant(f'{name}_step', step)}, {self.constant(f'{name}_zero', zero, np.uint8)}"

    def _quantised(self, layer: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        module = self._network.get_submodule(layer.replace("_", "."))
        kernel = (self._network.wide_kernel() if layer == "wide" else module.weight).numpy()
        steps = np.abs(kernel).reshape(len(kernel), -1).max(axis=1).clip(1e-6) / _LARGEST_WEIGHT
        self.constant(f"{layer}_steps", steps)
        self.constant(f"{layer}_zeros", np.zeros(len(steps)), np.int8)
        return np.rint(kernel.T / steps).T, steps, module.bias.numpy()

    def convolve(self, layer: str, source: str, levels: str, settings: str = "") -> None:
        """Channels last in and out, which lets ONNX Runtime drop the transposes."""
        kernel, steps, bias = self._quantised(layer)
        self.constant(f"{layer}_kernel", kernel if kernel.ndim == 4 else kernel[..., None, None], np.int8)
        self.constant(f"{layer}_bias_steps", steps * self._constants[f"{source}_step"])
        self.constant(f"{layer}_bias", np.rint(bias / self._constants[f"{layer}_bias_steps"]), np.int32)
        weights = f"{source}_step, {source}_zero, {layer}_kernel, {layer}_steps, {layer}_zeros"
        self.add(f"{layer}_in = Transpose<perm=[0,3,1,2]>({source})")
        self.add(f"{layer}_out = QLinearConv{settings}({layer}_in, {weights}, {levels}, {layer}_bias)")
        self.add(f"{layer} = Transpose<perm=[0,2,3,1]>({layer}_out)")

    def multiply(self, layer: str, source: str, levels: str = "") -> None:
        """To floats, from 8 bits if `levels` names their tensor, and otherwise from floats."""
        kernel, _, bias = self._quantised(layer)
        kernel, bias = self.constant(f"{layer}_kernel", kernel.T, np.int8), self.constant(f"{layer}_bias", bias)
        if levels:
            operands = f"{source}, {kernel}, {levels}_step, {layer}_steps, {levels}_zero, {layer}_zeros, {bias}"
            self.add(f"{layer} = com.microsoft.MatMulIntegerToFloat({operands})")
        else:
            operands = f"{source}, {kernel}, {layer}_steps, {layer}_zeros, {bias}"
            self.add(f"{layer} = com.microsoft.DynamicQuantizeMatMul({operands})")

    def serialised(self, signature: str) -> np.ndarray:
        heading = '<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>'
        model = onnx.parser.parse_model(f"{heading} reader {signature} {{ {' '.join(self._rows)} }}")
        model.graph.initializer.extend(onnx.numpy_helper.from_array(it, name) for name, it in self._constants.items())
        return np.frombuffer(model.SerializeToString(), np.uint8)


def _peaks(network: Network, supply: Supply) -> dict[str, float]:
    """How large each layer's values get, and those that a residual layer adds to its input."""
    found = []
    for pixels, _ in islice(batches(supply), 2):
        values, layers = network.squares(torch.from_numpy(pixels)), {}
        for index, (layer, module) in enumerate(zip(TRUNK, network.trunk, strict=True)):
            layers[f"trunk_{index}_added"] = added = module(values)
            layers[f"trunk_{index}"] = values = (added + values if layer.is_residual else added).relu()
        layers["frames"] = network.frames(values.movedim(1, -1)).relu()
        found.append({name: np.percentile(it.numpy().clip(0), _PEAK) for name, it in layers.items()})
    return {name: float(np.mean([peaks[name] for peaks in found])) for name in found[0]}


@torch.no_grad()
def arrays_of(network: Network, supply: Supply) -> dict[str, np.ndarray]:
    """The two graphs and their symbols. `supply` gives typical lines, by which eight bits are scaled."""
    peaks, line, wide = _peaks(network, supply), _Listing(network), _Listing(network)
    line.add(f"pairs = Reshape(strip, {line.constant('paired', [1, ROWS // 2, 2, -1, 2], np.int64)})")
    line.add("grouped = Transpose<perm=[0,1,3,2,4]>(pairs)")
    line.add(f"squares = Reshape(grouped, {line.constant('squared', [1, ROWS // 2, -1, 4], np.int64)})")
    source, source_levels = "squares", line.levels("squares", 1 / LEVELS_PER_DEVIATION, GROUND)
    for index, layer in enumerate(TRUNK):
        name = f"trunk_{index}"
        settings = f"<strides={list(layer.stride)}, pads={list(2 * layer.padding)}, dilations={list(layer.dilation)}>"
        if layer.is_residual:  # what is added can cancel the whole input; the sum is cut off at zero, as by a ReLU
            high, low = peaks[f"{name}_added"], peaks[f"trunk_{index - 1}"]
            added = line.levels(name, (high + low) / 255, round(255 * low / (high + low)))
            line.convolve(name, source, added, settings)
            levels = line.levels(f"sum_{index}", peaks[name] / 255)
            line.add(f"sum_{index} = com.microsoft.QLinearAdd({name}, {added}, {source}, {source_levels}, {levels})")
            name = f"sum_{index}"
        else:
            line.convolve(name, source, levels := line.levels(name, peaks[name] / 255), settings)
        source, source_levels = name, levels
    line.add(f"features = Reshape({source}, {line.constant('stepped', [-1, FEATURES], np.int64)})")
    line.convolve("frames", source, line.levels("frames", peaks["frames"] / 255))
    line.add(f"framed = Reshape(frames, {line.constant('by_frame', [-1, FRAME_FEATURES], np.int64)})")
    line.multiply("narrow", "framed", "frames")
    line.add(
        f"scores, kind_scores = Split<axis=1>(narrow, {line.constant('split', [len(NARROW), len(KINDS)], np.int64)})"
    )
    line.add("chances = Softmax(scores) kinds = Softmax(kind_scores)")

    wide.levels("around", peaks[f"trunk_{len(TRUNK) - 1}"] / 255)
    wide.multiply("hidden", "around", "around")
    wide.add("rectified = Relu(hidden)")
    wide.multiply("summary", "rectified")
    wide.multiply("wide", "summary")
    wide.add(f"all = Softmax(wide) chances, symbols = TopK(all, {wide.constant('kept', [CANDIDATES - 2], np.int64)})")
    return {
        "line": line.serialised(
            "(uint8[r, c] strip) => (float[f, n] chances, float[f, k] kinds, uint8[s, d] features)"
        ),
        "wide": wide.serialised("(uint8[n, d] around) => (float[n, k] chances, int64[n, k] symbols)"),
        "narrow_symbols": np.array(NARROW),
        "wide_symbols": np.array(list(wide_index())),
    }


@torch.no_grad()
def read(path: Path) -> Network:
    """The weights of a reader's file, to train on from."""
    with np.load(path) as file:
        if file["narrow_symbols"].tolist() != NARROW or file["wide_symbols"].tolist() != list(wide_index()):
            raise SystemExit(f"{path} has other symbols than the recipe.")
        graphs = [onnx.load_from_string(file[name].tobytes()).graph for name in ("line", "wide")]
    stored = {it.name: onnx.numpy_helper.to_array(it) for graph in graphs for it in graph.initializer}
    network = Network()
    for name, module in network.named_modules():
        if (kernel := stored.get(f"{(layer := name.replace('.', '_'))}_kernel")) is not None:
            weight = ((kernel.T if kernel.ndim == 4 else kernel) * stored[f"{layer}_steps"]).T
            module.weight.copy_(torch.tensor(weight).reshape(module.weight.shape))
            module.bias.copy_(torch.tensor(stored[f"{layer}_bias"] * stored.get(f"{layer}_bias_steps", 1)))
    return network
