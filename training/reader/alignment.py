"""Connectionist temporal classification (CTC), with a prior on where each symbol lies.

The prior spares training the long search for an alignment, and has the network answer at the middle of each letter.
"""

import numba
import numpy as np

_FARTHEST = 40.0  # squared leeways, beyond which the prior falls no further
_TINY = 1e-12
# With one frame each, a letter between two steps is answered twice or not at all. So a symbol is favoured over the
# blank, most of all in the frames around a known middle, where it counts as possible whatever the network says.
_FAVOUR, _CORE_FAVOUR, _CORE_CHANCE = 1.3, 2.5, 0.1
_CORE = 1.2  # frames


@numba.njit(fastmath=True)
def _emissions(
    chances: np.ndarray, symbols: np.ndarray, middles: np.ndarray, leeways: np.ndarray, are_known: bool
) -> np.ndarray:
    """(frames, states). The even states are the blanks around the symbols."""
    emitted, floor = np.empty((len(chances), 2 * len(symbols) + 1)), np.exp(-_FARTHEST / 2)
    for frame in range(len(chances)):
        emitted[frame, ::2] = chances[frame, 0] + _TINY
        for at in range(len(symbols)):
            offset, chance = abs(frame + 0.5 - middles[at]), chances[frame, symbols[at]] + _TINY
            distance = (offset / leeways[at]) ** 2
            chance = _CORE_FAVOUR * (chance + _CORE_CHANCE) if are_known and offset < _CORE else _FAVOUR * chance
            emitted[frame, 2 * at + 1] = chance * (np.exp(-distance / 2) if distance < _FARTHEST else floor)
    return emitted


@numba.njit(fastmath=True)
def _arrivals(emitted: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    """For each frame, the relative chances of coming to each state from the start."""
    arrived = np.zeros(emitted.shape)
    arrived[0, :2] = 1
    for frame in range(1, len(emitted)):
        before = arrived[frame - 1] * emitted[frame - 1]
        before /= before.sum() + 1e-300
        arrived[frame, 0] = before[0]
        for state in range(1, len(before)):
            may_skip = state % 2 == 1 and state > 1 and symbols[state // 2] != symbols[state // 2 - 1]
            arrived[frame, state] = before[state] + before[state - 1] + (before[state - 2] if may_skip else 0)
    return arrived


@numba.njit(fastmath=True)
def align(
    chances: np.ndarray, symbols: np.ndarray, middles: np.ndarray, leeways: np.ndarray, are_known: bool
) -> tuple[float, np.ndarray]:
    """Turn (frames, symbols) chances, in place, into the gradient of the loss with respect to their logits.

    Middles, known or guessed, and leeways are in frames. Returns the cross-entropy, and each symbol's middle frame.
    """
    emitted = _emissions(chances, symbols, middles, leeways, are_known)
    onward = _arrivals(emitted[::-1, ::-1].copy(), symbols[::-1].copy())[::-1, ::-1]
    shares = _arrivals(emitted, symbols)
    shares *= emitted * onward
    loss = 0.0
    for frame in range(len(chances)):
        total = shares[frame].sum()
        if total < 1e-300:  # the text does not fit
            chances[frame] = 0
            continue
        shares[frame, :] = shares[frame] / total
        blank = shares[frame, ::2].sum()
        loss -= blank * np.log(chances[frame, 0] + _TINY)
        for at in range(len(symbols)):
            if shares[frame, 2 * at + 1] > 1e-4:
                loss -= shares[frame, 2 * at + 1] * np.log(chances[frame, symbols[at]] + _TINY)
        chances[frame, 0] -= blank
        for at in range(len(symbols)):
            chances[frame, symbols[at]] -= shares[frame, 2 * at + 1]
    found = np.empty(len(symbols), np.int64)
    for at in range(len(symbols)):
        found[at] = (shares[:, 2 * at + 1] * np.arange(0.5, len(shares))).sum() / (shares[:, 2 * at + 1].sum() + _TINY)
    return loss, found
