"""The character score, under which words and lines score alike. docs/evaluation.md states the rules."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from triglyph.evaluation.checks import checked_regions
from triglyph.evaluation.counts import Counts
from triglyph.evaluation.shapes import groups, shared_area, squares_along, thickness, to_shapes
from triglyph.labelled import Region

SHARE_ON_TEXT = 0.3
THINNEST, THICKEST = 0.4, 3.0  # a detection, against the regions that it holds
DEAREST_FALSE_DETECTION = 10  # characters
SHARE_FOR_WHOLE = 0.7
_STRAY_PENALTY = 100  # for each pixel of a midline that leaves its region
_MOST_CORNERS = 64
_MOST_CHARACTERS = 10_000


@dataclass(frozen=True)
class CharacterCounts(Counts):
    whole_regions: int = 0
    regions: int = 0

    @property
    def whole(self) -> float:
        return self.whole_regions / max(self.regions, 1)


def _count_written(text: str) -> int:
    """A letter and its accent are one character, however they were typed."""
    return len("".join(unicodedata.normalize("NFC", text).split()))


def _midline(corners: np.ndarray, shape: shapely.Geometry) -> shapely.LineString:
    """Of the ways to fold the outline in two, the one whose crease is longest while it stays inside."""
    if len(corners) < 4:
        corners = shapely.get_coordinates(shapely.oriented_envelope(shape))[:4]
    corners = corners[:: -(-len(corners) // _MOST_CORNERS)].astype(float)
    count = len(corners)
    # With an even count, the second half of the folds repeats the first.
    starts, steps = -np.arange(count if count % 2 else count // 2)[:, None], np.arange(count // 2)
    creases = shapely.linestrings((corners[(starts + steps) % count] + corners[(starts - steps - 1) % count]) / 2)
    lengths = shapely.length(creases)
    best, best_merit = creases[0], -np.inf
    for fold in np.argsort(-lengths, kind="stable"):
        if lengths[fold] <= best_merit:
            break
        stray = 0 if shape.covers(creases[fold]) else creases[fold].difference(shape).length
        if (merit := lengths[fold] - _STRAY_PENALTY * stray) > best_merit:
            best, best_merit = creases[fold], merit
    return best


class CharacterTargets:
    """One image's labels as a point for each character. Build it once to score many sets of detections."""

    def __init__(self, regions: Iterable[Region]) -> None:
        regions = checked_regions(regions)
        shapes = to_shapes(region.points for region in regions)
        ignore = np.array([region.ignore for region in regions], bool)
        counted = np.flatnonzero(~ignore & (shapely.area(shapes) > 0))
        self._ignored = shapely.union_all(shapes[ignore])
        self._shapes = shapes[counted]
        self._thickness = thickness(self._shapes)
        self._midlines = np.array(
            [_midline(np.asarray(regions[index].points), shapes[index]) for index in counted], object
        )
        room = squares_along(self._shapes)
        written = np.array([_count_written(regions[index].text) for index in counted], int)
        counts = np.minimum(np.where(written, written, room), _MOST_CHARACTERS)
        self._is_long = (counts >= 3) & (room >= 2)
        self._owners = np.repeat(np.arange(len(counted)), counts)
        places = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[self._owners]
        fractions = (places + 0.5) / counts[self._owners]
        self.points = shapely.line_interpolate_point(self._midlines[self._owners], fractions, normalized=True)
        self._tree = shapely.STRtree(self.points)

    def count(self, polygons: Iterable[np.ndarray]) -> CharacterCounts:
        return self.judge(polygons)[0]

    def judge(self, polygons: Iterable[np.ndarray]) -> tuple[CharacterCounts, np.ndarray, np.ndarray]:
        """The counts, whether each point was found, and whether each polygon is false."""
        shapes = to_shapes(polygons)
        areas = shapely.area(shapes)
        holders, points = self._tree.query(shapes, "intersects")
        # One row for each detection and region of which it holds a point.
        rows = np.unique(holders * len(self._shapes) + self._owners[points])
        detections, regions = np.divmod(rows, max(len(self._shapes), 1))
        shared = shared_area(shapes[detections], self._shapes[regions])
        covers = shared >= SHARE_FOR_WHOLE * shapely.area(self._shapes)[regions]
        on_ignored = np.zeros(len(shapes)) if self._ignored.is_empty else shared_area(shapes, self._ignored)

        sizes, their_sizes = thickness(shapes)[detections], self._thickness[regions]
        not_too_thin = np.bincount(detections[sizes >= THINNEST * their_sizes], minlength=len(shapes)) > 0
        not_too_thick = np.bincount(detections[sizes <= THICKEST * their_sizes], minlength=len(shapes)) > 0
        on_text, whole = np.zeros(len(shapes), bool), np.zeros(len(self._shapes), bool)
        rows_of = groups(detections, len(shapes))
        for index in np.flatnonzero(not_too_thin & not_too_thick):
            own, needed = rows_of[index], SHARE_ON_TEXT * areas[index]
            # One region mostly settles it, which spares the union.
            on_text[index] = shared[own].max() >= needed or self._area_on(shapes[index], regions[own]) >= needed
            covered = regions[own[covers[own]]]
            whole[covered] |= on_text[index] and not self._spans_rows(covered)

        is_false = ~on_text & (on_ignored < SHARE_ON_TEXT * areas)
        hits = np.bincount(points[on_text[holders]], minlength=len(self.points))
        found = int(np.count_nonzero(hits))
        claimed = int(hits.sum() + np.minimum(squares_along(shapes[is_false]), DEAREST_FALSE_DETECTION).sum())
        return CharacterCounts(found, len(hits), found, claimed, int(whole.sum()), len(whole)), hits > 0, is_false

    def _area_on(self, shape: shapely.Geometry, regions: np.ndarray) -> float:
        return float(shared_area(shape, shapely.union_all([self._ignored, *self._shapes[regions]])))

    def _spans_rows(self, regions: np.ndarray) -> bool:
        """Whether one region's centre is alongside another region, and not beyond either of its ends."""
        if len(regions) < 2:
            return False
        centres = shapely.centroid(self._shapes[regions])
        for region in regions[self._is_long[regions]]:
            along = shapely.line_locate_point(self._midlines[region], centres, normalized=True)
            alongside = (along > 0.05) & (along < 0.95) & (regions != region)
            if alongside.any() and not shapely.contains(self._shapes[region], centres[alongside]).all():
                return True
        return False


def count_characters(regions: Iterable[Region], polygons: Iterable[np.ndarray]) -> CharacterCounts:
    return CharacterTargets(regions).count(polygons)
