import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.stages.neural.made_up import painted, runs_of
from triglyph.stages.neural.blobs import find_blobs
from triglyph.stages.neural.gathering import gather
from triglyph.stages.neural.slots import Slots

SLOTS = Slots(np.zeros(2, int), np.array([12, 24]), np.array([18, 30]), np.array([9.0, 21]), np.array([21.0, 33]))


def owners(ink):
    """1 + the slot that each pixel went to."""
    tallies, (*runs, owner) = gather(runs_of(ink), SLOTS, ink.shape[1], 16)
    picture = painted(runs, ink.shape, owner + 1)
    assert tallies["pixels"].tolist() == [(picture == 1).sum(), (picture == 2).sum()]
    return picture


@given(st.integers(0, 1000), st.floats(0, 1))
def test_blobs_are_the_eight_connected_components(seed, density):
    ink = np.random.default_rng(seed).random((24, 40)) < density
    runs = runs_of(ink)
    blob_of, blobs = find_blobs(runs)
    count, labels = cv2.connectedComponents(ink.view(np.uint8))
    theirs = labels[runs["row"], runs["start"]]
    assert len(blobs) == count - 1 == len(set(zip(blob_of, theirs, strict=True)))
    assert np.array_equal(blobs["pixels"][blob_of], np.bincount(labels.ravel())[theirs])


def test_a_dot_joins_its_stem_and_a_leaning_letter_stays_whole():
    ink = np.zeros((24, 40), bool)
    ink[5:7, 14:16] = ink[9:19, 14:16] = ink[6:19, 19:30] = True
    assert np.array_equal(owners(ink), ink * np.where(np.arange(40) < 18, 1, 2))


def test_letters_that_touch_are_cut_between_their_slots():
    ink = np.zeros((24, 40), bool)
    ink[8:18, 11:31] = True
    assert np.array_equal(owners(ink), ink * np.where(np.arange(40) < 21, 1, 2))


def test_ink_of_the_next_row_and_beyond_the_slots_is_left_out():
    ink = np.zeros((24, 40), bool)
    ink[:2, 12:18] = ink[8:18, 1:5] = True
    assert not owners(ink).any()
