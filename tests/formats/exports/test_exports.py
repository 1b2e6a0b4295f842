"""Each export is read back by another project's reader where there is a light one, and by ours."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pycocotools.mask
import pytest
from globox import Annotation
from hocr.parse import hocr_page_get_dimensions, hocr_page_iterator, hocr_page_to_word_data
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from pycocotools.coco import COCO
from pypxml import PageType, PageXML

from triglyph.errors import LabelError
from triglyph.formats import rle
from triglyph.formats.exports import FORMATS
from triglyph.formats.fields import box_corners
from triglyph.formats.labels import read_set
from triglyph.formats.results import SCHEMA_PATH, read_results
from triglyph.result import Line, Result

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
NAME = "招牌 & 1.png"
TEXT = '<b>&"1,5" 出口'
WORDS = (box_corners(10, 10, 40, 30), box_corners(50, 10, 90, 30))
CHARACTERS = np.array([box_corners(12, 12, 24, 28), box_corners(26, 12, 38, 28), box_corners(52, 12, 88, 28)])
STRAIGHT = Line(box_corners(10, 10, 90, 30), 0.75, CHARACTERS, WORDS, (0, 2), TEXT, 0.5, tuple(TEXT.split()))
ARCH = np.array([[10, 50], [50, 40], [90, 50], [90, 64], [50, 54], [10, 64]], np.float32)
CURVED = Line(ARCH, 0.5, box_corners(45, 43, 55, 52)[None], (ARCH,), (0,))
MASK = np.zeros((70, 100), bool)
MASK[12:28, 12:24] = MASK[43:52, 45:55] = True
RESULT, EMPTY = Result((STRAIGHT, CURVED), MASK, page=2), Result((), np.zeros((70, 100), bool))


def export(folder, name, *results):
    form = FORMATS[name]
    records = [form.record(result, "x" * index + NAME) for index, result in enumerate(results)]
    path = (folder / NAME).with_suffix(form.suffix)
    path.write_text("".join(form.assemble(records)), "utf-8")
    return path


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)), st.integers(1, 40))
def test_run_lengths_are_those_of_pycocotools(mask, scale):
    mask = mask.repeat(scale, axis=0).repeat(scale, axis=1)
    encoded = rle.encode(mask)
    assert encoded["counts"].encode() == pycocotools.mask.encode(np.asfortranarray(mask, np.uint8))["counts"]
    assert np.array_equal(rle.decode(encoded), mask)


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=0)), arrays(int, (2, 2), elements=st.integers(0, 2)))
def test_a_crop_encodes_as_the_whole_mask_does(crop, margins):
    whole = np.pad(crop, margins)
    if whole.size:
        assert rle.encode(crop, origin=(margins[1, 0], margins[0, 0]), size=whole.shape) == rle.encode(whole)


def test_json_follows_its_schema_and_loads_back(tmp_path):
    unread = replace(RESULT, lines=(replace(CURVED, confidence=0.25),))
    path = export(tmp_path, "json", RESULT, EMPTY, unread)
    for row in path.read_text("utf-8").splitlines():
        jsonschema.validate(json.loads(row), json.loads(SCHEMA_PATH.read_text()))
    sources, loaded = zip(*read_results(path), strict=True)
    assert sources == (NAME, "x" + NAME, "xx" + NAME)
    for before, after in zip((RESULT, EMPTY, unread), loaded, strict=True):
        assert after.page == before.page and np.array_equal(after.mask, before.mask)
        for old, new in zip(before.lines, after.lines, strict=True):
            for name in (
                "polygon",
                "score",
                "character_polygons",
                "word_polygons",
                "word_starts",
                "text",
                "confidence",
                "word_texts",
            ):
                assert np.array_equal(getattr(new, name), getattr(old, name)), name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "has version 2"),
        ('"counts":"', '"counts":"1', "do not add up"),
        ("}}", "", "JSON"),
        ('{"version"', '{\n  "version"', "on one line"),
        ('"lines":[]', '"lines":[{"polygon":[0,0,9,0,9,9,0,9],"score":NaN,"words":[]}]', "must be a number"),
    ],
)
def test_a_newer_or_damaged_result_is_refused(tmp_path, old, new, message):
    path = export(tmp_path, "json", EMPTY)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(LabelError, match=f"jsonl:1: .*{message}"):
        list(read_results(path))


@pytest.mark.parametrize("name", ["paddle", "icdar", "coco", "labelme"])
@pytest.mark.parametrize("result", [RESULT, EMPTY])
def test_exports_serve_as_labels(tmp_path, name, result):
    Image.new("L", (100, 70)).save(tmp_path / NAME)
    (image,) = read_set(export(tmp_path, name, result))
    arch = box_corners(10, 40, 90, 64) if name == "icdar" else ARCH
    expected = [(STRAIGHT.polygon.tolist(), TEXT), (arch.tolist(), "")][: len(result.lines)]
    assert [(region.points.tolist(), region.text) for region in image.regions] == expected


def test_icdar_rows_are_bare_and_inside_the_image():
    result = replace(RESULT, lines=(replace(CURVED, polygon=box_corners(-3, 5.4, 120, 20.6)),))
    assert FORMATS["icdar"].record(result, NAME) == "0,5,100,5,100,21,0,21\n"


def test_coco(tmp_path):
    coco = COCO(export(tmp_path, "coco", EMPTY, RESULT, RESULT))
    assert [len(coco.getAnnIds(imgIds=[image])) for image in coco.getImgIds()] == [0, 2, 2]
    assert sorted(coco.anns) == [1, 2, 3, 4]
    first, second = coco.loadAnns([3, 4])
    assert (first["bbox"], first["area"], second["area"]) == ([10, 10, 80, 20], 192, 90)
    assert np.array_equal(coco.annToMask(first) + coco.annToMask(second), MASK)
    assert json.loads("".join(FORMATS["coco"].assemble([])))["images"] == []


def test_labelme(tmp_path):
    annotation = Annotation.from_labelme(export(tmp_path, "labelme", RESULT), include_poly=True)
    assert annotation.image_size == (100, 70)
    assert [(box.label, box.ltrb) for box in annotation.boxes] == [("text", line.box) for line in RESULT.lines]


def hocr_words(folder, result):
    with export(folder, "hocr", result).open("rb") as file:
        page = next(hocr_page_iterator(file))
        assert hocr_page_get_dimensions(page) == (100, 70)
        lines = [line for paragraph in hocr_page_to_word_data(page) for line in paragraph["lines"]]
    return [(word["text"], word["bbox"], word["confidence"]) for line in lines for word in line["words"]]


def test_hocr(tmp_path):
    assert hocr_words(tmp_path, RESULT) == [
        ('<b>&"1,5"', [10, 10, 40, 30], 50),
        ("出口", [50, 10, 90, 30], 50),
        (" ", [10, 40, 90, 64], None),
    ]


def test_hocr_keeps_a_text_whose_words_are_not_ours(tmp_path):
    result = replace(RESULT, lines=(replace(STRAIGHT, text="one two three", word_texts=()),))
    assert hocr_words(tmp_path, result) == [("one two three", [10, 10, 90, 30], 50)]


def test_page(tmp_path):
    page = PageXML.open(export(tmp_path, "page", RESULT))
    assert (page["imageFilename"], page["imageWidth"], page.reading_order) == (NAME, "100", ["r1", "r2"])
    first, second = (region.find(pagetype=PageType.TextLine) for region in page.regions)
    assert second.find(pagetype=PageType.Coords)["points"] == "10,50 50,40 90,50 90,64 50,54 10,64"
    assert first.find(pagetype=PageType.TextEquiv).find(pagetype=PageType.Unicode).text == TEXT
    words = first.find_all(pagetype=PageType.Word)
    assert [len(list(word.find_all(pagetype=PageType.Glyph))) for word in words] == [2, 1]


@given(st.text(st.sampled_from("<>&\"'; \t\n\r\0\x1b\x85\u2028\udc80]a字"), min_size=1))
def test_any_name_and_text_stay_text(text):
    result = replace(RESULT, lines=(replace(STRAIGHT, text=text, word_texts=(text, "")),))
    for name in ("hocr", "page"):
        root = ElementTree.fromstring(FORMATS[name].record(result, text).encode())
        assert "".join(root.itertext()).count("<") >= text.count("<")
    for name in ("json", "coco"):
        (row,) = FORMATS[name].record(result, text).encode().decode().splitlines()
        fields = json.loads(row)
        assert fields.get("lines", fields.get("annotations"))[0]["text"] == text
    assert len(FORMATS["icdar"].record(result, text).splitlines()) == 1


def test_paddle_refuses_a_name_that_would_break_its_row():
    with pytest.raises(LabelError, match="tab or a line break"):
        FORMATS["paddle"].record(RESULT, "a\tb.png")
