"""Paint the ink of the accepted components."""

import numpy as np

from triglyph.runtime.kernel import kernel
from triglyph.stages.components import Components, Runs


@kernel
def _paint(mask: np.ndarray, runs: Runs, is_painted: np.ndarray) -> None:
    for index in range(len(runs.row)):
        if is_painted[runs.owner[index]]:
            row = mask[runs.row[index]]
            for x in range(np.uint64(runs.start[index]), np.uint64(runs.stop[index])):
                row[x] = True


def paint(mask: np.ndarray, components: Components, accepted: np.ndarray) -> None:
    """A component passes its label to each blob in it. `accepted` has a flag for each component."""
    component, blob = components.members.T
    is_painted = np.zeros(max(blob.max(initial=0), components.runs.owner.max(initial=0)) + 1, bool)
    is_painted[blob[accepted[component]]] = True
    _paint(mask, Runs(*(np.ascontiguousarray(column, np.int32) for column in components.runs)), is_painted)
