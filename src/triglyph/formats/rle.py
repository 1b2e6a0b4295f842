"""COCO's compressed run lengths.

Runs go down the columns and alternate, background first. From the fourth on, each is stored as its difference from the
run two before it, in groups of five bits, low group first; a group is the character 48 + bits + 32 if more follow.
"""

import numpy as np

_GROUPS = 8  # 40 bits, far past the largest image
_SHIFTS = 5 * np.arange(_GROUPS)


def encode(mask: np.ndarray, *, origin: tuple[int, int] = (0, 0), size: tuple[int, int] | None = None) -> dict:
    """The mask may be a crop, at `origin` (x, y) in an image of `size` (height, width)."""
    height, width = size or mask.shape
    flips = np.zeros((mask.shape[0] + 1, mask.shape[1]), bool)
    flips[:-1] = mask
    flips[1:] ^= mask
    rows, columns = np.divmod(np.flatnonzero(flips), max(mask.shape[1], 1))
    edges = np.sort((columns + origin[0]) * height + rows + origin[1])
    # A run that leaves one column's foot and enters the next one's head is one run.
    twins = np.flatnonzero(edges[1:] == edges[:-1])
    edges = np.delete(edges, np.concatenate([twins, twins + 1]))
    runs = np.diff(edges[edges < height * width], prepend=0, append=height * width)
    runs[3:] = runs[3:] - runs[1:-2]
    lengths = 1 + np.searchsorted(16 << _SHIFTS, np.where(runs < 0, ~runs, runs), side="right")
    ends = np.cumsum(lengths)
    shifts = 5 * (np.arange(ends[-1]) - np.repeat(ends - lengths, lengths))
    codes = (np.repeat(runs, lengths) >> shifts & 31).astype(np.uint8) + 80
    codes[ends - 1] -= 32
    return {"size": [height, width], "counts": codes.tobytes().decode("ascii")}


def decode(rle: dict) -> np.ndarray:
    height, width = rle["size"]
    codes = np.frombuffer(rle["counts"].encode("ascii"), np.uint8).astype(np.int64) - 48
    ends = np.flatnonzero(codes < 32) + 1
    lengths = np.diff(ends, prepend=0)
    if not len(ends) or ends[-1] != len(codes) or codes.min() < 0 or codes.max() > 63 or lengths.max() > _GROUPS:
        raise ValueError("the mask's run lengths are damaged")
    starts = ends - lengths
    runs = np.add.reduceat((codes & 31) << 5 * (np.arange(len(codes)) - np.repeat(starts, lengths)), starts)
    runs -= (codes[ends - 1] >> 4) << 5 * lengths  # the last group's top bit is the sign
    runs[1::2], runs[2::2] = np.cumsum(runs[1::2]), np.cumsum(runs[2::2])
    if runs.min() < 0 or runs.sum() != height * width:
        raise ValueError("the mask's run lengths do not add up to its size")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height).T
