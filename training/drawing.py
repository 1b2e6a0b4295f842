"""Which synthetic pictures the default model learns from."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from training import sources
from training.synthetic import documents, faint, scenes
from training.synthetic.fonts import TRAINING_FAMILIES
from training.synthetic.sets import Composer, write_set

_USUAL = scenes.Recipe(TRAINING_FAMILIES, kinds=("photo",) * 7 + ("poster", "subtitles") * 2)
_SHORT = replace(_USUAL, lengths=(1, 1, 1, 2, 2, 3, 8, 16), smallest=12)
_COLUMNS = replace(
    _USUAL, scripts=("chinese", "chinese", "japanese"), lengths=(3, 4, 5, 6, 8, 12), smallest=14, upright=0.65
)
_LONE = replace(_USUAL, scripts=("latin", "latin", "chinese"), lengths=(1, 1, 1, 2, 5), smallest=24)


def _scenes(recipe: scenes.Recipe) -> Composer:
    return partial(scenes.compose, recipe)


# For each folder: what draws its pictures, and how many. Those in `fresh` are kept from the networks.
SETS: dict[str, tuple[Composer, int]] = {
    "scenes/usual": (_scenes(_USUAL), 3500),
    # Subtitles, lone characters and columns are rare in the real photos.
    "scenes/subtitles": (_scenes(replace(_USUAL, kinds=["subtitles"])), 700),
    "scenes/short": (_scenes(_SHORT), 800),
    "scenes/columns": (_scenes(_COLUMNS), 700),
    "scenes/lone": (_scenes(_LONE), 800),
    "pages/all": (partial(documents.compose, "pages"), 4000),
    "comics/all": (partial(documents.compose, "comics"), 1200),
    "devices/all": (partial(documents.compose, "devices"), 700),
    "clutter/all": (partial(documents.compose, "clutter"), 1200),
    "fresh/scenes": (_scenes(_USUAL), 400),
    "fresh/short": (_scenes(_SHORT), 400),
    "fresh/pages": (partial(documents.compose, "pages"), 400),
    "fresh/comics": (partial(documents.compose, "comics"), 200),
    "fresh/devices": (partial(documents.compose, "devices"), 150),
    "fresh/clutter": (partial(documents.compose, "clutter"), 200),
    "rare/all": (partial(documents.compose, "rare"), 2400),
    "fresh/rare": (partial(documents.compose, "rare"), 250),
    "tables/all": (partial(documents.compose, "tables"), 500),
    "streets/all": (partial(documents.compose, "streets"), 1200),
    "fresh/streets": (partial(documents.compose, "streets"), 200),
    "squares/all": (partial(documents.compose, "squares"), 1100),
    "ledgers/all": (partial(documents.compose, "ledgers"), 700),
    "faint/all": (faint.compose, 500),
    "fresh/faint": (faint.compose, 60),
    "footnotes/all": (partial(documents.compose, "footnotes"), 200),
}
KINDS = tuple(dict.fromkeys(name.split("/")[0] for name in SETS if not name.startswith("fresh/")))
_SEEDS_OF_A_SET = 100_000


def draw_sets(data: Path, work: Path, share: float, seed: int) -> None:
    """Draw this share of each set that is not there yet."""
    grounds: list[Path] = []
    for index, (name, (compose, count)) in enumerate(SETS.items(), seed * len(SETS)):
        if not (work / name / "drawn.json").exists():
            grounds, first = grounds or sources.write_grounds(data, work), index * _SEEDS_OF_A_SET
            write_set(work / name, grounds, range(first, first + math.ceil(share * count)), compose)


def drawn(work: Path, kind: str) -> list[sources.Drawn]:
    """The pictures of a set, or of all those of a kind."""
    return [row for name in SETS if kind in (name, name.split("/")[0]) for row in sources.read_drawn(work / name)]
