"""Ordinary print on the user's pictures. Tuned on nothing but dots or bars, the networks would forget what it is."""

import string
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from triglyph.adaptation.pictures import Picture
from triglyph.adaptation.targets import Example, make_example
from triglyph.formats.fields import box_corners
from triglyph.labelled import Region

PICTURES, ATTEMPTS = 16, 14  # and how often a word is tried on each
_STRAY_OMISSIONS = 0.1  # of the pictures; so few may just be oversights


def _word(rng: np.random.Generator) -> str:
    letters = str(rng.choice([string.ascii_lowercase, string.ascii_uppercase, string.ascii_uppercase + string.digits]))
    return "".join(rng.choice(list(letters), rng.integers(3, 10)))


def _with_words(rng: np.random.Generator, picture: Picture) -> Picture:
    example = picture.example
    image = Image.fromarray(example.image)
    taken = [shapely.multipoints(points.reshape(-1, 2)).convex_hull for points in example.words + example.ignored]
    regions = []
    for _ in range(ATTEMPTS):
        size, (x, y) = np.exp(rng.uniform(2.4, 4.7)) / picture.scale, rng.integers(0, image.size)
        style = {"font": ImageFont.load_default(size), "stroke_width": round(size * rng.uniform(0, 0.05))}
        word = _word(rng)
        left, top, right, bottom = ImageDraw.Draw(image).textbbox((x, y), word, **style)
        room = shapely.box(left, top, right, bottom).buffer(0.4 * size)
        if right > image.width or bottom > image.height or shapely.intersects(room, taken).any():
            continue
        ground = rng.integers(0, 256, 3)
        if rng.random() < 0.5:
            ImageDraw.Draw(image).rectangle(room.bounds, tuple(ground.tolist()))
        else:
            ground = example.image[y, x]
        colour = rng.integers(0, 90, 3) + 166 * (ground.mean() < 128)
        ImageDraw.Draw(image).text((x, y), word, tuple(colour.tolist()), **style)
        taken.append(room)
        regions.append(Region(box_corners(left, top, right, bottom), word))
    drawn = make_example(np.asarray(image), regions)
    pieces, trims = np.concatenate([example.pieces, drawn.pieces]), np.concatenate([example.trims, drawn.trims])
    joined = Example(drawn.image, None, drawn.words, pieces, trims, example.ignored + drawn.ignored)
    return replace(picture, example=joined)


def rehearsal_pictures(rng: np.random.Generator, pictures: Sequence[Picture]) -> list[Picture]:
    """Copies with words drawn on them, whose `words` are only those. None if the labels leave out ordinary print."""
    if np.mean([picture.omits_print for picture in pictures]) > _STRAY_OMISSIONS:
        return []
    return [_with_words(rng, pictures[index % len(pictures)]) for index in range(PICTURES)]
