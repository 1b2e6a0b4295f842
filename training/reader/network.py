"""The reader's network. It has no normalisation layers, which would add a third to the time of training on a CPU."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from training.reader.alphabet import NARROW, parts_of, wide_index
from triglyph.reading.scripts import KINDS
from triglyph.reading.strips import FRAME, GROUND, LEVELS_PER_DEVIATION, STEP, WIDE_TAPS


class Convolution(NamedTuple):
    inputs: int
    outputs: int
    kernel: tuple[int, int]
    stride: tuple[int, int] = (1, 1)
    padding: tuple[int, int] = (1, 1)
    dilation: tuple[int, int] = (1, 1)
    is_residual: bool = False


FEATURES, FRAME_FEATURES, WIDE_HIDDEN, WIDE_FEATURES = 256, 128, 512, 160
# From squares of 2×2 pixels to one row of steps. Each is followed by a ReLU.
TRUNK = (
    Convolution(4, 32, (3, 3)),
    Convolution(32, 64, (3, 3), (2, 2)),
    Convolution(64, 64, (3, 3), is_residual=True),
    Convolution(64, 128, (3, 3), (2, 1)),
    Convolution(128, 128, (3, 3), is_residual=True),
    Convolution(128, FEATURES, (4, 1), padding=(0, 0)),
    *(Convolution(FEATURES, FEATURES, (1, 3), (1, 1), (0, reach), (1, reach), True) for reach in (1, 2, 3, 2)),
)


class _SumOfParts(torch.autograd.Function):
    """A product with a fixed sparse matrix. PyTorch's own would transpose it anew at every step."""

    @staticmethod
    def forward(context, parts: torch.Tensor, matrix: torch.Tensor, transposed: torch.Tensor) -> torch.Tensor:
        context.transposed = transposed
        return matrix @ parts

    @staticmethod
    def backward(context, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return context.transposed @ gradient.contiguous(), None, None


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.ModuleList(nn.Conv2d(*layer[:-1]) for layer in TRUNK)
        self.frames = nn.Linear(FEATURES, STEP // FRAME * FRAME_FEATURES)
        self.narrow = nn.Linear(FRAME_FEATURES, len(NARROW) + len(KINDS))
        self.hidden = nn.Linear(len(WIDE_TAPS) * FEATURES, WIDE_HIDDEN)
        self.summary = nn.Linear(WIDE_HIDDEN, WIDE_FEATURES)
        self.wide = nn.Linear(WIDE_FEATURES, len(wide_index()))
        numbers: dict[str, int] = {}
        pairs = [
            (row, numbers.setdefault(part, len(numbers))) for it, row in wide_index().items() for part in parts_of(it)
        ]
        matrix = torch.sparse_coo_tensor(torch.tensor(pairs).T, torch.full((len(pairs),), 0.5), check_invariants=True)
        self._has_part = matrix.coalesce().to_sparse_csr(), matrix.T.coalesce().to_sparse_csr()
        self.parts = nn.Parameter(torch.zeros(len(numbers), WIDE_FEATURES))
        with torch.no_grad():
            gains = [0.3 if layer.is_residual else 1 for layer in TRUNK] + [1, 1, 0.5, 0.1, 0.1]
            layers = [*self.trunk, self.frames, self.hidden, self.summary, self.narrow, self.wide]
            for layer, gain in zip(layers, gains, strict=True):
                nn.init.kaiming_normal_(layer.weight).mul_(gain)
                layer.bias.zero_()
            self.narrow.bias[0] = 7  # most frames are blank
        self.to(memory_format=torch.channels_last)

    @staticmethod
    def squares(strips: torch.Tensor) -> torch.Tensor:
        """From (lines, ROWS, columns) uint8 to the trunk's input."""
        values = functional.pixel_unshuffle((strips[:, None].float() - GROUND) / LEVELS_PER_DEVIATION, 2)
        return values.contiguous(memory_format=torch.channels_last)

    def features(self, strips: torch.Tensor) -> torch.Tensor:
        """From (lines, ROWS, columns) uint8 to (lines × steps, FEATURES)."""
        values = self.squares(strips)
        for layer, module in zip(TRUNK, self.trunk, strict=True):
            kernel = module.weight
            if layer.is_residual:  # as a part of the kernel, the skip costs nothing
                kernel = _with_skip(kernel)
            values = functional.conv2d(values, kernel, module.bias, layer.stride, layer.padding, layer.dilation).relu_()
        return values.permute(0, 2, 3, 1).reshape(-1, FEATURES)

    def narrow_scores(self, features: torch.Tensor) -> torch.Tensor:
        """(frames, narrow symbols + kinds)."""
        return self.narrow(self.frames(features).relu().reshape(-1, FRAME_FEATURES))

    def wide_kernel(self) -> torch.Tensor:
        with torch.autocast("cpu", enabled=False):
            return self.wide.weight + _SumOfParts.apply(self.parts, *self._has_part)

    def wide_scores(self, features: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
        """(steps, wide symbols)."""
        taps = (steps[:, None] + torch.tensor(WIDE_TAPS)).clip(0, len(features) - 1)
        around = features.index_select(0, taps.flatten()).reshape(len(steps), -1)
        return functional.linear(self.summary(self.hidden(around).relu()), self.wide_kernel(), self.wide.bias)


def _with_skip(kernel: torch.Tensor) -> torch.Tensor:
    summed = kernel.clone()
    summed[:, :, kernel.shape[2] // 2, kernel.shape[3] // 2].diagonal().add_(1)
    return summed
