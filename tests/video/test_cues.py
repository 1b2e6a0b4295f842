"""Rendered clips with known cues, through the real detector."""

import itertools
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from tests.video.clips import RATE, SIZE, Caption, draw, panning, render, texture, write_clip
from triglyph import Detector, Recognizer, TriglyphError, find_cues

DETECTOR = Detector()


def spans(cues):
    return [(round(cue.start * RATE, 3), round(cue.end * RATE, 3)) for cue in cues]


def cues_of(path, **options):
    return list(find_cues(path, detector=DETECTOR, **options))


def in_turn(*texts, frames=9, first=4, **style):
    return [Caption(text, first + n * frames, first + (n + 1) * frames, **style) for n, text in enumerate(texts)]


CLIPS = {
    "gaps of any length": [Caption("Come closer", 3, 17), Caption("Come closer", 21, 30), Caption("Not yet", 41, 46)],
    "from the first frame to the last": [Caption("Good morning", 0, 21), Caption("See you later", 21, 55)],
    "one character differs": in_turn(
        "Meet me at gate 6", "Meet me at gate 8", "Meet me at gate 3", "Meet me at gate 5"
    ),
    "words come and go": in_turn("Wait here", "Oh, Wait here now", "Wait here", "Wait here?"),
    "each is nearly the last, shifted": in_turn("We all won today.", "He all won today.", "He all won today?"),
    "one character long": in_turn("Pick a letter", "K", "B", "4", height=0.09),
    "one of two rows stays": in_turn("I never said that\nYou only think so", "I never said that\nYou only dream so"),
    "top left, yellow": in_turn("Northern coast", "Three days later", place=(0.25, 0.12), colour="yellow"),
    "no outline": in_turn("Where are you going?", "Down to the river", outline=0),
}


@pytest.mark.parametrize("speed", [0, 4])
@pytest.mark.parametrize("name", CLIPS)
def test_times_are_exact_to_the_frame(tmp_path, name, speed):
    captions = CLIPS[name]
    cues = cues_of(render(tmp_path / "clip.mp4", captions, 55, panning(speed, cuts=(10, 22))))
    assert spans(cues) == [(caption.first, caption.stop) for caption in captions]


def test_cues_have_their_text_polygons_and_crop(tmp_path):
    captions = [Caption("Bonjour tout le monde\nHello everybody", 3, 20), Caption("Chapter two", 8, 28, (0.5, 0.1))]
    rows, title = cues_of(render(tmp_path / "clip.mp4", captions, 32), recognizer=Recognizer())
    assert spans([rows, title]) == [(3, 20), (8, 28)]
    assert (rows.text, title.text) == (captions[0].text, captions[1].text)
    assert title.lines[0].polygon.mean(axis=0) == pytest.approx((320, 38), abs=8)
    left, top, right, bottom = rows.box
    with av.open(tmp_path / "clip.mp4") as clip:
        shown = [frame.to_ndarray(format="rgb24")[top:bottom, left:right] for frame in clip.decode(video=0)][3:20]
    assert min(np.abs(rows.crop.astype(int) - picture).mean() for picture in shown) < 2


def test_a_variable_frame_rate_keeps_its_timestamps(tmp_path):
    lengths = np.random.default_rng(1).choice([17, 33, 50, 83], 40)
    lengths[22] = 2500  # a whole cue in one frame
    times = np.concatenate([[0], np.cumsum(lengths)]).tolist()
    captions = [Caption("First of all", 3, 12), Caption("And after that", 12, 22), Caption("A long pause", 22, 23)]
    cues = cues_of(render(tmp_path / "clip.mkv", captions, 40, times=times))
    assert [(cue.start, cue.end) for cue in cues] == [
        pytest.approx((times[caption.first] / 1000, times[caption.stop] / 1000)) for caption in captions
    ]


@pytest.mark.parametrize("fade", [3, 8])
def test_a_fade_gives_one_cue(tmp_path, fade):
    caption = Caption("Slowly now", 5, 45, place=(0.3, 0.3), fade=fade)
    [(first, stop)] = spans(cues_of(render(tmp_path / "clip.mp4", [caption], 52)))
    assert 5 <= first <= 10 and 40 <= stop <= 45


@pytest.mark.parametrize("colour", ["#0040ff", "red"])
def test_a_karaoke_wipe_gives_one_cue(tmp_path, colour):
    def wiped(number):
        plain, sung = (
            draw(panning(), [Caption("Row the boat ashore", 4, 44, colour=it)], number) for it in ("white", colour)
        )
        return np.hstack([sung[:, : 170 + 7 * number], plain[:, 170 + 7 * number :]])

    cues = cues_of(write_clip(tmp_path / "clip.mp4", map(wiped, range(48))), recognizer=Recognizer())
    assert (spans(cues), cues[0].text) == ([(4, 44)], "Row the boat ashore")


