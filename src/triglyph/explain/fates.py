"""What became of each candidate at a threshold, and why. `details.js` has the words for each fate."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from triglyph.pipeline import Trace
from triglyph.result import Line
from triglyph.stages.neural.band_lines import area_scores
from triglyph.stages.neural.characters import Characters


class Fate(IntEnum):
    """An area takes the lowest of its components' fates."""

    FOUND = 0
    UNCHAINED = 1  # in the mask, but in no line
    TRIMMED = 2  # off the end of a line that was kept
    OVERLAPPED = 3  # its line passed, and gave way to another in the same place
    LOW_LINE = 4  # its line's score did not pass
    LOW = 5  # its own score did not pass
    ALONE = 6  # in no triple, and the model cannot score it without one
    ELSEWHERE = 7  # another candidate found the same text
    INKLESS = 8  # of an area that gave no component


class Fates(NamedTuple):
    of_components: np.ndarray
    of_areas: np.ndarray


class Judge:
    """The fates within one trace. The default model keeps or drops whole lines, and the paper's single components."""

    def __init__(self, trace: Trace) -> None:
        self._areas, self._components, _, _, self._loners = trace.candidates
        self._centres = shapely.STRtree(shapely.points(self._components.centre))
        scores = trace.probabilities.of_components
        if isinstance(self._components, Characters):
            self.area_scores = area_scores(self._components, scores)
        else:
            self.area_scores = np.zeros(len(self._areas))
            np.maximum.at(self.area_scores, self._components.area, scores)

    def fates(self, threshold: float, lines: list[Line], accepted: np.ndarray) -> Fates:
        """`lines` and `accepted` are what the pipeline decided at this threshold."""
        is_in_line = np.zeros(len(accepted), bool)
        outlines = np.array([shapely.Polygon(line.polygon) for line in lines], object)
        is_in_line[self._centres.query(outlines, predicate="intersects")[1]] = True
        if isinstance(self._components, Characters):
            causes = self._by_line(threshold, accepted, is_in_line)
        else:
            causes = self._by_component(accepted, is_in_line)
        of_components = np.select(list(causes.values()), list(causes)).astype(np.uint8)
        of_areas = np.full(len(self._areas), Fate.INKLESS, np.uint8)
        np.minimum.at(of_areas, self._components.area, of_components)
        return Fates(of_components, of_areas)

    def _by_line(self, threshold: float, accepted: np.ndarray, is_in_line: np.ndarray) -> dict[Fate, np.ndarray]:
        """For each component, the first that holds is its fate."""
        area = self._components.area
        passes = self.area_scores[area] > threshold
        return {
            Fate.FOUND: accepted,
            Fate.ELSEWHERE: is_in_line,
            Fate.TRIMMED: np.isin(area, area[accepted]),
            Fate.OVERLAPPED: passes,
            Fate.LOW_LINE: ~passes,
        }

    def _by_component(self, accepted: np.ndarray, is_in_line: np.ndarray) -> dict[Fate, np.ndarray]:
        """Likewise. A blob is in a component of each binary layer, and any one of them can put it in the mask."""
        everyone, (component, blob) = np.arange(len(accepted)), self._components.members.T
        return {
            Fate.FOUND: accepted & is_in_line,
            Fate.UNCHAINED: accepted,
            Fate.ELSEWHERE: np.isin(everyone, component[np.isin(blob, blob[accepted[component]])]),
            Fate.ALONE: np.isin(everyone, self._loners),
            Fate.LOW: ~accepted,
        }
