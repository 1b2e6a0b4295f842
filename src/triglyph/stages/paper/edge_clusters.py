"""The paper's first stage: find areas of text by clustering edge pixels on position and colour.

Edge pixels that touch make an outline, and outlines that lie side by side in the same colours make an area. This is
repeated as the edge threshold relaxes, so the same text is usually found several times; binarisation keeps it once.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from triglyph.geometry.bands import Bands
from triglyph.geometry.groups import connected_groups, group_bounds, group_sums
from triglyph.stages.paper.adjacency import character_sizes, side_by_side
from triglyph.stages.paper.outlines import Outlines, find_outlines

# Edge thresholds in levels, by how much the image is shrunk: large soft letters have clean rims only at half size.
STEPS = {1: (110, 55, 25), 2: (50, 20, 8)}
_SIDE_MARGIN, _END_MARGIN = 0.4, 1.5  # in character sizes; the ends leave room for a character whose rim was broken
_LEAST_LIKENESS = -4.5
_MOST_COVER = 30  # how many times the areas may cover the image in all, which bounds the work of binarising them


@dataclass(frozen=True, eq=False)
class EdgeClusters(Bands):
    """Upright boxes, widened round their outlines. They may overlap."""

    likeness: np.ndarray  # roughly the log odds of text
    size: np.ndarray  # of the characters
    inner_box: np.ndarray  # (n, 4) round the outlines: left, top, right, bottom
    edge_colour: np.ndarray  # (n, 3) as in `Outlines`
    ink_axis: np.ndarray


def cluster_edges(image: np.ndarray) -> EdgeClusters:
    """The clusters of an RGB image, the most text-like first."""
    found = []
    for shrink, thresholds in STEPS.items():
        if min(image.shape[:2]) >= shrink:
            small = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
            dx, dy = cv2.Sobel(small, cv2.CV_16S, 1, 0), cv2.Sobel(small, cv2.CV_16S, 0, 1)
            for threshold in thresholds:
                outlines = find_outlines(small, dx, dy, threshold)
                found.append(_describe_clusters(outlines._replace(boxes=outlines.boxes * shrink), image.shape))
    clusters = EdgeClusters.concatenate(found)
    order = np.argsort(-clusters.likeness, kind="stable")
    cover = np.cumsum((clusters.length * clusters.height)[order]) / (image.shape[0] * image.shape[1])
    return clusters.take(order[(clusters.likeness[order] > _LEAST_LIKENESS) & (cover <= _MOST_COVER)])


def _widened(boxes: np.ndarray, size: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The (2n, 2, 2) rungs of n boxes with their margins, within an image of this shape."""
    extent = boxes[:, 2:] - boxes[:, :2]
    is_long = extent > 0.7 * extent.max(axis=1, keepdims=True)
    margin = size[:, None] * np.where(is_long, _END_MARGIN, _SIDE_MARGIN) + 2
    boxes = np.clip(boxes + np.hstack([-margin, margin]), 0, shape[1::-1] * 2).round()
    return boxes[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 2, 2).astype(np.float32, order="C")


def _link_outlines(outlines: Outlines) -> np.ndarray:
    """The pairs that agree in colour and stand side by side, in any direction."""
    pairs = side_by_side(outlines.boxes, most_gap=1.0, most_ratio=2.0)[0]
    a, b = pairs.T
    contrast = np.maximum(outlines.contrast[a], outlines.contrast[b])
    is_alike = np.einsum("ij,ij->i", outlines.axis[a], outlines.axis[b]) > 0.85
    is_alike &= contrast < 1.8 * np.minimum(outlines.contrast[a], outlines.contrast[b])
    is_alike &= np.linalg.norm(outlines.colour[a] - outlines.colour[b], axis=1) < 0.35 * contrast + 15
    return pairs[is_alike]


def _describe_clusters(outlines: Outlines, shape: tuple[int, ...]) -> EdgeClusters:
    clusters = connected_groups(len(outlines.boxes), _link_outlines(outlines))
    members = np.bincount(clusters)

    def means(*columns: np.ndarray) -> np.ndarray:
        return group_sums(clusters, np.column_stack(columns), len(members)) / members[:, None]

    size, contrast, winding = means(character_sizes(outlines.boxes), outlines.contrast, outlines.winding).T
    # The weights are rounded from a logistic fit to the training photographs.
    likeness = 1.6 * np.log(np.minimum(members, 8)) + 1.8 * np.log(contrast) + 1.4 * np.log(np.minimum(size, 30))
    boxes = group_bounds(clusters, outlines.boxes, len(members))
    return EdgeClusters(
        rungs=_widened(boxes, size, shape),
        starts=2 * np.arange(len(boxes) + 1),
        likeness=likeness + 5.4 * np.minimum(winding, 1.5) - 24,
        size=size,
        inner_box=boxes,
        edge_colour=means(outlines.colour),
        ink_axis=means(outlines.axis),
    )
