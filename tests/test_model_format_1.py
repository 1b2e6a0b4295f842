"""The first release's models, with what that release found with them in the docs' example."""

from pathlib import Path

import numpy as np
import pytest

import triglyph
from tests.doc_pages import ROOT
from tests.lettering import iou, write_signs
from triglyph import Detector, load_model
from triglyph.adaptation import presets, run
from triglyph.formats.results import read_results
from triglyph.geometry.polygons import polygon_mask

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize("name", ["default", "paper"])
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_it_detects_as_it_did(name, is_saved_again, tmp_path):
    model = FIXTURES / f"{name}.triglyph"
    if is_saved_again:
        load_model(model).save(model := tmp_path / "again")
    result, ((_, then),) = Detector(model).detect(ROOT / "docs/example.jpg"), read_results(FIXTURES / f"{name}.jsonl")
    assert len(result.lines) == len(then.lines) > 3
    assert iou(result.mask, then.mask) > 0.95  # scaling and binarising are the code's, not the model's
    for line in then.lines:  # in any order: that is the layout's business, not the model's
        same = min(result.lines, key=lambda it, line=line: np.abs(it.polygon[0] - line.polygon[0]).sum())
        assert iou(*(polygon_mask([it.polygon], then.mask.shape) for it in (same, line))) > 0.85
        assert (same.score, len(same.words)) == (pytest.approx(line.score, abs=0.02), len(line.words))


@pytest.mark.parametrize("name", ["default", "paper"])
def test_it_can_be_trained_from(name, tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "VIEWS", 6)
    monkeypatch.setattr(run, "choose", lambda *_: 0)  # it finds these signs already, and would be kept
    training = triglyph.train(write_signs(tmp_path), tmp_path / "new", start=FIXTURES / f"{name}.triglyph", effort=0.02)
    assert training.after.f > 0.9
    assert Detector(tmp_path / "new").has_text(training.set_aside[0])
