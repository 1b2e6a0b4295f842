"""Whole runs, with a fraction of the usual effort."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import triglyph
from benchmarks import displays
from benchmarks.adaptation import f_score
from tests.doc_pages import run_page
from tests.lettering import write_signs
from triglyph.adaptation import presets, run, scorers
from triglyph.cli.app import build_app
from triglyph.formats.labels import read_set
from triglyph.learning.fitting import METHODS
from triglyph.stages.scoring import Scorer


@pytest.fixture(autouse=True)
def few_views(monkeypatch):
    monkeypatch.setattr(presets, "VIEWS", 12)


@pytest.fixture
def signs(tmp_path):
    return write_signs(tmp_path)


def command(*arguments):
    return CliRunner().invoke(build_app(), ["train", *map(str, arguments)])


def test_the_page_learns_to_find_readouts_and_pass_over_captions(tmp_path):
    meters = displays.write_set(tmp_path / "meters", displays.captioned_meter, 10, seed=0)
    new = read_set(displays.write_set(tmp_path / "new-meters", displays.captioned_meter, 6, seed=1))
    outcome = command(meters, "-o", tmp_path / "meters.triglyph", "--effort", 0.25)
    assert outcome.exit_code == 0, outcome.exception
    assert "8 learned from, 2 set aside" in outcome.stdout and "Tuning the locator" in outcome.stderr
    assert 100 - f_score(tmp_path / "meters.triglyph", new) < (100 - f_score("default", new)) / 2

    *_, evaluated, printed = run_page("docs/training.md", tmp_path)
    assert "Characters F" in evaluated and printed.startswith("F went from")
    assert len(list((tmp_path / "found").glob("*.png"))) == len(new)


def test_a_seed_repeats_its_model_and_tuning_keeps_characters_and_ink(signs, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "choose", lambda *_: 0)  # the default finds these signs, and would be kept
    stages = {}
    first = triglyph.train(signs, tmp_path / "a", effort=0.03, progress=lambda it, *count: stages.update({it: count}))
    triglyph.train([str(signs)], tmp_path / "b", start=triglyph.load_model("default"), effort=0.03)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert len(stages) == 8 and all(done == total for done, total in stages.values())
    assert first.is_adapted and first.model.preset.locator.graph != triglyph.load_model("default").preset.locator.graph
    old, new = (triglyph.Detector(model).detect(first.set_aside[0]) for model in ("default", tmp_path / "a"))
    assert [len(line.characters) for line in new.lines] == [len(line.characters) for line in old.lines]
    assert (old.mask & new.mask).sum() > 0.9 * (old.mask | new.mask).sum()


@pytest.mark.parametrize("method", METHODS)
def test_a_model_without_networks_has_its_mixture_refitted(signs, tmp_path, method):
    paper = triglyph.load_model("paper")
    deaf = replace(paper, triple=Scorer(paper.triple.features, replace(paper.triple.mixture, log_beta=-30.0)))
    deaf.save(tmp_path / "deaf")
    for path in signs.glob("*.png"):  # specks, for negatives
        pixels = np.array(Image.open(path))
        pixels[72:75, 40:200:13] = pixels[72:90, 30:220:37] = 0
        Image.fromarray(pixels).save(path)
    training = triglyph.train(signs, start=tmp_path / "deaf", method=method)
    assert training.before.f == 0 and training.after.f > 0.5
    assert training.model.preset == paper.preset


def test_a_run_that_does_harm_hands_back_the_start(signs, tmp_path, monkeypatch):
    def spoil(rng, scorer, found, method):
        return Scorer(scorer.features, replace(scorer.mixture, log_beta=-1000.0))

    monkeypatch.setattr(scorers, "refit_scorer", spoil)
    outcome = command(signs, "-o", tmp_path / "out", "--effort", 0.01)
    assert outcome.exit_code == 0 and "did not help" in outcome.stdout
    triglyph.load_model("default").save(tmp_path / "start")
    assert (tmp_path / "out").read_bytes() == (tmp_path / "start").read_bytes()


def test_bad_input_is_refused_and_loses_nothing(signs, tmp_path):
    image = signs / "HARBOUR.png"
    content = image.read_bytes()
    assert "is not a model" in str(command(signs, "-o", image).exception) and image.read_bytes() == content
    assert "also in an earlier set" in str(command(signs, signs, "-o", tmp_path / "out").exception)
    assert [command(signs, "-o", tmp_path / "out", "--effort", it).exit_code for it in (0, "nan")] == [2, 2]
    with pytest.raises(ValueError, match="method must be"):
        triglyph.train(signs, method="best")
    shutil.copy(signs / "HARBOUR.json", image)
    with pytest.raises(triglyph.ImageError, match=r"HARBOUR\.png"):
        triglyph.train(signs, tmp_path / "out")
    assert not (tmp_path / "out").exists()
