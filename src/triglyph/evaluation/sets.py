"""Score a whole labelled set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from triglyph.errors import LabelError, OptionError
from triglyph.evaluation.predictions import Predictor
from triglyph.evaluation.scores import Prediction, Scores, Unit, checked_prediction, score_image
from triglyph.formats.masks import read_mask
from triglyph.labelled import LabelledImage


@dataclass(frozen=True, eq=False)
class ScoredImage:
    image: LabelledImage
    prediction: Prediction
    scores: Scores


def score_images(images: Iterable[LabelledImage], predict: Predictor, *, unit: Unit = "words") -> Iterator[ScoredImage]:
    if not isinstance(images, Iterable) or not callable(predict):
        raise OptionError("expected labelled images, then a function from an image's path to its Prediction")
    for image in images:
        if not isinstance(image, LabelledImage):
            raise OptionError(f"expected labelled images, as `read_set` gives, not {type(image).__name__}")
        prediction = checked_prediction(predict(image.path))
        truth = read_mask(image.mask_path) if image.mask_path else None
        if truth is not None and prediction.mask is not None and truth.shape != np.shape(prediction.mask):
            labelled, predicted = ("×".join(map(str, np.shape(mask)[::-1])) for mask in (truth, prediction.mask))
            raise LabelError(f"{image.mask_path} is {labelled} pixels, but the predicted mask is {predicted}")
        yield ScoredImage(image, prediction, score_image(image.regions, prediction, truth_mask=truth, unit=unit))
