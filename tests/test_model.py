import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import triglyph
from tests.lettering import page, write
from triglyph import Detector, ModelError, load_model

SHIPPED = Path(triglyph.__file__).parent / "models"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def sign():
    image = page(240, 80)
    write(image, (20, 20), "Way out 7", 32)
    return np.asarray(image)


def rewrite(path, change, **members):
    with zipfile.ZipFile(SHIPPED / "default.triglyph") as source, zipfile.ZipFile(path, "w") as archive:
        contents = {name: source.read(name) for name in source.namelist()}
        manifest = json.loads(contents["model.json"])
        change(manifest)
        contents |= {"model.json": json.dumps(manifest)} | {f"{name}.onnx": it for name, it in members.items()}
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", ["default", "paper"])
def test_a_saved_model_is_the_same_model(name, tmp_path, sign):
    load_model(name).save(tmp_path / "copy")
    (original,), (copy,) = (Detector(model).detect(sign).lines for model in (name, tmp_path / "copy"))
    assert (copy.score, copy.polygon.tolist()) == (original.score, original.polygon.tolist())


def test_shipped_models_are_under_two_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.glob("*.triglyph")) < 2_000_000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda it: it.update(version=3), "newer release"),
        (lambda it: it.update(format="other"), "not a Triglyph model"),
        (lambda it: it.update(preset="spirals"), "newer release"),
        (lambda it: it["networks"]["inspector"].update(strip_rows=32), "damaged"),
        (lambda it: it["triple"]["features"].pop(), "damaged"),
        (lambda it: it["short"]["features"].__setitem__(0, "spacing_ratio"), "damaged"),
        (lambda it: it["triple"].update(log_beta=float("nan")), "damaged"),
    ],
)
def test_a_bad_manifest_names_its_cause(change, cause, tmp_path):
    with pytest.raises(ModelError, match=f"bad.triglyph: .*{cause}"):
        Detector(rewrite(tmp_path / "bad.triglyph", change))


def test_bad_networks_are_refused(tmp_path):
    for locator in (b"junk", load_model("default").preset.inspector.graph):
        with pytest.raises(ModelError, match="damaged: its locator"):
            Detector(rewrite(tmp_path / "bad", lambda manifest: None, locator=locator))


def test_other_files_are_refused(tmp_path):
    (tmp_path / "text").write_text("hello")
    (tmp_path / "cut").write_bytes((SHIPPED / "default.triglyph").read_bytes()[:5000])
    np.savez(tmp_path / "arrays.npz", a=1)
    causes = {"text": "not a Triglyph", "arrays.npz": "not a Triglyph", "cut": "damaged", "absent": "no such"}
    for name, cause in causes.items():
        with pytest.raises(ModelError, match=cause):
            load_model(tmp_path / name)


@given(st.lists(st.tuples(st.integers(0), st.integers(0, 255)), min_size=1, max_size=4))
def test_damaged_bytes_give_an_error_or_the_same_model(tmp_path_factory, changes):
    content, path = bytearray((SHIPPED / "paper.triglyph").read_bytes()), tmp_path_factory.getbasetemp() / "damaged"
    for place, value in changes:
        content[place % len(content)] = value
    path.write_bytes(content)
    with suppress(ModelError):
        assert np.array_equal(load_model(path).triple.mixture.means, load_model("paper").triple.mixture.means)


@given(st.data(), JSON)
def test_any_manifest_gives_an_error_or_a_result(tmp_path_factory, sign, data, value):
    def change(manifest):
        networks = list(manifest["networks"].values())
        layers = [network["layers"][end] for network in networks for end in (0, -1)]
        fields = data.draw(st.sampled_from([manifest, manifest["triple"], manifest["short"], *networks, *layers]))
        fields[data.draw(st.sampled_from(sorted(fields)))] = value

    with suppress(ModelError):
        result = Detector(rewrite(tmp_path_factory.getbasetemp() / "fuzzed", change)).detect(sign)
        assert all(0 <= line.score <= 1 for line in result.lines)
