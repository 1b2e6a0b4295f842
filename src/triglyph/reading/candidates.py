"""From the reader's chances at each frame to a row of slots, each with a few candidates for its symbol."""

from typing import NamedTuple

import numpy as np

CANDIDATES = 6  # in a slot; the last is that it holds nothing
_FAINTEST = 0.08  # the chance from which a symbol gets a slot
_FAINTEST_DIP = 0.02  # the blank's chance, in the midst of a symbol's frames
_CERTAIN = 0.99  # the chance from which a symbol needs no rivals
# A symbol fills two or three frames. A shorter run in which the symbol beside it has a share is part of that one.
_SHORT_RUN, _RIVALRY = 1.3, 0.28


class Choices(NamedTuple):
    symbols: np.ndarray  # (slots, CANDIDATES) indices, the likeliest first; 0 is nothing
    chances: np.ndarray  # (slots, CANDIDATES); what they leave over is the chance that none of them is right
    middles: np.ndarray  # (slots,) in frames


def find_slots(chances: np.ndarray, families: np.ndarray, uncased: np.ndarray) -> Choices | None:
    """From (frames, symbols), whose first column, the blank's, is cleared.

    Symbols of one of the `families` (0 is the letters) can be rivals. Those with one `uncased` are the same letter.
    """
    blank = chances[:, 0].copy()
    chances[:, 0] = 0
    best = chances.argmax(axis=1)
    top = chances[np.arange(len(best)), best]
    if not len(frames := np.flatnonzero(top > _FAINTEST)):
        return None
    best, top, blank = best[frames], top[frames], blank[frames]
    touches = np.append(False, frames[1:] == frames[:-1] + 1)
    opens = ~touches | np.append(True, best[1:] != best[:-1])
    # A dip between two peaks of one symbol may part a double letter.
    dips = ~opens[1:-1] & ~opens[2:] & (blank[1:-1] > np.maximum(blank[:-2], blank[2:]).clip(_FAINTEST_DIP))
    repeats = np.flatnonzero(dips & (families[best[1:-1]] == 0)) + 2
    opens[repeats] = True

    starts = np.flatnonzero(opens)
    own, masses, run = best[starts], np.add.reduceat(top, starts), opens.cumsum() - 1
    of_former = np.add.reduceat(chances[frames, own[run - 1]], starts)
    of_latter = np.add.reduceat(chances[frames, own[(run + 1) % len(own)]], starts)
    rivalry = np.where(masses < _SHORT_RUN, _RIVALRY * masses, np.inf)
    joins = touches[starts[1:]] & (own[1:] != own[:-1]) & (families[own[1:]] == families[own[:-1]])
    joins &= (of_former > rivalry)[1:] | (of_latter > rivalry)[:-1] | (uncased[own[1:]] == uncased[own[:-1]])
    starts = starts[np.append(True, ~joins)]
    stops = np.append(starts[1:], len(frames))

    symbols, found = np.zeros((len(starts), CANDIDATES), int), np.zeros((len(starts), CANDIDATES))
    symbols[:, 0], found[:, 0] = best[starts], np.maximum.reduceat(top, starts)
    for slot in np.flatnonzero((found[:, 0] < _CERTAIN) | (best[starts] != best[stops - 1])).tolist():
        first, last = starts[slot], stops[slot]
        within = chances[frames[first] : frames[last - 1] + 1].copy()
        for neighbour, edge in ((first - 1, first), (last, last)):  # their chances spill over
            if edge < len(frames) and touches[edge] and best[neighbour] not in best[first:last]:
                within[:, best[neighbour]] = 0
        shares = top[first:last] @ within
        rivals = np.argpartition(shares, 1 - CANDIDATES)[1 - CANDIDATES :]
        symbols[slot, :-1] = rivals = rivals[np.argsort(-shares[rivals])]
        found[slot, -1] = absent = (1 - within.sum(axis=1)).clip(0).prod()
        found[slot, :-1] = shares[rivals] * ((1 - absent) / shares.sum())
    doubles = np.searchsorted(starts, repeats, "right") - 1
    found[doubles] *= 1 - top[repeats - 1, None]
    found[doubles, -1] += top[repeats - 1]
    middles = np.add.reduceat(top * (frames + 0.5), starts) / np.add.reduceat(top, starts)
    return Choices(symbols, found, middles)
