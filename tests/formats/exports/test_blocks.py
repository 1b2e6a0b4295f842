import json
from dataclasses import replace
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pytest
import shapely

from tests.layout.pages import flat, laid_out, line, moved, paragraph, table
from triglyph.errors import LabelError
from triglyph.formats.exports import FORMATS
from triglyph.formats.results import SCHEMA_PATH, read_results

LINES = paragraph(0, 0, 3) + paragraph(0, 100, 4) + flat(table(0, 220, [("a", "b"), ("c", "d")]))
SIZES = [3, 4, 1, 1, 1, 1]


def turned(degrees):
    return laid_out(moved(LINES, lambda points: points * np.exp(1j * np.radians(degrees + 3)) + 500 + 500j))


def reloaded(folder, fields):
    (folder / "a.jsonl").write_text(json.dumps(fields))
    ((_, result),) = read_results(folder / "a.jsonl")
    return result


def test_json_keeps_blocks_text_and_orientation(tmp_path):
    result = turned(270)
    fields = json.loads(FORMATS["json"].record(result, "a.png"))
    jsonschema.validate(fields, json.loads(SCHEMA_PATH.read_text()))
    assert [len(block["lines"]) for block in fields["blocks"]] == SIZES
    loaded = reloaded(tmp_path, fields)
    assert [it.membership for it in loaded.lines] == [it.membership for it in result.lines]
    assert (loaded.text, loaded.orientation) == (result.text, 270)
    with pytest.raises(LabelError, match="orientation"):
        reloaded(tmp_path, fields | {"orientation": 45})


def test_json_keeps_which_lines_are_columns(tmp_path):
    result = turned(0)
    lines = tuple(replace(line, is_column=it) for line, it in zip(result.lines, (True, False, None), strict=False))
    fields = json.loads(FORMATS["json"].record(replace(result, lines=lines), "a.png"))
    jsonschema.validate(fields, json.loads(SCHEMA_PATH.read_text()))
    assert [line.is_column for line in reloaded(tmp_path, fields).lines] == [True, False, None]


def test_json_whose_lines_were_filtered_still_loads(tmp_path):
    fields = json.loads(FORMATS["json"].record(turned(0), "a.png"))
    del fields["lines"][1]
    assert [block.text for block in reloaded(tmp_path, fields).blocks] == [it["text"] for it in fields["lines"]]


@pytest.mark.parametrize(("degrees", "angle"), [(0, ""), (90, "270"), (270, "90")])
def test_hocr_has_a_paragraph_for_each_block(degrees, angle):
    root = ElementTree.fromstring(FORMATS["hocr"].record(turned(degrees), "a.png"))
    assert list(map(len, root.findall(".//*[@class='ocr_par']"))) == SIZES
    assert {it.get("title").partition("textangle ")[2] for it in root.findall(".//*[@class='ocr_line']")} == {angle}
    keys = [it.get("id") for it in root.findall(".//*[@id]")]
    assert len(set(keys)) == len(keys)


def test_an_hocr_line_may_run_against_its_paragraph():
    result = laid_out([line("שלום", 0, 0), line("hello", 0, 22)])
    (paragraph,) = ElementTree.fromstring(FORMATS["hocr"].record(result, "a.png")).findall(".//*[@class='ocr_par']")
    assert [it.get("dir") for it in (paragraph, *paragraph)] == ["rtl", None, "ltr"]


@pytest.mark.parametrize(("degrees", "correction"), [(0, None), (90, "-90"), (180, "180"), (270, "90")])
def test_page_has_a_region_round_each_block(degrees, correction):
    def outline(element):
        return shapely.Polygon([point.split(",") for point in element[0].get("points").split()])

    page = ElementTree.fromstring(FORMATS["page"].record(turned(degrees), "a.png")).find("{*}Page")
    regions = page.findall("{*}TextRegion")
    assert page.get("orientation") == correction
    assert [len(region.findall("{*}TextLine")) for region in regions] == SIZES
    assert [it.get("regionRef") for it in page.iterfind(".//{*}RegionRefIndexed")] == [it.get("id") for it in regions]
    assert all(outline(region).covers(outline(it)) for region in regions for it in region.findall("{*}TextLine"))
    assert regions[0].findtext("{*}TextEquiv/{*}Unicode").splitlines() == [it.text for it in LINES[:3]]
