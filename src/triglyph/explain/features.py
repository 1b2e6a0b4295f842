"""A scorer's features, each with a line of explanation and the values that the scorer takes for text."""

from typing import Any

import numpy as np

from triglyph.stages.probability import log_terms
from triglyph.stages.scoring import Scorer

_USUAL_SPREAD = 2.0  # standard deviations from a Gaussian's mean, which hold 95% of it

NOTES = {
    "spacing_ratio": "The shorter gap between centres over the longer; 1 is evenly spaced",
    "area_ratio": "The most ink in one character over the least; 1 is alike",
    "density": "The share of a character's box that is ink",
    "text": "Log-odds that it is text, seen close up",
    "area_text": "Log-odds that its line is text, seen close up",
    "core": "Log-odds that its line is text, seen in the whole image",
    "ink": "Log-odds that its pixels are strokes",
    "body": "Log-odds that it is a character, not a gap",
    "space_after": "Log-odds that a space follows it",
    "area_right_to_left": "Log-odds that its line runs from right to left",
    "seen_height": "Its line's height in pixels, at the scale where it was found",
    "elongation": "Its line's length over its height",
}


def describe_features(scorer: Scorer) -> list[dict[str, Any]]:
    """`usual` has a range for each Gaussian. It has no top where more never lowers the score."""
    mixture = scorer.mixture
    reach = _USUAL_SPREAD * np.exp(mixture.log_variances / 2)
    columns = zip(scorer.features, (mixture.means - reach).T.tolist(), (mixture.means + reach).T.tolist(), strict=True)
    return [
        {
            "name": name,
            "note": NOTES[name.removeprefix("log_")],
            "isLog": name.startswith("log_"),
            "usual": [[low] if name in scorer.rising else [low, high] for low, high in zip(lows, highs, strict=True)],
        }
        for name, lows, highs in columns
    ]


def nearest_gaussians(scorer: Scorer, table: np.ndarray) -> np.ndarray:
    """For each row of (samples, features), the Gaussian that gives most of its score."""
    return log_terms(scorer.mixture, table, scorer.is_rising).argmax(axis=1)
