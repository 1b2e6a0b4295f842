"""The fixtures are what 0.1.0's `triglyph detect docs/example.jpg` wrote, without and with `--read`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from triglyph.errors import LabelError
from triglyph.formats.exports import FORMATS
from triglyph.formats.results import SCHEMA_PATH, read_results, record

PLAIN, READ = (Path(__file__).parents[1] / "fixtures" / name for name in ("result-1.jsonl", "result-1-read.jsonl"))


@pytest.mark.parametrize("path", [PLAIN, READ], ids=["plain", "read"])
def test_a_stored_result_loads_whole(path):
    stored = json.loads(path.read_bytes())
    jsonschema.validate(stored, json.loads(SCHEMA_PATH.read_text()))
    ((source, result),) = read_results(path)
    assert len(result.lines) == 8 and result.mask.any()
    assert json.loads(record(result, source)) == stored


def test_stored_line_texts_reach_hocr_and_page():
    ((source, result),) = read_results(READ)
    texts = [line.text or "" for line in result.lines]
    assert any(" " in text for text in texts) and not any(line.word_texts for line in result.lines)
    hocr, page = (ElementTree.fromstring(FORMATS[name].record(result, source)) for name in ("hocr", "page"))
    lines = hocr.findall(".//*[@class='ocr_line']")
    assert [" ".join(word.text for word in line).strip() for line in lines] == texts
    assert max(map(len, lines)) > 1
    assert [line.findtext("{*}TextEquiv/{*}Unicode", "") for line in page.iterfind(".//{*}TextLine")] == texts


def test_results_saved_by_a_windows_shell(tmp_path):
    path, text = tmp_path / "found.jsonl", READ.read_text("utf-8")
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert [record(result, source) for source, result in read_results(path)] == [text]
    path.write_text(text, "utf-16")
    with pytest.raises(LabelError, match="jsonl:1: not UTF-8"):
        list(read_results(path))
