import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.batch.jobs import listing
from tests.doc_pages import run_page
from tests.formats.images.pictures import RGB, STORED, exif, ink, saved, saved_pages
from triglyph.batch import detect_files
from triglyph.cli.app import build_app
from triglyph.errors import ModelError
from triglyph.formats.exports import FORMATS

BLANK = np.full_like(RGB, 255)
COMMAND = (sys.executable, "-c", "from triglyph.cli.app import main; main()", "detect")
FOUND = [("in/a.jpg", 1, 2), ("in/a.png", 1, 0), ("in/扫描 件/b.TIF", 1, 0), ("in/扫描 件/b.TIF", 2, 2)]
STEMS = ["a.jpg", "a.png", "扫描 件/b-p0001", "扫描 件/b-p0002"]


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/扫描 件").mkdir(parents=True)
    Path("in/a.jpg").write_bytes(saved(STORED[6](RGB), "JPEG", quality=90, exif=exif(6)))
    Path("in/a.png").write_bytes(saved(BLANK, "PNG"))
    Path("in/扫描 件/b.TIF").write_bytes(saved_pages([BLANK, RGB], "TIFF"))


@pytest.fixture
def detect(monkeypatch):
    """The command in this process, which spares each test the start of a worker."""
    monkeypatch.setattr("triglyph.batch.run.usable_cores", lambda: 0)
    return lambda *arguments: CliRunner().invoke(build_app(), ["detect", *arguments])


def found(rows):
    return [(record["source"], record["page"], len(record["lines"])) for record in map(json.loads, rows.splitlines())]


def test_a_tree_gives_results_masks_and_overlays(detect):
    run = detect("in", "--masks", "masks", "--overlays", "overlays")
    assert (run.exit_code, run.stderr, found(run.stdout)) == (0, "", FOUND)
    assert listing("masks") == listing("overlays") == [f"{stem}.png" for stem in STEMS]
    mask = np.asarray(Image.open("masks/a.jpg.png"))
    assert set(np.unique(mask)) == {0, 255}
    assert mask[ink() == 255].mean() > 200 and mask[ink() == 0].mean() < 10


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("ppocrlabel", "text")])  # tested apart
def test_each_format_is_written(detect, name):
    assert detect("in", "--format", name, "-o", "out").exit_code == 0
    assert name in " ".join(detect("--help").stdout.split())
    if FORMATS[name].layout == "files":
        pages = [f"{stem}.png" for stem in STEMS[2:] if FORMATS[name].needs_picture]
        assert listing("out") == sorted([*pages, *(stem + FORMATS[name].suffix for stem in STEMS)])
    else:
        assert Path("out").read_text() == detect("in", "--format", name).stdout != ""


def test_a_label_file_leads_to_its_image(detect):
    detect("in", "--format", "labelme", "-o", "out")
    assert json.loads(Path("out/a.jpg.json").read_text())["imagePath"] == "../in/a.jpg"


def test_has_text_looks_at_every_page(detect):
    assert detect("in", "--has-text").stdout == "in/a.jpg\nin/扫描 件/b.TIF\n"


def test_bad_files_are_named_and_resuming_retries_only_them(detect):
    Path("in/cut.jpg").write_bytes(Path("in/a.jpg").read_bytes()[:3000])
    Path("in/em\npty.png").touch()
    run = detect("in", "-o", "out.jsonl")
    cut, empty, summary = run.stderr.splitlines()
    assert run.exit_code == 1 and found(Path("out.jsonl").read_text()) == FOUND
    assert cut.startswith("triglyph: in/cut.jpg: damaged or cut short")
    assert empty == r"triglyph: in/em\npty.png: the file is empty"
    assert summary == r"triglyph: 3 of 5 files done; 2 failed: in/cut.jpg, in/em\npty.png"

    Path("in/em\npty.png").unlink()
    Path("in/cut.jpg").write_bytes(saved(RGB, "JPEG"))
    run = detect("in", "-o", "out.jsonl", "--resume")
    assert (run.exit_code, run.stderr) == (0, "triglyph: 4 of 4 files done (3 in an earlier run)\n")
    assert found(Path("out.jsonl").read_text()) == [*FOUND[:2], ("in/cut.jpg", 1, 2), *FOUND[2:]]
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out.jsonl"]


def test_a_mistyped_input_leaves_the_earlier_output(detect):
    Path("out.jsonl").write_text("earlier")
    run = detect("inn", "-o", "out.jsonl")
    assert (run.exit_code, run.stderr) == (1, "triglyph: inn: No such file or directory\n")
    assert Path("out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize(
    "options", ["--format yaml", "--format icdar", "--has-text --masks m", "--threshold 50", "--threshold nan"]
)
def test_wrong_options_are_refused(detect, options):
    assert detect("in", *options.split()).exit_code == 2


def test_a_damaged_tiff_gets_one_line():
    file = saved(RGB, "TIFF", compression="tiff_lzw")
    Path("bad.tif").write_bytes(file[:100] + b"\xff" * 500 + file[600:])
    run = subprocess.run([*COMMAND, "bad.tif"], capture_output=True, text=True)
    assert run.returncode == 1
    assert [row.split(" (")[0] for row in run.stderr.splitlines()] == ["triglyph: bad.tif: damaged or cut short"]


def test_progress_shows_on_a_terminal_and_stays_out_of_the_results():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    run = subprocess.Popen([*COMMAND, "in", "--workers", "1"], stdout=subprocess.PIPE, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", 0) as reader:
        while piece := reader.read(4096):
            shown += piece
    assert found(run.communicate()[0]) == FOUND
    assert b"0/3" in shown and b"3 of 3 files done" in shown


def test_the_batch_from_python():
    *outcomes, missing = detect_files(["in", "missing.png"], workers=2)
    assert [outcome.error for outcome in outcomes] == [None] * 3
    assert [(o.name, result.page, len(result.lines)) for o in outcomes for result in o.value] == FOUND
    assert outcomes[0].value[0].mask[ink() == 255].mean() > 0.8
    assert (missing.error, missing.value) == ("No such file or directory", [])


def test_a_bad_model_stops_the_batch():
    with pytest.raises(ModelError):
        list(detect_files("in", model="in/a.png", workers=0))


def test_the_page(tmp_path):
    for name in ("sign.jpg", "photos/2026/sign.jpg", "scans/a.jpg", "uploads/a.jpg"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(saved(RGB, "JPEG"))
    commands, results, sizes = run_page("docs/command.md", tmp_path)
    row, name = commands.splitlines()
    assert (found(row), name) == ([("sign.jpg", 1, 2)], "uploads/a.jpg")
    assert found(Path("found.jsonl").read_text()) == [("photos/2026/sign.jpg", 1, 2)]
    assert (listing("masks"), listing("hocr"), listing("sizes")) == (["2026/sign.png"], ["a.hocr"], ["2026/sign.txt"])
    assert results == "photos/2026/sign.jpg 1 2\n"
    assert sizes == f"photos/2026/sign.jpg {Path('sign.jpg').stat().st_size}\n"
