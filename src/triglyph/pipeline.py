"""The one pipeline: locate → binarize → components → neighbors → features → pseudo-probability → lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from onnxruntime import InferenceSession

from triglyph import parts
from triglyph.errors import ModelError
from triglyph.layout.order import reading_order
from triglyph.model import Model, Scorer
from triglyph.result import Line, Result
from triglyph.runtime import sessions
from triglyph.stages.columns import Areas, Components, Scores, no_components
from triglyph.stages.features import is_geometry, measure
from triglyph.stages.mask import paint
from triglyph.stages.neural import maps
from triglyph.stages.neural.locate import Spread
from triglyph.stages.probability import pseudo_probability
from triglyph.stages.triples import chains

# For each network: a small input, and the shape of its answer.
_PROBES = {
    "locator": ((32, 64, 3), (8, 16, maps.CHANNEL_MULTIPLE)),
    "inspector": ((maps.STRIP_ROWS, 16, 3), (maps.STRIP_ROWS // 4, 4, maps.INSPECTOR_CHANNELS)),
}


class Candidates(NamedTuple):
    """What the stages find before the mixtures have any say."""

    areas: Areas
    components: Components
    edges: np.ndarray  # (n, 2) neighbouring components
    triples: np.ndarray  # (n, 3) chains A-B-C
    loners: np.ndarray  # (n, 1) the components that no triple holds


@dataclass(frozen=True, eq=False)
class Trace:
    """Every stage's arrays for one image. No threshold has been applied; `Pipeline.decide` does that."""

    image: np.ndarray
    candidates: Candidates
    feature_names: tuple[str, ...]
    features: np.ndarray  # (triples, features)
    scores: Scores


def _open_network(model: Model, name: str) -> InferenceSession:
    given, expected = _PROBES[name]
    try:
        session = sessions.open_session(model.networks[name])
        answer = sessions.run(session, np.zeros(given, np.uint8))
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"the model is damaged: its {name} network is missing or does not run") from error
    if answer.shape != expected or answer.dtype != np.uint8:
        raise ModelError(f"the model is damaged: its {name} network is of another kind")
    return session


def _score(scorer: Scorer, components: Components, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not len(groups):
        return np.empty((0, len(scorer.features))), np.empty(0)
    features = measure(components, groups, scorer.features)
    return features, pseudo_probability(scorer.mixture, features)


def _clip(lines: Sequence[Line], size: tuple[int, ...]) -> None:
    """Keep polygons within the image, where a box can be used as a slice."""
    if lines:
        points = np.concatenate([line.polygon for line in lines])
        owner = np.repeat(np.arange(len(lines)), [len(line.polygon) for line in lines])
        for index in set(owner[((points < 0) | (points > size)).any(axis=1)].tolist()):
            for polygon in (lines[index].polygon, lines[index].character_polygons, *lines[index].word_polygons):
                np.clip(polygon, 0, size, out=polygon)


class Pipeline:
    """A model's parts, ready to run on (height, width, 3) uint8 RGB arrays. It keeps no state between images."""

    def __init__(self, model: Model) -> None:
        self.model = model
        try:
            self._locator, self._extractor = (
                parts.LOCATORS[model.parts.locator],
                parts.COMPONENTS[model.parts.components],
            )
            self._neighbors, self._lines = parts.NEIGHBORS[model.parts.neighbors], parts.LINES[model.parts.lines]
        except KeyError as error:
            raise ModelError(f"the model needs the part {error}, from a newer release; upgrade Triglyph") from None
        if self._extractor.locator != model.parts.locator or not set(self._lines.evidence) <= set(
            self._extractor.evidence
        ):
            raise ModelError("the model is damaged: its parts do not fit together")
        for scorer, members in ((model.triple, 3), (model.short, 1)):
            for name in scorer.features if scorer else ():
                if name not in self._extractor.evidence and not is_geometry(name, members):
                    raise ModelError(f"the model is damaged or from a newer release: it needs the feature {name!r}")
        self._sessions = {
            name: _open_network(model, name) for name in self._locator.networks + self._extractor.networks
        }

    def locate(self, image: np.ndarray, spread: Spread = map) -> Areas:
        return self._locator.find(image, self._sessions, spread)

    def candidates(self, image: np.ndarray, areas: Areas) -> Candidates:
        components = self._extractor.find(image, areas, self._sessions) if len(areas) else no_components()
        edges = self._neighbors(components)
        triples = chains(edges)
        loners = np.flatnonzero(np.bincount(triples.ravel(), minlength=len(components)) == 0)
        return Candidates(areas, components, edges, triples, loners[:, None])

    def score(self, image: np.ndarray, candidates: Candidates) -> Trace:
        """A component scores as the best triple that holds it."""
        _, components, _, triples, loners = candidates
        features, of_triples = _score(self.model.triple, components, triples)
        of_components = np.zeros(len(components))
        np.maximum.at(of_components, triples.ravel(), np.repeat(of_triples, 3))
        if self.model.short:
            of_components[loners[:, 0]] = _score(self.model.short, components, loners)[1]
        return Trace(
            image, candidates, self.model.triple.features, features, Scores(triples, of_triples, of_components)
        )

    def trace(self, image: np.ndarray, areas: Areas | None = None) -> Trace:
        return self.score(image, self.candidates(image, self.locate(image) if areas is None else areas))

    def decide(self, trace: Trace, threshold: float) -> tuple[list[Line], np.ndarray]:
        """The lines in no order, and a flag for each component that is a character."""
        if not len(trace.candidates.components):
            return [], np.zeros(0, bool)
        lines, accepted = self._lines.build(
            trace.candidates.areas, trace.candidates.components, trace.scores, threshold
        )
        _clip(lines, trace.image.shape[1::-1])
        return lines, accepted

    def run(self, image: np.ndarray, threshold: float, spread: Spread = map, page: int = 1) -> Result:
        mask = np.zeros(image.shape[:2], bool)

        def finish(areas: Areas) -> list[Line]:
            trace = self.trace(image, areas)
            lines, accepted = self.decide(trace, threshold)
            paint(mask, trace.candidates.components, accepted)
            return lines

        batches = spread(finish, self._extractor.batches(self.locate(image, spread)))
        return Result(reading_order([line for lines in batches for line in lines]), mask, page, image)

    def has_text(self, image: np.ndarray, threshold: float, spread: Spread = map) -> bool:
        batches = self._extractor.batches(self.locate(image, spread))
        return any(self.decide(self.trace(image, areas), threshold)[0] for areas in batches)
