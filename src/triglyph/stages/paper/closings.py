"""The paper's candidates: the components of the binary image, and of its closings.

A closing joins the parts of a character such as 语 or i. No one element suits every character, so there are several.
"""

import cv2
import numpy as np

from triglyph.stages.components import Components, Runs

_SIZES = (3, 7, 15)  # px
ELEMENTS = ((1, 1), *(shape for size in _SIZES for shape in ((size, 1), (1, size), (size, size))))  # rows, columns


def close_binary(owners: np.ndarray) -> Components:
    """The components of an image that holds 1 + an area's number on ink, closed with each of `ELEMENTS`.

    A component's layer is its element's place in that list. Layer 0 is the image itself: its component i is blob i.
    A closing that joins nothing gives no layer.
    """
    is_ink = (owners > 0).view(np.uint8)
    left, top, width, height = cv2.boundingRect(is_ink)
    pad = max(_SIZES)  # or ink near the border would be smeared onto it
    binary, origin = np.pad(is_ink[top : top + height, left : left + width], pad), np.array([left - pad, top - pad])
    rows, changes = np.nonzero(binary[:, 1:] != binary[:, :-1])
    rows, starts, stops = rows[::2], changes[::2] + 1, changes[1::2] + 1
    blob_count, labels = cv2.connectedComponents(binary)
    blob_of_run = labels[rows, starts] - 1
    a_run = np.unique(blob_of_run, return_index=True)[1]
    x, y = starts[a_run], rows[a_run]
    area_of_blob = owners[y + origin[1], x + origin[0]] - 1

    columns, total = [], 0
    for layer, element in enumerate(ELEMENTS):
        closed = cv2.morphologyEx(binary, cv2.MORPH_CLOSE, np.ones(element, np.uint8))
        count, labels, stats, centres = cv2.connectedComponentsWithStats(closed)
        if layer and count == blob_count:
            continue
        holders, a_blob, holder_of_blob = np.unique(labels[y, x].astype(int), return_index=True, return_inverse=True)
        members = np.column_stack([total + holder_of_blob, np.arange(len(x))])
        columns.append((area_of_blob[a_blob], np.full(len(holders), layer), stats[holders], centres[holders], members))
        total += len(holders)
    areas, layers, stats, centres, members = map(np.concatenate, zip(*columns, strict=True))
    sides = stats[:, 2:4].astype(np.float32)
    corners = stats[:, None, :2] + origin + sides[:, None] * [[0, 0], [1, 0], [1, 1], [0, 1]]
    runs = rows + origin[1], starts + origin[0], stops + origin[0], blob_of_run
    return Components(
        area=areas,
        layer=layers,
        pixels=stats[:, 4],
        centre=centres + origin + 0.5,
        corners=corners.astype(np.float32),
        width=sides[:, 0],
        height=sides[:, 1],
        runs=Runs(*(column.astype(np.int32) for column in runs)),
        members=members,
    )
