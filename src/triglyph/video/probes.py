"""Tell whether a frame still shows a line, from a few thousand of its pixels.

A probe is a pixel of ink and a pixel of the ground or outline beside it. It is lost when the ink has changed and the
two no longer differ, so a background that moves behind the text loses none.
"""

from typing import NamedTuple

import cv2
import numpy as np

from triglyph.video.frames import Frame

_MOST_PROBES = 2000
_LEAST_CONTRAST = 24  # grey levels
_LEAST_STILL_SHARE = 0.6
_DIRECTIONS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
_INK_CHANGE, _CONTRAST_KEPT = 0.35, 0.25  # shares of the contrast
_GONE = 0.3  # more probes lost than this share, or fewer with contrast, and the line is gone
_LEAST_FLAW = 0.012  # of the probes in a square of the line's height: less than a full stop


def _quantile(levels: np.ndarray, share: float) -> float:
    """For 16-bit values, a sort is several times faster than NumPy's quantiles."""
    return float(np.sort(levels, kind="stable")[int(share * len(levels))])


class Loss(NamedTuple):
    """Flags for each probe."""

    has_contrast: np.ndarray
    is_lost: np.ndarray

    @property
    def share(self) -> float:
        return np.count_nonzero(self.is_lost) / len(self.is_lost)

    @property
    def is_gone(self) -> bool:
        share, contrasting = self.share, int(np.count_nonzero(self.has_contrast)) / len(self.is_lost)
        # White text that leaves a white ground changes little of its ink, but takes its outline with it.
        return share > _GONE or contrasting < _GONE or (share > 0.04 and contrasting < 0.55)


class Probes:
    """`points` is (2, probes, 2): x, y of the ink, then of the ground. `sign` is 1 for light text, -1 for dark."""

    def __init__(self, points: np.ndarray, sign: int, height: float, frame: Frame) -> None:
        self.points, self.sign, self.height = points, sign, height
        self._strides: tuple[int, ...] = ()
        self._last_sound = self._levels = self._read(frame)
        self._contrasts = sign * (self._levels[0] - self._levels[1])
        self.ink, self.contrast = _quantile(self._levels[0], 0.5), max(_quantile(self._contrasts, 0.5), 1)
        self.elongation = max(np.ptp(points[0, :, 0]), np.ptp(points[0, :, 1]), height) / height
        self._least_flaw = max(_LEAST_FLAW * points.shape[1] / self.elongation, 4)

    def _read(self, frame: Frame, shift: tuple[int, int] | None = None) -> np.ndarray:
        if shift:
            return frame.buffer.take(frame.offsets(self.points + shift), mode="clip").astype(np.int16)
        if self._strides != frame.luma.strides:
            self._strides, self._offsets = frame.luma.strides, frame.offsets(self.points)
        return frame.buffer.take(self._offsets, mode="clip").astype(np.int16)

    def loss(self, frame: Frame, shift: tuple[int, int] | None = None) -> Loss:
        return self._compare(self._read(frame, shift))

    def _compare(self, levels: np.ndarray) -> Loss:
        has_changed = np.abs(levels[0] - self._levels[0]) > int(_INK_CHANGE * self.contrast)
        has_contrast = self.sign * (levels[0] - levels[1]) * round(1 / _CONTRAST_KEPT) > self._contrasts
        return Loss(has_contrast, has_changed & ~has_contrast)

    def fault(self, frame: Frame) -> Loss | None:
        """The loss, if the line is gone or has a flaw. Most frames take the first way out."""
        levels = self._read(frame)
        if cv2.norm(levels[0], self._last_sound[0], cv2.NORM_INF) < 0.12 * self.contrast and (
            cv2.norm(levels[1], self._last_sound[1], cv2.NORM_L1) < 0.05 * self.contrast * levels.shape[1]
        ):
            return None
        loss = self._compare(levels)
        if loss.is_gone or len(self.flaws(loss)):
            return loss
        self._last_sound = levels
        return None

    def flaws(self, loss: Loss) -> np.ndarray:
        """(n, 2) x, y of the lost probes that lie close together, as those of a changed character do."""
        lost = self.points[0][loss.is_lost]
        if len(lost) < self._least_flaw:
            return lost[:0]
        place = ((lost - lost.min(axis=0)).sum(axis=1) * (4 / self.height)).astype(int)
        return lost[np.convolve(np.bincount(place), [1, 1, 1])[place + 1] >= self._least_flaw]

    def is_sudden(self, loss: Loss, one: Frame, other: Frame) -> bool:
        """Whether most of a loss came about between two neighbouring frames."""
        jumps = np.abs(self._read(one)[0] - self._read(other)[0])[loss.is_lost]
        return 2 * int(np.count_nonzero(jumps > 0.4 * self.contrast)) > len(jumps)

    def is_throughout(self, loss: Loss) -> bool:
        """Whether a loss touches both halves of the line, as that from something passing in front does not."""
        x = self.points[0, :, 0]
        lost_left = int(np.count_nonzero(loss.is_lost & (x < x.mean())))
        return self.elongation < 1.5 or 0.15 < lost_left / max(int(loss.is_lost.sum()), 1) < 0.85

    def is_dimmed(self, frame: Frame) -> bool:
        """Whether nearly all the ink is off its level."""
        return _quantile(np.abs(self._read(frame)[0] - self._levels[0]), 0.2) > 0.1 * self.contrast

    def is_steady(self, one: Frame, other: Frame) -> bool:
        """Whether the ink is the same in two frames."""
        return float(np.abs(self._read(one)[0] - self._read(other)[0]).mean()) < 0.04 * self.contrast

    def sound_in(self, frame: Frame) -> "Probes":
        """Without those that a frame has lost, and with its levels as the standard."""
        kept = self.loss(frame).has_contrast
        return Probes(self.points[:, kept], self.sign, self.height, frame) if kept.sum() > _MOST_PROBES / 200 else self


def place_probes(ink: np.ndarray, height: float, frame: Frame, earlier: Frame) -> Probes | None:
    """Probes on a line's (n, 2) ink pixels, or None if it was not already there in the earlier frame."""
    if len(ink) < 12:
        return None
    ink = ink[:: -(-len(ink) // (2 * _MOST_PROBES))]
    reach = max(round(height / 16), 2)
    around = frame.offsets(reach * _DIRECTIONS) - frame.offsets(np.zeros(2, int))
    offsets = frame.offsets(ink)
    levels = frame.buffer[offsets].astype(np.int16)
    steps = levels - frame.buffer.take(offsets + around[:, None], mode="clip")
    sign = 1 if steps.sum() > 0 else -1
    contrasts = (sign * steps).max(axis=0)
    contrast = _quantile(contrasts, 0.7)
    if contrast < _LEAST_CONTRAST:
        return None
    # Soft edges mix with the background, and a mask may take in some of it: the ink proper is of one level.
    is_edge = contrasts > 0.5 * contrast
    chosen = np.flatnonzero(is_edge & (sign * levels > _quantile(sign * levels[is_edge], 0.5) - 0.15 * contrast))
    is_still = np.abs(earlier.buffer[earlier.offsets(ink[chosen])] - levels[chosen]) < 0.2 * contrast
    if is_still.mean() < _LEAST_STILL_SHARE or is_still.sum() < 8:
        return None
    chosen = chosen[is_still][:: -(-is_still.sum() // _MOST_PROBES)]
    ground = ink[chosen] + reach * _DIRECTIONS[(sign * steps[:, chosen]).argmax(axis=0)]
    probes = Probes(np.stack([ink[chosen], ground]), sign, height, frame)
    return None if probes.loss(earlier).is_gone else probes
