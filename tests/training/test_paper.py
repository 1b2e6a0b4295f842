"""The paper's recipe, the model that it ships, and the experiment."""

import json
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks import paper_table
from training.paper import FEATURES, train
from triglyph import Detector
from triglyph.adaptation.samples import label_by_ink
from triglyph.adaptation.strip_targets import NO, UNKNOWN, YES
from triglyph.stages.paper.closings import close_binary


def sign(word, clutter=""):
    """A picture, and the mask of `word`. The clutter is lettering too uneven to be text."""
    mask = Image.new("L", (360, 200))
    ImageDraw.Draw(mask).text((30, 20), word, 255, ImageFont.load_default(44))
    image = mask.copy()
    for index, mark in enumerate(clutter):
        ImageDraw.Draw(image).text((30 + 52 * index, 110), mark, 255, ImageFont.load_default(64 - 28 * (index % 2)))
    return image.convert("RGB"), mask.point(lambda level: 255 * (level > 127))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for split, words in {"train": ["BUS DEPOT", "SECOND"], "dev": ["HOUSES"]}.items():
        folder, rows = root / split / "strokes", []
        (folder / "images").mkdir(parents=True)
        (folder / "masks").mkdir()
        for index, word in enumerate(words):
            image, mask = sign(word, "&s&s&")
            image.save(folder / f"images/{index}.png")
            mask.save(folder / f"masks/{index}.png")
            left, top, right, bottom = mask.getbbox()
            region = {"transcription": word, "points": [[left, top], [right, top], [right, bottom], [left, bottom]]}
            rows.append(f"images/{index}.png\t{json.dumps([region])}\n")
        (folder / "Label.txt").write_text("".join(rows))
    return root


def test_the_shipped_model_is_the_published_method_and_finds_a_line():
    detector, (image, mask) = Detector("paper"), sign("OPEN HOUSE")
    assert detector.model.triple.features == FEATURES and detector.model.triple.mixture.means.shape == (3, 3)
    result, ink = detector.detect(image), np.array(mask) > 0
    assert [[len(word.characters) for word in line.words] for line in result.lines] == [[4, 5]]
    assert (result.mask & ink).sum() > 0.9 * (result.mask | ink).sum()


@pytest.mark.parametrize("image", [sign("GO")[0], np.zeros((1, 1, 3), np.uint8), np.full((90, 90, 3), 200, np.uint8)])
def test_the_shipped_model_finds_nothing_without_a_triple(image):
    result = Detector("paper").detect(image)
    assert not result.lines and not result.mask.any()


def test_a_component_is_what_most_of_its_ink_lies_on():
    owners, truth = np.zeros((10, 90), np.int32), np.zeros((10, 90), np.uint8)
    owners[:, 0:10] = owners[:, 40:50] = owners[:, 80:90] = 1
    truth[:, 0:6], truth[:, 40:44], truth[:, 80:86] = 255, 255, 128
    assert label_by_ink(close_binary(owners), truth)[0].tolist() == [YES, NO, UNKNOWN]


def test_table_figures_reproduce_the_papers_last_row_at_any_class_ratio():
    labels = np.repeat([YES, YES, NO, NO, UNKNOWN], [407, 6, 280, 880, 50])
    accepted = np.repeat([True, False, True, False, True], [407, 6, 280, 880, 50])
    expected = [413, 687, 407, 1160, 59.24, 98.55, 435, 407, 93.56]
    assert paper_table.table_figures(labels, accepted) == pytest.approx(expected, abs=0.01)


def test_the_recipe_repeats_and_the_experiment_runs_on_its_model(data, tmp_path, monkeypatch):
    model, again, page = tmp_path / "mine.triglyph", tmp_path / "again.triglyph", tmp_path / "page.md"
    for path in model, again:
        train(data / "train/strokes").save(path)
    assert model.read_bytes() == again.read_bytes()

    page.write_text(f"before\n{paper_table.BEGIN}\nstale\n{paper_table.END}\nafter\n")
    options = ["--data", data, "--models", model, "--seeds", 1, "--figures", tmp_path, "--update", page]
    monkeypatch.setattr(sys, "argv", ["paper_table", *map(str, options)])
    monkeypatch.setattr(paper_table, "drawn_experiment", lambda *_: [])  # it needs the fonts of the recipes
    paper_table.main()
    text = page.read_text(encoding="utf-8")
    assert text.startswith("before\n") and text.endswith("\nafter\n") and "stale" not in text
    assert "| Accept all | open | 6 | 11 | 6 | 5 | 54.55 | 100.00 | 529 | 413 | 78.07 |" in text
    assert "| MMS | closed | 14 |" in text
    assert (tmp_path / "mine.png").is_file()
