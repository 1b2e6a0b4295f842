"""The recipes train in PyTorch and `triglyph train` in NumPy. Both must compute the same."""

import numpy as np
import pytest
import torch

from training.designs import INSPECTOR, LOCATOR
from training.inspector import inspector_losses
from training.locator import locator_loss
from training.network import Network
from triglyph import load_model
from triglyph.adaptation import inspector, locator
from triglyph.adaptation.convolutions import forward, to_matrices
from triglyph.adaptation.descent import sigmoid
from triglyph.adaptation.export import read_weights
from triglyph.adaptation.strip_targets import FULL_INK, UNKNOWN
from triglyph.adaptation.targets import Targets


def torch_slope(loss, answer):
    """Channels are last outside PyTorch."""
    tensor = torch.tensor(answer, dtype=torch.float32, requires_grad=True)
    loss(tensor.permute(0, 3, 1, 2)).backward()
    return tensor.grad.numpy()


@pytest.mark.parametrize(("design", "rows"), [(LOCATOR, 64), (INSPECTOR, INSPECTOR.strip_rows)])
def test_the_forward_passes_agree(design, rows):
    torch.manual_seed(0)
    network, pixels = Network(design.layers), np.random.default_rng(0).integers(0, 256, (4, rows, 64, 3), np.uint8)
    for norm in network.norms:
        norm.momentum = None  # so that one pass gives it true statistics to fold in
    with torch.no_grad():
        network(torch.from_numpy(pixels))
        expected = network.eval()(torch.from_numpy(pixels)).permute(0, 2, 3, 1).numpy()
    answer = forward(design.layers, to_matrices(network.folded_weights()), pixels)[0]
    assert np.abs(answer - expected).mean() < 0.05 * expected.std(axis=(0, 1, 2)).mean()  # PyTorch runs in bfloat16


@pytest.mark.parametrize("seed", range(3))
def test_the_locators_losses_agree(seed):
    rng = np.random.default_rng(seed)
    stacked, answer = rng.random((2, len(Targets._fields), 8, 12), np.float32), rng.normal(0, 2, (2, 4, 6, 7))
    expected = torch_slope(lambda it: locator_loss(it, torch.from_numpy(stacked)).sum(), answer)
    assert locator.loss_slope(LOCATOR, stacked, answer) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_inspectors_losses_agree_on_text_and_ink(seed):
    """They are the same entropies in other proportions, because tuning also holds the other verdicts still."""
    rng = np.random.default_rng(seed)
    verdicts, ink = rng.integers(0, 3, (2, 16, 4), np.uint8), rng.integers(0, FULL_INK + 1, (2, 24, 16), np.uint8)
    answer, text = rng.normal(0, 2, (2, 6, 4, 32)), verdicts[..., 0]
    weights = torch.tensor([(text != UNKNOWN).mean(), 0, 0, 0, inspector.HOLD_INK * INSPECTOR.strip_rows])
    targets = torch.from_numpy(verdicts), torch.from_numpy(ink)
    expected = torch_slope(lambda it: (weights * inspector_losses(it, *targets)).sum(), answer)
    before = sigmoid(answer)
    inspector.teach_ink(INSPECTOR, before, ink.swapaxes(1, 2))
    assert inspector.loss_slope(INSPECTOR, text, before, answer) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["locator", "inspector"])
def test_a_stored_network_is_taken_up_unchanged(name):
    stored = getattr(load_model("default").preset, name)
    rows = 64 if name == "locator" else stored.strip_rows
    pixels = np.random.default_rng(0).integers(0, 256, (4, rows, 64, 3), np.uint8)
    network = Network(stored.layers)
    network.start_from(stored, pixels)
    for layer, (kernel, bias) in read_weights(stored.layers, stored.graph).items():
        assert network.folded_weights()[layer][0] == pytest.approx(kernel, abs=1e-4)
        assert network.folded_weights()[layer][1] == pytest.approx(bias, abs=1e-3)
