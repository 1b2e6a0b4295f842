"""Choose among adapted models, or keep the starting one, by their scores on the images that were set aside."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from triglyph.evaluation import CharacterCounts

AS_GOOD = 0.005  # a difference in F that a few images cannot be trusted to show
# Tuning costs a model a little of what it knew. With this F it already knows the kind of image, and so has something to
# lose: a gain must then be this many standard errors (one-sided, 95%), not the luck of an image or two.
KNOWN_KIND, SURE_GAIN = 0.85, 1.645

Scores = Sequence[CharacterCounts]  # one for each image


def total(scores: Scores) -> CharacterCounts:
    return sum(scores, CharacterCounts())


def _f_without_each(scores: Scores) -> np.ndarray:
    earlier, later = (list(accumulate(it, initial=CharacterCounts()))[:-1] for it in (scores, scores[::-1]))
    return np.array([(first + rest).f for first, rest in zip(earlier, reversed(later), strict=True)])


def _standard_error_of_gain(before: Scores, after: Scores) -> float:
    """By the jackknife: from how the gain changes as each image is left out."""
    gains = _f_without_each(after) - _f_without_each(before)
    return float(np.sqrt((len(gains) - 1) * np.var(gains)))


def is_better(before: Scores, after: Scores, overall: float) -> bool:
    start, end = total(before).f, total(after).f
    if overall >= KNOWN_KIND:
        return end - start > SURE_GAIN * _standard_error_of_gain(before, after)
    return end > start or end == start > overall  # the few images set aside may be ones that leave nothing to gain


def choose(before: Scores, candidates: Sequence[Scores], elsewhere: Scores = ()) -> int | None:
    """Of the candidates that are better than `before`, the first that is about as good as any.

    `elsewhere` has the starting model's scores on the other images. They are new to it too, and show what it knows.
    """
    overall = total([*before, *elsewhere]).f
    better = {index: total(it).f for index, it in enumerate(candidates) if is_better(before, it, overall)}
    best = max(better.values(), default=0)
    return next((index for index, f in better.items() if f >= best - AS_GOOD), None)
