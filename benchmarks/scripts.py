"""Synthetic text in fonts and on photos that training never saw: each script, character boxes, and short text."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.report import parser_for, print_table
from benchmarks.rival import Rival
from training.synthetic.canvas import Canvas
from training.synthetic.fonts import UNSEEN_FAMILIES
from training.synthetic.scenes import Recipe, compose
from triglyph import Detector
from triglyph.evaluation import CharacterCounts, Counts, count_characters, count_matches
from triglyph.labelled import Region

SCRIPTS = ("latin", "chinese", "japanese", "korean", "cyrillic", "arabic", "devanagari")
PICTURES, SMALLEST_FONT, FIRST_SEED = 60, 14, 1_000_000


def pictures(data: Path, recipe: Recipe) -> Iterator[tuple[Canvas, list[Region]]]:
    photos = sorted((data / "dev/textless/images").iterdir())
    for seed in range(FIRST_SEED, FIRST_SEED + PICTURES):
        canvas = compose(recipe, np.random.default_rng(seed), photos)
        yield canvas, [Region(np.array(word["points"]), word["transcription"]) for word in canvas.regions]


def measure(detector: Detector, rival: Rival, data: Path, recipe: Recipe) -> tuple[Counts, Counts, Counts]:
    """Our character score, the rival's, and our character boxes at IoU 0.5."""
    ours, theirs, boxes = CharacterCounts(), CharacterCounts(), Counts()
    for canvas, regions in pictures(data, recipe):
        lines = detector.detect(canvas.image).lines
        ours += count_characters(regions, [line.polygon for line in lines])
        theirs += count_characters(regions, rival.detect(canvas.image))
        characters = [np.array(corners) for word in canvas.regions for corners in word.get("characters", ())]
        boxes += count_matches(characters, [corners for line in lines for corners in line.character_polygons])
    return ours, theirs, boxes


def main() -> None:
    options = parser_for(__doc__, rival=True).parse_args()
    data, detector, rival, rows = options.data, Detector(), Rival(options.rival), []
    for script in SCRIPTS:
        ours, theirs, boxes = measure(detector, rival, data, Recipe(UNSEEN_FAMILIES, [script], SMALLEST_FONT))
        rows.append([script.title(), 100 * ours.f, 100 * theirs.f, 100 * boxes.f if boxes.labelled else "joined"])
    print_table(["Script", "F", "Rival's F", "Character-box F"], rows)
    rows = []
    for length in (1, 2):
        recipe = Recipe(UNSEEN_FAMILIES, ["latin", "chinese"], SMALLEST_FONT, [length])
        rows.append([length, *(100 * counts.recall for counts in measure(detector, rival, data, recipe)[:2])])
    print_table(["Characters in the line", "Recall", "Rival's recall"], rows)


if __name__ == "__main__":
    main()
