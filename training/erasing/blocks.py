"""The shapes of letters: rows and columns of every script, weight and width, at twice the size of a picture."""

from typing import NamedTuple

import cv2
import numpy as np

from training.synthetic.fonts import TRAINING_FAMILIES, font_files
from training.synthetic.lettering import EM, set_line
from training.synthetic.phrases import phrase, pick, prose_word, speech
from training.synthetic.scenes import SCRIPT_MIX

FINENESS = 2  # a block's pixels to one of the picture's
_HEAVY = ("Bold", "Black", "Heavy", "Bebas")


class Block(NamedTuple):
    coverage: np.ndarray  # uint8
    to_picture: np.ndarray  # (2, 3): from -1..1 across and down the block's box to the picture's own pixels
    lines: np.ndarray  # (n, 4, 2) the box of each line in the picture, without the readings beside a column


def _row(rng: np.random.Generator) -> np.ndarray:
    script = pick(rng, [*SCRIPT_MIX, *["latin"] * 25])
    style = pick(rng, ["latin"] * 9 + ["comic", "cursive", "mono", "print"]) if script == "latin" else script
    files = font_files(pick(rng, TRAINING_FAMILIES[style]))
    heavy = [file for file in files if any(word in file.name for word in _HEAVY)]
    font = pick(rng, heavy if heavy and rng.random() < 0.45 else files)
    words = phrase(rng, script, 9)
    if script == "latin" and rng.random() < 0.4:
        words = [prose_word(rng, script) for _ in range(3)]
    tracking = pick(rng, [-0.03, 0, 0, 0, 0.04, 0.08, 0.2])
    return set_line(words, font, script, tracking=tracking, space=0.3, weight=0, upright=False).coverage


def _column(rng: np.random.Generator) -> np.ndarray:
    """A comic's column lying on its side, with the readings beside it."""
    font = pick(rng, font_files(pick(rng, TRAINING_FAMILIES["comic-japanese"])))

    def lying(text: str) -> np.ndarray:
        return set_line([text], font, "japanese", tracking=-0.03, space=0, weight=0, upright=True).coverage

    ending = pick(rng, ["", "", "", "", "………", "!!", "!?", "―――", "。"])
    column = lying(speech(rng, int(rng.integers(2, 6))) + ending)
    if rng.random() < 0.5:
        return column
    readings = cv2.resize(lying(speech(rng, 3)), None, None, 0.45, 0.45, cv2.INTER_AREA)[:, : column.shape[1]]
    room = column.shape[1] - readings.shape[1]
    left = rng.integers(room + 1)
    return np.vstack([np.pad(readings, ((0, 3), (left, room - left))), column])


class Blocks:
    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self._rows = [_row(rng) for _ in range(count)]
        self._columns = [_column(rng) for _ in range(count // 4)]

    def block(self, rng: np.random.Generator, shape: tuple[int, int], em: float, *, columns: bool = False) -> Block:
        """A few lines of about `em` pixels, about the middle of a picture of this shape."""
        lines = [pick(rng, self._columns if columns else self._rows) for _ in range(pick(rng, [1, 2, 2, 3, 3]))]
        if len(lines) > 1 and rng.random() < 0.15:
            lines[-1] = cv2.pyrDown(lines[-1])
        width, gap = max(line.shape[1] for line in lines), int(EM * rng.uniform(0.05, 0.5))
        sheet = np.zeros((sum(len(line) + gap for line in lines) - gap, width), np.uint8)
        top, alignment, boxes = 0, pick(rng, [0, 0.5]), []
        for line in lines:
            left = int(alignment * (width - line.shape[1]))
            sheet[top : top + len(line), left : left + line.shape[1]] = line
            right, bottom = left + line.shape[1], top + len(line)
            upper = max(top, bottom - EM) if columns else top
            boxes.append([(left, upper), (right, upper), (right, bottom), (left, bottom)])
            top = bottom + gap

        angle = np.pi / 2 if columns else pick(rng, [0] * 6 + [rng.normal(0, 0.15)] * 2 + [rng.uniform(-1.6, 1.6)])
        stretch = 1 if columns else pick(rng, [1, 1, 1, rng.uniform(0.55, 1), rng.uniform(0.7, 1.4)])
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        linear = turn @ [[stretch, -0.2 * (rng.random() < 0.06)], [0, 1]] * em / EM
        half = np.array(sheet.shape[::-1]) / 2
        place = rng.uniform((-0.95, -0.75), (0.95, 0.75))
        if columns and rng.random() < 0.4:  # an end, where the bubble comes close
            place[0] = np.sign(place[0])
        centre = np.array(shape[::-1]) / 2 + linear @ (half * place)
        warp = FINENESS * np.column_stack([linear, centre - linear @ half])
        if FINENESS * em < 0.7 * EM:
            sheet = cv2.GaussianBlur(sheet, (0, 0), 0.4 * EM / (FINENESS * em))
        coverage = cv2.warpAffine(sheet, warp, (FINENESS * shape[1], FINENESS * shape[0]))
        return Block(coverage, np.column_stack([linear * half, centre]), (boxes - half) @ linear.T + centre)
