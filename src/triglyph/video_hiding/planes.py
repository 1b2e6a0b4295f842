"""Edit a frame in its own YUV planes, so that what is not edited keeps its depth, colours and range."""

from typing import Any

import cv2
import numpy as np

from triglyph.video.frames import Frame, Turn
from triglyph.video.windows import Window, cut_out, sides

FULL_RANGE = 2  # FFmpeg's number for it
_LIMITED_BLACK, _NO_COLOUR = 16, 128


def as_stored(mask: np.ndarray, turn: Turn) -> np.ndarray:
    """A mask of the frame as displayed, turned back to fit its planes."""
    stored = np.empty(mask.shape[::-1] if turn.is_transposed else mask.shape, mask.dtype)
    turn(stored)[...] = mask
    return stored


def stored_window(window: Window, frame: Frame) -> Window:
    """Where a window of the frame as displayed lies in its planes."""
    (width, height), (left, top, right, bottom), turn = frame.size, window, frame.turn
    left, right = (left, right) if turn.step_x > 0 else (width - right, width - left)
    top, bottom = (top, bottom) if turn.step_y > 0 else (height - bottom, height - top)
    return (top, left, bottom, right) if turn.is_transposed else (left, top, right, bottom)


def on_colour_grid(window: Window, frame: Frame) -> Window:
    """A displayed window, widened so that in the planes it starts on an even pixel."""
    (width, height), (left, top, right, bottom), turn = frame.size, window, frame.turn
    left, right = (left - left % 2, right) if turn.step_x > 0 else (left, right + (width - right) % 2)
    top, bottom = (top - top % 2, bottom) if turn.step_y > 0 else (top, bottom + (height - bottom) % 2)
    return left, top, right, bottom


class Planes:
    """A planar YUV frame. Windows and masks are in its stored pixels, and values from 0 to 255 at any depth.

    A window's left and top must be even, so that it starts on a sample of colour.
    """

    def __init__(self, picture: Any) -> None:
        picture.make_writable()  # the decoder may still predict other frames from it
        self.picture, self.size = picture, (picture.width, picture.height)
        bits = picture.format.components[0].bits
        self._unit, kind = 1 << (bits - 8), np.uint8 if bits == 8 else np.dtype("<u2")
        self._planes = [np.frombuffer(it, kind).reshape(it.height, -1)[:, : it.width] for it in picture.planes]
        rows, columns = self._planes[1].shape
        self._steps = [(1, 1)] + 2 * [(-(-picture.width // columns), -(-picture.height // rows))]
        self.nbytes = sum(plane.nbytes for plane in self._planes)

    def _parts(self, window: Window) -> list[tuple[np.ndarray, int, int]]:
        """Each plane's samples in a window, and how many pixels one of them spans across and down."""
        left, top, right, bottom = window
        return [
            (cut_out(plane, (left // across, top // down, -(-right // across), -(-bottom // down))), across, down)
            for plane, (across, down) in zip(self._planes, self._steps, strict=True)
        ]

    def luma(self, window: Window) -> np.ndarray:
        """(height, width) uint8."""
        return cv2.convertScaleAbs(cut_out(self._planes[0], window), alpha=1 / self._unit)

    def read(self, window: Window) -> np.ndarray:
        """(height, width, 3) float32."""
        width, height = sides(window)
        full = [
            cv2.resize(part, None, None, across, down, cv2.INTER_NEAREST)[:height, :width]
            for part, across, down in self._parts(window)
        ]
        return cv2.merge(full) * np.float32(1 / self._unit)

    def write(self, window: Window, values: np.ndarray, mask: np.ndarray) -> None:
        for channel, (part, across, down) in zip(cv2.split(values), self._parts(window), strict=True):
            samples = np.rint(shrunk(channel, across, down) * self._unit).clip(0, 256 * self._unit - 1)
            np.copyto(part, samples, "unsafe", _touched(mask, across, down))

    def blacken(self, mask: np.ndarray) -> None:
        black = (0 if self.picture.color_range == FULL_RANGE else _LIMITED_BLACK, _NO_COLOUR, _NO_COLOUR)
        for level, (part, across, down) in zip(black, self._parts((0, 0, *self.size)), strict=True):
            np.copyto(part, level * self._unit, "unsafe", _touched(mask, across, down))


def shrunk(values: np.ndarray, across: int, down: int) -> np.ndarray:
    """The mean of each cell of so many pixels."""
    if across == down == 1:
        return values
    whole = cv2.copyMakeBorder(values, 0, -len(values) % down, 0, -values.shape[1] % across, cv2.BORDER_REPLICATE)
    return cv2.resize(whole, None, None, 1 / across, 1 / down, cv2.INTER_AREA)


def _touched(mask: np.ndarray, across: int, down: int) -> np.ndarray:
    """The samples that any true pixel has a share in."""
    return mask if across == down == 1 else shrunk(mask.view(np.uint8) * np.uint8(255), across, down) > 0
