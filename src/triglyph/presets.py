"""The two ways of running the pipeline. Their stages load Numba or OpenCV, so they are imported when first used."""

from dataclasses import dataclass
from typing import Any

from triglyph.stages.interface import Stages
from triglyph.stages.neural.networks import Inspector, Locator


@dataclass(frozen=True, eq=False)
class NeuralPreset:
    """Two networks find the lines and their characters."""

    locator: Locator
    inspector: Inspector

    def stages(self) -> Stages[Any, Any]:
        from triglyph.stages.neural.stages import NeuralStages

        return NeuralStages(self.locator, self.inspector)


@dataclass(frozen=True)
class PaperPreset:
    """Edge clusters, closings and the Voronoi diagram, as published."""

    def stages(self) -> Stages[Any, Any]:
        from triglyph.stages.paper.stages import PaperStages

        return PaperStages()


Preset = NeuralPreset | PaperPreset
