"""Train the reader, and write its file. The run keeps its work in `--work`, and resumes from there."""

import argparse
import pickle
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch

from training.reader import calibration, export, real, sequences
from training.reader.descent import Descent, backward, batches
from training.reader.network import Network
from training.reader.samples import Supply
from triglyph.reading.reader import SHIPPED, Reader

_WARM_UP = 60  # steps, at every start: the optimisers' state is not kept
_SAVE_EVERY = 100  # steps


def _descend(network: Network, supply: Supply, steps: range, pace: float, checkpoint: Path) -> None:
    """The learning rate falls evenly, from `pace` times the usual at step 0 to nothing at the last."""
    descent, tally, start = Descent(network), Counter(), time.monotonic()
    for step, batch in zip(steps, batches(supply), strict=False):
        supply.repeat(backward(network, batch, tally))
        descent.step(pace * min((step - steps.start + 1) / _WARM_UP, 1) * (1.002 - step / steps[-1]))
        if step % _SAVE_EVERY == 0 or step == steps[-1]:
            torch.save((step, network.state_dict()), partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            sorts = sorted({sort for sort, _ in tally if tally[sort, "count"]})
            losses = " ".join(f"{sort} {tally[sort, 'loss'] / tally[sort, 'count']:.3f}" for sort in sorts)
            print(f"{step} {time.monotonic() - start:.0f}s {losses}", flush=True)
            tally.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds `train`")
    parser.add_argument("--work", type=Path, default=Path("build/reader"))
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--start", type=Path, metavar="FILE", help="a reader to train on from, such as the shipped one")
    parser.add_argument("--steps", type=int, default=36_000, help="of about 130 lines each")
    parser.add_argument("--pace", type=float, default=1.0, help="the first learning rate, against the usual")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    options.work.mkdir(parents=True, exist_ok=True)

    train, (kept, table, checkpoint) = (
        options.data / "train",
        (options.work / it for it in ("real.pickle", "sequences.npy", "network.pt")),
    )
    if not kept.exists():
        kept.write_bytes(pickle.dumps(real.gather(train)))
    if not table.exists():
        np.save(table, sequences.count(options.seed))
    network, done = export.read(options.start) if options.start else Network(), 0
    if checkpoint.exists():
        done, weights = torch.load(checkpoint)
        network.load_state_dict(weights)
    lines, photos = pickle.loads(kept.read_bytes()), real.grounds(train)
    supply = Supply(options.seed * 10**9 + done, lines, photos)
    _descend(network, supply, range(done + 1, options.steps + 1), options.pace, checkpoint)

    arrays = export.arrays_of(network, Supply(options.seed, lines, photos)) | {"sequences": np.load(table)}
    np.savez_compressed(draft := options.work / "uncalibrated.npz", **arrays, calibration=calibration.UNCALIBRATED)
    np.savez_compressed(options.output, **arrays, calibration=calibration.fit(Reader(draft), lines))


if __name__ == "__main__":
    main()
