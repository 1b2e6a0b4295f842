"""Fill holes: smoothly at first, then with the edges that cross them, then with the texture round them."""

import cv2
import numpy as np

from triglyph.hiding.laplace import smooth_fill
from triglyph.hiding.rays import continued
from triglyph.hiding.texture import borrowed_detail
from triglyph.hiding.windows import windows

_CONTEXT = 48  # px round the holes, to look at and to borrow from
_TILE = 512  # px; bounds the memory of the rays
_DEEPEST = 14  # px from a hole's edge. Rays would streak further in, so that is filled at half the size
_SEAM = 6  # px between a hole's edge and such a core
_PLAIN = 1.0  # levels of local contrast that rounding alone gives a shaded ground


def inpaint(samples: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """A copy of an 8- or 16-bit image with its holes filled. With two or four channels, the last is alpha."""
    result, level = samples.copy(), np.float32(np.iinfo(samples.dtype).max / 255)
    for window, own in windows(holes, _CONTEXT):
        values = np.atleast_3d(samples[window] / level)
        has_alpha = values.shape[2] in (2, 4)
        if has_alpha:  # the colour of clear pixels must not bleed
            values[..., :-1] *= values[..., -1:] / 255
        colours = _filled(values, np.ascontiguousarray(holes[window]), own)[own]
        if has_alpha:
            colours[:, :-1] *= 255 / np.maximum(colours[:, -1:], 1e-3)
        np.atleast_3d(result[window])[own] = np.rint(colours.clip(0, 255) * level)
    return result


def _smooth(values: np.ndarray, holes: np.ndarray) -> np.ndarray:
    return np.atleast_3d(smooth_fill(values.squeeze(2) if values.shape[2] == 1 else values, (~holes).view(np.uint8)))


def _near(mask: np.ndarray, reach: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool)


def _near_contrast(values: np.ndarray, holes: np.ndarray) -> np.ndarray:
    """Where an edge or some texture meets a hole. Elsewhere the smooth fill is exact."""
    contrast = np.maximum.reduce(cv2.split(cv2.absdiff(values, cv2.blur(values, (5, 5)))))
    return _near((contrast > _PLAIN) & _near(holes, 2), _DEEPEST)


def _filled_at_half_size(values: np.ndarray, holes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    height, width = holes.shape

    def halved(array: np.ndarray) -> np.ndarray:
        even = cv2.copyMakeBorder(array.astype(np.float32), 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        return cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA)

    known = halved(~holes)
    small = np.atleast_3d(halved(values * ~holes[..., None])) / np.maximum(known, 0.25)[..., None]
    small = _filled(small, known == 0, (known == 0) & (halved(_near(wanted, 2)) > 0))
    return np.atleast_3d(cv2.resize(small, None, None, 2, 2, cv2.INTER_CUBIC)[:height, :width])


def _filled(values: np.ndarray, holes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """(height, width, channels) float32 from 0 to 255. Holes that are not `wanted` are only filled smoothly."""
    if holes.all():
        return np.broadcast_to(np.median(values, axis=(0, 1)), values.shape)
    values, depth = _smooth(values, holes), cv2.distanceTransform(holes.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_3)
    if not (busy := wanted & _near_contrast(values, holes)).any():
        return values
    core = _near(wanted & (depth > _DEEPEST), _DEEPEST - _SEAM) & (depth > _SEAM)
    shallow = holes & ~core
    if core.any():
        values = _smooth(np.where(core[..., None], _filled_at_half_size(values, holes, core), values), shallow)
        busy |= wanted & core
    filled = values.copy()
    for window, own in windows(busy, _CONTEXT, _TILE):
        tile, crossed = values[window].copy(), own & shallow[window]
        tile[crossed] = continued(tile, shallow[window], crossed)
        filled[window][own] = tile[own] + borrowed_detail(tile, depth[window], own)
    return filled
