"""What the two networks of the mask should answer, and what each mistake costs."""

import cv2
import numpy as np
import torch
from torch.nn import functional

from training.network import Network

RIM = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))  # pixels that an edge covers only in part
_VISIBLE = 3  # levels of change that show on a plain ground
_RIPPLED = 0.7  # levels of mean change that show as a patch of grain
_FREE_MARGIN = 3.2  # px round text on a plain ground, where a wider hole costs nothing and takes in ripples
_MARGIN_LOST = 1.6  # px for each level of the ground's roughness
_WEIGHT_UNIT = 32  # the byte for a weight of one


def _difference(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.maximum.reduce(cv2.split(cv2.absdiff(first, second))).astype(np.float32)


def _touch(image: np.ndarray, clean: np.ndarray, body: np.ndarray, zoom: float) -> tuple[np.ndarray, ...]:
    """The pixels to erase, how much the text has changed each, and the ground's roughness.

    A pixel should go if the text has changed it by more than a fill would miss it by, which the roughness tells.
    """
    change = _difference(image, clean)
    roughness = cv2.blur(_difference(clean, cv2.blur(clean, (5, 5))), (3, 3))
    distance = cv2.distanceTransform((body < 0.3).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    touched = (body > 0.1) | (distance <= (_FREE_MARGIN - _MARGIN_LOST * roughness) / zoom)
    touched |= cv2.medianBlur((change > _VISIBLE + 0.7 * cv2.blur(roughness, (5, 5))).view(np.uint8), 3).view(bool)
    ripples = cv2.blur(np.minimum(change, 4 * _VISIBLE) * (distance > 1.5), (5, 5))  # as compression leaves them
    return touched | (ripples > _RIPPLED + 1.2 * roughness), change, roughness


def _as_bytes(share: np.ndarray, missed: np.ndarray, spoilt: np.ndarray) -> np.ndarray:
    weight = share * missed + (1 - share) * spoilt
    return cv2.merge([cv2.convertScaleAbs(share, alpha=255), cv2.convertScaleAbs(weight, alpha=_WEIGHT_UNIT)])


def labels(image: np.ndarray, clean: np.ndarray, body: np.ndarray, zoom: float = 1) -> np.ndarray:
    """(height, width, 2) uint8: how much of each pixel is to be erased, and its weight in the loss.

    `body` is the coverage of the letters and their outline, from 0 to 1. The rim is left off, so that the edge stays
    true when the answer is enlarged. The network will see the picture at `zoom` times.
    """
    touched, change, roughness = _touch(image, clean, body, zoom)
    strongest = np.maximum(cv2.dilate(body, None), 0.25)  # a hairline counts in full
    share = np.maximum(cv2.erode(touched.view(np.uint8), RIM), np.minimum(1.15 * body / strongest, 1))
    return _as_bytes(share, 0.6 + np.minimum(change, 60) / 21, 0.6 + np.minimum(roughness, 25) / 12)


def edge_labels(image: np.ndarray, clean: np.ndarray, body: np.ndarray) -> np.ndarray:
    """Likewise at the picture's own size, rim and all. Ink that stays spreads into the fill, and so costs the most."""
    touched, change, roughness = _touch(image, clean, body, 1)
    touched |= cv2.dilate((body > 0.1).view(np.uint8), None).view(bool) & (change > _VISIBLE + 0.3 * roughness)
    return _as_bytes(
        touched.astype(np.float32), 1.2 + np.minimum(change, 60) / 12, 0.5 + np.minimum(roughness, 60) / 15
    )


def pixel_loss(network: Network, samples: np.ndarray) -> torch.Tensor:
    """For (batch, height, width, planes) bytes: the network's input, and then its labels."""
    batch = torch.from_numpy(samples)
    logits = functional.pixel_shuffle(network(batch[..., :-2].contiguous()), 2)[:, 0]
    return functional.binary_cross_entropy_with_logits(logits, batch[..., -2] / 255, batch[..., -1] / _WEIGHT_UNIT)
