"""The two networks: what their answers mean, and the scales at which they work. A model file holds all of these fields.

The locator answers with each line's core, height and direction. A line's core is the middle half of its band, so the
cores of close rows stay apart. The inspector reads bands straightened into strips of one height, and answers which
of their pixels are ink, with its verdicts on each column.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from triglyph.errors import ModelError
from triglyph.runtime.answers import VALUE, padded_channels
from triglyph.runtime.network import Network

LOCATOR_CELL, CORE_STRIDE = 4, 2  # px; the core has a logit for each quarter of a cell
CORE_HALF_HEIGHT = 0.25  # in text heights
CORE_TRIM = 0.25  # how far the core stops short of a line's end, in text heights


class LocatorChannels(NamedTuple):
    core: slice
    log_height: int
    cos_double: int  # of twice the line's angle, because a line has no front
    sin_double: int


class Verdicts[Each](NamedTuple):
    """What the inspector says of each column, as logits."""

    text: Each
    body: Each  # within a character, not between two
    space: Each  # between words
    right_to_left: Each


def _require(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}")


def _try(network: Network, name: str, height: int, width: int) -> None:
    try:
        answer = network.run(np.zeros((height, width, 3), np.uint8))
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise ModelError(f"the model is damaged: its {name} network does not run") from error
    expected = (height // network.cell, width // network.cell, padded_channels(len(network.channels)))
    if answer.shape != expected or answer.dtype != np.uint8:
        raise ModelError(f"the model is damaged: its {name} network is not the one that it describes")


@dataclass(frozen=True, eq=False)
class Locator(Network):
    """Heights are in pixels as the network sees them."""

    usual_pixels: float  # a larger image is shrunk towards this many
    smallest_scale: float  # and no further, so that small text stays legible
    smallest_text: float  # where much of the text is less tall, the image is enlarged and searched again
    tallest_text: float  # that one look can see whole; each next look is a quarter of the size
    shortest_coarse_text: float  # below this, a coarse look adds nothing to the one before
    reference_height: float  # at which `log_height` is 0
    geometry_gain: float  # stretches height and direction over the 8-bit range that they share with the logits
    longest_gap: float  # in text heights: a core is followed over it
    widest_join: float  # and level bands are joined over this, if it is above 0

    def __post_init__(self) -> None:
        super().__post_init__()
        _require("the locator's cell", self.cell, LOCATOR_CELL, LOCATOR_CELL)
        _require("usual_pixels", self.usual_pixels, 1e4, 1e9)
        _require("smallest_scale", self.smallest_scale, 0.25, 1)
        _require("smallest_text", self.smallest_text, 0, 32)
        _require("tallest_text", self.tallest_text, 64, 1024)
        _require("shortest_coarse_text", self.shortest_coarse_text, 0, self.tallest_text)
        _require("reference_height", self.reference_height, 4, 256)
        _require("geometry_gain", self.geometry_gain, 1, 8)
        _require("longest_gap", self.longest_gap, 0, 2)
        _require("widest_join", self.widest_join, 0, 4)
        _ = self.where

    @cached_property
    def where(self) -> LocatorChannels:
        core = self.find("core", (LOCATOR_CELL // CORE_STRIDE) ** 2, together=True)
        return LocatorChannels(core, *(self.find(name).start for name in LocatorChannels._fields[1:]))

    @cached_property
    def heights(self) -> np.ndarray:
        """(256,) the text height that each byte of `log_height` stands for."""
        return self.reference_height * np.exp(VALUE / self.geometry_gain)

    @property
    def geometry_offsets(self) -> tuple[float, float, float]:
        """The log of the height, the cosine and the sine are these, plus their channels' values over the gain."""
        return math.log(self.reference_height), 0.0, 0.0

    def first_scale(self, height: int, width: int) -> float:
        return min(max(math.sqrt(self.usual_pixels / (height * width)), self.smallest_scale), 1.0)

    def check(self) -> None:
        _try(self, "locator", self.multiple, 2 * self.multiple)


@dataclass(frozen=True, eq=False)
class Inspector(Network):
    strip_rows: int
    band_rows: int  # how many of those the band fills
    verdict_row: int  # the row of cells that holds the verdicts

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(type(it) is int for it in (self.strip_rows, self.band_rows, self.verdict_row)):
            raise ValueError("the inspector's rows must be whole numbers")
        if self.cell not in (2, 4, 8) or self.multiple % 4:
            raise ValueError("the inspector's strides do not fit its strips")
        _require("strip_rows", self.strip_rows, 16, 128)
        _require("band_rows", self.band_rows, 8, self.strip_rows - 2)
        _require("verdict_row", self.verdict_row, 0, self.strip_rows // self.cell - 1)
        _ = self.ink, self.verdicts

    @cached_property
    def ink(self) -> slice:
        return self.find("ink", self.cell**2, together=True)

    @cached_property
    def verdicts(self) -> Verdicts[slice]:
        return Verdicts(*(self.find(name, self.cell) for name in Verdicts._fields))

    def check(self) -> None:
        _try(self, "inspector", self.strip_rows, 2 * self.multiple)
