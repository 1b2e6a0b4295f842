"""Keep and draw the images with the most wrong characters."""

from bisect import insort
from collections.abc import Collection
from pathlib import Path

import cv2
import numpy as np
import shapely

from triglyph.evaluation.characters import CharacterTargets
from triglyph.evaluation.sets import ScoredImage
from triglyph.formats import written
from triglyph.formats.images import read_image
from triglyph.formats.images.png import encode_png
from triglyph.formats.reads import check_not_read
from triglyph.overlay import LINE_COLOUR, draw_overlay
from triglyph.result import Result

LABEL_COLOUR, IGNORED_COLOUR, ERROR_COLOUR = (60, 220, 90), (170, 170, 170), (255, 40, 40)


def draw_errors(scored: ScoredImage) -> np.ndarray:
    """Labels in green or grey and detections in cyan. False detections and missed characters are red."""
    pixels, regions, prediction = read_image(scored.image.path), scored.image.regions, scored.prediction
    mask = prediction.mask
    if mask is None or mask.shape != pixels.shape[:2]:
        mask = np.zeros(pixels.shape[:2], bool)
    canvas, stroke = draw_overlay(Result((), mask, image=pixels)), max(1, round(max(mask.shape) / 600))
    targets = CharacterTargets(regions)
    _, found, is_false = targets.judge(prediction.polygons)
    outlines = [(region.points, IGNORED_COLOUR if region.ignore else LABEL_COLOUR) for region in regions]
    outlines += zip(prediction.polygons, [ERROR_COLOUR if false else LINE_COLOUR for false in is_false], strict=True)
    for polygon, colour in outlines:
        cv2.polylines(canvas, [np.floor(polygon).astype(np.int32)], True, colour, stroke, cv2.LINE_AA)
    for centre in shapely.get_coordinates(targets.points[~found]).astype(int).tolist():
        cv2.circle(canvas, centre, 2 * stroke, ERROR_COLOUR, cv2.FILLED, cv2.LINE_AA)
    return canvas


class WorstImages:
    def __init__(self, count: int) -> None:
        self._count = count
        self._kept: list[ScoredImage] = []

    def offer(self, scored: ScoredImage) -> None:
        if scored.scores.characters.errors:
            insort(self._kept, scored, key=lambda kept: -kept.scores.characters.errors)
            del self._kept[self._count :]

    def write(self, folder: Path, *, overwrite: bool = False, reads: Collection[Path] = ()) -> None:
        """The worst comes first by name. No picture replaces one of `reads`."""
        for rank, scored in enumerate(self._kept, 1):
            name = f"{rank:0{len(str(self._count))}}-{scored.image.path.stem}.errors.png"
            check_not_read(folder / name, reads)
            with written.recording(folder / name, overwrite=overwrite) as partial:
                partial.write_bytes(encode_png(draw_errors(scored)))
