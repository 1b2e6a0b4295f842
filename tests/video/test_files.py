import base64
import json
import os
import pty
import re
import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from tests.doc_pages import run_page
from tests.video.clips import Caption, render
from triglyph import Cue, DamagedVideoError, ImageError, Line, TriglyphError, find_cues, write_cues
from triglyph.cli.app import build_app
from triglyph.formats.images import read_image

CAPTIONS = [Caption("Where are you going?", 5, 20), Caption("Down to the river", 20, 36)]


def cue(start, end, *texts):
    corners = [np.float32([[0, 0], [50, 0], [50, 9], [0, 9]]) + (0, 10 * row) for row in range(len(texts))]
    lines = (Line(p, 0.9, p[None], (p,), (0,), text, 0.9) for p, text in zip(corners, texts, strict=True))
    return Cue(start, end, tuple(lines), (0, 0, 5, 4), np.arange(60, dtype=np.uint8).reshape(4, 5, 3))


def as_ffmpeg_reads(path):
    """Each cue's times, and the text that a player shows: FFmpeg gives ASS, where markup is in braces."""
    with av.open(path) as file:
        for packet in filter(lambda packet: packet.size, file.demux()):
            ass = packet.decode()[0].ass.decode().split(",", 8)[8]
            shown = re.sub(r"(?<!\\)\{[^}]*\}", "", ass).replace("\\N", "\n").replace("\\{", "{")
            yield packet.pts, packet.pts + packet.duration, shown.replace("\u2060", "")


@pytest.mark.parametrize("suffix", ["srt", "vtt", "SRT"])
def test_subtitles_read_back_with_their_text_as_text(tmp_path, suffix):
    texts = ["<i>a</i> & b <3", "00:00:01,000 --> 00:00:02,000", "{\\an8}你好 C:\\New"]
    path = tmp_path / f"cues.{suffix}"
    cues = [cue(3661.5, 3663, *texts), cue(1001 / 30000 * 2, 0.57, "two\n\nrows", None)]
    assert write_cues(cues, path) == 2
    assert list(as_ffmpeg_reads(path)) == [(66, 570, "two rows\n[unread]"), (3661500, 3663000, "\n".join(texts))]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg command")
@pytest.mark.parametrize("suffix", ["srt", "vtt"])
@pytest.mark.parametrize("text", ["a {b} c", "{\\an8}a", "{y:i}a", "a <i>b</i>", "a\\Nb\\h", "a \\{b\\}", "{{a}} {b"])
def test_libass_draws_every_character(tmp_path, suffix, text):
    def marks(shown):
        write_cues([cue(0, 1, shown)], tmp_path / f"cues.{suffix}")
        source = f"color=s=640x200:d=0.04,subtitles=cues.{suffix}:force_style='Fontsize=40,Spacing=4'"
        command = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-pix_fmt", "gray", "-f", "rawvideo", "-"]
        pixels = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        has_ink = np.frombuffer(pixels, np.uint8).reshape(200, 640).max(axis=0) > 40
        return np.count_nonzero(has_ink[1:] > has_ink[:-1])

    assert marks(text) == len(text.replace(" ", ""))


def test_json_holds_polygons_and_the_crop(tmp_path):
    write_cues([written := cue(1, 2.5, "a", None)], tmp_path / "cues.json")
    [read] = json.loads((tmp_path / "cues.json").read_text())["cues"]
    assert (read["start"], read["end"], [line["text"] for line in read["lines"]]) == (1, 2.5, ["a", None])
    assert read["lines"][1]["polygon"] == written.lines[1].polygon.tolist()
    assert np.array_equal(read_image(base64.b64decode(read["crop"].split(",")[1])), written.crop)


def test_damage_completes_the_file_and_any_other_failure_leaves_the_old_one(tmp_path):
    def damaged():
        yield cue(1, 2, "so far")
        raise DamagedVideoError("clip.mp4: damaged at 3.00 s")

    path = tmp_path / "cues.json"
    with pytest.raises(DamagedVideoError, match=r"damaged at 3.00 s; .*cues.json has"):
        write_cues(damaged(), path)
    with pytest.raises(ImageError, match="No such file"):
        write_cues(find_cues(tmp_path / "gone.mp4"), path)
    assert [read["text"] for read in json.loads(path.read_text())["cues"]] == ["so far"]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return render(tmp_path_factory.mktemp("video") / "film.mp4", CAPTIONS, 40)


def test_the_docs_page(film):
    printed = run_page("docs/video.md", film.parent)
    expected = [(200, 800, CAPTIONS[0].text), (800, 1440, CAPTIONS[1].text)]
    assert (
        list(as_ffmpeg_reads(film.with_suffix(".srt"))) == list(as_ffmpeg_reads(film.with_suffix(".vtt"))) == expected
    )
    cues = json.loads(film.with_suffix(".json").read_text())["cues"]
    assert [(read["start"], read["text"]) for read in cues] == [(0.2, None), (0.8, None)]
    assert "0.80 1.44 Down to the river" in printed[-1]


def test_bad_command_lines_are_refused(film, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(build_app(), ["video", *map(str, arguments)])

    assert run(film, "-o", tmp_path / "a.json", "--region", "1,2,3").exit_code == 2
    assert run(film, "-o", tmp_path / "a.json", "--shortest", "0").exit_code == 2
    assert "must end in" in str(run(film, "-o", tmp_path / "a.txt").exception)
    misnamed = tmp_path / "film.json"
    misnamed.write_bytes(film.read_bytes())
    assert isinstance(run(misnamed, "-o", misnamed).exception, TriglyphError)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [film.read_bytes()]


def test_a_terminal_shows_progress(film, tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", "from triglyph.cli.app import main; main()", "video", film, "-o", "cues.json"]
    subprocess.run(command, cwd=tmp_path, stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert re.search(rb"0:01 .*\d%", b"".join(iter(lambda: _read(shown), b"")))


def _read(screen):
    try:
        return screen.read(4096)
    except OSError:  # the other end has closed
        return b""
