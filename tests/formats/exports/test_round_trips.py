"""Detect, correct in a labelling tool, and read the labels back."""

import ast
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import triglyph
from tests.batch.jobs import listing
from tests.formats.images.pictures import saved_pages
from tests.lettering import ink_of, written
from triglyph.cli.app import build_app
from triglyph.formats.exports import FORMATS
from triglyph.formats.fields import box_corners
from triglyph.formats.images import read_image, read_pages
from triglyph.formats.labels import read_set
from triglyph.formats.results import read_results
from triglyph.result import Line, Result

PAGES = [written(*rows) for rows in (["Harbour station"], ["First floor", "Second floor"])]


@pytest.fixture
def detect(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("triglyph.batch.run.usable_cores", lambda: 0)
    Path("in").mkdir()
    return lambda *arguments: CliRunner().invoke(build_app(), ["detect", *arguments])


def counts(folder):
    return {image.path.name: len(image.regions) for image in read_set(folder)}


def ppocrlabel_rows(text):
    """It parses a row as Python, after respelling JSON's three words."""
    for word, spelling in (("false", "False"), ("true", "True"), ("null", "None")):
        text = text.replace(word, spelling)
    return {name: ast.literal_eval(regions) for name, regions in (row.split("\t") for row in text.splitlines())}


def check_in_ppocrlabel(folder, name, keep):
    """What PPOCRLabel 3.1 does to its files if you open it, check one image with some of its boxes, and close it."""
    labels, states = folder / "Label.txt", folder / "fileState.txt"
    for path in (labels, states):
        path.touch()
    rows = ppocrlabel_rows((folder / "Cache.cach").read_text("utf-8") + labels.read_text("utf-8"))
    key = f"{folder.name}/{name}"
    rows[key] = [{"transcription": it["transcription"], "points": it["points"]} for it in rows[key][keep]]
    states.write_text(f"{states.read_text()}{key}\t1\n")
    checked = [row.split("\t")[0] for row in states.read_text().splitlines()]
    labels.write_text("".join(f"{key}\t{json.dumps(rows[key])}\n" for key in checked if rows[key]))


def test_ppocrlabel_keeps_every_correction_and_trains_on_nothing_unchecked(detect, monkeypatch):
    folder = Path("in").absolute()
    for name in "abc":
        Image.fromarray(PAGES[1]).save(folder / f"{name}.png")
    monkeypatch.chdir(folder)
    assert detect(".", "--format", "ppocrlabel", "-o", "Cache.cach").exit_code == 0
    check_in_ppocrlabel(folder, "a.png", slice(0))
    assert counts(folder) == {"a.png": 0}
    check_in_ppocrlabel(folder, "b.png", slice(1))
    assert "in/a.png" in (folder / "Label.txt").read_text()  # the deleted boxes are back
    assert counts(folder) == {"a.png": 0, "b.png": 1}
    check_in_ppocrlabel(folder, "c.png", slice(None))
    assert counts(folder) == {"a.png": 0, "b.png": 1, "c.png": 2}
    assert {region.text for image in read_set(folder) for region in image.regions} == {""}


def test_ppocrlabel_reads_a_text_as_it_was_written():
    text = 'a true "null" is false \\ 出口'
    line = Line(box_corners(0, 0, 9, 9), 1.0, np.empty((0, 4, 2)), (), (), text)
    row = FORMATS["ppocrlabel"].record(Result((line,), np.zeros((9, 9), bool)), "/home/me/signs/a.jpg")
    assert ppocrlabel_rows(row)["signs/a.jpg"][0]["transcription"] == text


def test_ppocrlabel_refuses_a_document(detect):
    Path("in/a.tif").write_bytes(saved_pages(PAGES, "TIFF"))
    run = detect("in", "--format", "ppocrlabel")
    assert (run.exit_code, run.stdout) == (1, "") and "--format labelme" in run.stderr


@pytest.mark.parametrize("output", ["out", "in", "in/labels"])
def test_the_pages_of_documents_read_back_from_labelme(detect, output):
    Path("in/a.tif").write_bytes(saved_pages(PAGES, "TIFF"))
    Image.fromarray(PAGES[0]).save("in/b.pdf", resolution=200)
    Image.fromarray(PAGES[1]).save("in/c.png")
    for _ in range(2):
        assert detect("in", "--format", "labelme", "-o", output).exit_code == 0
        assert counts(output) == {"a-p0001.png": 1, "a-p0002.png": 2, "b-p0001.png": 1, "c.png": 2}
    assert np.array_equal(read_image(f"{output}/a-p0002.png"), list(read_pages("in/a.tif"))[1])


def test_page_xml_names_its_pages_picture(detect):
    Path("in/a.tif").write_bytes(saved_pages(PAGES, "TIFF"))
    detect("in", "--format", "page", "-o", "out")
    assert ElementTree.parse("out/a-p0002.xml").find("{*}Page").get("imageFilename") == "a-p0002.png"
    assert np.array_equal(read_image("out/a-p0002.png"), PAGES[1])


def test_a_pages_picture_replaces_nothing_of_the_users(detect):
    Path("in/a.tif").write_bytes(saved_pages(PAGES, "TIFF"))
    assert "replace each other" in detect("in", "--format", "labelme", "-o", "out", "--masks", "out").stderr
    assert listing("out") == []
    Path("out/a-p0001.png").write_text("mine")
    assert "--overwrite" in detect("in", "--format", "labelme", "-o", "out").stderr
    assert Path("out/a-p0001.png").read_text() == "mine"


@pytest.mark.parametrize("turns", [0, 2])
def test_each_word_that_is_read_has_the_box_of_its_own_ink(tmp_path, turns):
    row = "We crossed the harbour"
    read = triglyph.Recognizer().read(triglyph.detect(np.rot90(written(row), turns)))
    (tmp_path / "found.jsonl").write_text(FORMATS["json"].record(read, "a.png"))
    ((_, result),) = read_results(tmp_path / "found.jsonl")
    hocr, page = (ElementTree.fromstring(FORMATS[name].record(result, "a.png")) for name in ("hocr", "page"))
    in_hocr = [(it.text, it.get("title").split("; ")[1][5:]) for it in hocr.iterfind(".//*[@class='ocrx_word']")]
    in_page = [(it.findtext("{*}TextEquiv/{*}Unicode"), it[0].get("points")) for it in page.iterfind(".//{*}Word")]
    for words in (in_hocr, in_page):
        assert [text for text, _ in words] == row.split()
        for text, points in words:
            xs = np.array(points.replace(",", " ").split()[::2], int)
            columns = np.flatnonzero(np.rot90(ink_of(text, row), turns).any(axis=0))
            assert (xs.min(), xs.max()) == pytest.approx((columns[0], columns[-1]), abs=8)
