"""Read a labelled set, whichever format it is in and however its folders are laid out."""

import logging
from pathlib import Path

from triglyph.errors import LabelError
from triglyph.formats.fields import reading
from triglyph.formats.labels.dialects import LISTS, read_labels
from triglyph.formats.labels.entries import Entry
from triglyph.formats.labels.folders import SetFolder, check_labelled_size, refuse_pages
from triglyph.labelled import LabelledImage, Region

_log = logging.getLogger(__name__)


def read_set(path: str | Path) -> list[LabelledImage]:
    """The images of a folder or a label file, in the labels' order. docs/labels.md has the formats and layouts."""
    with reading(path) as path:
        dialect, entries = read_labels(path)
        folder = SetFolder(path if path.is_dir() else path.parent)
        regions = {
            image: tuple(filter(_has_area, entry.regions)) for image, entry in _by_image(entries, folder).items()
        }
        if path.is_dir() and dialect is None:
            regions = dict.fromkeys(folder.textless_images(), ())
        if not regions:
            raise LabelError(f"{path}: no labelled images were found")
        if path.is_dir() and dialect:
            # Tools that keep a list also keep crops and drawings in folders beside the images.
            _report_left_out(path, folder.unlabelled_images(regions, only_beside=dialect in LISTS), len(regions))
        masks = folder.find_masks(regions)
    return [LabelledImage(image, found, masks.get(image)) for image, found in regions.items()]


def _by_image(entries: list[Entry], folder: SetFolder) -> dict[Path, Entry]:
    labelled: dict[Path, Entry] = {}
    for entry in entries:
        image = folder.find_image(entry)
        if labelled.setdefault(image, entry) is not entry:
            refuse_pages(entry, image)
            raise LabelError(f"{entry.place}: {image} is already labelled at {labelled[image].place}")
        if entry.size:
            check_labelled_size(entry, image)
    return labelled


def _report_left_out(path: Path, left_out: list[Path], labelled: int) -> None:
    """Nobody may have looked at them, so they are no evidence that there is no text."""
    if left_out:
        counts = f"{len(left_out):,} of {len(left_out) + labelled:,}"
        _log.warning("%s: left out %s images for having no labels, such as %r", path, counts, left_out[0].name)


def _has_area(region: Region) -> bool:
    """A stray click leaves a point or a stroke."""
    xs, ys = (region.points - region.points[0]).T
    return bool((xs[:-1] * ys[1:] != xs[1:] * ys[:-1]).any())
