"""The parts of the reader's recipe that a longer run would not show to be wrong."""

import numpy as np
import pytest
import torch

pytest.importorskip("uharfbuzz", reason="needs training/reader/requirements.txt")

from training.reader import alignment, export
from training.reader.alphabet import NARROW
from triglyph.reading.reader import SHIPPED
from triglyph.runtime.sessions import open_session


def test_without_a_prior_the_gradient_is_that_of_ctc():
    torch.manual_seed(0)
    logits, symbols = torch.randn(12, 5, requires_grad=True), np.array([1, 1, 3, 2])
    logs = logits.log_softmax(1)
    favoured = logs + np.log(alignment._FAVOUR) * (torch.arange(5) > 0)
    normalised = favoured.detach().requires_grad_()
    torch.nn.functional.ctc_loss(
        normalised.log_softmax(1), torch.tensor(symbols), [12], [4], reduction="sum"
    ).backward()
    shares = normalised.softmax(1) - normalised.grad
    chances = logs.exp().detach().numpy().copy()
    alignment.align(chances, symbols, np.zeros(4), np.full(4, 1e6), False)
    assert np.allclose(chances, (logs.exp() - shares).detach(), atol=1e-4)


@torch.no_grad()
def test_training_can_start_from_the_shipped_reader():
    network = export.read(SHIPPED)
    strip = np.full((32, 96), 120, np.uint8)
    strip[6:26, 20:24] = strip[6:26, 36:40] = strip[14:18, 20:40] = strip[6:26, 52:56] = strip[22:26, 52:68] = 200
    scores = network.narrow_scores(network.features(torch.from_numpy(strip)[None]))
    with np.load(SHIPPED) as file:
        chances = open_session(file["line"].tobytes()).run(None, {"strip": strip})[0]
    assert {NARROW[index] for index in chances.argmax(axis=1)} >= {"H", "L"}
    assert np.abs(scores[:, : len(NARROW)].softmax(1).numpy() - chances).sum(axis=1).mean() < 0.03
