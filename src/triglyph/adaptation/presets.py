"""How a model of each preset is adapted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from triglyph.adaptation.inspector import tune_inspector
from triglyph.adaptation.locator import tune_locator
from triglyph.adaptation.pictures import Picture, some_areas, vary_view
from triglyph.adaptation.samples import Sample, label_along_bands, label_by_ink
from triglyph.adaptation.work import Work
from triglyph.pipeline import Pipeline, find_candidates
from triglyph.presets import NeuralPreset, PaperPreset, Preset

VIEWS = 100  # that the mixtures are refitted on


class Adapter(Protocol):
    def tune(self, work: Work, pictures: Sequence[Picture], effort: float) -> Sequence[Preset]:
        """The presets to choose from, the likeliest to serve first."""

    def views(self, pictures: Sequence[Picture]) -> Sequence[Picture]:
        """The pictures to take samples from."""

    def samples(self, rng: np.random.Generator, picture: Picture, pipelines: Sequence[Pipeline]) -> list[Sample]:
        """What each pipeline finds in one view of a picture, labelled."""


@dataclass(frozen=True)
class _NeuralAdapter:
    start: NeuralPreset

    def tune(self, work: Work, pictures: Sequence[Picture], effort: float) -> Sequence[Preset]:
        locators = tune_locator(work, self.start.locator, pictures, effort)
        inspectors = tune_inspector(work, self.start.inspector, (self.start.locator, locators[0]), pictures, effort)
        return list(map(NeuralPreset, locators, inspectors, strict=True))

    def views(self, pictures: Sequence[Picture]) -> Sequence[Picture]:
        return [pictures[index % len(pictures)] for index in range(VIEWS)]

    def samples(self, rng: np.random.Generator, picture: Picture, pipelines: Sequence[Pipeline]) -> list[Sample]:
        """Networks are too sure of the pictures that they were tuned to, so each view is a fresh one."""
        example, samples = vary_view(rng, picture.example), []
        for stages in (pipeline.stages for pipeline in pipelines):
            areas = some_areas(rng, stages.locate(example.image, map), self.start.inspector)
            candidates = find_candidates(stages, example.image, areas)
            samples.append(Sample(candidates, label_along_bands(example, candidates)))
        return samples


@dataclass(frozen=True)
class _PaperAdapter:
    start: PaperPreset

    def tune(self, work: Work, pictures: Sequence[Picture], effort: float) -> Sequence[Preset]:
        return [self.start]

    def views(self, pictures: Sequence[Picture]) -> Sequence[Picture]:
        return pictures[:VIEWS]

    def samples(self, rng: np.random.Generator, picture: Picture, pipelines: Sequence[Pipeline]) -> list[Sample]:
        image, mask = picture.example.image, picture.example.mask
        assert mask is not None
        found = (find_candidates(it.stages, image, it.stages.locate(image, map)) for it in pipelines)
        return [Sample(candidates, label_by_ink(candidates.components, mask)[0]) for candidates in found]


def adapter_for(start: Preset) -> Adapter:
    return _NeuralAdapter(start) if isinstance(start, NeuralPreset) else _PaperAdapter(start)
