import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import onnx
import pytest
from PIL import Image

import triglyph
from tests.doc_pages import run_page
from tests.lettering import written
from triglyph.errors import ModelError
from triglyph.reading.letters import Letter, spell
from triglyph.reading.network import bundled_model

ROWS = ("Harbour Street 12", "Open every day")


@pytest.fixture(scope="module")
def recognizer():
    return triglyph.Recognizer()


def strip(text, width):
    return written(text, shape=(80, width))[18:62, 22:]


def dark_counter(path, characters="#", listed=True):
    """A recogniser that answers its first character at each dark step, and the blank elsewhere."""
    helper, floats = onnx.helper, onnx.TensorProto.FLOAT
    weights = np.array([[9, -9, 0]] * 3, np.float32)
    nodes = [
        helper.make_node("AveragePool", ["x"], ["pooled"], kernel_shape=[32, 8], strides=[32, 8]),
        helper.make_node("Einsum", ["pooled", "weights"], ["logits"], equation="nchw,ck->nwk"),
        helper.make_node("Softmax", ["logits"], ["y"]),
    ]
    ends = (
        [helper.make_tensor_value_info("x", floats, ["n", 3, 32, "w"])],
        [helper.make_tensor_value_info("y", floats, None)],
    )
    graph = helper.make_graph(nodes, "counter", *ends, [onnx.numpy_helper.from_array(weights, "weights")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    helper.set_model_props(model, {"character": "\n".join(characters)} if listed else {})
    onnx.save(model, path)
    return path


def test_lines_get_their_text(recognizer):
    result = triglyph.detect(written(*ROWS))
    lines = recognizer.read(result).lines
    assert tuple(line.text for line in lines) == ROWS and min(line.confidence for line in lines) > 0.8
    assert result.lines[0].text is None and "rapidocr" not in sys.modules


def test_a_loaded_result_needs_its_own_image(recognizer):
    image = written(*ROWS)
    result = replace(triglyph.detect(image), image=None)
    assert recognizer.read(result, image).lines[1].text == ROWS[1]
    for other in (None, image[:100]):
        with pytest.raises(ValueError, match="image"):
            recognizer.read(result, other)


def test_a_crop_may_be_upside_down(recognizer):
    reading = recognizer.read_crop(strip(ROWS[0], 270)[::-1, ::-1])
    assert reading.text == ROWS[0] and reading.letters[0].start > 0.9


@pytest.mark.parametrize("model_file", [None, bundled_model()], ids=["own", "PP-OCR"])
def test_a_long_line_is_read_whole(model_file):
    recognizer = triglyph.Recognizer(model_file)
    text = " ".join(f"item {number}" for number in range(100, 125))
    assert recognizer.read_crop(strip(text, 3000)).text == text


@pytest.mark.parametrize("shape", [(1, 1), (40, 200), (300, 2)])
def test_a_blank_is_unread(recognizer, shape):
    assert recognizer.read_crop(np.full(shape, 255, np.uint8)).text is None


def test_right_to_left_text_comes_in_logical_order():
    seen = [Letter(word[0], 1, 0, 1, word.endswith("_")) for word in ["1", "2", ".", "5", "م_", "ا", "ل", "س"]]
    assert spell(seen)[0] == "سلام 12.5"


def test_a_slight_chance_of_a_space_parts_words_but_not_addresses_or_chinese():
    seen = [Letter(character, 1, 0, 1, 0.1 * (character in "b.京")) for character in "ab.c北京"]
    assert spell(seen)[0] == "a b.c北京"


def bars(*steps):
    return np.repeat(np.array([steps], np.uint8), 8, axis=1).repeat(32, axis=0)


def test_another_model_takes_its_characters_from_itself_or_from_beside_it(tmp_path):
    picture = bars(255, 0, 255, 0, 0, 255)
    assert triglyph.Recognizer(dark_counter(tmp_path / "a.onnx", "가")).read_crop(picture).text == "가가"
    with pytest.raises(ModelError, match=r"beside it as b\.txt"):
        triglyph.Recognizer(dark_counter(tmp_path / "b.onnx", listed=False))
    (tmp_path / "b.txt").write_bytes("\ufeffЖ\r\n".encode())
    assert triglyph.Recognizer(tmp_path / "b.onnx").read_crop(picture).text == "ЖЖ"


def test_another_model_that_passes_over_ink_leaves_the_line_unread(tmp_path):
    picture = bars(255, 0, *[255] * 14)
    picture[:, 40::8] = picture[:, 41::8] = 0  # too thin for this model to answer
    assert triglyph.Recognizer(dark_counter(tmp_path / "a.onnx")).read_crop(picture).text is None


def test_a_bad_model_is_named(tmp_path):
    (tmp_path / "text.onnx").write_text("not a model")
    cases = {
        tmp_path / "missing.onnx": "No such file",
        tmp_path / "text.onnx": "not an ONNX model",
        bundled_model().with_name("PP-OCRv6_det_small.onnx"): "not a PP-OCR recognition model",
        dark_counter(tmp_path / "a.onnx", "abc"): "has 3 characters",
    }
    for path, cause in cases.items():
        with pytest.raises(ModelError, match=cause):
            triglyph.Recognizer(path)


def test_reading_needs_no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert bundled_model() is None and triglyph.Recognizer().read_crop(strip(ROWS[1], 240)).text == ROWS[1]


@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")
def test_reading_starts_no_thread(tmp_path):
    np.save(tmp_path / "sign.npy", written(*ROWS))
    program = f"""
import os, sys, numpy, triglyph
result = triglyph.Detector(threads=1).detect(numpy.load({str(tmp_path / "sign.npy")!r}))
recognizer = triglyph.Recognizer()
before = set(os.listdir("/proc/self/task"))
recognizer.read(result), recognizer.read_crop(triglyph.crop_line(result.image, result.lines[0], height=200))
print(len(set(os.listdir("/proc/self/task")) - before), "cv2" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["0", "False"]


def test_the_page(tmp_path):
    Image.fromarray(written(*ROWS)).save(tmp_path / "sign.png")
    rows, words, _, printed = run_page("docs/reading.md", tmp_path)
    assert tuple(line["transcription"] for line in json.loads(rows.split("\t")[1])) == ROWS
    assert words.startswith(ROWS[0]) and "('Street', (" in words and printed == ROWS[0] + "\n"
    crops = sorted((tmp_path / "crops").glob("*.png"))
    assert tuple(triglyph.Recognizer().read_crop(path).text for path in crops) == ROWS
