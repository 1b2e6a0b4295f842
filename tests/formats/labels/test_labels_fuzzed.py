"""Any file gives a result that can be scored, or a one-line error that names it."""

import copy
import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from triglyph.errors import LabelError
from triglyph.evaluation import Prediction, score_image
from triglyph.formats.labels import read_set
from triglyph.formats.results import read_results

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 60))
BOX = [[1, 2], [9, 2], [9, 6], [1, 6]]
PADDLE = [{"transcription": "ab", "points": BOX}]
SHAPES = [{"label": "ab", "points": BOX, "flags": {}}, {"label": "c", "points": BOX[:2], "shape_type": "circle"}]
ANNOTATIONS = [
    {"image_id": 1, "bbox": [1, 2, 8, 4], "category_id": 1, "attributes": {"text": "ab"}},
    {"image_id": 1, "segmentation": [[1, 2, 9, 2, 9, 6], [1, 1, 5, 5, 1, 5]], "iscrowd": 0},
]
LINE = {"polygon": BOX, "score": 1, "text": "ab", "confidence": 1, "words": [{"polygon": BOX, "characters": [BOX]}]}
DOCUMENTS = {
    "Label.txt": PADDLE,
    "a.json": {"shapes": SHAPES, "imagePath": "a.png", "imageWidth": 10, "imageHeight": 8},
    "coco.json": {
        "images": [{"id": 1, "file_name": "a.png", "width": 10}],
        "annotations": ANNOTATIONS,
        "categories": [{"id": 1, "name": "text"}],
    },
    "found.jsonl": {"version": 1, "source": "a.png", "page": 1, "width": 10, "height": 8, "lines": [LINE]}
    | {"mask": {"size": [8, 10], "counts": "b0260000000f0"}},
}
ODD = st.sampled_from(["", "\0", "\ud800", "x" * 5000, "a\nb", "..", "/", 10**400, 1e300, BOX[:3], BOX[:1], BOX * 30])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-20, 20) | st.floats() | st.text(max_size=4) | ODD,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["points", "id", "shapes"]), inner),
    max_leaves=8,
)
SPLICES = st.binary(max_size=4) | st.sampled_from([b",", b'"', b"\n", b"\t", b"-", b"e999", b"[" * 5000, b"9" * 5000])


def text_of(name, value):
    return ("a.png\t" if name == "Label.txt" else "") + json.dumps(value)


TEXTS = [(name, text_of(name, value)) for name, value in DOCUMENTS.items()]
TEXTS += [("a.txt", "1,2,9,2,9,6,1,6,ab\n1,2,9,2,9,6,1,6,###\n"), ("a.txt", '1 2 9 6 "ab"\n1 2 9 6 "c"\n')]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def read(folder, name, content):
    path = folder / name
    path.write_bytes(content)
    try:
        if name.endswith(".jsonl"):
            return [line.polygon for _, result in read_results(path) for line in result.lines if line.words]
        regions = [region for image in read_set(folder) for region in image.regions]
        assert score_image(regions, Prediction([region.points for region in regions])).characters.recall <= 1
        return [region.points for region in regions]
    finally:
        path.unlink()


def check(folder, name, content):
    try:
        polygons = read(folder, name, content)
    except LabelError as error:
        assert str(folder) in str(error) and "\n" not in str(error) and len(str(error)) < 1000
    else:
        assert all(np.isfinite(polygon).all() and polygon.shape[0] >= 3 for polygon in polygons)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz") / "set"
    folder.mkdir()
    Image.new("L", (10, 8)).save(folder / "a.png")
    return folder


@pytest.mark.parametrize(("name", "text"), TEXTS)
def test_the_seeds_are_valid(folder, name, text):
    assert read(folder, name, text.encode())[0].tolist() == BOX


@pytest.mark.parametrize("name", DOCUMENTS)
@settings(max_examples=EXAMPLES)
@given(data=st.data())
def test_any_value_in_any_place(folder, name, data):
    document = json.loads(json.dumps(DOCUMENTS[name]))
    options = list(places(document))
    parent, key = options[data.draw(st.integers(0, len(options) - 1))]
    if data.draw(st.integers(0, 5)):
        parent[key] = copy.deepcopy(data.draw(VALUES))
    else:
        del parent[key]
    check(folder, name, text_of(name, document).encode())


@pytest.mark.parametrize(("name", "text"), TEXTS)
@settings(max_examples=EXAMPLES)
@given(data=st.data())
def test_any_bytes_in_any_place(folder, name, text, data):
    content = bytearray(text.encode())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 6))] = data.draw(SPLICES)
    check(folder, name, bytes(content))
