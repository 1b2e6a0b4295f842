import os
import shutil
import sys

import pytest
from PIL import Image

from benchmarks import headline
from benchmarks.dev_sets import SETS
from tests.doc_pages import ROOT, run_page
from tests.lettering import write_signs, written


def tables(printed):
    """Each table as a list of dicts."""
    cells = [
        [[it.strip() for it in row.split("|")[1:-1]] for row in table.splitlines()] for table in printed.split("\n\n")
    ]
    return [[dict(zip(rows[0], row, strict=True)) for row in rows[2:]] for rows in cells if rows]


def write_masked(folder):
    image = written("HARBOUR", size=48, shape=(128, 320))
    for part, pixels in {"images": image, "masks": image[..., 0] < 128}.items():
        (folder / part).mkdir(parents=True)
        Image.fromarray(pixels).save(folder / part / "sign.png")
    return folder


@pytest.fixture
def run(rival_file, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["headline", "--rival", *map(str, (rival_file, *arguments))])
        headline.main()
        return tables(capsys.readouterr().out)

    return run


def test_the_page(tmp_path, rival_file, monkeypatch):
    write_signs(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    ((own, rival),) = tables(*run_page("docs/data.md", tmp_path))
    assert (own["F"], own["whole"], own["stroke IoU"]) == ("100.0", "100.0", "")
    assert float(own["Time ratio"]) > 0
    assert rival["Time ratio"] == "1.00"


def test_a_set_of_masks_alone_gets_only_the_stroke_score(tmp_path, run):
    (rows,) = run(write_masked(tmp_path / "masked"), "--rounds", 0, "--side", 960)
    assert [row["Detector"] for row in rows] == ["Triglyph", "Rival, side 960"]
    for row in rows:
        assert float(row["stroke IoU"]) > 70
        assert row["F"] == row["clean"] == row["ms"] == ""


def test_the_public_sets(tmp_path, run):
    dev, signs = tmp_path / "dev", write_signs(tmp_path)
    for name in (*SETS, "pages", "handwriting", "typed"):
        shutil.copytree(signs, dev / name)
    for name in ("strokes", "manuscripts", "manga"):
        write_masked(dev / name)
    (dev / "textless").mkdir()
    shutil.move(signs / "blank.png", dev / "textless")
    photos, _, _, pages = run("--data", tmp_path, "--every", 3, "--rounds", 1)
    assert (photos[0]["Mean F"], photos[0]["clean"], photos[1]["Time ratio"]) == ("100.0", "100.0", "1.00")
    assert [row["Set"] for row in pages[::2]] == ["pages", "handwriting", "typed", "manuscripts", "manga"]
    assert (pages[0]["Images"], pages[1]["Detector"]) == ("1", "Rival, side 1600")


@pytest.mark.parametrize("arguments", [["absent"], ["signs", "--model", "absent.triglyph"]])
def test_what_cannot_be_read_is_named(tmp_path, run, monkeypatch, arguments):
    monkeypatch.chdir(write_signs(tmp_path).parent)
    with pytest.raises(SystemExit, match="absent"):
        run(*arguments)
