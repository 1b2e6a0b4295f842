"""A failed rerun leaves no less redacted copy."""

import os
import signal
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.commands import contents, run
from tests.lettering import written
from triglyph.cli import hiding
from triglyph.hiding.redacting import Redactor

PAGE = Image.fromarray(written("Write to Ann soon", "Nothing private here"))


@pytest.fixture(autouse=True)
def earlier_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    PAGE.save("in/a.png")
    PAGE.save("in/deep/b.ppm")
    assert run("redact in -o out --region 0,0,99,60")[0] == 0 and copies() == ["a.png", "deep/b.png"]


@pytest.fixture
def heeded_interrupt():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def copies():
    return [name for name in contents("out") if not name.startswith(".")]


@pytest.mark.parametrize(
    "options",
    [
        "--model missing",
        "--model missing --resume",
        "--match (",
        "--match a --recognizer missing",
        "--region 900,900,999,999",
        "--threshold 50",
        "--workers many",
        "--mtach secret",
        "--match",
    ],
)
def test_a_bad_option(options):
    code, said = run(f"redact in -o out {options}")
    assert code and "earlier copies removed" in said and not copies()


def test_asking_for_help_is_no_failure():
    assert run("redact in -o out --help")[0] == 0 and len(copies()) == 2


def test_a_bad_file_loses_its_own_copy_only():
    PAGE.save("b.tif")
    run("redact b.tif -o out/deep")
    Path("in/deep/b.ppm").write_text("damaged")
    assert run("redact in -o out")[0] == 1 and copies() == ["a.png", "deep/b.tif"]


def test_resuming_keeps_what_is_finished():
    Path("in/c.png").touch()
    run("redact in -o out")
    assert "(2 in an earlier run)" in run("redact in -o out --resume")[1] and len(copies()) == 2


def test_a_damaged_journal():
    Path("in/c.png").touch()
    run("redact in -o out")
    next(Path("out").glob(".*.journal")).write_text("damaged" * 99)
    assert "is damaged" in run("redact in -o out --resume")[1] and not copies()


def test_a_copy_whose_name_has_changed_does_not_stay_behind():
    PAGE.save("in/a.bmp")
    assert run("redact in -o out")[0] == 0 and copies() == ["a.bmp.bmp", "a.png.png", "deep/b.png"]


@pytest.mark.parametrize(("owner", "step"), [(hiding, "finder_for"), (Redactor, "hide")])
def test_an_interrupt_before_or_during_the_work(monkeypatch, heeded_interrupt, owner, step):
    real = getattr(owner, step)
    monkeypatch.setattr(owner, step, lambda *given: (os.kill(os.getpid(), signal.SIGINT), real(*given))[1])
    assert run("redact in -o out")[0] == 130 and not contents("out")


@pytest.mark.parametrize("option", ["", "--overwrite"])
def test_a_changed_copy_is_kept_and_named(option):
    Path("out/a.png").write_text("mine")
    Path("out/deep/b.png").write_text("mine")
    assert run(f"redact in -o out --model missing {option}")[1].count(".png: not from this run") == 2
    assert contents("out") == {"a.png": b"mine", "deep/b.png": b"mine"}


def test_a_copy_whose_original_is_gone_is_kept_and_named():
    Path("in/a.png").unlink()
    assert "out/a.png: not from this run" in run("redact in/a.png -o out")[1] and "a.png" in copies()


def test_a_copy_that_is_the_input_is_kept():
    assert run("redact out -o out")[0] == run("redact out -o out --threshold 50")[0] - 1 == 1 and len(copies()) == 2


def test_the_hidden_files_say_nothing_of_the_originals_or_the_pattern(tmp_path):
    def hidden(pattern):
        run(f"redact in -o out --match {pattern}")
        return {path: path.read_bytes() for path in Path("out").rglob(".*") if path.is_file()}

    Path("in/c.png").touch()  # its failure keeps the journal
    first, second, original = hidden("Ann"), hidden("Write"), Path("in/a.png").stat()
    assert first.keys() == second.keys() and any(path.suffix == ".journal" for path in second)
    for secret in ("Write", "b.ppm", str(tmp_path), str(original.st_mtime_ns)):
        assert not any(secret.encode() in content for content in second.values())
