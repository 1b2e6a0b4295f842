"""The examples of the docs on exports and labels."""

import json
import re

import jsonschema
from PIL import Image

from tests.doc_pages import ROOT, run_page
from tests.lettering import written
from triglyph.formats.labels import read_set
from triglyph.formats.results import SCHEMA_PATH, read_results


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def draw(folder):
    folder.mkdir(parents=True)
    Image.fromarray(written("Harbour station")).save(folder / "a.jpg")


def test_the_exports_page(tmp_path):
    draw(tmp_path / "photos")
    *_, printed = run_page("docs/exports.md", tmp_path)
    assert "<Unicode>Harbour station</Unicode>" in printed
    assert (tmp_path / "pages/a.xml").exists()


def test_the_exports_pages_result(tmp_path):
    (fields,) = map(json.loads, samples("docs/exports.md", "json"))
    jsonschema.validate(fields, json.loads(SCHEMA_PATH.read_text()))
    (tmp_path / "found.jsonl").write_text(json.dumps(fields))
    ((_, result),) = read_results(tmp_path / "found.jsonl")
    assert result.lines[0].words[0].text == "一" and result.mask[2:4, 2:7].all()


def test_the_labels_page(tmp_path):
    for folder in ("signs/images", "photos", "scans"):
        draw(tmp_path / folder)
    (tmp_path / "signs/Label.txt").write_text(*samples("docs/labels.md", "paddle"))
    printed, *_ = run_page("docs/labels.md", tmp_path)
    assert printed.startswith("signs/images/a.jpg None") and "'EXIT', False" in printed
    assert (tmp_path / "photos/Cache.cach").read_text().startswith('photos/a.jpg\t[{"transcription":"TEMPORARY"')
    assert [len(image.regions) for image in read_set(tmp_path / "scans")] == [1]


def test_the_labels_pages_icdar_rows(tmp_path):
    draw(tmp_path / "set")
    for row, text in zip(samples("docs/labels.md", "icdar"), ["1,000", "EXIT"], strict=True):
        (tmp_path / "set/gt_a.txt").write_text(row)
        (region,) = read_set(tmp_path / "set")[0].regions
        assert (region.points.tolist(), region.text) == ([[10, 20], [110, 20], [110, 50], [10, 50]], text)
