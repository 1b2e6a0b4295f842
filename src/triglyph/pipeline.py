"""The one pipeline: locate → binarize → components → neighbors → features → pseudo-probability → lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from triglyph.errors import ModelError
from triglyph.geometry.bands import Bands
from triglyph.layout.order import in_blocks
from triglyph.model import Model
from triglyph.result import Line, Result
from triglyph.stages.components import Components, no_components
from triglyph.stages.features import is_geometry
from triglyph.stages.interface import Mapper, Stages
from triglyph.stages.mask import paint
from triglyph.stages.scoring import Probabilities
from triglyph.stages.triples import chains


class Candidates(NamedTuple):
    """What the stages find before the mixtures have any say."""

    areas: Bands
    components: Components
    edges: np.ndarray  # (n, 2) neighbouring components
    triples: np.ndarray  # (n, 3) chains A-B-C
    loners: np.ndarray  # (n, 1) the components that no triple holds


@dataclass(frozen=True, eq=False)
class Trace:
    """Every stage's arrays for some of an image's areas. No threshold has been applied; `Pipeline.decide` does that."""

    image: np.ndarray
    candidates: Candidates
    features: np.ndarray  # (triples, features)
    probabilities: Probabilities


def find_candidates(stages: Stages[Any, Any], image: np.ndarray, areas: Bands) -> Candidates:
    components = stages.components(image, areas) if len(areas) else no_components()
    edges = stages.neighbors(components)
    triples = chains(edges)
    loners = np.flatnonzero(np.bincount(triples.ravel(), minlength=len(components)) == 0)
    return Candidates(areas, components, edges, triples, loners[:, None])


def _clip(lines: Sequence[Line], size: tuple[int, ...]) -> None:
    """Keep polygons within the image, where a box can be used as a slice."""
    if lines:
        points = np.concatenate([line.polygon for line in lines])
        owner = np.repeat(np.arange(len(lines)), [len(line.polygon) for line in lines])
        for index in set(owner[((points < 0) | (points > size)).any(axis=1)].tolist()):
            for polygon in (lines[index].polygon, lines[index].character_polygons, *lines[index].word_polygons):
                np.clip(polygon, 0, size, out=polygon)


class Pipeline:
    """A model, ready to run on (height, width, 3) uint8 RGB arrays. It keeps no state between images."""

    def __init__(self, model: Model) -> None:
        self.model, self.stages = model, model.preset.stages()
        for scorer, members in ((model.triple, 3), (model.short, 1)):
            for name in scorer.features if scorer else ():
                if name not in self.stages.measured and not is_geometry(name, members):
                    raise ModelError(f"the model is damaged or from a newer release: it needs the feature {name!r}")

    def score(self, image: np.ndarray, candidates: Candidates) -> Trace:
        """A component scores as the best triple that holds it."""
        _, components, _, triples, loners = candidates
        features, of_triples = self.model.triple.score(components, triples)
        of_components = np.zeros(len(components))
        np.maximum.at(of_components, triples.ravel(), np.repeat(of_triples, 3))
        if self.model.short:
            of_components[loners[:, 0]] = self.model.short.score(components, loners)[1]
        return Trace(image, candidates, features, Probabilities(triples, of_triples, of_components))

    def traces(self, image: np.ndarray, mapper: Mapper = map) -> Iterator[Trace]:
        """One for each chunk of the image's areas, and at least one. Every result is decided from these."""
        chunks = self.stages.split(self.stages.locate(image, mapper))
        return mapper(lambda areas: self.score(image, find_candidates(self.stages, image, areas)), chunks)

    def decide(self, trace: Trace, threshold: float) -> tuple[list[Line], np.ndarray]:
        """The lines in no order, and a flag for each component that is a character."""
        areas, components, *_ = trace.candidates
        if not len(components):
            return [], np.zeros(0, bool)
        lines, accepted = self.stages.lines(areas, components, trace.probabilities, threshold)
        _clip(lines, trace.image.shape[1::-1])
        return lines, accepted

    def run(self, image: np.ndarray, threshold: float, mapper: Mapper = map, page: int = 1) -> Result:
        lines, mask = [], np.zeros(image.shape[:2], bool)
        for trace in self.traces(image, mapper):
            found, accepted = self.decide(trace, threshold)
            paint(mask, trace.candidates.components, accepted)
            lines += found
        return Result(in_blocks(lines), mask, page, image)

    def has_text(self, image: np.ndarray, threshold: float, mapper: Mapper = map) -> bool:
        return any(self.decide(trace, threshold)[0] for trace in self.traces(image, mapper))
