"""The file that is written, without a browser."""

import json
import re

import numpy as np
import pytest
from PIL import Image

import triglyph
from tests.doc_pages import run_page
from tests.explain.pages import WIDTH, sign
from triglyph.explain.features import NOTES
from triglyph.formats.images import read_image
from triglyph.overlay import STROKE_COLOUR, draw_overlay
from triglyph.stages.features import GEOMETRY
from triglyph.stages.neural.stages import NeuralStages


def contents_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text("utf-8"))[1])


@pytest.mark.parametrize("angle", [0, 180])
def test_the_lines_are_those_that_detect_reads_in_its_order(tmp_path, angle):
    picture = sign().rotate(angle)
    triglyph.write_explanation(picture, tmp_path / "sign.html")
    contents, result = contents_of(tmp_path / "sign.html"), triglyph.Recognizer().read(triglyph.detect(picture))
    shown = [contents["lines"][index] for index in contents["decisions"][contents["firstDecision"]]["lines"]]
    assert [(line["text"], line["score"]) for line in shown] == [(line.text, line.score) for line in result.lines]
    assert shown[0]["text"] == "Visiting hours"


def test_every_feature_that_a_model_may_use_is_explained():
    assert {name.removeprefix("log_") for name in (*GEOMETRY, *NeuralStages.measured)} == set(NOTES)


def test_the_docs_page(tmp_path):
    sign().save(tmp_path / "sign.jpg")
    run_page("docs/explain.md", tmp_path)
    for name, model in ("sign.html", "default"), ("paper.html", "paper"):
        text = (tmp_path / name).read_text("utf-8")
        assert contents_of(tmp_path / name)["model"] == model
        assert not re.search(r"https?://|\bsrc=|@import", text)


def test_a_page_of_a_document_is_chosen_and_the_input_is_safe(tmp_path):
    scan = tmp_path / "scan.tiff"
    Image.new("RGB", (30, 20)).save(scan, save_all=True, append_images=[sign()])
    triglyph.write_explanation(scan, tmp_path / "scan.html", page=2)
    assert f'"width":{WIDTH}' in (tmp_path / "scan.html").read_text("utf-8")
    with pytest.raises(triglyph.ImageError, match="no page 3"):
        triglyph.write_explanation(scan, tmp_path / "scan.html", page=3)
    with pytest.raises(triglyph.TriglyphError, match="would replace the image"):
        triglyph.write_explanation(scan, scan)


def test_a_result_displays_its_overlay_in_a_notebook():
    result = triglyph.detect(sign())
    shown = read_image(result._repr_png_())
    assert np.array_equal(shown, draw_overlay(result))
    assert shown[result.mask].mean(axis=0) == pytest.approx(STROKE_COLOUR, abs=50)
