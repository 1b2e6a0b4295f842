"""The stages of Fu, Liu and Jia (2008)."""

from collections.abc import Sequence

import numpy as np

from triglyph.result import Line
from triglyph.stages.components import Components
from triglyph.stages.interface import Mapper
from triglyph.stages.paper.area_threshold import binarize_areas
from triglyph.stages.paper.chain_lines import chain_lines
from triglyph.stages.paper.closings import ELEMENTS, close_binary
from triglyph.stages.paper.edge_clusters import EdgeClusters, cluster_edges
from triglyph.stages.paper.voronoi import voronoi_neighbors
from triglyph.stages.scoring import Probabilities


class PaperStages:
    measured: Sequence[str] = ()
    layer_names: Sequence[str] = ("as binarised", *(f"closed with {columns}×{rows}" for rows, columns in ELEMENTS[1:]))

    def scale(self, height: int, width: int) -> float:
        return 1.0

    def locate(self, image: np.ndarray, mapper: Mapper) -> EdgeClusters:
        return cluster_edges(image)

    def split(self, areas: EdgeClusters) -> list[EdgeClusters]:
        return [areas]  # neighbours may lie in different areas

    def components(self, image: np.ndarray, areas: EdgeClusters) -> Components:
        return close_binary(binarize_areas(image, areas))

    def neighbors(self, components: Components) -> np.ndarray:
        return voronoi_neighbors(components)

    def lines(
        self, areas: EdgeClusters, components: Components, probabilities: Probabilities, threshold: float
    ) -> tuple[list[Line], np.ndarray]:
        triples, of_triples, of_components = probabilities
        accepted = of_triples > threshold
        return chain_lines(components, triples[accepted], of_triples[accepted]), of_components > threshold
