"""The erasing recipes from start to end, at a tiny scale."""

import numpy as np
import torch

from tests.recipes.test_default import data  # noqa: F401 (a fixture)
from training.erasing import edges, fill, mask
from triglyph.hiding import rays
from triglyph.runtime import sessions
from triglyph.runtime.answers import VALUE


def test_each_recipe_gives_a_network_and_the_same_one_when_resumed(data, tmp_path):  # noqa: F811
    for recipe in (mask, edges, fill):
        network = recipe.train(data, tmp_path, 0.002)
        answer = sessions.run(sessions.open_session(network), np.zeros((32, 48, recipe.LAYERS[0].inputs), np.uint8))
        assert answer.shape[:2] == (16, 24) and answer.shape[2] >= recipe.LAYERS[-1].outputs
        assert recipe.train(data, tmp_path, 0.002) == network


def test_training_blends_the_rays_as_erasing_does():
    rng = np.random.default_rng(0)
    values, holes = rng.uniform(0, 255, (32, 48, 3)).astype(np.float32), rng.random((32, 48)) < 0.6
    (rows, columns), places = np.nonzero(holes), np.flatnonzero(holes)
    answer = sessions.run(sessions.open_session(rays.NETWORK_FILE.read_bytes()), rays.guide(values, holes))
    ends, clues = rays.cast(rays.grey_of(values), holes, places)
    sharp = values.reshape(-1, 3)[np.column_stack([ends, places])]
    softening = (rays.softened(values) - values).reshape(-1, 3)[ends]
    cells = VALUE[answer[rows // 2, columns // 2, : rays.CHANNELS]]
    blended = fill.blend(*map(torch.from_numpy, (cells, clues, sharp, softening)))
    assert np.allclose(blended, rays.continued(values, holes, holes), atol=0.05)
