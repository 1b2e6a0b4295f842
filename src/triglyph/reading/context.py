"""Weigh a slot's candidates by the symbols around it, with a table of how often short sequences occur in text."""

from typing import Any

import numpy as np

from triglyph.runtime.kernel import inner, kernel

ORDER = 5  # the longest sequence
_DIGIT = ord("0")
EDGE = ord(" ")  # a line begins and ends as if with a space
# An entry of the table: 10 bits of its sequence's hash, and 6 for the surprise of its last symbol after the others.
COST_BITS, CHECK_MASK, NATS_PER_LEVEL = 6, 0x3FF, 0.25
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_UNSEEN = 16.0  # nats, for a symbol that is not in the table
_BACK_OFF = 0.8  # nats, for a symbol that was not seen after a known context
_WEIGHT = 0.4  # against the network, which knows some of this itself
_USUAL_COST = 5.5  # nats refunded for each symbol, or leaving one out would always pay
_DIGIT_COST = 1.5  # nats, for which digit it is
_DEAREST = 14.0  # nats: names and codes hold sequences that no list has
_SETTLED = 0.99  # a chance that no context would overturn
_LEAST_CHANCE = 1e-9
_SWEEPS = 2


def as_counted(code: Any) -> Any:
    """All digits count as one, since a number's digits say nothing of each other. For a code point, or an array."""
    return code - (code - _DIGIT) * ((code > _DIGIT) & (code <= _DIGIT + 9))


def mixed(key: Any, code: Any) -> Any:
    """The hash of a sequence with one more symbol before it. Both are uint64, alone or in arrays."""
    key = (key ^ code) * MULTIPLIER
    return key ^ (key >> np.uint64(29))


def address(key: Any, size: int) -> tuple[Any, Any]:
    """A hash's place in the table, and its check, which is never 0."""
    return (key >> np.uint64(16)) % np.uint64(size), key % np.uint64(CHECK_MASK) + np.uint64(1)


_as_counted, _mixed, _address = inner(as_counted), inner(mixed), inner(address)


@inner
def _longest_match(table: np.ndarray, codes: np.ndarray, end: int) -> tuple[int, float]:
    """The length of the longest known sequence that ends there, and its last symbol's cost."""
    key, length, cost = np.uint64(0), 0, _UNSEEN
    for back in range(min(ORDER, end + 1)):
        key = _mixed(key, np.uint64(codes[end - back]))
        place, check = _address(key, len(table))
        if np.uint64(table[place] >> COST_BITS) == check:
            length, cost = back + 1, (table[place] & (2**COST_BITS - 1)) * NATS_PER_LEVEL
    return length, cost


@inner
def _cost(table: np.ndarray, codes: np.ndarray, first: int, count: int) -> float:
    """Of the symbols from `first` on, given those before."""
    total, (known, _) = 0.0, _longest_match(table, codes, first - 1)
    for end in range(first, count):
        length, cost = _longest_match(table, codes, end)
        cost += _BACK_OFF * max(min(known + 1, ORDER) - length, 0) + _DIGIT_COST * (codes[end] == _DIGIT)
        total += min(cost, _DEAREST) - _USUAL_COST
        known = length
    return total


@inner
def _gather(chosen: np.ndarray, slot: int, step: Any, around: np.ndarray) -> int:
    """Copy the nearest symbols on one side of a slot, and return where they end. The slot's own place is the middle."""
    place, at = ORDER - 1, slot + step
    while 0 < place < len(around) - 1:
        is_past_end = not 0 <= at < len(chosen)
        if is_past_end or chosen[at]:
            place += step
            around[place] = EDGE if is_past_end else _as_counted(chosen[at])
        if is_past_end:
            break
        at += step
    return place


@inner
def _weigh_slot(
    table: np.ndarray, codes: np.ndarray, chances: np.ndarray, chosen: np.ndarray, slot: int, around: np.ndarray,
    weighed: np.ndarray,
) -> None:  # fmt: skip
    """`codes`, `chances` and `weighed` are the slot's own."""
    best = total = kept = 0.0
    for candidate in range(len(codes)):
        first, last = _gather(chosen, slot, np.int64(-1), around), _gather(chosen, slot, np.int64(1), around)
        around[ORDER - 1] = _as_counted(codes[candidate])
        if not codes[candidate]:
            for place in range(ORDER - 1, last):
                around[place] = around[place + 1]
            last -= 1
        cost = _cost(table, around[first:], ORDER - 1 - first, last + 1 - first)
        weighed[candidate] = (chances[candidate] + _LEAST_CHANCE) * np.exp(-_WEIGHT * cost)
        total, kept = total + weighed[candidate], kept + chances[candidate]
        if weighed[candidate] > best:
            best, chosen[slot] = weighed[candidate], codes[candidate]
    for candidate in range(len(codes)):
        weighed[candidate] *= kept / total


@kernel
def _weigh(
    table: np.ndarray,
    codes: np.ndarray,
    chances: np.ndarray,
    chosen: np.ndarray,
    around: np.ndarray,
    weighed: np.ndarray,
) -> None:
    for slot in range(len(codes)):
        best = 0
        for candidate in range(codes.shape[1]):
            best = candidate if chances[slot, candidate] > chances[slot, best] else best
        chosen[slot] = codes[slot, best]
    for _ in range(_SWEEPS):
        for slot in range(len(codes)):
            if chances[slot, 0] <= _SETTLED:
                _weigh_slot(table, codes[slot], chances[slot], chosen, slot, around, weighed[slot])


def in_context(table: np.ndarray, codes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """(slots, candidates) chances, given the other slots' likeliest symbols. `codes` are code points, or 0 for none."""
    weighed, chosen, around = chances.copy(), np.empty(len(codes), np.int64), np.empty(2 * ORDER - 1, np.int64)
    _weigh(table, codes, chances, chosen, around, weighed)
    return weighed
