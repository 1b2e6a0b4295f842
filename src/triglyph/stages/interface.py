"""The stages that each preset does in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.result import Line
from triglyph.stages.components import Components
from triglyph.stages.scoring import Probabilities

Mapper = Callable[[Callable, Iterable], Iterator]  # `map`, perhaps on several threads


class Stages[ItsAreas: Bands, ItsComponents: Components](Protocol):
    """Images are (height, width, 3) uint8 RGB. No stage keeps anything from one image to the next."""

    measured: Sequence[str]  # the names of its components' `measured` columns
    layer_names: Sequence[str]  # of its binary images, if they lie over each other

    def scale(self, height: int, width: int) -> float:
        """The finest scale at which an image of this size is searched."""

    def locate(self, image: np.ndarray, mapper: Mapper) -> ItsAreas:
        """The areas that may hold text."""

    def split(self, areas: ItsAreas) -> list[ItsAreas]:
        """Chunks that the later stages can take one at a time."""

    def components(self, image: np.ndarray, areas: ItsAreas) -> ItsComponents:
        """Binarise one or more areas, and form their candidate characters."""

    def neighbors(self, components: Components) -> np.ndarray:
        """(edges, 2) indices of components, each pair once."""

    def lines(
        self, areas: ItsAreas, components: ItsComponents, probabilities: Probabilities, threshold: float
    ) -> tuple[list[Line], np.ndarray]:
        """The lines in no order, and a flag for each component that is a character."""