def test_a_popping_caption_starts_when_it_is_small(tmp_path):
    def popped(number):
        word, age = ("LOOK", "OVER", "THERE", "")[number // 12], number % 12
        zoom = cv2.getRotationMatrix2D((320, 180), 0, min(0.6 + 0.1 * age, 1))
        layers = (
            draw(lambda _, v=v: np.full((360, 640, 3), v, np.uint8), [Caption(word, 0, 36, (0.5, 0.5), 0.12)], number)
            for v in (0, 255)
        )
        dark, light = (cv2.warpAffine(it, zoom, SIZE, borderMode=cv2.BORDER_REPLICATE) for it in layers)
        return (dark + (light - dark.astype(float)) / 255 * panning()(number)).astype(np.uint8)

    found = spans(cues_of(write_clip(tmp_path / "clip.mp4", map(popped, range(40)))))
    assert found == [(pytest.approx(first, abs=1), first + 12) for first in (0, 12, 24)]


def test_a_line_that_is_typed_out_gives_one_cue(tmp_path):
    def typed(number):
        picture = draw(panning(), [Caption("Somewhere in the north", 4, 44)], number)
        return np.hstack([picture[:, : 160 + 14 * number], panning()(number)[:, 160 + 14 * number :]])

    [cue] = cues_of(write_clip(tmp_path / "clip.mp4", map(typed, range(48))), recognizer=Recognizer())
    assert (spans([cue]), cue.text) == ([(pytest.approx(4, abs=2), 44)], "Somewhere in the north")


def test_a_video_that_was_cropped_to_its_subtitles(tmp_path):
    captions = in_turn("Keep to the path", "It gets dark early", frames=14)
    bands = (draw(panning(cuts=(10,)), captions, number)[290:334] for number in range(36))
    assert spans(cues_of(write_clip(tmp_path / "clip.mp4", bands))) == [(4, 18), (18, 32)]


def test_neighbours_with_the_same_text_are_one_cue(tmp_path):
    blinking = [Caption("Hold the line", 3, 15), Caption("Hold the line", 16, 28)]
    assert spans(cues_of(render(tmp_path / "clip.mp4", blinking, 32))) == [(3, 28)]
    nudged = [Caption("Hold the line", 3, 15), Caption("Hold the line", 15, 28, (0.51, 0.87))]
    assert spans(cues_of(render(tmp_path / "clip.mp4", nudged, 32), recognizer=Recognizer())) == [(3, 28)]


@pytest.mark.parametrize("spoilt", range(2))
def test_the_text_is_the_best_of_several_frames(tmp_path, spoilt):
    class Slipping(Recognizer):
        calls = itertools.count()

        def read(self, result, image=None):
            read = super().read(result, image)
            slip = replace(read.lines[0], text="Mind the stop", confidence=0.85)
            return replace(read, lines=(slip,)) if next(self.calls) == spoilt else read

    clip = render(tmp_path / "clip.mp4", [Caption("Mind the step", 3, 28)], 32)
    assert [cue.text for cue in cues_of(clip, recognizer=Slipping())] == ["Mind the step"]


def test_white_text_on_a_white_drawing_keeps_its_times(tmp_path):
    drawing = np.full((*SIZE[::-1], 3), 255, np.uint8)
    drawing[:, np.arange(SIZE[0]) % 30 < 4] = 40
    clip = render(tmp_path / "clip.mp4", [Caption("Yes, of course", 8, 20, height=0.09)], 28, lambda _: drawing)
    assert spans(cues_of(clip)) == [(8, 20)]


def test_shortest_finds_a_flash(tmp_path):
    clip = render(tmp_path / "clip.mp4", [Caption("Look closely", 8, 10)], 20)
    assert spans(cues_of(clip, shortest=2 / RATE)) == [(8, 10)]


def street(x=0.0, y=0.0):
    """A shop sign in the middle of the frame, moved by x, y."""
    sign = Caption("FRESH BREAD", 0, 1, (0.25, 0.45), 0.09, outline=0)
    picture = draw(lambda _: cv2.rectangle(texture(7).copy(), (190, 130), (450, 195), (90, 20, 20), -1), [sign], 0)
    return cv2.warpAffine(picture, np.float32([[1, 0, x], [0, 1, y]]), SIZE, borderMode=cv2.BORDER_REPLICATE)


def blend(one, other, number):
    share = np.clip(min(number - 3, 47 - number) / 10, 0, 1)
    return cv2.addWeighted(one, share, other, 1 - share, 0)


SHOTS = {
    "hand-held": lambda n: street(3 * np.sin(n / 5), 2 * np.cos(n / 7)),
    "in jerks": lambda n: street(-45 * (n // 12)),
    "someone walks past": lambda n: cv2.rectangle(street(), (15 * n - 200, 60), (15 * n - 50, 360), (30, 40, 50), -1),
    "someone runs past": lambda n: cv2.rectangle(street(), (45 * n - 690, 60), (45 * n - 540, 360), (30, 40, 50), -1),
    "fades from black": lambda n: blend(street(), 0 * street(), n),
    "dissolves": lambda n: blend(street(), panning(0)(0), n),
}


@pytest.mark.parametrize("name", SHOTS)
def test_a_sign_that_comes_and_goes_with_the_scene_is_no_subtitle(tmp_path, name):
    cues = cues_of(
        render(tmp_path / "clip.mp4", [Caption("Are you hungry?", 20, 40)], 50, SHOTS[name]), everything=True
    )
    assert spans(cue for cue in cues if cue.is_subtitle) == [(20, 40)]
    assert len(cues) > 1


@pytest.mark.parametrize("speed", [0, 0.2, 3])
def test_a_logo_and_a_shop_sign_are_no_subtitles(tmp_path, speed):
    def background(number):
        if not 12 <= number < 48:
            return panning()(number)
        return street(-speed * max(number - 26, 0))

    captions = [Caption("CHANNEL", 0, 60, (0.87, 0.08), 0.06), Caption("Are you hungry?", 20, 40)]
    clip = render(tmp_path / "clip.mp4", captions, 60, background)
    assert spans(cues_of(clip)) == [(20, 40)]
    others = {cue.text for cue in cues_of(clip, everything=True, recognizer=Recognizer()) if not cue.is_subtitle}
    assert others >= {"CHANNEL", "FRESH BREAD"}


def test_a_sign_beside_a_black_bar_is_not_switched_by_a_cut(tmp_path):
    def letterboxed(number):
        picture = street(-130, 135) if 10 <= number < 30 else panning(0)(0).copy()
        picture[315:] = 0
        return picture

    cues = cues_of(render(tmp_path / "clip.mp4", [], 40, letterboxed), everything=True)
    assert [cue.is_subtitle for cue in cues] == [False]


def test_a_subtitle_may_come_and_go_with_cuts(tmp_path):
    clip = render(tmp_path / "clip.mp4", [Caption("Nobody moves", 10, 30)], 40, panning(0, cuts=(10, 30)))
    assert spans(cues_of(clip)) == [(10, 30)]


def test_a_region_narrows_the_search(tmp_path):
    clip = render(tmp_path / "clip.mp4", [Caption("Up above", 2, 12, (0.5, 0.1)), Caption("Down below", 5, 16)], 20)
    assert spans(cues_of(clip, region=(0, 0, 640, 100))) == [(2, 12)]
    assert spans(cues_of(clip, region=(0, 250, 9999, 9999))) == [(5, 16)]
    with pytest.raises(TriglyphError, match="no part of the 640×360 frame"):
        cues_of(clip, region=(700, 0, 800, 100))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_is_honoured(tmp_path, turns):
    [cue] = cues_of(render(tmp_path / "clip.mp4", [Caption("This way up", 3, 14, (0.3, 0.86))], 18, turns=turns))
    assert spans([cue]) == [(3, 14)]
    assert cue.lines[0].polygon.mean(axis=0) == pytest.approx((192, 312), abs=8)


def test_the_detector_rests_while_nothing_changes(tmp_path):
    class Counting(Detector):
        pixels = 0

        def detect(self, image, threshold=0.5):
            self.pixels += image.shape[0] * image.shape[1]
            return super().detect(image, threshold)

    detector, clip = Counting(), render(tmp_path / "clip.mp4", [Caption("Still here", 5, 95)], 100)
    assert spans(find_cues(clip, detector=detector)) == [(5, 95)]
    assert 0 < detector.pixels < SIZE[0] * SIZE[1]


def test_cues_come_while_the_video_is_decoded_and_a_lasting_logo_does_not_hold_them(tmp_path):
    captions = [Caption("CHANNEL", 0, 120, (0.87, 0.08)), *in_turn("One for you", "Two for me", frames=2)]
    clip, done = render(tmp_path / "clip.mkv", captions, 120, panning(0), times=range(0, 120_000, 1000)), []
    cues = find_cues(clip, detector=DETECTOR, progress=lambda seconds, total: done.append(seconds / total))
    assert (next(cues).start, next(cues).start) == (4, 6)
    assert 0 < done[-1] < 0.6
    assert not list(cues)


@pytest.mark.parametrize("size", [(2, 2), (16, 400), (642, 362)])
def test_noise_of_any_size_has_no_cues(tmp_path, size):
    pictures = np.random.default_rng(0).integers(0, 256, (2, *size[::-1], 3), np.uint8).repeat(6, axis=0)
    assert not cues_of(write_clip(tmp_path / "clip.mp4", pictures))


def test_a_line_that_is_found_in_part_and_then_in_pieces_is_looked_at_again(tmp_path):
    class Faltering(Detector):
        """At first it misses the start of a line, and then a stretch of its middle."""

        def detect(self, image, threshold=0.5):
            result = super().detect(image, threshold)
            if result.lines and (share := next(hidden, None)):
                left, _, right, _ = result.lines[0].box
                image = image.copy()
                image[:, int(left + share[0] * (right - left)) : int(left + share[1] * (right - left))] = 90
                return super().detect(image, threshold)
            return result

    clip = render(tmp_path / "clip.mp4", [Caption("The ferry leaves at seven every morning", 8, 45)], 50)
    hidden = iter([(0, 0.28), (0.52, 0.63)])
    (whole,), (cue,) = cues_of(clip), find_cues(clip, detector=Faltering(), everything=True)
    assert cue.box == pytest.approx(whole.box, abs=4)
