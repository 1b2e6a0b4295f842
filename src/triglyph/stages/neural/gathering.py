"""Share out ink between the characters' slots.

The slots do the work of the paper's closings, joining the parts of an "i" or a Chinese character, and they also part
letters that touch.
"""

from typing import Any, NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel, with_room
from triglyph.stages.components import Runs
from triglyph.stages.neural.blobs import TALLY, add_to, find_blobs, is_of_the_line
from triglyph.stages.neural.slots import Slots

_OVERHANG, _MOST_OVERHANG = 0.35, 3.0  # how far a blob may lean out of its slot and stay whole: in widths, and columns
_NONE = -1


class _SlotMap(NamedTuple):
    at: np.ndarray  # the slot at each half column, or _NONE
    start: np.ndarray
    stop: np.ndarray


def _map_slots(slots: Slots, columns: int) -> _SlotMap:
    bounds = np.zeros(2 * len(slots.area) + 2, int)
    bounds[1:-1:2], bounds[2::2], bounds[-1] = np.rint(2 * slots.start), np.rint(2 * slots.stop), 2 * columns + 2
    owners = np.full(len(bounds) - 1, _NONE, np.int32)
    owners[1::2] = np.arange(len(slots.area))
    return _SlotMap(owners.repeat(bounds[1:] - bounds[:-1]), slots.start, slots.stop)


@inner
def _home(blob: np.record, slots: _SlotMap) -> int:
    """The slot that takes all of a blob, if one does."""
    slot = slots.at[int(2 * blob.x / blob.pixels)]
    slack = min(_OVERHANG * (slots.stop[slot] - slots.start[slot]), _MOST_OVERHANG)
    return slot if blob.first > slots.start[slot] - slack and blob.last < slots.stop[slot] + slack else _NONE


@inner
def _cut(run: np.record, first: int, slot_at: np.ndarray) -> tuple[int, int]:
    """The slot of a run's pixel `first`, and its next pixel that lies in another."""
    slot, stop = slot_at[int(2 * (run.column + first * run.column_step))], first + 1
    while stop < run.stop - run.start and slot_at[int(2 * (run.column + stop * run.column_step))] == slot:
        stop += 1
    return slot, stop


@kernel
def _share_out(
    runs: np.ndarray,
    blob_of: np.ndarray,
    blobs: np.ndarray,
    slots: _SlotMap,
    band_rows: int,
    tallies: np.ndarray,
    ink: Runs,
) -> int:
    count = 0
    for index in range(len(runs)):
        run, blob = runs[index], blobs[blob_of[index]]
        if not is_of_the_line(blob, run, band_rows):
            continue
        home, length = _home(blob, slots), np.int64(run.stop - run.start)
        first: Any = np.int64(0)
        while first < length:
            slot, stop = _cut(run, first, slots.at) if home == _NONE else (home, length)
            if slot != _NONE:
                add_to(tallies[slot], run, first, stop, run.start + (first + stop) / 2, run.row + 0.5)
                if count < len(ink.row):
                    ink.row[count], ink.owner[count] = run.row, slot
                    ink.start[count], ink.stop[count] = run.start + first, run.start + stop
                count += 1
            first = stop
    return count


def gather(runs: np.ndarray, slots: Slots, columns: int, band_rows: int) -> tuple[np.ndarray, Runs]:
    """Give each blob of the `RUN`s to its slot, or cut it between several. The strips have `columns` in all.

    Returns a `TALLY` for each slot, whose x and y are in the image, and the ink with slots for its owners.
    """
    (blob_of, blobs), slot_map = find_blobs(runs), _map_slots(slots, columns)

    def share_out(room: int) -> tuple[int, tuple[np.ndarray, Runs]]:
        tallies, ink = np.zeros(len(slots.area), TALLY), np.empty((len(Runs._fields), room), np.int32)
        count = _share_out(runs, blob_of, blobs, slot_map, band_rows, tallies, Runs(*ink))
        return count, (tallies, Runs(*ink[:, :count].copy()))

    return with_room(share_out, 2 * len(runs))
