"""Score a whole labelled set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from triglyph.errors import LabelError
from triglyph.evaluation.predictions import Predictor
from triglyph.evaluation.scores import Prediction, Scores, Unit, score_image
from triglyph.formats.masks import read_mask
from triglyph.labelled import LabelledImage


@dataclass(frozen=True, eq=False)
class ScoredImage:
    image: LabelledImage
    prediction: Prediction
    scores: Scores


def score_images(images: Iterable[LabelledImage], predict: Predictor, *, unit: Unit = "words") -> Iterator[ScoredImage]:
    for image in images:
        prediction, truth = predict(image.path), None
        if image.mask_path and prediction.mask is not None:
            truth = read_mask(image.mask_path)
            if truth.shape != prediction.mask.shape:
                labelled, predicted = (f"{mask.shape[1]}×{mask.shape[0]}" for mask in (truth, prediction.mask))
                raise LabelError(f"{image.mask_path} is {labelled} pixels, but the predicted mask is {predicted}")
        yield ScoredImage(image, prediction, score_image(image.regions, prediction, truth_mask=truth, unit=unit))
