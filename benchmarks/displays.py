"""Seeded pictures of characters that are made of dots or of bars, with LabelMe labels."""

import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 640, 480
Picture = tuple[np.ndarray, list[np.ndarray]]  # float RGB, and a polygon for each line

# Five dots to a row and seven rows; each row is a digit in base 32.
DOTS = {
    **{"0": "ehjlphe", "1": "4c4444e", "2": "eh1248v", "3": "v2421he", "4": "26aiv22", "5": "vgu11he"},
    **{"6": "68guhhe", "7": "v124888", "8": "ehhehhe", "9": "ehhf12c", "B": "uhhuhhu", "E": "vgguggv"},
    **{"L": "ggggggv", "O": "ehhhhhe", "P": "uhhuggg", "T": "v444444", "X": "hha4ahh", "/": "01248g0"},
    **{":": "0cc0cc0", " ": "0000000"},
}
BARS = ("abcdef", "bc", "abged", "abgcd", "fgbc", "afgcd", "afgecd", "abc", "abcdefg", "abcdfg")
BAR_ENDS = {"a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2), "e": (0, 1, 0, 2)}
BAR_ENDS |= {"f": (0, 0, 0, 1), "g": (0, 1, 1, 1)}
CAPTIONS = ("Single phase meter", "230V 50Hz 10(60)A", "Serial 48213907", "Made to class B", "Total energy")


def _box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def _clouds(rng: np.random.Generator, across: int, down: int) -> np.ndarray:
    noise = rng.normal(size=(down, across)).astype(np.float32)
    return cv2.resize(noise, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)[..., None]


def _painted(image: np.ndarray, cover: np.ndarray, colour: np.ndarray) -> np.ndarray:
    return image + (colour - image) * (cover[..., None] / np.float32(255))


def _fill(cover: np.ndarray, polygon: np.ndarray, value: float) -> None:
    cv2.fillPoly(cover, [np.rint(16 * polygon).astype(np.int32)], value, cv2.LINE_AA, 4)


def _surface(rng: np.random.Generator, colour: np.ndarray) -> np.ndarray:
    """Grain, scratches, rivets and a grille, none of which is text."""
    image = colour + rng.uniform(2, 9) * _clouds(rng, int(rng.choice([12, 200])), 200) + 6 * _clouds(rng, 30, 20)
    marks = np.zeros((HEIGHT, WIDTH), np.uint8)
    for _ in range(rng.integers(2, 7)):
        start, stop, centre = rng.integers(0, (WIDTH, HEIGHT), (3, 2)).tolist()
        cv2.line(marks, start, stop, int(rng.integers(30, 90)), 1, cv2.LINE_AA)
        cv2.circle(marks, centre, int(rng.integers(2, 9)), int(rng.integers(60, 160)), -1, cv2.LINE_AA)
    left, top, step = rng.uniform(0, 450), rng.choice([8, HEIGHT - 40]), rng.uniform(7, 16)
    for slot in range(rng.integers(0, 14)):
        _fill(marks, _box(left + slot * step, top, left + (slot + rng.uniform(0.2, 0.6)) * step, top + 28), 170)
    return _painted(image, marks, colour * rng.choice([0.2, 1.5]))


def dot_matrix(rng: np.random.Generator) -> Picture:
    """Dates and batch codes, sprayed on card or metal in fine, uneven dots."""
    colour = rng.uniform(110, 215) * rng.uniform((0.95, 0.85, 0.65), 1.05)
    cover, polygons, pitch = np.zeros((HEIGHT, WIDTH), np.uint8), [], rng.uniform(4.5, 8.5)
    left, top, radius = rng.uniform(40, 110), rng.uniform(70, 180), pitch * rng.uniform(0.15, 0.24)
    for _ in range(rng.integers(1, 4)):
        a, b, c = rng.integers(1, 99, 3)
        text = rng.choice([f"EXP {a:02}/{b:02}", f"LOT {a}{b}", f"{a:02}/{b:02}/{c:02}", f"L{a} {b:02}:{c:02}"])
        for place, character in enumerate(text):
            for row, column in np.ndindex(7, 5):
                if int(DOTS[character][row], 32) >> (4 - column) & 1 and rng.random() > 0.06:
                    spot = (left, top) + pitch * (np.array([6.5 * place + column, row]) + rng.normal(0.5, 0.09, 2))
                    size, shade = round(16 * radius * rng.uniform(0.8, 1.2)), int(rng.integers(150, 256))
                    cv2.circle(cover, np.rint(16 * spot).astype(int).tolist(), size, shade, -1, cv2.LINE_AA, 4)
        polygons.append(_box(left, top, left + pitch * (6.5 * len(text) - 1.5), top + 7 * pitch))
        top += pitch * rng.uniform(9.5, 12)
    return _painted(_surface(rng, colour), cover, colour * rng.uniform(0.15, 0.5)), polygons


def seven_segment(rng: np.random.Generator) -> Picture:
    """Liquid-crystal and LED readouts, with slanted thin bars, unlit ones showing through, and glare."""
    image, polygons, top = _surface(rng, rng.uniform(50, 210) * rng.uniform(0.9, 1.1, 3)), [], rng.uniform(75, 110)
    is_lit, slant, ghost = rng.random() < 0.35, rng.uniform(0, 0.18), rng.uniform(20, 75)
    glass = np.array([45, 30, 30] if is_lit else [135, 150, 125]) * rng.uniform(0.75, 1.2)
    ink = glass + rng.permutation([rng.uniform(50, 110), 15, 5]) if is_lit else glass * rng.uniform(0.6, 0.8)
    cover, window = np.zeros((2, HEIGHT, WIDTH), np.uint8)
    for _ in range(rng.integers(1, 3)):
        height, left = rng.uniform(36, 100), rng.uniform(60, 130)
        step, half, gap = height * rng.uniform((0.75, 0.014, 0.06), (1.05, 0.03, 0.11))
        count = min(rng.integers(3, 8), int((WIDTH - 50 - left) / step))
        shear = np.array([[1, 0], [-slant, 1]])
        for place, digit in enumerate(rng.integers(0, 10, count)):
            for name, ends in BAR_ENDS.items():
                start, stop = np.reshape(ends, (2, 2)) * height / 2 + (place * step, 0)
                along = 2 * (stop - start) / height
                start, stop, across = start + gap * along, stop - gap * along, half * along[::-1]
                tip = half * along
                bar = [
                    start,
                    start + tip + across,
                    stop - tip + across,
                    stop,
                    stop - tip - across,
                    start + tip - across,
                ]
                _fill(cover, np.array(bar) @ shear + (left, top), 255 if name in BARS[digit] else ghost)
        extent = _box(-slant * height - half, -half, (count - 1) * step + height / 2 + half, height + half)
        polygons.append(extent + (left, top))
        top += height + rng.uniform(25, 50)
    _fill(window, _box(rng.uniform(15, 35), 62, WIDTH - rng.uniform(15, 45), top + rng.uniform(0, 40)), 255)
    image = _painted(_painted(image, window, glass), cover, ink)
    return image + 35 * np.maximum(_clouds(rng, 5, 4), 0), polygons


def captioned_meter(rng: np.random.Generator) -> Picture:
    """The readouts among printed captions, which the labels leave out."""
    (image, polygons), cover = seven_segment(rng), Image.new("L", (WIDTH, HEIGHT))
    for top in (42, min(polygons[-1][:, 1].max() + 100, HEIGHT - 50)):
        font = ImageFont.load_default(int(rng.integers(16, 27)))
        ImageDraw.Draw(cover).text((rng.uniform(50, 300), top - 8), rng.choice(CAPTIONS), 255, font)
    return _painted(image, np.asarray(cover), np.full(3, 20 if image.mean() > 120 else 240)), polygons


def write_set(folder: Path, draw: Callable[[np.random.Generator], Picture], count: int, seed: int) -> Path:
    """Each picture is turned, unevenly lit, blurred and noisy, as a camera would leave it."""
    folder.mkdir(parents=True)
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        image, polygons = draw(rng)
        turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), rng.normal(0, 4), rng.uniform(0.8, 1))
        image = cv2.warpAffine(image, turn, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        image = cv2.GaussianBlur(image * (1 + 0.12 * _clouds(rng, 3, 3)), (0, 0), rng.uniform(0.4, 1.0))
        image += rng.normal(0, rng.uniform(2, 6), (HEIGHT, WIDTH, 1))
        Image.fromarray(image.clip(0, 255).astype(np.uint8)).save(folder / f"{index:03}.jpg", quality=85)
        shapes = [{"label": "text", "points": (points @ turn[:, :2].T + turn[:, 2]).tolist()} for points in polygons]
        (folder / f"{index:03}.json").write_text(json.dumps({"imagePath": f"{index:03}.jpg", "shapes": shapes}))
    return folder
