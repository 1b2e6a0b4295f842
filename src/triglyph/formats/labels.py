"""Read a labelled set, whichever format it is in and however its folders are laid out."""

import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from triglyph.errors import LabelError
from triglyph.formats import coco, icdar, labelme, paddle
from triglyph.formats.fields import Document, Entry
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.matching import NameIndex
from triglyph.labelled import LabelledImage, Region

MASK_FOLDER = "masks"
_LABEL_SUFFIXES = (".txt", ".json")
_LISTS = ("PaddleOCR", "COCO")  # one file labels many images
_NEARBY = 2  # levels of folders searched beside a label folder
_HEAD_BYTES = 4096


def read_set(path: str | Path) -> list[LabelledImage]:
    """The images of a folder or a label file, in the labels' order. docs/labels.md has the formats and layouts."""
    path = Path(path)
    kind, entries = read_labels(path)
    folder = _Folder(path if path.is_dir() else path.parent)
    labelled: dict[Path, Entry] = {}
    for entry in entries:
        image = folder.find_image(entry, kind)
        if labelled.setdefault(image, entry) is not entry:
            raise LabelError(f"{entry.place}: {image} is already labelled at {labelled[image].place}")
    regions = {image: tuple(filter(_has_area, entry.regions)) for image, entry in labelled.items()}
    if path.is_dir() and kind in ("LabelMe", None):
        regions |= dict.fromkeys(folder.textless_images(labelled), ())
    if not regions:
        raise LabelError(f"{path}: no labelled images were found")
    return [LabelledImage(image, found, folder.find_mask(image)) for image, found in regions.items()]


def read_labels(path: Path) -> tuple[str | None, list[Entry]]:
    """The format's name and what it says of each image, which need not exist."""
    if not path.exists():
        raise LabelError(f"{path}: no such file or folder")
    if path.is_dir():
        files = list(walk(path, _LABEL_SUFFIXES))
        files = [file for file in files if file.parent == path and file.name.lower() == "label.txt"] or files
    else:
        files = [path]
    image_stems = NameIndex((image, image) for image in walk(path, IMAGE_SUFFIXES)) if len(files) > 1 else None
    found: dict[str, dict[Path, list[Entry]]] = {}
    for file in files:
        must_hold_labels = image_stems is None or bool(image_stems.closest(file.stem))
        if content := _read_file(file, is_named=file == path, is_likely=must_hold_labels and path.is_dir()):
            found.setdefault(content[0], {})[file] = content[1]
    if not found:
        return None, []
    (kind, by_file), *others = found.items()
    if others or (kind in _LISTS and len(by_file) > 1):
        first, second, *_ = [next(iter(files)) for files in found.values()] if others else by_file
        raise LabelError(f"{path} holds more than one set of labels, such as {first} and {second}; name one")
    entries = [entry for file_entries in by_file.values() for entry in file_entries]
    return kind, labelme.drop_class_names(entries) if kind == "LabelMe" else entries


def _read_file(path: Path, *, is_named: bool, is_likely: bool) -> tuple[str, list[Entry]] | None:
    """None for a file that happens to lie in a set, such as a README."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("ascii", "ignore").replace("\0", "").strip()  # enough to tell the format
    if path.suffix.lower() == ".json" or head.startswith("{"):
        document = Document(path)
        if document.has("shapes"):
            return "LabelMe", [labelme.read(document)]
        if document.has("images", "annotations"):
            return "COCO", coco.read(document)
        if is_named or is_likely:
            raise LabelError(f"{path}:1: neither LabelMe (with 'shapes') nor COCO (with 'images' and 'annotations')")
        return None
    if path.name.lower() == "label.txt" or any(map(paddle.LIST_START.search, head.splitlines())):
        return "PaddleOCR", paddle.read(path)
    if is_named or is_likely or not head or path.name.lower().startswith("gt_") or icdar.ROW_START.match(head):
        return "ICDAR", [icdar.read(path)]
    return None


def walk(folder: Path, suffixes: Collection[str], depth: int = 32) -> Iterator[Path]:
    """Files in name order, apart from hidden ones and masks."""
    for root, folders, names in os.walk(folder):
        inside = len(Path(root).relative_to(folder).parts) < depth
        folders[:] = sorted(name for name in folders if inside and name != MASK_FOLDER and name[0] != ".")
        files = (Path(root, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in files if file.suffix.lower() in suffixes)


def _has_area(region: Region) -> bool:
    """A stray click leaves a point or a stroke."""
    xs, ys = (region.points - region.points[0]).T
    return bool((xs[:-1] * ys[1:] != xs[1:] * ys[:-1]).any())


class _Folder:
    """The images and masks that belong to the labels in a folder."""

    def __init__(self, path: Path) -> None:
        self.path, self.parent = path, path.resolve().parent

    @cached_property
    def _images(self) -> list[Path]:
        return list(walk(self.path, IMAGE_SUFFIXES))

    @cached_property
    def _index(self) -> NameIndex[Path]:
        """Only labels that are kept apart from all images may look next door."""
        return NameIndex((image, image) for image in self._images or walk(self.parent, IMAGE_SUFFIXES, _NEARBY))

    def find_image(self, entry: Entry, kind: str | None) -> Path:
        written = entry.source.parent / entry.name.replace("\\", "/")
        if kind != "ICDAR" and os.path.isfile(written):  # noqa: PTH113 - Path.is_file raises on too long a name
            return Path(os.path.normpath(written))
        matches = self._index.closest(written)
        if not matches and kind == "LabelMe":  # the pair was renamed
            matches = self._index.closest(entry.source.with_suffix(""))
        if len(matches) > 1:
            raise LabelError(
                f"{entry.place}: {entry.name!r} could be {matches[0]} or {matches[1]}; keep the sets apart"
            )
        if not matches:
            raise LabelError(f"{entry.place}: found no image for {entry.name!r:.200} in {self.path}")
        return matches[0]

    @cached_property
    def _masks(self) -> NameIndex[Path]:
        folders = [self.path, *([] if self._images else [self.parent])]
        return NameIndex((mask, mask) for folder in folders for mask in walk(folder / MASK_FOLDER, IMAGE_SUFFIXES))

    def find_mask(self, image: Path) -> Path | None:
        matches = self._masks.closest(image.with_suffix(".png"))
        return matches[0] if len(matches) == 1 else None

    def textless_images(self, labelled: Collection[Path]) -> list[Path]:
        """LabelMe saves no file for an image on which nothing was drawn, nor for one that nobody has looked at."""
        known = {image.resolve() for image in labelled}
        rest = [image for image in self._images if image.resolve() not in known]
        if labelled and len(rest) > len(labelled):
            raise LabelError(
                f"{self.path}: {len(rest)} of {len(self._images)} images, such as {rest[0].name}, have no labels and "
                "would count as holding no text; move them out, or into a set of their own if they hold none"
            )
        if rest and not labelled and (labels := self._labels_next_door(rest[0])):
            raise LabelError(f"{self.path} holds only images, which {labels} seems to label; give that, or its folder")
        return rest

    def _labels_next_door(self, image: Path) -> Path | None:
        for file in walk(self.parent, _LABEL_SUFFIXES, 1):
            if (file.parent / image.name).exists():
                continue  # another set
            is_list = file.parent == self.parent or file.parent.name == "annotations"
            if file.stem in (image.stem, f"gt_{image.stem}") or (
                is_list and os.fsencode(image.name) in file.read_bytes()
            ):
                return file
        return None
