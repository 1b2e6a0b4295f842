import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pikepdf
import pytest
from packaging.version import Version
from PIL import Image

from tests.batch.jobs import listing
from tests.cli.commands import contents, run
from tests.doc_pages import run_page
from tests.lettering import written
from tests.searchable.viewers import pdfium_text
from triglyph.formats.images import read_pages

FIRST, SECOND = "The harbour opens at seven", "Boats leave on the hour"
PAGES = [Image.fromarray(written(text, shape=(100, 420))) for text in (FIRST, "", SECOND)]


@pytest.fixture(autouse=True)
def letters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("letters").mkdir()
    PAGES[0].save("letters/first.jpg", quality=95)
    PAGES[0].save("letters/long.tif", save_all=True, append_images=PAGES[1:])


def test_text_parts_pages_by_form_feeds_and_inputs_by_files():
    assert run("detect letters --format text -o out") == run("detect letters --format text -o all.txt") == (0, "")
    texts = {"first.txt": f"{FIRST}\n\f".encode(), "long.txt": f"{FIRST}\n\f\f{SECOND}\n\f".encode()}
    assert contents("out") == texts and Path("all.txt").read_bytes() == b"".join(texts.values())


def test_a_pdf_for_each_input_which_gains_nothing_a_second_time():
    assert run("detect letters --format pdf -o out") == (0, "")
    assert [pdfium_text("out/long.pdf", page) for page in range(3)] == [FIRST, "", SECOND]
    code, said = run("detect out --format pdf -o again")
    assert code == 0 and said.count("found no words to add") == 2 and contents("again") == contents("out")


@pytest.mark.parametrize(("name", "output"), [("pdf", "mine.pdf"), ("pdf", "."), ("text", "mine.txt"), ("text", ".")])
def test_a_file_of_the_users_is_kept(name, output):
    mine = Path(output if output != "." else "first.pdf" if name == "pdf" else "first.txt")
    mine.write_text("mine")
    command = f"detect letters/first.jpg --format {name} -o {output}"
    assert "add --overwrite" in run(command)[1] and mine.read_text() == "mine"
    assert run(f"{command} --overwrite") == run(command) == (0, "") and mine.read_bytes() != b"mine"


@pytest.mark.parametrize("options", ["", "-o one.pdf", "-o out --masks masks", "-o /dev/null"])
def test_a_pdf_needs_a_place_of_its_own(options):
    assert run(f"detect letters --format pdf {options}")[0] == 2 and len(listing(".")) == 2


@pytest.mark.parametrize("output", ["scan.pdf", "."])
def test_a_pdf_never_replaces_its_input(output):
    PAGES[0].save("scan.pdf")
    before = contents(".")
    assert run(f"detect scan.pdf --format pdf -o {output} --overwrite")[0] == 1 and contents(".") == before


def test_a_terminal_shows_the_pages_of_one_document():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", "from triglyph.cli.app import main; main()", "detect", "letters/long.tif"]
    options = ["--format", "pdf", "-o", "out.pdf", "--workers", "2"]
    with subprocess.Popen(command + options, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError), os.fdopen(screen, "rb", 0) as reader:
            while piece := reader.read(4096):
                shown += piece
    assert process.returncode == 0 and b"0/3" in shown and b"pages of long.tif" in shown
    assert pdfium_text("out.pdf", 2) == SECOND


@pytest.mark.skipif(Version(pikepdf.__version__).major < 10, reason="OCRmyPDF cannot be installed beside this pikepdf")
def test_the_page_with_the_real_ocrmypdf(tmp_path):
    crooked = Image.fromarray(written(FIRST, SECOND)).rotate(3, Image.BICUBIC, fillcolor="white")
    first, *others = (crooked.rotate(degrees, expand=True) for degrees in (90, 180, 270))
    first.save("scan.pdf", resolution=200, quality=95, save_all=True, append_images=others)
    printed, from_python, _ = run_page("docs/searchable.md", tmp_path)
    assert [page.split() for page in printed.split("\f")] == [f"{FIRST} {SECOND}".split()] * 3 + [[]]
    assert from_python == f"30 words added\n{FIRST}\n"
    assert (listing("texts"), listing("pdfs")) == (["first.txt", "long.txt"], ["first.pdf", "long.pdf"])
    assert pdfium_text("searchable.pdf") == pdfium_text("mine.pdf") == f"{FIRST} {SECOND}"

    assert Path("scan.txt").read_text().split() == f"{FIRST} {SECOND}".split() * 3
    for number, pixels in enumerate(read_pages("upright.pdf")):
        assert pdfium_text("upright.pdf", number) == f"{FIRST} {SECOND}"
        inked_rows = (pixels.min(axis=(1, 2)) < 128).nonzero()[0]
        assert pixels.shape[1] > pixels.shape[0] and inked_rows.max() < 125  # the right way up
        assert len(inked_rows) < 60  # and level
