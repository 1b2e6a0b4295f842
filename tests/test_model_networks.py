"""A model file describes its own networks, so ones that no release has shipped can be run and trained."""

from dataclasses import replace

import numpy as np
import pytest

import triglyph
from tests.lettering import holders, iou, page, write, write_signs
from triglyph import Detector, load_model
from triglyph.adaptation import presets, run
from triglyph.adaptation.export import read_weights, to_onnx
from triglyph.presets import NeuralPreset
from triglyph.runtime.layers import Layer, pointwise
from triglyph.stages.neural.strips import straighten

DEFAULT = load_model("default")


@pytest.fixture(scope="module")
def sign():
    image = page(320, 96)
    box = write(image, (20, 24), "Way out 7", 36)
    return np.asarray(image), box


def with_longer_head(network, typical):
    """The same answers from one more layer, after two channels that nothing reads."""
    *body, head = network.layers
    weights = read_weights(network.layers, network.graph)
    weights["extra"] = (np.eye(head.inputs)[..., None, None], np.zeros(head.inputs))
    kernel, bias = weights[head.name]
    weights[head.name] = (np.concatenate([kernel[:2], kernel]), np.concatenate([bias[:2], bias]))
    extra = pointwise("extra", head.source, head.inputs, head.inputs)
    layers = (*body, extra, head._replace(source="extra", outputs=head.outputs + 2))
    channels = ("new", "newer", *network.channels)
    return replace(network, layers=layers, channels=channels, graph=to_onnx(layers, weights, [typical]))


def with_taller_strips(inspector, typical):
    """Four more rows above and below, which it passes over."""
    weights, layers = read_weights(inspector.layers, inspector.graph), []
    for layer in inspector.layers:
        if layer.kernel[0] == 6:
            kernel, bias = weights[layer.name]
            layer, weights[layer.name] = layer._replace(kernel=(8, 3)), (np.pad(kernel, [(0,), (0,), (1,), (0,)]), bias)
        layers.append(layer._replace(enlargement=(8, 1)) if layer.enlargement == (6, 1) else layer)
    graph = to_onnx(layers, weights, [np.pad(typical, [(4,), (0,), (0,)], "edge")])
    return replace(inspector, layers=tuple(layers), graph=graph, strip_rows=32, verdict_row=4)


@pytest.fixture(scope="module")
def other_model(sign, tmp_path_factory):
    locator, inspector = DEFAULT.preset.locator, DEFAULT.preset.inspector
    strips = straighten(sign[0], DEFAULT.preset.stages().locate(sign[0], map), inspector).pixels
    preset = NeuralPreset(
        with_longer_head(locator, sign[0]), with_taller_strips(with_longer_head(inspector, strips), strips)
    )
    replace(DEFAULT, preset=preset).save(path := tmp_path_factory.mktemp("models") / "other.triglyph")
    return path


def test_other_layers_channels_and_strips_find_the_same_text(other_model, sign):
    result = Detector(other_model).detect(sign[0])
    assert holders(result, sign[1]) == [0]
    assert [len(word.characters) for word in result.lines[0].words] == [3, 3, 1]
    assert iou(result.mask, triglyph.detect(sign[0]).mask) > 0.9


def test_they_can_be_trained(other_model, tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "VIEWS", 6)
    monkeypatch.setattr(run, "choose", lambda *_: 0)  # it finds these signs already, and would be kept
    start, training = load_model(other_model), triglyph.train(write_signs(tmp_path), start=other_model, effort=0.02)
    assert training.after.f > 0.9
    for name in ("locator", "inspector"):
        before, after = (getattr(model.preset, name) for model in (start, training.model))
        assert after.layers == before.layers and after.graph != before.graph


def test_the_scales_come_from_the_file(tmp_path):
    locator = replace(DEFAULT.preset.locator, smallest_scale=0.25, usual_pixels=10_000)
    replace(DEFAULT, preset=replace(DEFAULT.preset, locator=locator)).save(tmp_path / "coarse")
    image = page(2048, 1024)
    write(image, (100, 100), "Departures", 28)
    usual, coarse = (Detector(model).traces(image)[0].candidates.areas for model in ("default", tmp_path / "coarse"))
    assert [(it.seen_height / it.height).max() for it in (usual, coarse)] == pytest.approx([0.625, 0.25])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"channels": ("core",) * 7}, "4 channels named core"),
        ({"channels": ("core",) * 4}, "do not fit its last layer"),
        ({"smallest_scale": 0}, "smallest_scale must be from"),
        ({"layers": (Layer("only", "nowhere", 3, 7),)}, "does not fit those before it"),
        ({"layers": (Layer("only", "pixels", 3, 7, stride=(8, 8)),)}, "cell must be"),
    ],
)
def test_a_description_that_cannot_work_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        replace(DEFAULT.preset.locator, **change)
