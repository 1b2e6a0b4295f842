"""Write drawn pictures as a labelled set."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from training.synthetic.canvas import Canvas

Composer = Callable[[np.random.Generator, Sequence[Path]], Canvas]  # from photos without text


def write_set(folder: Path, photos: Sequence[Path], seeds: range, compose: Composer) -> None:
    """A PaddleOCR set of words, with masks. `drawn.json` has the same words by image, each with its `line`, `script`
    and `characters`, and for the first of a line the `line_points`."""
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    drawn = {}
    for seed in seeds:
        rng = np.random.default_rng(seed)
        canvas = compose(rng, photos)
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 100))]
        cv2.imwrite(str(folder / f"images/{seed}.jpg"), cv2.cvtColor(canvas.image, cv2.COLOR_RGB2BGR), quality)
        cv2.imwrite(str(folder / f"masks/{seed}.png"), canvas.mask)
        drawn[f"images/{seed}.jpg"] = canvas.regions
    plain = {name: [{key: word[key] for key in ("transcription", "points")} for word in drawn[name]] for name in drawn}
    (folder / "Label.txt").write_text("".join(f"{name}\t{json.dumps(words)}\n" for name, words in plain.items()))
    (folder / "drawn.json").write_text(json.dumps(drawn))
