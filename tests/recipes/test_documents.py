"""The labels of drawn pages are exact."""

import cv2
import numpy as np
import pytest

from training.synthetic import documents
from triglyph.geometry.polygons import polygon_mask


@pytest.mark.parametrize("kind", documents.PARTS)
def test_all_ink_lies_in_a_line_and_every_line_holds_ink(kind, tmp_path):
    cv2.imwrite(str(tmp_path / "photo.png"), np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    inked = []
    for seed in range(8):
        canvas = documents.compose(kind, np.random.default_rng(seed), [tmp_path / "photo.png"])
        lines = [np.array(word["line_points"]) for word in canvas.regions if "line_points" in word]
        assert np.count_nonzero(canvas.mask[~polygon_mask(lines, canvas.mask.shape)]) <= 0.002 * np.count_nonzero(
            canvas.mask
        )
        inked += [canvas.mask[polygon_mask([line], canvas.mask.shape)].any() for line in lines]
    assert len(inked) > 20 and np.mean(inked) > 0.98
