"""The paper's neighbours: components of one layer whose centroids' Voronoi cells share a side."""

import numpy as np
import shapely

from triglyph.stages.components import Components

MOST_NEIGHBORS = 12  # a lone blob may border a whole row, and triples grow as the square of a component's neighbours


def voronoi_neighbors(components: Components) -> np.ndarray:
    """(edges, 2) component indices, each pair once."""
    edges = [np.empty((0, 2), np.int64)]
    for layer in np.unique(components.layer):
        inside = np.flatnonzero(components.layer == layer)
        edges.append(inside[_nearest_edges(components.centre[inside])])
    return np.concatenate(edges)


def _nearest_edges(points: np.ndarray) -> np.ndarray:
    edges = delaunay_edges(points)
    ends = edges.ravel()
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    order = np.lexsort((lengths.repeat(2), ends))
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(ends)) - np.searchsorted(ends[order], ends[order])
    return edges[ranks.reshape(-1, 2).max(axis=1) < MOST_NEIGHBORS]


def delaunay_edges(points: np.ndarray) -> np.ndarray:
    """The Voronoi diagram's dual, for (n, 2) points. Of points that coincide, one gets the edges."""
    geometry = shapely.delaunay_triangles(shapely.multipoints(points), only_edges=True)
    keys = points @ (1, 1j)
    order = np.argsort(keys)
    return order[np.searchsorted(keys[order], shapely.get_coordinates(geometry) @ (1, 1j))].reshape(-1, 2)
