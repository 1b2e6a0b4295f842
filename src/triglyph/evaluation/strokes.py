"""Scores of a stroke mask. The truth is a uint8 array with 255 on ink and 128 where it is unknown."""

import cv2
import numpy as np

from triglyph.evaluation.checks import checked_mask, checked_truth
from triglyph.evaluation.counts import Counts, Mean


def stroke_iou(truth: np.ndarray, mask: np.ndarray) -> Mean:
    """A mean over images, so that a few giant letters do not decide. An image without ink has no say."""
    ink, known = checked_truth(truth)
    mask = checked_mask(mask, ink.shape)
    if not ink.any():
        return Mean()
    return Mean(float(np.count_nonzero(mask & ink) / np.count_nonzero(ink | (mask & known))), 1)


def count_components(truth: np.ndarray, mask: np.ndarray) -> Counts:
    """The paper's P and R over 8-connected components. Two are the same one when their IoU is over a half."""
    ink, known = checked_truth(truth)
    mask = checked_mask(mask, ink.shape)
    _, labelled = cv2.connectedComponents(ink.view(np.uint8))
    count, detected = cv2.connectedComponents(mask.astype(np.uint8))
    labelled_areas = np.bincount(labelled[ink])
    detected_areas = np.bincount(detected[mask & known], minlength=count)
    both = ink & mask
    pairs, shared = np.unique(labelled[both].astype(np.int64) * count + detected[both], return_counts=True)
    ours, theirs = np.divmod(pairs, count)
    matched = theirs[2 * shared > labelled_areas[ours] + detected_areas[theirs] - shared]
    counted = detected_areas > np.bincount(detected[mask & ~known], minlength=count)
    counted[matched] = True
    return Counts(len(matched), int(np.count_nonzero(labelled_areas)), len(matched), int(counted.sum()))
