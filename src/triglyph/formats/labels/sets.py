"""Read a labelled set, whichever format it is in and however its folders are laid out."""

from pathlib import Path

from triglyph.errors import LabelError
from triglyph.formats.labels.dialects import read_labels
from triglyph.formats.labels.entries import Entry
from triglyph.formats.labels.folders import SetFolder, check_labelled_size
from triglyph.labelled import LabelledImage, Region


def read_set(path: str | Path) -> list[LabelledImage]:
    """The images of a folder or a label file, in the labels' order. docs/labels.md has the formats and layouts."""
    path = Path(path)
    kind, entries = read_labels(path)
    folder = SetFolder(path if path.is_dir() else path.parent)
    labelled: dict[Path, Entry] = {}
    for entry in entries:
        image = folder.find_image(entry)
        if labelled.setdefault(image, entry) is not entry:
            raise LabelError(f"{entry.place}: {image} is already labelled at {labelled[image].place}")
        if entry.size:
            check_labelled_size(entry, image)
    regions = {image: tuple(filter(_has_area, entry.regions)) for image, entry in labelled.items()}
    if path.is_dir() and kind in ("LabelMe", None):
        regions |= dict.fromkeys(folder.textless_images(labelled), ())
    if not regions:
        raise LabelError(f"{path}: no labelled images were found")
    masks = folder.find_masks(regions)
    return [LabelledImage(image, found, masks.get(image)) for image, found in regions.items()]


def _has_area(region: Region) -> bool:
    """A stray click leaves a point or a stroke."""
    xs, ys = (region.points - region.points[0]).T
    return bool((xs[:-1] * ys[1:] != xs[1:] * ys[:-1]).any())
