"""Fit the network that tells when the bundled recogniser cannot read a line. It takes about three minutes.

python -m training.doubt --data ../shared/data
"""

import argparse
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import torch

import triglyph
from training.synthetic.translations import draw_line, looks_latin
from triglyph.evaluation.shapes import shared_area, to_shapes
from triglyph.formats.labels import read_set
from triglyph.geometry.bands import Band
from triglyph.reading.doubt import CONTEXT, WEIGHTS, evidence
from triglyph.reading.network import PaddleReader, bundled_model

READABLE = {"latin": 2200, "chinese": 600, "japanese": 300}
UNREADABLE = {"cyrillic": 2200, "korean": 700, "arabic": 450, "devanagari": 450, "hebrew": 200, "thai": 200}
EVERY = {"scene": 1, "strokes": 2, "curved": 5, "web": 2, "forms": 8, "bilingual": 2}  # of the training images
RANK, HIDDEN, EPOCHS, BATCH = 120, 48, 14, 64

Sample = tuple[np.ndarray, bool]  # the evidence, and whether the line is unreadable


def _read(network: PaddleReader, strip: np.ndarray) -> tuple[np.ndarray, str, float]:
    answer = network.run(strip)
    symbol = answer.argmax(axis=1)
    kept = (symbol > 0) & (np.diff(symbol, prepend=0) != 0)
    text = "".join(network.symbols[index] for index in symbol[kept])
    return evidence(answer), text, float(answer[kept].max(axis=1).sum() / max(kept.sum(), 1))


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, *("".join(text.casefold().split()) for text in (first, second))).ratio()


def _with_its_turn(network: PaddleReader, strip: np.ndarray, text: str) -> Iterator[Sample]:
    seen, turned_text, _ = _read(network, strip[::-1, ::-1])
    if len(text) > 3 and _likeness(turned_text, text) < 0.9:
        yield seen, True


def drawn_samples(network: PaddleReader, photos: list[Path], rng: np.random.Generator) -> Iterator[Sample]:
    for script, count in (READABLE | UNREADABLE).items():
        for _ in range(count):
            image, polygon, text = draw_line(rng, script, photos, unseen=False)
            if script == "cyrillic" and looks_latin(text):
                continue
            band = Band(polygon)
            polygon = band.widened(*band.height * rng.uniform(0.05, (0.4, 0.3))) + rng.normal(
                0, band.height / 30, (4, 2)
            )
            strip = triglyph.crop_line(image, polygon, height=network.rows)
            yield _read(network, strip)[0], script in UNREADABLE
            if rng.random() < 0.15:
                yield from _with_its_turn(network, strip, text)


def real_samples(network: PaddleReader, train: Path, rng: np.random.Generator) -> Iterator[Sample]:
    """Found lines that read much as labelled or, where the labels hold no text, with confidence."""
    for name, every in EVERY.items():
        for image in read_set(train / name)[::every]:
            result, regions = triglyph.detect(image.path), [region for region in image.regions if not region.ignore]
            shapes = to_shapes(region.points for region in regions)
            for line, outline in zip(result.lines, to_shapes(line.polygon for line in result.lines), strict=True):
                held = [r for r, s in zip(regions, shapes, strict=True) if shared_area(s, outline) > 0.4 * s.area]
                if not held:
                    continue
                strip = triglyph.crop_line(result.image, line, height=network.rows)
                seen, text, confidence = _read(network, strip)
                label = "".join(region.text for region in sorted(held, key=lambda region: region.points[:, 0].min()))
                if _likeness(text, label) > 0.75 if label else confidence > 0.9:
                    yield seen, False
                    if rng.random() < 0.2:
                        yield from _with_its_turn(network, strip, text)


def fit(samples: list[Sample]) -> dict[str, np.ndarray]:
    """Only lines are labelled, so the loss is on the mean of their steps' odds, as in `doubt`."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    steps = np.concatenate([seen for seen, _ in samples])
    mean, (variances, axes) = steps.mean(axis=0), np.linalg.eigh(np.cov(steps.T))
    whitening = (axes[:, -RANK:] / np.sqrt(variances[-RANK:])).astype(np.float32)
    samples = sorted(samples, key=lambda sample: len(sample[0]))
    batches = []
    for first in range(0, len(samples), BATCH):
        lines, labels = zip(*samples[first : first + BATCH], strict=True)
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor((seen - mean) @ whitening) for seen in lines], True)
        batches.append((padded.transpose(1, 2), padded.any(dim=2)[:, None], torch.tensor(labels).float()))
    layers = torch.nn.ModuleDict()
    layers["hidden"] = torch.nn.Conv1d(RANK, HIDDEN, CONTEXT, padding="same")
    layers["output"] = torch.nn.Conv1d(HIDDEN, 1, CONTEXT, padding="same")
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=EPOCHS * len(batches))
    for _ in range(EPOCHS):
        for index in torch.randperm(len(batches)):
            seen, is_step, labels = batches[index]
            hidden = layers["hidden"](torch.dropout(seen, 0.15, True)).relu() * is_step
            logits = layers["output"](hidden).masked_fill(~is_step, -torch.inf)
            pooled = (logits.logsumexp(dim=2) - is_step.sum(dim=2).log())[:, 0]
            optimizer.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(pooled, labels).backward()
            optimizer.step()
            schedule.step()
    return {"mean": mean, "whitening": whitening} | {name: value.numpy() for name, value in layers.state_dict().items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    train, network, rng = parser.parse_args().data / "train", PaddleReader(bundled_model()), np.random.default_rng(0)
    photos = sorted((train / "textless" / "images").iterdir())
    samples = [*drawn_samples(network, photos, rng), *real_samples(network, train, rng)]
    np.savez_compressed(WEIGHTS, checksum=network.checksum, **fit(samples))


if __name__ == "__main__":
    main()
