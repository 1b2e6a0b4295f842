import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.batch.jobs import listing
from tests.doc_pages import run_page
from tests.lettering import ink, ink_of, written
from triglyph.cli.app import build_app
from triglyph.formats.images import read_image, read_pages

ROWS = ("Write to ann.lee@example.org soon", "Nothing private here")
PAGE, INK = Image.fromarray(written(*ROWS)), ink(*ROWS)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command in this process, which spares each test the start of a worker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("triglyph.batch.run.usable_cores", lambda: 0)
    Path("in/deep").mkdir(parents=True)
    PAGE.save("in/a.JPEG")
    return lambda line: CliRunner().invoke(build_app(), line.split())


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in listing(folder)}


def test_a_tree_is_copied_and_each_oddity_is_named(run):
    PAGE.save("in/deep/b.ppm")
    PAGE.save("in/misnamed.png", "TIFF", save_all=True, append_images=[PAGE])
    Image.new("RGB", (40, 40)).save("in/blank.bmp")
    Path("in/broken.png").write_bytes(b"\x89PNG")
    before, done = contents("in"), run("erase in -o out --masks masks")
    assert done.exit_code == 1 and "in/broken.png: not an image" in done.stderr
    assert "blank.bmp: found nothing to hide" in done.stderr and contents("in") == before
    assert {name for name in contents("out") if name[0] != "."} == {"a.JPEG", "blank.bmp", "deep/b.png", "misnamed.tif"}
    assert set(contents("masks")) == {"a.png", "blank.png", "deep/b.png", "misnamed-p0001.png", "misnamed-p0002.png"}


@pytest.mark.parametrize("command", ["erase", "redact"])
def test_the_input_folder_is_refused_as_output(run, command):
    before = contents("in")
    assert "holds inputs" in str(run(f"{command} in/a.JPEG -o in").exception) and contents("in") == before


@pytest.mark.parametrize(
    "option",
    [
        "--region 1,2,3",
        "--region 9,0,3,5",
        "--match (",
        "--match=",
        "--recognizer r.onnx",
        "--find email,name",
        "--find=",
    ],
)
def test_a_wrong_option_is_refused(run, option):
    assert run(f"redact in -o out {option}").exit_code == 2 and not Path("out").exists()


def test_erase_finds_too(run):
    assert run("erase in -o out --find URL,email").exit_code == 0
    erased = read_image("out/a.JPEG")
    assert erased[ink_of("ann.lee@example.org", ROWS[0])].min() > 200 and erased[ink("", ROWS[1])].min() < 50


def test_the_report_lists_covers_without_secrets_and_survives_resuming(run):
    Path("in/b.png").touch()
    command = "redact in -o out --find email --match private --report covers.jsonl"
    assert run(command).exit_code == 1
    first = Path("covers.jsonl").read_text()
    covers = {cover.pop("reason"): cover for cover in map(json.loads, first.splitlines())}
    assert covers.keys() == {"email", "match 1"} and covers["email"].keys() == {"source", "page", "box"}
    left, top, right, bottom = covers["email"]["box"]
    address = ink_of("ann.lee@example.org", ROWS[0])
    assert address[top:bottom, left:right].sum() == address.sum()
    for path in [*Path().glob(".triglyph*"), Path("covers.jsonl")]:
        assert b"ann.lee" not in path.read_bytes() and b"private" not in path.read_bytes()

    PAGE.save("in/b.png")
    assert "1 in an earlier run" in run(f"{command} --resume").stderr
    both = Path("covers.jsonl").read_text()
    assert both.startswith(first) and both.count("in/b.png") == 2


@pytest.mark.parametrize("report", ["in/a.JPEG", "out/a.JPEG", "in"])
def test_the_report_replaces_no_input_or_copy(run, report):
    before = contents("in")
    assert run(f"redact in -o out --report {report} --overwrite").exit_code == 1
    assert contents("in") == before and not Path("out").exists()


def test_the_page_on_erasing(tmp_path):
    PAGE.save(tmp_path / "photo.png")
    assert run_page("docs/erasing.md", tmp_path)[1] == "1 0\n"
    assert read_image(tmp_path / "erased/photo.png").min() > 240
    assert read_image(tmp_path / "masks/photo.png")[INK].mean() > 250


def test_the_page_on_redacting(tmp_path):
    PAGE.save(tmp_path / "mail.png")
    PAGE.save(tmp_path / "scan.pdf", resolution=200, save_all=True, append_images=[PAGE])
    assert run_page("docs/redacting.md", tmp_path)[1] == "1 0\n"
    assert [page[INK].max() < 12 for page in read_pages(tmp_path / "redacted/scan.pdf")] == [True, True]
    assert [json.loads(row)["reason"] for row in (tmp_path / "covers.jsonl").read_text().splitlines()] == ["email"]
    mail, kept = read_image(tmp_path / "redacted/mail.png"), ink("", ROWS[1])
    assert mail[ink_of("ann.lee@example.org", ROWS[0])].max() == 0 and np.array_equal(mail[kept], np.array(PAGE)[kept])
