"""The parts that a model may name for each stage. Those of the paper load OpenCV, so they are imported when used."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from onnxruntime import InferenceSession

from triglyph.result import Line
from triglyph.stages.columns import Areas, Components, Scores
from triglyph.stages.neural.band_lines import band_lines
from triglyph.stages.neural.characters import EVIDENCE, find_characters
from triglyph.stages.neural.locate import Spread, locate
from triglyph.stages.neural.strips import split_into_batches
from triglyph.stages.triples import band_neighbors

Sessions = Mapping[str, InferenceSession]


class Locator(NamedTuple):
    find: Callable[[np.ndarray, Sessions, Spread], Areas]
    networks: tuple[str, ...] = ()


class Extractor(NamedTuple):
    """Binarises areas and forms their components."""

    find: Callable[[np.ndarray, Areas, Sessions], Components]
    locator: str  # whose evidence it reads
    batches: Callable[[Areas], list[Areas]] = lambda areas: [areas]  # groups that it can take one at a time
    networks: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()


class LineBuilder(NamedTuple):
    """Gives the lines above a threshold, and a flag for each component that is a character."""

    build: Callable[[Areas, Components, Scores, float], tuple[list[Line], np.ndarray]]
    evidence: tuple[str, ...] = ()  # that it needs


def _cluster_edges(image: np.ndarray, sessions: Sessions, spread: Spread) -> Areas:
    from triglyph.stages.paper.edge_clusters import cluster_edges

    return cluster_edges(image)


def _close(image: np.ndarray, areas: Areas, sessions: Sessions) -> Components:
    from triglyph.stages.paper.closings import closed_components

    return closed_components(image, areas)


def _voronoi(components: Components) -> np.ndarray:
    from triglyph.stages.paper.voronoi import voronoi_neighbors

    return voronoi_neighbors(components)


def _chain(areas: Areas, components: Components, scores: Scores, threshold: float) -> tuple[list[Line], np.ndarray]:
    from triglyph.stages.paper.chain_lines import chain_lines

    accepted = scores.of_triples > threshold
    lines = chain_lines(components, scores.triples[accepted], scores.of_triples[accepted])
    return lines, scores.of_components > threshold


LOCATORS = {
    "network": Locator(lambda image, sessions, spread: locate(image, sessions["locator"], spread), ("locator",)),
    "edge-clusters": Locator(_cluster_edges),
}
COMPONENTS = {
    "cells": Extractor(
        lambda image, areas, sessions: find_characters(image, areas, sessions["inspector"]),
        locator="network",
        batches=split_into_batches,
        networks=("inspector",),
        evidence=EVIDENCE,
    ),
    "closings": Extractor(_close, locator="edge-clusters"),
}
NEIGHBORS: dict[str, Callable[[Components], np.ndarray]] = {"band": band_neighbors, "voronoi": _voronoi}
LINES = {"bands": LineBuilder(band_lines, ("space_after",)), "chains": LineBuilder(_chain)}
