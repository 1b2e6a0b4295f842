"""Fit the network that marks every pixel that text has touched. It takes about five minutes.

python -m training.halo --data DATA
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch

from training.network import Network, fit
from training.synthetic import backdrops
from training.synthetic.canvas import LUMA
from training.synthetic.fonts import TRAINING_FAMILIES, font_files
from training.synthetic.lettering import set_line
from training.synthetic.phrases import phrase, pick
from training.synthetic.scenes import SCRIPT_MIX
from triglyph.adaptation.export import to_onnx
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.formats.masks import INK, read_mask
from triglyph.hiding.footprint import NETWORK_FILE
from triglyph.runtime.layers import INPUT, Layer

LAYERS = (
    Layer("stem", INPUT, 3, 32, (4, 4), (2, 2)),
    Layer("into4", "stem", 32, 32, stride=(2, 2)),
    Layer("down4", "into4", 32, 32),
    Layer("into8", "down4", 32, 64, stride=(2, 2)),
    Layer("down8", "into8", 64, 64),
    Layer("up8", "down8", 64, 64),
    Layer("join4", "up8", 64, 32, (1, 1), padding=(0, 0), skip="down4"),
    Layer("up4", "join4", 32, 32),
    Layer("join2", "up4", 32, 32, (1, 1), padding=(0, 0), skip="stem"),
    Layer("up2", "join2", 32, 32),
    Layer("head", "up2", 32, 4, (1, 1), padding=(0, 0)),  # a logit for each pixel of a 2×2 cell
)
ROWS, COLUMNS, BATCH, STEPS = 56, 80, 16, 12_000
TOUCHED, UNKNOWN = 1, 2
FAINTEST = 0.05  # coverage that counts as a touch


def _lettering(rng: np.random.Generator) -> np.ndarray:
    """The coverage of a row of text between two others, with a font size of 64."""
    script = pick(rng, SCRIPT_MIX)
    font = pick(rng, font_files(pick(rng, TRAINING_FAMILIES[script])))
    style = {"tracking": pick(rng, [0, 0, 0.03, 0.2]), "space": 0.3, "weight": pick(rng, [0, 0, 0, 1])}
    row = set_line(phrase(rng, script, 8), font, script, upright=False, **style).coverage
    row = np.pad(row, ((int(rng.integers(8, 20)),) * 2, (30, 30)))
    return np.vstack(
        [np.roll(row, 99, axis=1) * (rng.random() < 0.2), row, np.roll(row, -70, axis=1) * (rng.random() < 0.2)]
    )


def _window(rng: np.random.Generator, centre: np.ndarray, scale: float) -> np.ndarray:
    angle = pick(rng, [0, 0, 0, 0, rng.normal(0, 8), rng.uniform(-90, 90)])
    warp = cv2.getRotationMatrix2D(centre.tolist(), angle, scale)
    warp[:, 2] += np.array([COLUMNS / 2, ROWS / 2]) - centre + rng.normal(0, 4, 2)
    return warp


def _ground(rng: np.random.Generator, photos: list[np.ndarray]) -> np.ndarray:
    if rng.random() < 0.75:
        photo, zoom = pick(rng, photos), rng.uniform(0.8, 1.7)
        rows, columns = round(ROWS / zoom), round(COLUMNS / zoom)
        top, left = rng.integers(len(photo) - rows), rng.integers(photo.shape[1] - columns)
        return cv2.resize(
            photo[top : top + rows, left : left + columns], (COLUMNS, ROWS), interpolation=cv2.INTER_CUBIC
        )
    ground = np.full((ROWS, COLUMNS, 3), backdrops.random_colour(rng), np.uint8)
    if rng.random() < 0.6:  # a button's edge, or a table's rules
        corners = rng.integers([(-90, -5), (60, ROWS - 12)], [(15, 12), (170, ROWS + 5)]).tolist()
        cv2.rectangle(ground, *corners, backdrops.random_colour(rng).tolist(), pick(rng, [-1, 1, 2]))
    return ground


def _apart(rng: np.random.Generator, other: np.ndarray, contrast: float) -> np.ndarray:
    while abs(((colour := backdrops.random_colour(rng)) - other) @ LUMA) < contrast:
        pass
    return colour


def _drawn(rng: np.random.Generator, letterings: list[np.ndarray], photos: list[np.ndarray]) -> tuple[np.ndarray, ...]:
    coverage, em = pick(rng, letterings), rng.uniform(17, 42)
    warp = _window(rng, np.array([rng.uniform(0.1, 0.9), 0.5]) * coverage.shape[::-1], 2 * em / 64)
    letters = body = cv2.warpAffine(coverage, warp + [[0, 0, COLUMNS / 2], [0, 0, ROWS / 2]], (2 * COLUMNS, 2 * ROWS))
    image = _ground(rng, photos).astype(np.float32)
    behind = np.array(cv2.mean(image[ROWS // 3 : -ROWS // 3])[:3])
    layers = [(letters, _apart(rng, behind, 60))]
    if rng.random() < 0.4:
        reach, colour = 2 * max(round(2 * em * rng.uniform(0.025, 0.1)), 1) + 1, backdrops.random_colour(rng)
        body = cv2.dilate(letters, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
        layers = [(body, _apart(rng, colour, 80)), (letters, colour)]
    if rng.random() < 0.4:
        shift = np.array([[1, 0, rng.uniform(-0.14, 0.22) * em], [0, 1, rng.uniform(-0.04, 0.22) * em]])
        shadow = cv2.GaussianBlur(cv2.warpAffine(body, shift, body.shape[::-1]), (0, 0), rng.uniform(0.01, 0.1) * em)
        colour = np.zeros(3) if rng.random() < 0.85 else backdrops.random_colour(rng)
        layers.insert(0, (shadow * np.float32(rng.uniform(0.5, 1)), colour))
    softness, touched = (
        pick(rng, [0.3, 0.3, rng.uniform(0.3, 0.9), rng.uniform(0.5, 1.4)]),
        np.zeros((ROWS, COLUMNS), bool),
    )
    for layer, colour in layers:
        alpha = cv2.resize(layer, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
        alpha = cv2.GaussianBlur(alpha, (0, 0), softness)
        image += (colour.astype(np.float32) - image) * alpha[..., None]
        touched |= alpha > FAINTEST
    pixels = image.astype(np.uint8)
    if rng.random() < 0.3:
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1], 1)
    return pixels, touched.view(np.uint8)


def _photographed(folder: Path, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Real strokes. Their labels do not say how far the soft edge goes."""
    for item in read_set(folder):
        image, mask = read_image(item.path), read_mask(item.mask_path)
        for region in [region for region in item.regions if not region.ignore][:6] * 2:
            low, high = region.points.min(axis=0), region.points.max(axis=0)
            if (scale := rng.uniform(18, 32) / (high - low).min()) > 1.5:
                continue
            small, labels = (
                cv2.resize(a, None, None, scale, scale, cv2.INTER_AREA) for a in (image, (mask == INK) * np.uint8(255))
            )
            warp = _window(rng, scale * (low + (high - low) * (rng.random(), 0.5)), 1)
            pixels, ink = (
                cv2.warpAffine(a, warp, (COLUMNS, ROWS), borderMode=cv2.BORDER_REPLICATE) for a in (small, labels)
            )
            distance = cv2.distanceTransform((ink < 100).view(np.uint8), cv2.DIST_L2, 5)
            yield pixels, np.select([distance <= 1.1, distance <= 3], [TOUCHED, UNKNOWN]).astype(np.uint8)


