"""Join the blocks of vertical script that touch: a bubble's columns are staggered, and of mixed sizes."""

from statistics import median

from triglyph.layout.gaps import split
from triglyph.layout.tiles import Tile, merged

_REACH = 0.5  # heights between the columns of one bubble


def bubbles(blocks: list[Tile]) -> list[Tile]:
    reach = _REACH * median(block.height for block in blocks)
    joined = [block for block in blocks if block.is_prose]
    for strip in split([block for block in blocks if not block.is_prose], lambda it: (it.left, it.right))[0]:
        open_ones: list[Tile] = []
        for block in sorted(strip, key=lambda it: it.top):
            joined += [it for it in open_ones if it.bottom + reach < block.top]
            open_ones = [it for it in open_ones if it.bottom + reach >= block.top]
            touching = [it for it in open_ones if it.left < block.right and block.left < it.right]
            if touching:
                block.runs_on = [block.members[0], *block.runs_on]
            open_ones = [*(it for it in open_ones if it not in touching), merged([*touching, block])]
        joined += open_ones
    return joined
