import pytest

from triglyph.adaptation.choice import choose
from triglyph.evaluation import CharacterCounts


def images(*found):
    """Of a thousand characters each."""
    return [CharacterCounts(count, 1000, count, 1000) for count in found]


@pytest.mark.parametrize(
    ("before", "found", "chosen"),
    [
        (500, [900, 902, 904], 0),
        (500, [900, 800, 950], 2),
        (901, [900, 902, 800], 1),
        (901, [900, 0], None),
        (9, [9], None),
    ],
)
def test_the_choice_is_the_first_that_is_better_and_about_best(before, found, chosen):
    assert choose(images(before), [images(count) for count in found]) == chosen


def test_a_model_that_finds_nothing_is_never_chosen():
    assert (
        choose([CharacterCounts(0, 10, 0, 0)], [[CharacterCounts(0, 10, 0, 5)], [CharacterCounts(0, 10, 0, 0)]]) is None
    )


def test_a_model_that_knows_the_kind_is_not_given_up_for_one_lucky_image():
    before = images(990, 980, 990, 700, 990)
    lucky, steady = images(980, 970, 990, 1000, 980), images(1000, 990, 1000, 720, 1000)
    assert choose(before, [lucky]) is None
    assert choose(before, [lucky, steady]) == 1


def test_any_gain_counts_on_a_kind_that_is_new():
    assert choose(images(0, 0, 100), [images(0, 0, 900)]) == 0


def test_easy_images_set_aside_do_not_hide_that_a_kind_is_new():
    flawless, flawed = images(1000, 1000), images(1000, 990)
    assert choose(flawless, [flawed, flawless], elsewhere=images(1000, 300, 500, 900)) == 1
    assert choose(flawless, [flawless], elsewhere=images(1000, 950, 990, 900)) is None


def test_one_hard_image_set_aside_does_not_make_a_known_kind_new():
    assert choose(images(990, 600), [images(970, 640)], elsewhere=images(*[980] * 8)) is None
