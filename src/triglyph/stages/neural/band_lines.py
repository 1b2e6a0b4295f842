"""Make a line of each located band whose characters were accepted, and divide it into words."""

from itertools import pairwise

import numpy as np

from triglyph.geometry.groups import count_up
from triglyph.result import Line
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.characters import Characters
from triglyph.stages.neural.overlaps import settle

# In band heights: the margin round the ink, and the least reach to either side of the middle.
LINE_MARGIN, LINE_REACH = 0.08, 0.55
WORD_MARGIN, WORD_REACH = 0.04, 0.42
STRAY_REACH = 0.66
# Logits. An end, such as an icon, is trimmed while its characters are this far below the line's mean, and below a
# limit that is stricter further in.
END_DROP, OUTER_TEXT, INNER_TEXT, OUTER_CHARACTERS = 2.0, -1.5, -3.0, 2
SPACE_LOGIT = -0.3


def _polygons(areas: LocatedBands, area: np.ndarray, extents: np.ndarray) -> list[np.ndarray]:
    """Parts of bands. `extents` is (4, n): first and last along, top and bottom across."""
    first, last, top, bottom = extents
    rungs = np.where(areas.last_rung[area] > 1, np.ceil(last - first - 0.3).clip(1).astype(int), 1) + 1
    part, corner = count_up(2 * rungs)
    is_top = corner < rungs[part]
    share = np.where(is_top, corner, 2 * rungs[part] - 1 - corner) / (rungs[part] - 1)
    points = areas.point(
        area[part], first[part] + share * (last - first)[part], np.where(is_top, top[part], bottom[part])
    )
    return [points[start:stop] for start, stop in pairwise([0, *np.cumsum(2 * rungs).tolist()])]


def _bounds(extents: np.ndarray, starts: np.ndarray) -> np.ndarray:
    outward = np.array([-1, 1, -1, 1])[:, None]
    bounds: np.ndarray = outward * np.maximum.reduceat(outward * extents, starts, axis=1)
    return bounds


def _with_margin(areas: LocatedBands, area: np.ndarray, extents: np.ndarray, margin: float, least: float) -> np.ndarray:
    """Extents widened by a margin, and to at least `least` on either side of the band's middle."""
    first, last, top, bottom = extents
    lengthwise = margin * (areas.last_rung * areas.height / areas.length)[area]
    return np.stack(
        [first - lengthwise, last + lengthwise, np.minimum(top - margin, -least), np.maximum(bottom + margin, least)]
    )


def area_scores(characters: Characters, scores: np.ndarray) -> np.ndarray:
    """What the threshold is applied to: for each area, the mean of its characters' scores."""
    return np.bincount(characters.area, scores) / np.bincount(characters.area)


def _accept(
    areas: LocatedBands, characters: Characters, scores: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """The characters of the areas whose mean score passes, less doubtful ones at their ends; and those means."""
    area, text, area_text = characters.area, characters.evidence.text, characters.evidence.area_text
    counts = np.bincount(area)
    means, place = area_scores(characters, scores), count_up(counts)[1]
    starts = np.flatnonzero(place == 0)
    kept = settle(areas, means > threshold, (area_text + characters.evidence.core)[starts])
    is_outer = np.minimum(place, counts[area] - 1 - place) < OUTER_CHARACTERS
    is_sound = text > np.minimum(area_text - END_DROP, np.where(is_outer, OUTER_TEXT, INNER_TEXT))
    first = np.minimum.reduceat(np.where(is_sound, place, len(area)), starts)
    last = np.maximum.reduceat(np.where(is_sound, place, -1), starts)
    return kept[area] & (place >= first[area]) & (place <= last[area]), means


def band_lines(
    areas: LocatedBands, characters: Characters, scores: np.ndarray, threshold: float
) -> tuple[list[Line], np.ndarray]:
    """The lines, and a flag for each character that is in one. `scores` has the f of each."""
    accepted, line_scores = _accept(areas, characters, scores, threshold)
    if not accepted.any():
        return [], accepted
    area, evidence, corners = characters.area[accepted], characters.evidence, characters.corners[accepted]
    extents = np.stack(characters.extents)[:, accepted]
    # Ink that runs out of the band's reach touches the next row or a frame, and says nothing of the line's height.
    extents[2:] = np.where(np.abs(extents[2:]) > STRAY_REACH, 0.45 * np.sign(extents[2:]), extents[2:])
    opens_line = np.diff(area, prepend=-1) > 0
    opens_word = opens_line.copy()
    opens_word[1:] |= evidence.space_after[accepted][:-1] > SPACE_LOGIT
    line_starts, word_starts = np.flatnonzero(opens_line), np.flatnonzero(opens_word)
    line_area, word_area = area[line_starts], area[word_starts]
    line_extents = _with_margin(areas, line_area, _bounds(extents, line_starts), LINE_MARGIN, LINE_REACH)
    word_extents = _with_margin(areas, word_area, _bounds(extents, word_starts), WORD_MARGIN, WORD_REACH)
    outlines, words = _polygons(areas, line_area, line_extents), _polygons(areas, word_area, word_extents)
    first_words = pairwise([*np.searchsorted(word_starts, line_starts).tolist(), len(word_starts)])
    leftward = (evidence.area_right_to_left[accepted][line_starts] > 0).tolist()
    places, lines = [*word_starts.tolist(), len(area)], []
    for outline, score, (a, b), is_leftward in zip(
        outlines, line_scores[line_area].tolist(), first_words, leftward, strict=True
    ):
        start, stop = places[a], places[b]
        if is_leftward:
            starts = tuple(stop - place for place in places[b:a:-1])
            lines.append(Line(outline, score, corners[start:stop][::-1], tuple(words[a:b][::-1]), starts))
        else:
            lines.append(
                Line(outline, score, corners[start:stop], tuple(words[a:b]), tuple(p - start for p in places[a:b]))
            )
    return lines, accepted
