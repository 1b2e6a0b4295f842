"""The rival, PP-OCRv6 tiny's detector, with RapidOCR's default thresholds and polygon output, on one thread.

Its pre- and post-processing are the shared folder's own (`tools/peer.py`), so that we cannot slow it by accident.
"""

import importlib
import sys
from pathlib import Path

import cv2
import numpy as np


class Rival:
    def __init__(self, data: Path, side: int = 640, engine: str = "onnxruntime") -> None:
        """`data` is the shared folder's `data`."""
        sys.path.append(str(data.parent / "tools"))
        self._peer = importlib.import_module("peer")
        cv2.setNumThreads(1)
        self.detect_bgr = self._peer.detector(side, engine)

    def detect(self, rgb: np.ndarray) -> list[np.ndarray]:
        return self.detect_bgr(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))

    def mask(self, rgb: np.ndarray, polygons: list[np.ndarray]) -> np.ndarray:
        """The mask that its users make: Otsu's threshold inside each polygon."""
        return self._peer.otsu_mask(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), polygons) > 0
