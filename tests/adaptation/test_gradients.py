import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triglyph import load_model
from triglyph.adaptation import inspector, locator
from triglyph.adaptation.convolutions import backward, forward, to_matrices, to_weights
from triglyph.adaptation.export import read_weights
from triglyph.adaptation.strip_targets import FULL_INK, NO_MASK, UNKNOWN, YES
from triglyph.adaptation.targets import Targets
from triglyph.runtime.answers import VALUE

LOCATOR, INSPECTOR = load_model("default").preset.locator, load_model("default").preset.inspector
NETWORKS = {"locator": (LOCATOR, (32, 64)), "inspector": (INSPECTOR, (INSPECTOR.strip_rows, 16))}
SEEDS = st.integers(0, 2**32 - 1)


def slope_along(loss, point, direction, step=1e-7):
    return (loss(point + step * direction) - loss(point - step * direction)) / (2 * step)


def entropy(logits, wanted):
    return np.logaddexp(0, logits) - wanted * logits


@pytest.mark.parametrize("name", NETWORKS)
def test_each_layers_gradient_matches_finite_differences(name):
    (network, size), rng = NETWORKS[name], np.random.default_rng(0)
    layers = network.layers
    shapes = {it.name: (np.prod(it.kernel) * it.inputs + 1, it.outputs) for it in layers}
    matrices = {layer: rng.normal(0, (2 / shape[0]) ** 0.5, shape) for layer, shape in shapes.items()}
    pixels = rng.integers(0, 256, (2, *size, 3), np.uint8)
    answer, records = forward(layers, matrices, pixels)
    slope = rng.normal(size=answer.shape)
    gradients = backward(layers, matrices, records, slope)
    for layer, matrix in matrices.items():

        def loss(changed, layer=layer):
            return (forward(layers, matrices | {layer: changed}, pixels)[0] * slope).sum()

        direction = rng.normal(size=matrix.shape)
        assert (gradients[layer] * direction).sum() == pytest.approx(slope_along(loss, matrix, direction, 1e-9), 1e-3)


@pytest.mark.parametrize("name", NETWORKS)
def test_the_forward_pass_answers_as_the_stored_network_does(name):
    network, (height, _) = NETWORKS[name]
    layers = network.layers
    pixels = np.full((height, 128, 3), 190, np.uint8)
    pixels[5:19, 20:100][:, np.arange(80) % 9 < 3] = (20, 40, 90)
    weights = read_weights(layers, network.graph)
    answer = forward(layers, to_matrices(weights), pixels[None])[0][0].clip(VALUE[0], VALUE[-1])
    expected = VALUE[network.run(pixels)][..., : layers[-1].outputs]
    assert np.abs(answer - expected).mean() < 0.1 * expected.std()
    for layer, (kernel, bias) in to_weights(layers, to_matrices(weights)).items():
        assert np.array_equal(kernel, weights[layer][0]) and np.array_equal(bias, weights[layer][1])


@settings(max_examples=10)
@given(SEEDS)
def test_the_locators_slope_is_that_of_its_loss(seed):
    rng = np.random.default_rng(seed)
    stacked = rng.random((2, len(Targets._fields), 4, 6))
    targets = Targets(*stacked.swapaxes(0, 1))
    on_core = targets.core * targets.core_weight

    def fine(answer, first):
        rows, columns = np.indices((4, 6))
        return answer[:, rows // 2, columns // 2, first + 2 * (rows % 2) + columns % 2]

    def pooled(values):
        return values.reshape(2, 2, 2, 3, 2).mean(axis=(2, 4))

    def loss(answer):
        found, weight = 1 / (1 + np.exp(-fine(answer, 0))), pooled(on_core)
        total = 5 * (targets.core_weight * entropy(fine(answer, 0), targets.core)).mean()
        total -= 2 * (found * on_core).sum() / ((found**2 * targets.core_weight + on_core * targets.core).sum() + 1)
        for channel, wanted, share in (
            (4, targets.log_height - np.log(LOCATOR.reference_height), 0.7),
            (5, targets.cos_double, 0.2),
            (6, targets.sin_double, 0.2),
        ):
            error = answer[..., channel] / LOCATOR.geometry_gain - pooled(wanted * on_core) / weight
            total += share * (weight * np.abs(error)).sum() / (weight.sum() + 1)
        return total

    answer, direction = rng.normal(0, 2, (2, 2, 2, 3, 7))
    expected = slope_along(loss, answer, direction)
    assert (locator.loss_slope(LOCATOR, stacked, answer) * direction).sum() == pytest.approx(expected, abs=1e-6)


@settings(max_examples=10)
@given(SEEDS)
def test_the_inspectors_slope_is_that_of_its_loss(seed):
    rng = np.random.default_rng(seed)
    text, before = rng.integers(0, 3, (2, 8)), rng.random((2, 6, 2, 32))

    def loss(answer):
        logits, chances = (it[:, INSPECTOR.verdict_row, :, 16:].reshape(2, 8, 4) for it in (answer, before))
        held = entropy(logits, chances)[..., 1:].sum(axis=-1)
        ink = inspector.HOLD_INK * entropy(answer, before)[..., :16].sum() / text.size
        return ((text != UNKNOWN) * entropy(logits[..., 0], text == YES) + inspector.HOLD * held).mean() + ink

    answer, direction = rng.normal(0, 2, (2, *before.shape))
    expected = slope_along(loss, answer, direction)
    assert (inspector.loss_slope(INSPECTOR, text, before, answer) * direction).sum() == pytest.approx(
        expected, abs=1e-6
    )


def test_a_masks_ink_replaces_only_its_own_pixels_first_chance():
    before, ink = np.full((1, 6, 2, 32), 0.5, np.float32), np.full((1, 8, 24), NO_MASK, np.uint8)
    ink[0, 5, 14] = FULL_INK  # column 1 and row 2 of its cell
    inspector.teach_ink(INSPECTOR, before, ink)
    assert np.argwhere(before != 0.5).tolist() == [[0, 3, 1, 2 * 4 + 1]]
    assert before.max() == 1
