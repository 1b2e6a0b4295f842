import cv2
import numpy as np
import pytest

from tests.cli.commands import run
from triglyph.errors import ModelError


def wrapped():
    raise ModelError("damaged") from RuntimeError("Exception during initialization: std::bad_alloc")


@pytest.mark.parametrize(
    "exhaust",
    [lambda: np.empty(1 << 60, np.uint8), lambda: cv2.resize(np.zeros((2, 2)), (1 << 27, 1 << 27)), wrapped],
)
@pytest.mark.parametrize(("line", "place"), [("explain a.png -o a.html", ""), ("detect a.png", "a.png: ")])
def test_out_of_memory_is_one_line(tmp_path, monkeypatch, exhaust, line, place):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("a.png", np.zeros((9, 9), np.uint8))
    monkeypatch.setattr("triglyph.detector.Detector.__init__", lambda *_, **__: exhaust())
    monkeypatch.setattr("triglyph.batch.detectors.ModelChoice.detector", lambda *_: exhaust())
    assert run(line) == (1, f"triglyph: {place}out of memory\n")
