"""Write level lines in one style, as a typesetter does: by baseline and width."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from training.synthetic.canvas import Canvas, Paint, Pose
from training.synthetic.fonts import TRAINING_FAMILIES, font_files
from training.synthetic.lettering import EM, Strip, set_line, word_width
from training.synthetic.phrases import pick, prose_word

Box = tuple[float, float, float, float]  # left, top, right, bottom
DOWNWARDS = np.array([[0.0, -1.0], [1.0, 0.0]])  # the frame of columns that follow each other leftwards


@dataclass(frozen=True)
class Pen:
    """Places are in its own frame, which `origin` and `frame` take to the picture."""

    canvas: Canvas
    script: str
    font: Path
    em: float  # px
    paint: Paint
    tracking: float = 0.0  # in ems
    space: float = 0.3
    stretch: float = 1.0
    weight: int = 0
    upright: bool = False
    origin: tuple[float, float] = (0.0, 0.0)
    frame: np.ndarray = field(default_factory=lambda: np.eye(2))

    @property
    def rng(self) -> np.random.Generator:
        return self.canvas.rng

    @property
    def scale(self) -> np.ndarray:
        return self.em / EM * np.array([self.stretch, 1])

    def in_style(self, style: str, script: str = "latin", **changes: object) -> Self:
        """With a font from the families of a script or a style."""
        font = pick(self.rng, font_files(pick(self.rng, TRAINING_FAMILIES[style])))
        return replace(self, script=script, font=font, **changes)

    def set(self, words: list[str]) -> Strip:
        style = {"tracking": self.tracking, "space": self.space, "weight": self.weight, "upright": self.upright}
        return set_line(words, self.font, self.script, **style)

    def width(self, strip: Strip) -> float:
        return strip.coverage.shape[1] * self.scale[0]

    def fill(self, width: float, first: tuple[str, ...] = (), widest_space: float = 0.0) -> Strip | None:
        """As many words as fit, after `first`. Spaces widen to fill the width, if they then stay under so many ems."""
        words, room = list(first), width / (self.scale[0] * EM)
        used = sum(self._advance(word) for word in words)
        while used + self._advance(word := prose_word(self.rng, self.script)) <= room + self.space:
            words, used = [*words, word], used + self._advance(word)
        if len(words) == len(first):
            return None
        space = self.space + (room + self.space - used) / max(len(words) - 1, 1)
        return replace(self, space=space if space < widest_space else self.space).set(words)

    def _advance(self, word: str) -> float:
        return word_width(word, self.font, self.script, self.tracking) + self.space + max(self.tracking, 0)

    def put(self, strip: Strip, x: float, baseline: float, align: float = 0.0, *, is_text: bool = True) -> None:
        """`align` is the share of the line that lies before x. What is not text is painted without a label."""
        size = strip.coverage.shape[::-1] * self.scale
        middle = np.array([x + (0.5 - align) * size[0], baseline - strip.baseline * self.scale[1] + size[1] / 2])
        pose = Pose(self.frame @ middle + self.origin, self.frame)
        if 0 <= pose.centre.min() <= pose.centre.max() < len(self.canvas.image):
            self.canvas.write(strip, pose, self.scale, self.paint, self.script if is_text else None)

    def rule(
        self, start: tuple[float, float], end: tuple[float, float], thickness: int = 1, strength: float = 1
    ) -> None:
        """`strength` takes the colour from the ground's, at 0, to the ink's."""
        image = self.canvas.image
        ends = np.rint(np.array([start, end]) @ self.frame.T + self.origin).astype(int)
        ground = image[tuple(ends[0, ::-1].clip(0, len(image) - 1))]
        cv2.line(image, *ends.tolist(), (ground + strength * (self.paint.colour - ground)).tolist(), thickness)
