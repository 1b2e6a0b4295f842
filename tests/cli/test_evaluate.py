import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

import triglyph
from tests.doc_pages import run_page
from triglyph.cli.app import build_app
from triglyph.evaluation.worst import ERROR_COLOUR
from triglyph.formats.exports import FORMATS
from triglyph.formats.fields import box_corners
from triglyph.result import Line, Result

WORDS = {"HELLO": (30, 50), "WORLD": (200, 50)}


def run(*arguments):
    return CliRunner().invoke(build_app(), ["eval", *map(str, arguments)])


def scores(*arguments):
    outcome = run(*arguments, "--json")
    assert outcome.exit_code == 0, outcome.exception
    return json.loads(outcome.stdout)["signs"]


@pytest.fixture
def signs(tmp_path):
    """A set of a sign and a blank image, and the perfect result for each."""
    folder, ink, font = tmp_path / "signs", Image.new("L", (400, 150)), ImageFont.load_default(44)
    (folder / "masks").mkdir(parents=True)
    draw = ImageDraw.Draw(ink)
    for word, place in WORDS.items():
        draw.text(place, word, 255, font)
    boxes = np.array([box_corners(*draw.textbbox(place, word, font)) for word, place in WORDS.items()])
    mask = np.array(ink) > 127
    ink.point(lambda value: 255 - value).save(folder / "sign.png")
    Image.fromarray(mask).save(folder / "masks/sign.png")
    Image.new("L", ink.size, 255).save(folder / "blank.png")
    regions = [{"transcription": word, "points": box.tolist()} for word, box in zip(WORDS, boxes, strict=True)]
    (folder / "Label.txt").write_text(f"sign.png\t{json.dumps(regions)}\nblank.png\t[]\n")
    line = Line(box_corners(*boxes[0, 0], *boxes[1, 2]), 1.0, boxes, tuple(boxes), (0, 1))
    return folder, {"sign.png": Result((line,), mask), "blank.png": Result((), mask & False)}


def save(folder, name, results):
    form, path = FORMATS[name], folder.parent / f"found{FORMATS[name].suffix}"
    path.write_text("".join(form.assemble(form.record(result, f"in/{image}") for image, result in results.items())))
    return path


def test_our_json_is_scored_on_words_and_strokes(signs):
    folder, results = signs
    saved, perfect = save(folder, "json", results), {"P": 100, "R": 100, "F": 100}
    assert scores(folder, "--predictions", saved) == {
        "unit": "words",
        "images": 2,
        **dict.fromkeys(["characters", "deteval", "iou", "components"], perfect),
        **dict.fromkeys(["whole", "stroke_IoU", "clean_images"], 100),
    }
    assert scores(folder, "--predictions", saved, "--unit", "lines")["iou"]["F"] == 0


@pytest.mark.parametrize("name", ["paddle", "coco"])
def test_other_predictions_with_masks(signs, name):
    folder, results = signs
    for image, result in results.items():
        (folder.parent / "strokes").mkdir(exist_ok=True)
        Image.fromarray(result.mask).save(folder.parent / "strokes" / image)
    summary = scores(folder, "--predictions", save(folder, name, results), "--masks", folder.parent / "strokes")
    assert (summary["unit"], summary["characters"]["F"], summary["stroke_IoU"]) == ("given", 100, 100)


def test_an_image_without_an_icdar_file_has_no_detections(signs, tmp_path):
    folder, results = signs
    (tmp_path / "submit").mkdir()
    (tmp_path / "submit/res_sign.txt").write_text(FORMATS["icdar"].record(results["sign.png"], ""))
    rows = run(folder, "--predictions", tmp_path / "submit").stdout.replace(" ", "").splitlines()
    assert {"||signs|", "|CharactersF|100.0|", "|Cleanimages|100.0|"} <= set(rows)
    assert not any("Stroke" in row for row in rows)


def test_an_image_missing_from_a_list_of_predictions_is_an_error(signs):
    folder, results = signs
    del results["blank.png"]
    assert "no predictions for" in str(run(folder, "--predictions", save(folder, "paddle", results)).exception)


def test_overlays_show_only_images_with_errors(signs, tmp_path):
    folder, results = signs
    run(
        folder,
        "--predictions",
        save(folder, "json", dict.fromkeys(results, results["blank.png"])),
        "--overlays",
        tmp_path / "worst",
    )
    (drawn,) = (tmp_path / "worst/signs").glob("[!.]*")
    assert drawn.name == "01-sign.errors.png"
    assert (np.array(Image.open(drawn)) == ERROR_COLOUR).all(axis=2).any()


@pytest.mark.parametrize("more", [["--model", "paper"], ["--predictions", "."], ["--masks", ".", "--masks", "."]])
def test_options_that_contradict_each_other(signs, more):
    assert run(signs[0], "--predictions", signs[0], *more).exit_code == 2


def test_the_default_model(signs):
    summary = scores(signs[0])
    assert summary["characters"]["F"] > 85 and summary["stroke_IoU"] > 60 and summary["clean_images"] == 100


def test_the_page(signs, tmp_path):
    folder, results = signs
    shutil.copytree(folder, tmp_path / "receipts")
    shutil.copytree(folder / "masks", tmp_path / "other-masks")
    Image.new("L", (400, 150)).save(tmp_path / "other-masks/blank.png")
    save(folder, "paddle", results).rename(tmp_path / "other.txt")
    triglyph.load_model("default").save(tmp_path / "mine.triglyph")
    commands, printed = run_page("docs/evaluation.md", tmp_path)
    assert "| receipts |" in commands and '"signs": {' in commands and "given" in commands
    assert commands.count("Characters F") == 3 and float(printed.split()[0]) > 0.85


def test_the_user_is_told_of_images_that_are_left_out(signs):
    folder, results = signs
    (folder / "Label.txt").unlink()
    (folder / "sign.json").write_text(FORMATS["labelme"].record(results["sign.png"], "sign.png"))
    command = [sys.executable, "-c", "from triglyph.cli.app import main; main()", "eval", folder, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["signs"]["images"] == 1
    assert f"{folder}: left out 1 of 2 images for having no labels, such as 'blank.png'" in done.stderr.splitlines()
