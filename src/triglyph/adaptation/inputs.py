"""Read a run's sets, set some images aside, and make sure of the output before any time is spent."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from triglyph.errors import LabelError, ModelError, OptionError, OutputError
from triglyph.formats.atomic import check_writable
from triglyph.formats.labels import read_set
from triglyph.formats.labels.folders import LABEL_SUFFIXES
from triglyph.formats.masks import INK, read_mask
from triglyph.labelled import LabelledImage
from triglyph.model import SHIPPED, Model, load_model

_log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]

SET_ASIDE_SHARE, MOST_SET_ASIDE = 0.2, 40  # of the images with text, and of those without
MOST_LEARNED_FROM = 400


def read_sets(sets: Iterable[PathLike]) -> list[LabelledImage]:
    """An image in two sets could be both learned from and set aside, so it is refused."""
    images: dict[Path, LabelledImage] = {}
    for path in sets:
        if not isinstance(path, str | os.PathLike):
            raise OptionError(f"a set is the path of a folder or a label file, not {type(path).__name__}")
        try:
            found = {image.path.resolve(): image for image in read_set(Path(path))}
        except OSError as error:
            raise LabelError(f"{error.filename or path}: {error.strerror}") from error
        if shared := found.keys() & images.keys():
            raise LabelError(f"{path}: {min(shared)} is also in an earlier set")
        images |= found
    boxed = _without(list(images.values()), _lacks_its_regions, "for having ink in their masks but no labels")
    return _without_copies(boxed)


def _lacks_its_regions(image: LabelledImage) -> bool:
    """Its text would be learned as background."""
    return not image.regions and image.mask_path is not None and bool((read_mask(image.mask_path) == INK).any())


def _without_copies(images: list[LabelledImage]) -> list[LabelledImage]:
    """Of files with the same bytes, the one with the most labels stays. Two could fall on both sides of the split."""
    sizes = Counter(image.path.stat().st_size for image in images)
    fullest: dict[bytes | Path, LabelledImage] = {}
    for image in sorted(images, key=lambda image: -len(image.regions)):
        may_be_copy = sizes[image.path.stat().st_size] > 1
        fullest.setdefault(hashlib.sha256(image.path.read_bytes()).digest() if may_be_copy else image.path, image)
    kept = set(fullest.values())
    return _without(images, lambda image: image not in kept, "for being copies of others")


def _without(images: list[LabelledImage], is_unfit: Callable[[LabelledImage], bool], why: str) -> list[LabelledImage]:
    unfit = dict.fromkeys(filter(is_unfit, images))
    if unfit:
        counts = f"{len(unfit):,} of {len(images):,}"
        _log.warning("left out %s images %s, such as %r", counts, why, next(iter(unfit)).path.name)
    return [image for image in images if image not in unfit]


def split(rng: np.random.Generator, images: Sequence[LabelledImage]) -> tuple[list[LabelledImage], list[LabelledImage]]:
    """The images to learn from and those to set aside. Both have text, and so does any start of the first."""
    with_text: list[LabelledImage] = []
    without: list[LabelledImage] = []
    for index in rng.permutation(len(images)):
        (without if all(region.ignore for region in images[index].regions) else with_text).append(images[index])
    if len(with_text) < 2:
        raise LabelError(
            "training needs at least two images with labelled text, one to learn from and one to set aside; "
            f"found {len(with_text)}"
        )
    placed, aside = [], []
    for group, fewest in ((with_text, 1), (without, 0)):
        count = min(max(round(SET_ASIDE_SHARE * len(group)), fewest), MOST_SET_ASIDE)
        aside += group[:count]
        # The kinds are dealt out in proportion, except that images without text get every other turn at most.
        stretch = max(len(with_text) / max(len(group), 1), 1)
        placed += [(rank * stretch, image) for rank, image in enumerate(group[count:])]
    placed.sort(key=lambda pair: pair[0])
    return [image for _, image in placed[:MOST_LEARNED_FROM]], aside


def check_output(output: PathLike, start: PathLike | Model) -> None:
    """The one thing that may be replaced is an earlier model, which rules out the images, masks and labels."""
    path = Path(output)
    if str(output) in SHIPPED:
        raise OutputError(f"{output} is the name of a shipped model; write to {output}.triglyph, say")
    check_writable(output)
    # An empty file only reserves the name, unless it is a label: that says that its image has no text.
    if path.is_file() and (path.stat().st_size or path.resolve().suffix.lower() in LABEL_SUFFIXES):
        if not isinstance(start, Model) and start not in SHIPPED and path.samefile(start):
            raise OutputError(f"{output} is the model to start from; write to another file")
        if path.resolve().parent == Path(__file__).resolve().parents[1] / "models":
            raise OutputError(f"{output} is a shipped model; write to another file")
        try:
            load_model(path)
        except ModelError:
            raise OutputError(f"{output} exists and is not a model, so it is kept; write to another file") from None
