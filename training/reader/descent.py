"""One step of learning: pack lines into a batch of a fixed shape, and follow the gradient of their loss."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from training.precision import fast_floats
from training.reader.alignment import align
from training.reader.alphabet import NARROW, NARROW_INDEX, wide_index
from training.reader.network import Network
from training.reader.samples import Sample, Supply
from triglyph.reading.scripts import UPRIGHT, UPSIDE_DOWN, WIDE
from triglyph.reading.strips import FRAME, GROUND, PAD, ROWS, STEP
from triglyph.runtime.layers import round_up

BATCH_ROWS, BATCH_COLUMNS = 12, 2048  # lines lie end to end in its rows, so nothing is spent on padding
_WIDE_MULTIPLE = 64  # so that few shapes occur, and oneDNN prepares each once
_LEAST_LEEWAY = 1.5  # columns
_FOUND_LEEWAY = 1.4  # frames, round the place where a real letter was found
_KIND_WEIGHT, _WIDE_WEIGHT = 0.08, 1.5  # of a frame's kind and of a wide symbol, against a narrow symbol
_MISSED = 0.7  # how far a true symbol's chance falls short in a line that counts as misread
_MUON_RATE, _ADAM_RATE, _DECAY = 0.0055, 0.0015, 0.03

Batch = tuple[np.ndarray, list[tuple[Sample, slice]]]  # the pixels, and each line with its frames


def batches(supply: Supply) -> Iterator[Batch]:
    waiting: list[Sample] = []
    while True:
        pixels, filled = np.full((BATCH_ROWS, ROWS, BATCH_COLUMNS), GROUND, np.uint8), [0] * BATCH_ROWS
        lines, queue, waiting = [], waiting, []
        while len(waiting) < 8:
            sample = queue.pop() if queue else supply.draw()
            width = round_up(sample.strip.shape[1] + 2 * PAD, FRAME)
            row = next((row for row, used in enumerate(filled) if used + width <= BATCH_COLUMNS), None)
            if row is None:
                waiting.append(sample)
                continue
            pixels[row, :, filled[row] + PAD :][:, : sample.strip.shape[1]] = sample.strip
            first = (row * BATCH_COLUMNS + filled[row]) // FRAME
            lines.append((sample, slice(first, first + width // FRAME)))
            filled[row] += width
        yield pixels, lines


def backward(network: Network, batch: Batch, tally: Counter) -> list[Sample]:
    """Leave the batch's gradient in the network, add each sort's losses and counts to `tally`, and list the misread."""
    pixels, lines = batch
    with fast_floats():
        features = network.features(torch.from_numpy(pixels))
        scores = network.narrow_scores(features)
    with torch.no_grad():
        narrow, kinds = (part.softmax(1, dtype=torch.float32).numpy() for part in scores.tensor_split([len(NARROW)], 1))
    is_taught, has_kind, wide = np.zeros(len(narrow), bool), np.zeros(len(narrow), bool), []
    is_misread = np.zeros(len(lines), bool)
    for index, (sample, frames) in enumerate(lines):
        middles = np.array([(place.middle + PAD) / FRAME for place in sample.places])
        found = middles.astype(int)
        if not sample.is_stood_up:
            has_kind[frames] = True
            of_columns = np.full(sample.strip.shape[1], sample.kind)
            of_columns[sample.known] = UPRIGHT
            columns = (np.arange(frames.stop - frames.start) * FRAME - PAD).clip(0, len(of_columns) - 1)
            kinds[np.arange(frames.start, frames.stop), of_columns[columns]] -= 1
        if not sample.is_stood_up and sample.kind != UPSIDE_DOWN:
            is_taught[frames] = True
            symbols = np.array([NARROW_INDEX.get(place.symbol, NARROW_INDEX[WIDE]) for place in sample.places], int)
            leeways = np.array([(place.leeway + _LEAST_LEEWAY) / FRAME for place in sample.places])
            if sample.sort == "real":  # left at a guess, its letters spread until a double letter is one run
                middles = align(narrow[frames].copy(), symbols, middles, leeways, False)[1] + 0.5
                leeways = np.full(len(symbols), _FOUND_LEEWAY)
            loss, found = align(narrow[frames], symbols, middles, leeways, True)
            tally.update({(sample.sort, "loss"): loss, (sample.sort, "count"): len(symbols)})
            is_misread[index] = narrow[frames, symbols].min(initial=0) < -_MISSED
        wide += [
            ((frames.start + frame) * FRAME // STEP, wide_index()[place.symbol], index)
            for place, frame in zip(sample.places, found, strict=True)
            if place.symbol in wide_index()
        ]
    narrow[~is_taught] = 0
    gradient = torch.empty_like(scores)
    gradient[:, : len(NARROW)] = torch.from_numpy(narrow)
    gradient[:, len(NARROW) :] = torch.from_numpy(kinds * has_kind[:, None] * _KIND_WEIGHT)
    steps, targets, owners = torch.tensor(wide + [(0, -100, 0)] * (_WIDE_MULTIPLE - len(wide) % _WIDE_MULTIPLE)).T
    with fast_floats():
        wide_losses = functional.cross_entropy(network.wide_scores(features, steps), targets, reduction="none")
    wide_loss = wide_losses.sum()
    is_misread[owners[wide_losses > -np.log(1 - _MISSED)].numpy()] = True
    tally.update({("wide", "loss"): wide_loss.item(), ("wide", "count"): len(wide)})
    torch.autograd.backward([scores, _WIDE_WEIGHT * wide_loss], [gradient, None])
    return [sample for (sample, _), it in zip(lines, is_misread, strict=True) if it]


class Descent:
    """Muon for the hidden layers' matrices, and AdamW for the rest."""

    def __init__(self, network: Network) -> None:
        self._kernels = [
            layer.weight for layer in (*network.trunk[1:], network.frames, network.hidden, network.summary)
        ]
        self._network, hidden = network, set(self._kernels)
        self._matrices = [
            kernel.detach().movedim(1, -1).view(len(kernel), -1) for kernel in self._kernels
        ]  # same memory
        self._muon = torch.optim.Muon(self._matrices, weight_decay=_DECAY)
        others = [parameter for parameter in network.parameters() if parameter not in hidden]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=_DECAY, fused=True)

    def step(self, pace: float) -> None:
        """`pace` is the share of the full learning rate."""
        for kernel, matrix in zip(self._kernels, self._matrices, strict=True):
            matrix.grad = kernel.grad.movedim(1, -1).reshape(matrix.shape)
        for optimizer, rate in ((self._muon, _MUON_RATE), (self._adam, _ADAM_RATE)):
            optimizer.param_groups[0]["lr"] = rate * pace
            optimizer.step()
        self._network.zero_grad()
