import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import triglyph
from triglyph.adaptation.inputs import MOST_LEARNED_FROM, MOST_SET_ASIDE, check_output, read_sets, split
from triglyph.labelled import LabelledImage, Region

WORD = Region(np.array([[0, 0], [9, 0], [9, 3], [0, 3]], float))


def images(with_text, without):
    return [LabelledImage(Path(f"{index}.png"), (WORD,) * (index < with_text)) for index in range(with_text + without)]


@given(st.integers(2, 600), st.integers(0, 3000))
def test_both_sides_of_the_split_have_text_and_share_no_image(with_text, without):
    learned, aside = split(np.random.default_rng(0), images(with_text, without))
    assert len({image.path for image in learned + aside}) == len(learned) + len(aside)
    assert learned[0].regions and aside[0].regions
    assert len(aside) <= 2 * MOST_SET_ASIDE
    assert len(learned) == min(with_text + without - len(aside), MOST_LEARNED_FROM)


def test_a_fifth_is_set_aside_and_textless_images_do_not_crowd_out_the_rest():
    assert [len(side) for side in split(np.random.default_rng(0), images(20, 0))] == [16, 4]
    learned, _ = split(np.random.default_rng(0), images(20, 5000))
    assert sum(bool(image.regions) for image in learned[:32]) == 16


def test_one_image_with_text_is_too_few():
    ignored = LabelledImage(Path("x.png"), (Region(WORD.points, ignore=True),))
    with pytest.raises(triglyph.LabelError, match=r"at least two images with labelled text.*found 1"):
        split(np.random.default_rng(0), [*images(1, 9), ignored])


def test_the_output_may_replace_only_an_earlier_model(tmp_path):
    model, label, link = tmp_path / "old.triglyph", tmp_path / "a.json", tmp_path / "link.triglyph"
    triglyph.load_model("paper").save(model)
    label.write_text("{}")
    link.symlink_to(model)
    check_output(model, "default")
    check_output(tmp_path / "new/folder/m.triglyph", model)
    for output, complaint in (
        (label, "is not a model"),
        (model, "the model to start from"),
        (link, "the model to start from"),
        (tmp_path, "is a folder"),
        (f"{tmp_path}/new/", "is a folder"),
        (label / "m.triglyph", "cannot be written"),
        ("default", "name of a shipped model"),
        (Path(triglyph.__file__).parent / "models/default.triglyph", "is a shipped model"),
    ):
        with pytest.raises(triglyph.TriglyphError, match=complaint):
            check_output(output, model)
    assert sorted(tmp_path.iterdir()) == [label, link, model]


def test_an_empty_label_file_is_kept(tmp_path):
    (tmp_path / "gt_a.txt").touch()
    (tmp_path / "reserved").touch()
    check_output(tmp_path / "reserved", "default")
    with pytest.raises(triglyph.TriglyphError, match="is not a model"):
        check_output(tmp_path / "gt_a.txt", "default")


@pytest.mark.parametrize("path", [None, "missing", "long" * 99])
def test_a_bad_set_is_a_triglyph_error(path):
    with pytest.raises(triglyph.TriglyphError):
        read_sets([path])


def labelled_set(folder, greys, boxed):
    """An image of each grey, named for its place. Those in `boxed` have a word."""
    (folder / "images").mkdir()
    word = json.dumps([{"transcription": "a", "points": WORD.points.tolist()}])
    for index, grey in enumerate(greys):
        Image.new("L", (12, 12), grey).save(folder / f"images/{index}.bmp")
    rows = (f"images/{index}.bmp\t{word if index in boxed else []}\n" for index in range(len(greys)))
    (folder / "Label.txt").write_text("".join(rows))
    return [folder]


def test_ink_without_labels_is_not_taken_for_background(tmp_path, caplog):
    sets = labelled_set(tmp_path, [10, 20, 30, 40], boxed={0})
    (tmp_path / "masks").mkdir()
    for index, grey in enumerate([255, 255, 0, 128]):
        Image.new("L", (12, 12), grey).save(tmp_path / f"masks/{index}.png")
    assert [image.path.stem for image in read_sets(sets)] == ["0", "2", "3"]
    assert "left out 1 of 4 images for having ink" in caplog.text


def test_of_identical_files_the_labelled_one_is_kept(tmp_path, caplog):
    sets = labelled_set(tmp_path, [10, 10, 20, 10], boxed={1, 2, 3})
    assert [image.path.stem for image in read_sets(sets)] == ["1", "2"]
    assert "left out 2 of 4 images for being copies" in caplog.text
