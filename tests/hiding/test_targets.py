"""What `redact_file` and `erase_file` do with the file at their target."""

import os
from pathlib import Path

import pytest
from PIL import Image

import triglyph
from tests.lettering import written

FAILURES = [{"match": "("}, {"threshold": 7}, {"region": (900, 900, 999, 999)}, {"misspelt": 1}]


@pytest.fixture(autouse=True)
def original(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(written("Secret", shape=(80, 160))).save("a.png")


def fail(source, target, options=FAILURES[0]):
    with pytest.raises((triglyph.TriglyphError, TypeError)):
        triglyph.redact_file(source, target, **options)


@pytest.mark.parametrize("options", FAILURES)
@pytest.mark.parametrize("given", [Path, lambda name: Path(name).read_bytes()])
def test_a_failed_call_leaves_no_earlier_copy(given, options):
    triglyph.redact_file(given("a.png"), "out.png", region=(0, 0, 5, 5))
    fail(given("a.png"), "out.png", options)
    assert not Path("out.png").exists()


def test_a_failed_call_deletes_nothing_else():
    for name in ("changed.png", "copy.png", "out/a.png"):
        triglyph.redact_file("a.png", name)
    for name in ("changed.png", "mine.png"):
        Path(name).write_text("mine")
        fail("a.png", name)
        assert Path(name).read_text() == "mine"
    fail("mine.png", "copy.png")  # of another file
    fail("gone/a.png", "copy.png")
    fail("out/a.png", "out/a.png", {})
    assert Path("copy.png").exists() and Path("out/a.png").exists()


def test_any_target_is_replaced_and_erasing_leaves_only_its_copy():
    Path("mine.png").write_text("mine")
    triglyph.redact_file("a.png", "mine.png")
    assert Path("mine.png").read_bytes().startswith(b"\x89PNG")
    triglyph.erase_file("a.png", "erased/a.png")
    assert os.listdir("erased") == ["a.png"]  # noqa: PTH208
