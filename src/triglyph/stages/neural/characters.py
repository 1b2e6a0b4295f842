"""From located bands to candidate characters, with the evidence for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from triglyph.stages.components import Components
from triglyph.stages.neural.areas import LocatedBands
from triglyph.stages.neural.binarize import binarize
from triglyph.stages.neural.blobs import FAINTEST_BLOB
from triglyph.stages.neural.gathering import gather
from triglyph.stages.neural.networks import Inspector
from triglyph.stages.neural.slots import Slots, divide
from triglyph.stages.neural.strips import Strips, inspect, straighten

HOPELESS_TEXT = -2.5  # an area whose every character has a lower logit is not worth binarising
_INKLESS_REACH = 0.4  # of a character without ink, from the band's middle in its heights


class Evidence(NamedTuple):
    """A column for each feature that a model may name. The networks' answers are mean logits."""

    text: np.ndarray
    body: np.ndarray
    ink: np.ndarray
    space_after: np.ndarray  # the highest before the next character
    area_text: np.ndarray  # this and the rest are of the character's whole area
    area_right_to_left: np.ndarray
    core: np.ndarray
    log_seen_height: np.ndarray
    log_elongation: np.ndarray


class Extents(NamedTuple):
    """Parts of bands, in the terms of `Bands.point`."""

    first: np.ndarray  # along
    last: np.ndarray
    top: np.ndarray  # across
    bottom: np.ndarray


@dataclass(frozen=True, eq=False)
class Characters(Components):
    """In order along their areas."""

    evidence: Evidence
    extents: Extents

    @property
    def measured(self) -> Mapping[str, np.ndarray]:
        return self.evidence._asdict()


def _extents(areas: LocatedBands, strips: Strips, slots: Slots, tallies: np.ndarray) -> Extents:
    """Round each slot's ink, or its body if it has none."""
    area, has_ink = slots.area, tallies["pixels"] > 0
    half_pixel = 0.5 / areas.height[area]
    first = np.where(has_ink, tallies["first"] - half_pixel * strips.columns.band_rows, slots.body_start)
    last = np.where(has_ink, tallies["last"] + half_pixel * strips.columns.band_rows, slots.body_stop)
    return Extents(
        first=strips.in_rungs(area, first),
        last=strips.in_rungs(area, last),
        top=np.where(has_ink, tallies["top"] - half_pixel, -_INKLESS_REACH),
        bottom=np.where(has_ink, tallies["bottom"] + half_pixel, _INKLESS_REACH),
    )


def find_characters(image: np.ndarray, areas: LocatedBands, inspector: Inspector) -> Characters:
    strips = straighten(image, areas, inspector)
    verdicts, ink = inspect(strips, inspector)
    slots = divide(strips, verdicts)
    area, text = slots.area, slots.mean_of_bodies(verdicts.text)
    has_hope = np.bincount(area, text > HOPELESS_TEXT) > 0
    tallies, runs = gather(binarize(image, areas, strips, ink, has_hope), slots, ink.shape[1], inspector.band_rows)
    has_ink, pixels, counts = tallies["pixels"] > 0, np.maximum(tallies["pixels"], 1), np.bincount(area)
    first, last, top, bottom = extents = _extents(areas, strips, slots, tallies)
    corners = areas.point(area, np.stack([first, last, last, first]), np.stack([top, top, bottom, bottom]))
    centroid = np.column_stack([tallies["x"], tallies["y"]]) / pixels[:, None]
    return Characters(
        area=area,
        layer=area,
        pixels=pixels,
        centre=np.where(has_ink[:, None], centroid, (corners[0] + corners[2]) / 2),
        corners=corners.transpose(1, 0, 2),
        width=(last - first) * (areas.length / areas.last_rung)[area],
        height=(bottom - top) * areas.height[area],
        runs=runs,
        members=np.repeat(np.arange(len(area)), 2).reshape(-1, 2),
        extents=extents,
        evidence=Evidence(
            text=text,
            body=slots.mean_of_bodies(verdicts.body),
            ink=np.where(has_ink, tallies["logit"] / pixels, FAINTEST_BLOB),
            space_after=slots.peak_after_bodies(verdicts.space),
            area_text=(np.bincount(area, text) / counts)[area],
            area_right_to_left=(np.bincount(area, slots.mean_of_bodies(verdicts.right_to_left)) / counts)[area],
            core=np.log(areas.chance / (1 - areas.chance))[area],
            log_seen_height=np.log(areas.seen_height)[area],
            log_elongation=np.log(areas.length / areas.height)[area],
        ),
    )
