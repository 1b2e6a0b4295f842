"""The default model's recipe from start to end, at a tiny scale, with drawn pictures in place of the public sets."""

import sys

import cv2
import numpy as np
import pytest

from tests.lettering import page, write
from training import default, drawing, inspector, locator, sources
from training.designs import INSPECTOR, LOCATOR
from training.synthetic.sets import write_set
from triglyph import Detector


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    (root / "train/textless/images").mkdir(parents=True)
    photos = [root / f"train/textless/images/{index}.png" for index in range(6)]
    for path in photos:
        cv2.imwrite(str(path), cv2.resize(rng.integers(0, 256, (24, 24, 3), np.uint8), (320, 320)))
    (root / "train/textless/Label.txt").write_text("".join(f"images/{path.name}\t[]\n" for path in photos))
    for index, name in enumerate(name for name in sources.REAL_SETS if name != "textless"):
        write_set(
            root / "train" / name,
            photos,
            range(10**6 + 6 * index, 10**6 + 6 * index + 6),
            drawing.SETS["scenes/usual"][0],
        )
    return root


def test_it_makes_a_model_that_finds_text_and_a_second_run_resumes(data, tmp_path, monkeypatch):
    monkeypatch.setattr(locator, "BATCH", 4)
    monkeypatch.setattr(inspector, "BATCH", 16)
    for name in ("first", "again"):
        options = ["--data", data, "--work", tmp_path / "work", "-o", tmp_path / name, "--effort", 0.008]
        options += ["--drawing", 0.005]
        monkeypatch.setattr(sys, "argv", ["default", *map(str, options)])
        default.main()
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    detector, image = Detector(tmp_path / "first"), page(400, 120)
    assert (detector.model.preset.locator.layers, detector.model.preset.inspector.layers) == (
        LOCATOR.layers,
        INSPECTOR.layers,
    )
    write(image, (30, 45), "Harbour Station", 28)
    result = detector.detect(image)
    assert any(line.box[0] < 130 < line.box[2] and line.box[1] < 62 < line.box[3] for line in result.lines)
