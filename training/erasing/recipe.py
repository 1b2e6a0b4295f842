"""The command line of both recipes."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import torch


def run(description: str, train: Callable[[Path, Path, float], bytes], shipped: Path) -> None:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds `train`")
    parser.add_argument("--work", type=Path, default=Path("build/erasing"), help="for pictures and checkpoints")
    parser.add_argument("--effort", type=float, default=1, help="scales the number of steps")
    parser.add_argument("-o", "--output", type=Path, default=shipped)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    options.output.write_bytes(train(options.data, options.work, options.effort))
