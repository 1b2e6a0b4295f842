"""Rebuild the default model: `python -m training.default --data DATA`.

It takes about four hours of one core, and 10 GB. Each step keeps its product in the work folder, so running it
again goes on from where it stopped.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from training import drawing, inspector, locator, scorers, sources, teacher
from training.designs import INSPECTOR, LOCATOR
from triglyph.adaptation.export import to_onnx
from triglyph.model import load_model
from triglyph.presets import NeuralPreset
from triglyph.stages.neural.networks import Inspector, Locator

INSPECTOR_STEPS = 84_000
# The inspector learns from the locator after so many of its steps. The young one makes many more mistakes.
LOCATOR_AGES = (30_000, 67_200)
CALIBRATION_BATCHES = 8


def prepare_pictures(data: Path, work: Path, share: float, seed: int) -> None:
    for name in sources.TAUGHT_SETS:
        if not (boxes := work / f"teacher/{name}.json").exists():
            teacher.label_set(data / name, boxes)
    drawing.draw_sets(data, work, share, seed)


def build_locators(data: Path, work: Path, steps: int, seed: int, start: Locator | None) -> list[Locator]:
    """The locator at each of `LOCATOR_AGES`, and finished."""
    stops = {work / f"locator-{age}.onnx": round(age * steps / locator.STEPS) for age in LOCATOR_AGES}
    stops[work / "locator.onnx"] = steps
    examples = {}
    for path, stop in stops.items():
        if not path.exists():
            examples = examples or locator.load_examples(data, work)
            network, rng = locator.fit_locator(examples, work, steps, stop, seed, start), np.random.default_rng(seed)
            crops = [np.hstack(locator.draw_batch(rng, examples)[0]) for _ in range(CALIBRATION_BATCHES)]
            path.write_bytes(to_onnx(LOCATOR.layers, network.folded_weights(), crops))
    return [replace(LOCATOR, graph=path.read_bytes()) for path in stops]


def build_inspector(
    data: Path, work: Path, locators: list[Locator], steps: int, seed: int, start: Inspector | None
) -> Inspector:
    if not (path := work / "inspector.onnx").exists():
        atlases = inspector.gather_strips(data, work, locators, seed)
        network, rng = inspector.fit_inspector(atlases, work, steps, seed, start), np.random.default_rng(seed)
        strips = [np.hstack(inspector.draw_batch(rng, atlases)[0]) for _ in range(CALIBRATION_BATCHES)]
        path.write_bytes(to_onnx(INSPECTOR.layers, network.folded_weights(), strips))
    return replace(INSPECTOR, graph=path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds `train`")
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("-o", "--output", type=Path, default=Path("src/triglyph/models/default.triglyph"))
    parser.add_argument("--effort", type=float, default=1.0, help="scales the networks' training steps")
    parser.add_argument("--drawing", type=float, default=1.0, help="scales the number of synthetic pictures")
    parser.add_argument("--start", type=load_model, help="a model with the same layers, to go on from its weights")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    data, work, seed = arguments.data / "train", arguments.work, arguments.seed
    start = arguments.start and arguments.start.preset
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    prepare_pictures(data, work, arguments.drawing, seed)
    *young, finished = build_locators(
        data, work, round(arguments.effort * locator.STEPS), seed, start and start.locator
    )
    steps = round(arguments.effort * INSPECTOR_STEPS)
    preset = NeuralPreset(finished, build_inspector(data, work, young, steps, seed, start and start.inspector))
    scorers.fit_model(scorers.gather_samples(data, work, preset), preset, seed=seed).save(arguments.output)


if __name__ == "__main__":
    main()
