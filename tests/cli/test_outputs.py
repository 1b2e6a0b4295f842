"""No command loses a file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.cli.commands import contents, run
from tests.formats.images.pictures import STORED, exif
from tests.lettering import ink, written
from triglyph import load_model
from triglyph.cli.models import model_files
from triglyph.reading.network import bundled_model

ROWS = ("Write to Ann soon", "Nothing private here")
PAGE = written(*ROWS)
CHOSEN_NAMES = [
    ("detect in --masks out", "out/a.png"),
    ("detect in --overlays out", "out/a.png"),
    ("detect in --crops out", "out/a-line0001.png"),
    ("detect in --format labelme -o out", "out/a.json"),
    ("detect in --format icdar -o out", "out/a.txt"),
    ("detect in --format paddle -o out/labels.txt", "out/labels.txt"),
    ("detect in --format coco -o out/labels.json", "out/labels.json"),
    ("detect in -o out/Label.txt", "out/Label.txt"),
    ("erase in -o out", "out/a.jpg"),
    ("erase in -o copies --masks out", "out/a.png"),
    ("redact in -o out", "out/a.jpg"),
    ("eval in --overlays out", "out/in/01-a.errors.png"),
]


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Image.fromarray(PAGE).save("in/a.jpg")
    Path("in/Label.txt").write_text("a.jpg\t[]\n")


@pytest.mark.parametrize(("line", "name"), CHOSEN_NAMES)
def test_only_an_unchanged_output_is_replaced_without_leave(line, name):
    path = Path(name)
    path.parent.mkdir(parents=True)
    for cause in ("is not on record", "has changed"):
        path.write_text("mine")
        code, said = run(line)
        assert code == 1 and f"{name} {cause}" in said and "--overwrite" in said
        assert path.read_text() == "mine"
        assert run(f"{line} --overwrite")[0] == 0 and path.read_bytes() != b"mine"
        assert run(line)[0] == 0


def test_outputs_are_still_known_in_a_copy_of_their_folder():
    run("detect in --crops out")
    shutil.copytree("out", "moved", copy_function=shutil.copyfile)
    assert run("detect in --crops moved")[0] == 0


def test_a_named_file_of_results_or_an_empty_one_is_replaced():
    Path("found.jsonl").write_text("earlier")
    Path("reserved").touch()
    assert run("detect in -o found.jsonl")[0] == run("detect in --format coco -o reserved")[0] == 0
    assert json.loads(Path("found.jsonl").read_text())["lines"] and json.loads(Path("reserved").read_text())["images"]


def test_stale_crops_go_only_if_they_are_unchanged():
    Image.fromarray(np.vstack([PAGE, PAGE])).save("in/a.jpg")
    run("detect in --crops out")
    Path("out/a-line0002.png").unlink()
    Path("out/a-line0004.png").write_text("mine")
    Image.fromarray(written(ROWS[0])).save("in/a.jpg")
    code, said = run("detect in --crops out")
    assert code == 1 and "a-line0004.png has changed" in said
    assert Path("out/a-line0004.png").read_text() == "mine"
    assert run("detect in --crops out --overwrite")[0] == 0 and list(contents("out")) == ["a-line0001.png"]
    Image.fromarray(PAGE).save("in/a.jpg")
    assert run("detect in --crops out")[0] == 0 and len(contents("out")) == 2
    Image.fromarray(written()).save("in/a.jpg")
    assert run("detect in --crops out")[0] == 0 and not contents("out")


@pytest.mark.parametrize(
    ("line", "model"),
    [
        ("detect in -o m.json --overwrite", "m.json"),
        ("detect in -o link.json", "m.json"),
        ("detect in --masks out --overwrite", "out/a.png"),
        ("detect in --crops out --overwrite", "out/a-line0003.png"),
        ("erase in -o out --overwrite", "out/a.jpg"),
        ("redact in -o out --overwrite", "out/a.jpg"),
        ("eval in --overlays out --overwrite", "out/in/01-a.errors.png"),
        ("explain in/a.jpg -o m.json", "m.json"),
        ("video in/a.jpg -o m.json", "m.json"),
    ],
)
def test_no_output_replaces_the_model(line, model):
    load_model("default").save(model)
    Path("link.json").symlink_to(model)
    Path("alias").symlink_to(model)
    before = Path(model).read_bytes()
    code, said = run(f"{line} --model alias")
    assert code == 1 and "which this run reads" in said and Path(model).read_bytes() == before


@pytest.mark.parametrize("output", ["-o a.onnx", "-o a.txt", "--format icdar -o . --overwrite"])
def test_no_output_replaces_the_recognizer_or_its_dictionary(output):
    shutil.copy(bundled_model(), "a.onnx")
    Path("a.txt").write_text("dictionary")
    assert "which this run reads" in run(f"detect in --recognizer a.onnx {output}")[1]
    assert Path("a.txt").read_text() == "dictionary"


def test_shipped_models_count_as_read():
    files = model_files("default", reads_text=True)
    assert bundled_model() in files and "default.triglyph" in [path.name for path in files]


def test_an_overlay_does_not_replace_an_image_of_the_set():
    Image.new("L", (50, 50)).save("in/01-a.errors.png")
    Path("in/Label.txt").write_text("a.jpg\t[]\n01-a.errors.png\t[]\n")
    before = contents("in")
    assert "which this run reads" in run("eval in --overlays . --overwrite")[1] and contents("in") == before


@pytest.mark.parametrize(("turn", "name"), [*((turn, "b.jpg") for turn in range(1, 9)), (6, "b.png"), (8, "b.webp")])
def test_an_erasing_mask_fits_its_photo_whether_or_not_orientation_is_applied(turn, name):
    strokes = ink(*ROWS)
    Image.fromarray(STORED[turn](PAGE)).save(name, exif=exif(turn))
    assert run(f"erase {name} -o out --masks masks")[0] == 0
    with Image.open("masks/b.png") as mask:
        assert np.array(mask)[STORED[turn](strokes)].mean() > 250 and np.mean(mask) < 100
        assert np.array(ImageOps.exif_transpose(mask))[strokes].mean() > 250
