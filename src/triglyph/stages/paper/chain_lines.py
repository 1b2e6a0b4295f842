"""Lines from the triples that were accepted. The paper stops at labelled components, so this step is ours."""

from collections import deque
from math import hypot

import numpy as np
import shapely

from triglyph.geometry.groups import group_bounds
from triglyph.result import Line
from triglyph.stages.components import Components
from triglyph.stages.paper.adjacency import character_sizes, side_by_side
from triglyph.stages.paper.chain_shapes import shape_line

_MOST_GAP, _MOST_HEIGHT_RATIO = 1.3, 2.3
_MOST_PARTS = 8
_TIP = 3  # how many characters on either side of a link must run straight through it


def chain_lines(components: Components, triples: np.ndarray, scores: np.ndarray) -> list[Line]:
    """Lines, in no order, from the accepted (n, 3) `triples` and their f. Each blob is in one line at most."""
    if not len(triples):
        return []
    best = np.zeros(len(components))
    np.maximum.at(best, triples, scores[:, None])
    holder, blob = components.members.T
    blob_scores = np.zeros(blob.max() + 1)
    np.maximum.at(blob_scores, blob, best[holder])

    row, start, stop, owner = components.runs
    run_boxes = np.column_stack([start, row, stop, row + 1])
    character_of_blob = _characters(components, group_bounds(owner, run_boxes, len(blob_scores)), best > 0)
    is_text = blob_scores[owner] > 0
    _, character_of_run = np.unique(character_of_blob[owner[is_text]], return_inverse=True)
    count, run_boxes = int(character_of_run.max()) + 1, run_boxes[is_text]
    boxes = group_bounds(character_of_run, run_boxes, count)
    sizes = np.bincount(character_of_run)
    character_scores = np.bincount(character_of_run, blob_scores[owner[is_text]]) / sizes
    corners = run_boxes[np.argsort(character_of_run, kind="stable")][:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
    inks = np.split(corners.astype(np.float32), 4 * np.cumsum(sizes)[:-1])

    # Long lines go first, and take the dots and punctuation that lie in them.
    centres, heights = (boxes[:, :2] + boxes[:, 2:]) / 2, character_sizes(boxes)
    finder, is_free, lines = shapely.STRtree(shapely.points(centres)), np.ones(count, bool), []
    for whole in sorted(_chains(boxes), key=lambda chain: (-min(len(chain), 5), -np.sqrt(heights[chain]).sum())):
        chain = whole[is_free[whole]]
        if len(chain) < 2:
            continue
        is_free[chain] = False
        height, score = np.median(heights[chain]), float(character_scores[chain].mean())
        line = shape_line([inks[index] for index in chain], [], score)
        near = finder.query(shapely.Polygon(line.polygon).buffer(0.15 * height), predicate="contains")
        near = near[is_free[near] & (heights[near] < 1.2 * height)]
        is_free[near] = False
        lines.append(shape_line([inks[i] for i in chain], [inks[i] for i in near], score) if len(near) else line)
    return lines


def _characters(components: Components, blob_boxes: np.ndarray, is_accepted: np.ndarray) -> np.ndarray:
    """A number for each blob, shared by the parts of a character: an accepted closed component that is compact."""
    holder, blob = components.members.T
    parts = np.bincount(holder)
    is_full_height = (blob_boxes[blob, 3] - blob_boxes[blob, 1]) > 0.62 * components.height[holder]
    aspect = components.width / components.height
    # Two parts of the full height are more likely two letters.
    is_whole = is_accepted & (parts > 1) & (aspect > 0.75) & (aspect < 1.3) & (np.bincount(holder, is_full_height) < 2)
    longest_part = np.zeros(len(components))
    np.maximum.at(longest_part, holder, (blob_boxes[blob, 2:] - blob_boxes[blob, :2]).max(axis=1))
    # Without a part that nearly spans it, it is two letters on a slant or a block of text.
    is_whole &= (parts <= _MOST_PARTS) & (longest_part > np.where(parts == 2, 0.75, 0.55) * components.height)
    blobs, ends = blob[np.argsort(holder, kind="stable")], np.cumsum(parts)
    numbers, wholes = np.arange(len(blob_boxes)), np.flatnonzero(is_whole)
    for whole in wholes[np.argsort(-parts[wholes], kind="stable")]:
        inside = blobs[ends[whole] - parts[whole] : ends[whole]]
        if (numbers[inside] == inside).all():
            numbers[inside] = len(blob_boxes) + whole
    return numbers


def _chains(boxes: np.ndarray) -> list[np.ndarray]:
    """Join characters end to end, the closest first, for as long as each chain runs smoothly."""
    pairs, gaps = side_by_side(boxes, most_gap=_MOST_GAP, most_ratio=_MOST_HEIGHT_RATIO)
    centres, sides, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2], character_sizes(boxes)
    run, rise = np.abs(centres[pairs[:, 0]] - centres[pairs[:, 1]]).T
    is_steep, is_wide = rise > 1.5 * run, sides[:, 0] > 1.8 * sides[:, 1]
    costs = gaps + 0.7 * is_steep + np.abs(np.diff(np.log(sides[pairs, 1])))[:, 0] / 4
    usable = np.flatnonzero(~(is_steep & is_wide[pairs].any(axis=1)))  # joined-up words in a stack are no column

    discs = np.column_stack([centres, sizes]).tolist()
    chain_ending = {index: deque([index]) for index in range(len(boxes))}
    for a, b in pairs[usable[np.argsort(costs[usable], kind="stable")]].tolist():
        first, second = chain_ending.get(a), chain_ending.get(b)
        if first is None or second is None or first is second:
            continue
        if not _runs_straight([discs[index] for index in _tip(first, a)[::-1] + _tip(second, b)]):
            continue
        if len(first) < len(second):
            first, second, a, b = second, first, b, a
        del chain_ending[a], chain_ending[b]
        (first.extend if first[-1] == a else first.extendleft)(second if second[0] == b else reversed(second))
        chain_ending[first[0]] = chain_ending[first[-1]] = first
    return [np.array(chain) for end, chain in chain_ending.items() if end == chain[0] and len(chain) > 1]


def _tip(chain: deque[int], end: int) -> list[int]:
    return [chain[step if chain[0] == end else -1 - step] for step in range(min(_TIP, len(chain)))]


def _runs_straight(discs: list[list[float]]) -> bool:
    """Whether these x, y, size follow each other along the chord from the first to the last, and stay near it."""
    (x0, y0, _), (x1, y1, _) = discs[0], discs[-1]
    chord = max(hypot(x1 - x0, y1 - y0), 1e-6)
    dx, dy, sizes = (x1 - x0) / chord, (y1 - y0) / chord, [size for _, _, size in discs]
    along = [x * dx + y * dy for x, y, _ in discs]
    drift = max(abs((y - y0) * dx - (x - x0) * dy) for x, y, _ in discs)
    return along == sorted(along) and drift < 0.25 * sum(sizes) / len(sizes) + 0.08 * min(chord, 8 * max(sizes))
