"""Tell when the bundled recogniser is looking at something that it cannot read.

Its confidence does not: it passes over letters that it lacks, or gives their Latin look-alikes, and is sure of both.
But its scores for the symbols that lost differ, and a small network, fitted by `training/doubt.py`, sees that.
"""

from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).parents[1] / "models" / "doubt.npz"
CONTEXT = 3  # steps that each layer sees
_WATCHED = np.r_[0:96, 96:18_709:240, 18_709]  # more than the 120 values from which the recogniser derives all scores


def evidence(probabilities: np.ndarray) -> np.ndarray:
    """From the recogniser's answer, a row for each step."""
    logs = np.log(probabilities[:, _WATCHED] + np.float32(1e-37))
    centred: np.ndarray = logs - logs.mean(axis=1, keepdims=True)
    return centred


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as file:
        return dict(file)


def is_fitted_to(checksum: int) -> bool:
    return int(_weights()["checksum"]) == checksum


def _convolve(steps: np.ndarray, layer: str) -> np.ndarray:
    padded, kernel = np.pad(steps, ((CONTEXT // 2,) * 2, (0, 0))), _weights()[f"{layer}.weight"]
    return _weights()[f"{layer}.bias"] + sum(padded[i : i + len(steps)] @ kernel[:, :, i].T for i in range(CONTEXT))


def doubt(probabilities: np.ndarray) -> float:
    """The chance that some of the line is in a script that the recogniser lacks, or upside down."""
    whitened = (evidence(probabilities) - _weights()["mean"]) @ _weights()["whitening"]
    logits = _convolve(np.maximum(_convolve(whitened, "hidden"), 0), "output")
    odds = np.exp(logits.clip(max=30)).mean()
    return float(odds / (1 + odds))
