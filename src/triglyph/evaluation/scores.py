"""Every score at once, for one image or, added up, for a set."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from triglyph.errors import OptionError
from triglyph.evaluation.boxes import count_deteval, count_iou
from triglyph.evaluation.characters import CharacterCounts, count_characters
from triglyph.evaluation.checks import checked_polygons, checked_regions, checked_truth
from triglyph.evaluation.counts import Counts, Mean, Tally
from triglyph.evaluation.shapes import squares_along, to_shapes
from triglyph.evaluation.strokes import count_components, stroke_iou
from triglyph.labelled import Region
from triglyph.result import Result

Unit = Literal["words", "lines"]
_SHARE_WITH_SPACES = 0.1
_LONGEST_TYPICAL_WORD = 3.8  # median length over height: about 3 in sets of words, and 5 in sets of lines


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a detector found in one image. Only some tell words from lines, and only some give a mask."""

    polygons: Sequence[np.ndarray]
    words: Sequence[np.ndarray] | None = None
    mask: np.ndarray | None = field(default=None, repr=False)

    @classmethod
    def of(cls, result: Result) -> Prediction:
        if not isinstance(result, Result):
            raise OptionError(f"expected a Result, not {type(result).__name__}")
        words = [polygon for line in result.lines for polygon in line.word_polygons]
        return cls([line.polygon for line in result.lines], words, result.mask)


def checked_prediction(prediction: Prediction) -> Prediction:
    if not isinstance(prediction, Prediction):
        raise OptionError(f"expected a Prediction, such as `Prediction.of(result)`, not {type(prediction).__name__}")
    return prediction


@dataclass(frozen=True)
class Scores(Tally):
    images: int = 0
    characters: CharacterCounts = field(default_factory=CharacterCounts)
    deteval: Counts = field(default_factory=Counts)
    iou: Counts = field(default_factory=Counts)
    components: Counts = field(default_factory=Counts)
    stroke_iou: Mean = field(default_factory=Mean)
    clean_images: Mean = field(default_factory=Mean)

    def summary(self) -> dict:
        """Percentages. A score that the labels or the predictions give no ground for is left out."""
        summary: dict = {"images": self.images}
        for name in ("characters", "deteval", "iou", "components"):
            if (counts := getattr(self, name)).labelled:
                rates = {"P": counts.precision, "R": counts.recall, "F": counts.f}
                summary[name] = {key: round(100 * rate, 4) for key, rate in rates.items()}
        whole = self.characters.whole if self.characters.regions else None
        shares = {"whole": whole, "stroke_IoU": self.stroke_iou.value, "clean_images": self.clean_images.value}
        return summary | {name: round(100 * share, 4) for name, share in shares.items() if share is not None}


def score_image(
    regions: Sequence[Region], prediction: Prediction, *, truth_mask: np.ndarray | None = None, unit: Unit = "words"
) -> Scores:
    """`unit` is what DetEval and the IoU protocol match. The character score always takes the lines."""
    if unit not in get_args(Unit):
        raise OptionError(f"the unit is 'words' or 'lines', not {unit!r:.40}")
    regions, lines = checked_regions(regions), checked_polygons(checked_prediction(prediction).polygons)
    boxes = lines if unit == "lines" or prediction.words is None else checked_polygons(prediction.words)
    holds_text = bool(regions) or (truth_mask is not None and checked_truth(truth_mask)[0].any())
    scores = Scores(
        images=1,
        characters=count_characters(regions, lines),
        deteval=count_deteval(regions, boxes),
        iou=count_iou(regions, boxes),
        clean_images=Mean() if holds_text else Mean(not lines, 1),
    )
    if truth_mask is not None and (mask := prediction.mask) is not None:
        scores += Scores(components=count_components(truth_mask, mask), stroke_iou=stroke_iou(truth_mask, mask))
    return scores


def labelled_unit(regions: Iterable[Region]) -> Unit:
    """Whether a set's labels are words or lines: spaces tell, and failing them, how long the regions are."""
    counted = [region for region in checked_regions(regions) if not region.ignore]
    # Scripts from Thai onwards may not put spaces between words.
    texts = (unicodedata.normalize("NFD", region.text) for region in counted)
    spaced = [text for text in texts if text and max(text) < "\u0e00"]
    if 2 * len(spaced) > len(counted):
        return "lines" if np.mean([" " in text for text in spaced]) > _SHARE_WITH_SPACES else "words"
    lengths = squares_along(to_shapes(region.points for region in counted))
    return "lines" if counted and np.median(lengths) > _LONGEST_TYPICAL_WORD else "words"
