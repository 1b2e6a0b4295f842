"""Score detections against labels. Each function takes one image and returns a tally; tallies add up over a set."""

from triglyph.evaluation.boxes import count_deteval, count_iou, count_matches
from triglyph.evaluation.characters import CharacterCounts, CharacterTargets, count_characters
from triglyph.evaluation.counts import Counts, Mean
from triglyph.evaluation.scores import Prediction, Scores, labelled_unit, score_image
from triglyph.evaluation.sets import score_images
from triglyph.evaluation.strokes import count_components, stroke_iou

__all__ = [
    "CharacterCounts",
    "CharacterTargets",
    "Counts",
    "Mean",
    "Prediction",
    "Scores",
    "count_characters",
    "count_components",
    "count_deteval",
    "count_iou",
    "count_matches",
    "labelled_unit",
    "score_image",
    "score_images",
    "stroke_iou",
]
