"""From the reader's chances at each frame to a row of slots, each with a few candidates for its symbol."""

from typing import NamedTuple

import numpy as np

from triglyph.runtime.kernel import inner, kernel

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


class _Frames(NamedTuple):
    chances: np.ndarray  # (frames, symbols), with none for the blank
    blank: np.ndarray
    best: np.ndarray  # each frame's likeliest symbol, or 0 if that is too faint
    families: np.ndarray
    uncased: np.ndarray


def find_slots(chances: np.ndarray, families: np.ndarray, uncased: np.ndarray) -> Choices | None:
    """From (frames, symbols), whose first column is the blank's.

    Symbols of one of the `families` (0 is the letters) can be rivals. Those with one `uncased` are the same letter.
    """
    blank = chances[:, 0].copy()
    chances[:, 0] = _FAINTEST
    best = chances.argmax(axis=1)
    chances[:, 0] = 0
    shape = len(best), CANDIDATES
    slots = Choices(np.zeros(shape, np.int64), np.zeros(shape), np.empty(len(best)))
    count = _fill_slots(_Frames(chances, blank, best, families, uncased), np.empty(chances.shape[1], np.float32), slots)
    chances[:, 0] = blank
    return Choices(slots.symbols[:count], slots.chances[:count], slots.middles[:count]) if count else None


@inner
def _is_repeat(frames: _Frames, at: int) -> bool:
    """A dip between two peaks of one letter, just before this frame, may part a double letter."""
    best, blank = frames.best, frames.blank
    if at < 2 or best[at - 2] != best[at] or best[at - 1] != best[at] or frames.families[best[at]]:
        return False
    return bool(blank[at - 1] > max(blank[at - 2], blank[at], _FAINTEST_DIP))


@inner
def _run_end(frames: _Frames, start: int) -> int:
    stop = start + 1
    while stop < len(frames.best) and frames.best[stop] == frames.best[start] and not _is_repeat(frames, stop):
        stop += 1
    return stop


@inner
def _has_rival(frames: _Frames, start: int, stop: int, rival: int) -> bool:
    own = other = 0.0
    for at in range(start, stop):
        own += frames.chances[at, frames.best[at]]
        other += frames.chances[at, rival]
    return own < _SHORT_RUN and other > _RIVALRY * own


@inner
def _slot_end(frames: _Frames, start: int) -> int:
    """A slot is a run of frames with one best symbol, and the runs after it that are other opinions of it."""
    stop = _run_end(frames, start)
    while stop < len(frames.best) and frames.best[stop]:
        own, other, further = frames.best[start], frames.best[stop], _run_end(frames, stop)
        if own == other or frames.families[own] != frames.families[other]:
            break
        are_rivals = _has_rival(frames, start, stop, other) or _has_rival(frames, stop, further, own)
        if not are_rivals and frames.uncased[own] != frames.uncased[other]:
            break
        start, stop = stop, further
    return stop


@inner
def _spilling(frames: _Frames, start: int, stop: int, beside: int) -> int:
    """The symbol of the frame beside a slot, whose chance spills over into it; or 0."""
    symbol = frames.best[beside] if 0 <= beside < len(frames.best) else 0
    for at in range(start, stop):
        if frames.best[at] == symbol:
            return 0
    return int(symbol)


@inner
def _list_rivals(
    frames: _Frames, start: int, stop: int, shares: np.ndarray, symbols: np.ndarray, found: np.ndarray
) -> None:
    before, after = _spilling(frames, start, stop, start - 1), _spilling(frames, start, stop, stop)
    absent, total = 1.0, 0.0
    for symbol in range(len(shares)):
        shares[symbol] = 0
    for at in range(start, stop):
        row = frames.chances[at]
        top, present = row[frames.best[at]], -row[before] - (row[after] if after != before else 0)
        for symbol in range(len(shares)):
            shares[symbol] += top * row[symbol]
        present += 1 - frames.blank[at]
        absent *= max(1 - present, 0)
        total += top * present
    shares[before] = shares[after] = 0
    for rank in range(CANDIDATES - 1):
        likeliest, most = 0, shares[0]
        for symbol in range(len(shares)):
            if shares[symbol] > most:
                likeliest, most = symbol, shares[symbol]
        symbols[rank], found[rank], shares[likeliest] = likeliest, most * (1 - absent) / total, 0
    found[CANDIDATES - 1] = absent


@kernel
def _fill_slots(frames: _Frames, shares: np.ndarray, slots: Choices) -> int:
    count = stop = 0
    for start in range(len(frames.best)):
        if start < stop or not frames.best[start]:
            continue
        stop, symbols, found = _slot_end(frames, start), slots.symbols[count], slots.chances[count]
        mass = moment = 0.0
        for at in range(start, stop):
            top = frames.chances[at, frames.best[at]]
            found[0], mass, moment = max(found[0], top), mass + top, moment + top * (at + 0.5)
        symbols[0], slots.middles[count] = frames.best[start], moment / mass
        if found[0] < _CERTAIN or frames.best[start] != frames.best[stop - 1]:
            _list_rivals(frames, start, stop, shares, symbols, found)
        if _is_repeat(frames, start):
            single = frames.chances[start - 1, frames.best[start]]
            for rank in range(CANDIDATES):
                found[rank] *= 1 - single
            found[CANDIDATES - 1] += single
        count += 1
    return count
