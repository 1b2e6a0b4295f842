from pathlib import Path

import pytest
from PIL import Image

from tests.batch.jobs import listing
from tests.cli.commands import run
from tests.doc_pages import run_page
from tests.lettering import written
from tests.video.clips import Caption, panning, render, write_clip
from triglyph.batch import Batch


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Image.fromarray(written("HARBOUR", size=40)).save("in/a.png")
    Path("in/code.ts").write_text("export const a = 1\n" * 100)
    for name, codec in (("a.MP4", "libx264"), ("b.avi", "mpeg4"), ("c.ts", "libx264")):
        write_clip(Path("in", name), map(panning(size=(160, 96)), range(5)), codec=codec)


@pytest.mark.parametrize("command", ["erase", "redact"])
def test_a_folder_may_mix_pictures_and_clips(command, mixed):
    assert run(f"{command} in -o out")[0] == 0
    assert sorted(listing("out")) == ["a.MP4.MP4", "a.png.png", "b.mkv", "c.ts"]


def test_detect_passes_over_clips(mixed):
    assert run("detect in -o found.jsonl")[0] == 0
    assert len(Path("found.jsonl").read_text().splitlines()) == 1


def test_a_copy_never_lands_on_its_original(mixed):
    before = Path("in/c.ts").read_bytes()
    code, said = run("erase in/c.ts -o in --overwrite")
    assert code == 1 and "holds inputs" in said and Path("in/c.ts").read_bytes() == before


def test_a_failed_redaction_takes_its_earlier_copy_away(mixed):
    assert run("redact in/b.avi -o out")[0] == 0
    assert run("redact in/b.avi -o out --region 900,0,999,50")[0] == 1
    assert not listing("out")


def test_what_was_not_written_is_said(mixed):
    assert "in/c.ts: not written: masks" in run("erase in/c.ts -o out --masks masks")[1]


def halfway(task):
    task.progress(1, 2)


def test_progress_comes_back_from_workers(mixed):
    told, batch = [], Batch(halfway, ["in/b.avi", "in/c.ts"], workers=1)
    batch.video_progress = lambda *news: told.append(news)
    with batch:
        assert [outcome.error for outcome in batch] == [None, None]
    assert [news for news in told if news[0] == "in/c.ts"] == [("in/c.ts", 1, 2), ("in/c.ts", 0, 0)]


def test_the_page(tmp_path):
    render(tmp_path / "film.mp4", [Caption("Write to ann@example.org", 3, 14)], 17)
    (tmp_path / "screen.mov").hardlink_to(tmp_path / "film.mp4")
    assert run_page("docs/hiding-video.md", tmp_path)[-1].split() == ["1", "True"]
    assert {"erased/film.mp4", "redacted/screen.mov", "clean.mkv"} <= set(listing(tmp_path))