def train(data: Path, checkpoint: Path, steps: int = STEPS) -> None:
    rng = np.random.default_rng(0)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    photos = [read_image(item.path) for item in read_set(data / "train" / "textless")]
    letterings, real = [_lettering(rng) for _ in range(900)], list(_photographed(data / "train" / "strokes", rng))

    def batch(rng: np.random.Generator) -> list[np.ndarray]:
        samples = [_drawn(rng, letterings, photos) for _ in range(BATCH - 2)] + [pick(rng, real) for _ in range(2)]
        return [np.stack(column) for column in zip(*samples, strict=True)]

    def loss(rng: np.random.Generator) -> torch.Tensor:
        pixels, labels = map(torch.from_numpy, batch(rng))
        logits = torch.nn.functional.pixel_shuffle(network(pixels), 2)[:, 0]
        weight = (labels != UNKNOWN).float()
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, (labels == TOUCHED).float(), weight)

    network = Network(LAYERS)
    fit(network, loss, steps, checkpoint, seed=0)
    samples = [picture for _ in range(8) for picture in batch(rng)[0]]
    NETWORK_FILE.write_bytes(to_onnx(LAYERS, network.folded_weights(), samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds `train`")
    with tempfile.TemporaryDirectory() as folder:
        train(parser.parse_args().data, Path(folder, "halo.pt"))


if __name__ == "__main__":
    main()
