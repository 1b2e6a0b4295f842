"""The stages of a model with a locator and an inspector."""

from collections.abc import Sequence

import numpy as np

from triglyph.result import Line
from triglyph.stages.components import Components
from triglyph.stages.interface import Mapper
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.band_lines import band_lines
from triglyph.stages.neural.characters import Characters, Evidence, find_characters
from triglyph.stages.neural.locate import locate
from triglyph.stages.neural.networks import Inspector, Locator
from triglyph.stages.neural.strips import split_into_chunks
from triglyph.stages.scoring import Probabilities


class NeuralStages:
    measured: Sequence[str] = Evidence._fields
    layer_names: Sequence[str] = ()  # each band is a layer, beside the others

    def __init__(self, locator: Locator, inspector: Inspector) -> None:
        locator.check()
        inspector.check()
        self.locator, self.inspector = locator, inspector

    def scale(self, height: int, width: int) -> float:
        return self.locator.first_scale(height, width)

    def locate(self, image: np.ndarray, mapper: Mapper) -> LocatedBands:
        return locate(image, self.locator, mapper)

    def split(self, areas: LocatedBands) -> list[LocatedBands]:
        return split_into_chunks(areas, self.inspector)

    def components(self, image: np.ndarray, areas: LocatedBands) -> Characters:
        return find_characters(image, areas, self.inspector)

    def neighbors(self, components: Components) -> np.ndarray:
        """Within a band one character high, the Voronoi neighbours are the successive characters."""
        return np.flatnonzero(components.layer[1:] == components.layer[:-1])[:, None] + np.arange(2)

    def lines(
        self, areas: LocatedBands, components: Characters, probabilities: Probabilities, threshold: float
    ) -> tuple[list[Line], np.ndarray]:
        return band_lines(areas, components, probabilities.of_components, threshold)
