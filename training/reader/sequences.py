"""Count short sequences of symbols in text, for the table by which the reader weighs doubtful ones."""

from random import Random

import numpy as np

from training.reader.alphabet import symbols_of
from training.reader.texts import line_of_text
from training.reader.typeset import on_the_page
from triglyph.reading.context import COST_BITS, EDGE, NATS_PER_LEVEL, ORDER, address, as_counted, mixed

SIZE = 1_200_000  # entries of two bytes
_SHARES = {
    "latin": 44, "zh": 10, "zh_TW": 5, "ja": 12, "ko": 6, "cyrillic": 6, "greek": 3, "arabic": 4, "hebrew": 3,
    "devanagari": 4, "thai": 4,
}  # fmt: skip
_FEWEST = 3  # times that a sequence must occur


def _text(seed: int, lines: int) -> np.ndarray:
    """Code points of symbols, as they lie on the page."""
    random, texts = Random(seed), []
    for script in random.choices(list(_SHARES), _SHARES.values(), k=lines):
        text = line_of_text(random, script, may_jumble=False)
        texts.append("".join(on_the_page(text)) if script in ("arabic", "hebrew") else text)
    text = chr(EDGE).join(texts)
    spelt = text.translate({ord(it): symbols_of(it) or "" for it in set(text)})
    return as_counted(np.frombuffer(spelt.encode("utf-32-le"), np.uint32)).astype(np.uint64)


def count(seed: int, lines: int = 2_000_000) -> np.ndarray:
    """Where sequences fall on one entry, the commoner stays."""
    codes, table, holders = _text(seed, lines), np.zeros(SIZE, np.uint16), np.zeros(SIZE)
    keys, shorter = np.zeros_like(codes), None
    for back in range(ORDER):
        before, keys = np.roll(keys, 1), mixed(keys, np.roll(codes, back))
        found, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        totals = len(codes) if shorter is None else shorter[1][np.searchsorted(shorter[0], before[firsts])]
        levels = np.rint(np.log((totals + 2) / counts) / NATS_PER_LEVEL).clip(0, 2**COST_BITS - 1).astype(np.uint64)
        shorter, (places, checks) = (found, counts), address(found, SIZE)
        worth = _worth(counts, back)
        order = np.argsort(worth, kind="stable")
        order = order[worth[order] > holders[places[order]]]
        table[places[order]], holders[places[order]] = (checks << COST_BITS | levels)[order], worth[order]
    return table


def _worth(counts: np.ndarray, back: int) -> np.ndarray:
    """Short sequences are what the long ones fall back on, so they count for more."""
    return counts * (counts >= _FEWEST) * 2.0 ** (ORDER - back) if back else counts * 1e9
