import unicodedata

import numpy as np
import pytest

from triglyph import evaluation
from triglyph.errors import OptionError
from triglyph.evaluation import Counts, Mean, Prediction, score_image
from triglyph.formats.fields import box_corners as box
from triglyph.labelled import Region

WORD = box(0, 0, 100, 20)
REGIONS = [Region(WORD, "word")]
INK = np.pad(np.ones((4, 4), bool), 2)
TRUTH = INK * np.uint8(255)
COUNTERS = [
    evaluation.count_characters,
    evaluation.count_deteval,
    evaluation.count_iou,
    lambda regions, polygons: score_image(regions, Prediction(polygons)),
]
BAD_POLYGONS = [None, WORD, [WORD.ravel()], [WORD * np.nan], [WORD + np.inf], [np.ones((4, 3))], ["box"], REGIONS]


@pytest.mark.parametrize("count", COUNTERS)
@pytest.mark.parametrize("polygons", BAD_POLYGONS)
def test_bad_polygons(count, polygons):
    with pytest.raises(OptionError, match="polygon"):
        count(REGIONS, polygons)


@pytest.mark.parametrize("count", [*COUNTERS, lambda regions, _: evaluation.labelled_unit(regions)])
@pytest.mark.parametrize("regions", [None, REGIONS[0], [WORD], [Region(WORD, None)], [Region(WORD * np.nan)]])
def test_bad_regions(count, regions):
    with pytest.raises(OptionError):
        count(regions, [WORD])


@pytest.mark.parametrize("count", COUNTERS)
def test_lists_and_iterators_score_as_arrays_do(count):
    assert count(iter([Region(WORD.tolist(), "word")]), iter([WORD.tolist()])) == count(REGIONS, [WORD])


@pytest.mark.parametrize("score", [evaluation.stroke_iou, evaluation.count_components])
def test_masks(score):
    expected = score(TRUTH, INK)
    assert expected in (Mean(1, 1), Counts(1, 1, 1, 1))
    assert score(INK, TRUTH) == score(TRUTH, INK.astype(int)) == expected
    for truth, mask in [(TRUTH, INK[:1]), (TRUTH, 0.7 * INK), (TRUTH, None), (TRUTH // 255, INK), (TRUTH[None], INK)]:
        with pytest.raises(OptionError, match="mask"):
            score(truth, mask)


@pytest.mark.parametrize(
    "call",
    [
        lambda: evaluation.count_iou(REGIONS, [WORD], threshold=50),
        lambda: evaluation.count_matches([WORD], [WORD], threshold="0.5"),
        lambda: evaluation.count_matches(None, [WORD]),
        lambda: score_image(REGIONS, [WORD]),
        lambda: score_image(REGIONS, Prediction([WORD]), unit="line"),
        lambda: Prediction.of([WORD]),
        lambda: list(evaluation.score_images("signs", Prediction)),
        lambda: list(evaluation.score_images([], None)),
        lambda: Counts() + Mean(),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(OptionError):
        call()


@pytest.mark.parametrize("text", ["déjà été", "tiếng Việt", "한국어 간판"])
def test_decomposed_accents_do_not_change_a_score(text):
    composed, decomposed = ([Region(box(0, 0, 60, 20), unicodedata.normalize(form, text))] for form in ("NFC", "NFD"))
    half = Prediction([box(0, 0, 35, 20)])
    assert score_image(decomposed, half) == score_image(composed, half)
    assert score_image(decomposed, half).characters.labelled == len(text) - 1
    assert evaluation.labelled_unit(decomposed) == evaluation.labelled_unit(composed)


def test_an_image_labelled_only_by_its_mask_is_not_textless():
    assert score_image([], Prediction([WORD], mask=INK), truth_mask=TRUTH).clean_images == Mean()
    assert score_image([], Prediction([], mask=INK), truth_mask=0 * TRUTH).clean_images == Mean(1, 1)
