"""Protocols that match labelled and detected polygons by the area that they share."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
import shapely

from triglyph.errors import OptionError
from triglyph.evaluation.checks import checked_polygons, checked_regions
from triglyph.evaluation.counts import Counts
from triglyph.evaluation.shapes import find_overlaps, groups, to_shapes
from triglyph.labelled import Region

AREA_RECALL, AREA_PRECISION = 0.8, 0.4  # DetEval's thresholds
SPLIT_CREDIT = 0.8
_IGNORED_SHARE_FOR_IOU = 0.5


class _Pairs:
    """Each counted region and detection that overlap. A detection mostly on one ignored region does not count."""

    def __init__(self, regions: Iterable[Region], polygons: Iterable[np.ndarray], ignored_share: float) -> None:
        regions = checked_regions(regions)
        labelled, detected = to_shapes(region.points for region in regions), to_shapes(polygons)
        labelled_areas, detected_areas = shapely.area(labelled), shapely.area(detected)
        region, detection, shared = find_overlaps(labelled, detected)
        ignore = np.array([region.ignore for region in regions], bool)
        excused = np.unique(detection[ignore[region] & (shared > ignored_share * detected_areas[detection])])
        kept = ~ignore[region] & ~np.isin(detection, excused)
        recall, precision = shared / labelled_areas[region], shared / detected_areas[detection]
        self.region, self.detection = region[kept], detection[kept]
        self.recall, self.precision = recall[kept], precision[kept]
        self.iou = (shared / (labelled_areas[region] + detected_areas[detection] - shared))[kept]
        # In DetEval, a detection that does not count still spoils the lone pair of a region that it fits.
        fits = (recall >= AREA_RECALL) & (precision >= AREA_PRECISION)
        self.has_rival = np.isin(self.region, region[fits & ~kept])
        self.free_regions, self.free_detections = np.ones(len(labelled), bool), np.ones(len(detected), bool)
        self.totals = Counts(labelled=int((~ignore).sum()), detected=len(detected) - len(excused))

    def are_free(self, pairs: np.ndarray) -> np.ndarray:
        return self.free_regions[self.region[pairs]] & self.free_detections[self.detection[pairs]]

    def take(self, pairs: np.ndarray, *, found: float, correct: float) -> None:
        self.free_regions[self.region[pairs]] = self.free_detections[self.detection[pairs]] = False
        self.totals += Counts(found=found, correct=correct)


def count_iou(regions: Iterable[Region], polygons: Iterable[np.ndarray], *, threshold: float = 0.5) -> Counts:
    """ICDAR 2015: each region in turn takes the first free detection whose IoU with it is over the threshold."""
    if not isinstance(threshold, Real) or not 0 <= threshold < 1:
        raise OptionError(f"an IoU threshold is at least 0 and under 1, not {threshold!r:.40}")
    pairs = _Pairs(regions, polygons, _IGNORED_SHARE_FOR_IOU)
    for pair in np.argwhere(pairs.iou > threshold):
        if pairs.are_free(pair).all():
            pairs.take(pair, found=1, correct=1)
    return pairs.totals


def count_matches(labelled: Iterable[np.ndarray], detected: Iterable[np.ndarray], *, threshold: float = 0.5) -> Counts:
    """One-to-one matches between two plain lists of polygons, such as words or characters."""
    return count_iou(map(Region, checked_polygons(labelled)), detected, threshold=threshold)


def count_deteval(regions: Iterable[Region], polygons: Iterable[np.ndarray]) -> Counts:
    """Wolf and Jolion's protocol as ICDAR 2013 ran it: lone pairs, then split regions, then merged ones.

    Its test that a pair's centres are near is left out, because boxes that overlap always pass it.
    """
    pairs = _Pairs(regions, polygons, AREA_PRECISION)
    covered, tight = pairs.recall >= AREA_RECALL, pairs.precision >= AREA_PRECISION
    is_alone = (np.bincount(pairs.region)[pairs.region] == 1) & (np.bincount(pairs.detection)[pairs.detection] == 1)
    lone = np.flatnonzero(is_alone & covered & tight & ~pairs.has_rival)
    pairs.take(lone, found=len(lone), correct=len(lone))
    for touching in groups(pairs.region, len(pairs.free_regions)):
        parts = touching[tight[touching] & pairs.are_free(touching)]
        if len(touching) > 1 and round(pairs.recall[parts].sum(), 4) >= AREA_RECALL:
            credit = SPLIT_CREDIT if len(parts) > 1 else 1
            pairs.take(parts, found=credit, correct=credit * len(parts))
    for touching in groups(pairs.detection, len(pairs.free_detections)):
        parts = touching[covered[touching] & pairs.are_free(touching)]
        if len(touching) > 1 and round(pairs.precision[parts].sum(), 4) >= AREA_PRECISION:
            pairs.take(parts, found=len(parts), correct=1)
    return pairs.totals
