"""Labelled images, as training and evaluation see them whatever file they came from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True, eq=False)
class Region:
    """A word or a line. `text` is empty when its content was not recorded."""

    points: np.ndarray  # (n, 2) float x, y; either winding
    text: str = ""
    ignore: bool = False


@dataclass(frozen=True, eq=False)
class LabelledImage:
    """An image without regions holds no text."""

    path: Path
    regions: tuple[Region, ...]
    mask_path: Path | None = None  # 255 on ink, 128 where unknown
