"""Find the images and masks that go with a set's labels."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from PIL import ExifTags, Image

from triglyph.errors import ImageError, LabelError
from triglyph.formats.images import IMAGE_SUFFIXES
from triglyph.formats.images.documents import open_document
from triglyph.formats.images.failures import decoding
from triglyph.formats.labels.entries import Entry
from triglyph.formats.labels.matching import NameIndex
from triglyph.formats.labels.paddle import UNCHECKED_LIST

MASK_FOLDER = "masks"
LABEL_SUFFIXES = (".txt", ".json")
_NEARBY = 2  # levels of folders searched beside a folder of labels
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations


def walk(folder: Path, suffixes: Collection[str], depth: int = 64) -> Iterator[Path]:
    """Files in name order, apart from hidden ones and masks. A linked folder is entered once."""
    seen = set()
    for root, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(root)) in seen:
            folders.clear()
            continue
        seen.add(real)
        inside = len(Path(root).relative_to(folder).parts) < depth
        folders[:] = sorted(name for name in folders if inside and name != MASK_FOLDER and name[0] != ".")
        files = (Path(root, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in files if file.suffix.lower() in suffixes)


def check_labelled_size(entry: Entry, path: Path) -> None:
    """Labels drawn on another size or turn of the image would miss its text, and nothing else would show it."""
    size = None
    # An unreadable image is reported when its pixels are needed.
    with suppress(ImageError, OSError), decoding(), Image.open(path) as image:
        is_turned = image.format in ("JPEG", "MPO") and image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS
        size = image.size[::-1] if is_turned else image.size
        may_turn = image.format not in ("JPEG", "MPO")
    if size and entry.size and entry.size != size and not (may_turn and entry.size == size[::-1]):
        labelled, actual = ("{}×{}".format(*sides) for sides in (entry.size, size))
        raise LabelError(f"{entry.place}: the labels are for {labelled} pixels, but {path} displays as {actual}")


def refuse_pages(entry: Entry, path: Path) -> None:
    """No dialect can say which page it labels."""
    with suppress(ImageError), open_document(path) as document:
        if len(document) > 1:
            remedy = "`detect --format labelme` writes each as a picture"
            raise LabelError(f"{entry.place}: {path} has {len(document)} pages, but labels are for one; {remedy}")


class SetFolder:
    """The folder that holds a set's labels."""

    def __init__(self, path: Path) -> None:
        self.path, self._parent = path, path.resolve().parent

    @cached_property
    def images(self) -> list[Path]:
        return list(walk(self.path, IMAGE_SUFFIXES))

    @cached_property
    def index(self) -> NameIndex[Path]:
        """Only labels that are kept apart from all images may look next door."""
        return NameIndex((image, image) for image in self.images or walk(self._parent, IMAGE_SUFFIXES, _NEARBY))

    def find_image(self, entry: Entry) -> Path:
        written = Path(os.path.normpath(entry.source.parent / entry.name.replace("\\", "/")))
        # Not Path's tests, which raise on a name that is too long.
        if os.path.isfile(written):  # noqa: PTH113
            return written
        matches = self.index.closest(written)
        if os.path.isdir(written.parent) and not written.parent.samefile(entry.source.parent):  # noqa: PTH112
            # The path's folder is there, so a namesake elsewhere is another picture.
            matches = [match for match in matches if match.parent.samefile(written.parent)]
        if not matches and entry.is_named_for_image:  # the pair was renamed
            matches = self.index.closest(entry.source.with_suffix(""))
        if len(matches) > 1:
            raise LabelError(
                f"{entry.place}: {entry.name!r} could be {matches[0]} or {matches[1]}; keep the sets apart"
            )
        if not matches:
            raise LabelError(f"{entry.place}: found no image for {entry.name!r:.200} in {self.path}")
        return matches[0]

    def find_masks(self, images: Collection[Path]) -> dict[Path, Path]:
        """Each mask goes to the one image that its name fits best."""
        folder = self.path / MASK_FOLDER
        if (
            not folder.is_dir()
            and (self._parent / MASK_FOLDER).is_dir()
            and (self.path.resolve().name == "images" or not self.images)
        ):
            folder = self._parent / MASK_FOLDER
        masks = list(walk(folder, IMAGE_SUFFIXES))
        index = NameIndex((image, image) for image in images if masks)
        return {owners[0]: mask for mask in masks if len(owners := index.closest(mask.with_suffix(""))) == 1}

    def unlabelled_images(self, labelled: Collection[Path], *, only_beside: bool) -> list[Path]:
        """All of them, or only those in a folder with a labelled one."""
        known, folders = {image.resolve() for image in labelled}, {image.parent for image in labelled}
        images = (image for image in self.images if not only_beside or image.parent in folders)
        return [image for image in images if image.resolve() not in known]

    def textless_images(self) -> list[Path]:
        """The images of a folder without labels, unless their labels are just elsewhere."""
        if (self.path / UNCHECKED_LIST).exists():
            raise LabelError(f"{self.path} holds only unchecked detections; check them in PPOCRLabel first")
        if self.images and (labels := self._labels_next_door()):
            raise LabelError(f"{self.path} holds only images, which {labels} seems to label; give that, or its folder")
        return self.images

    def _labels_next_door(self) -> Path | None:
        image, stems, folder = self.images[0], {image.stem for image in self.images}, self.path.resolve().name
        for file in walk(self._parent, LABEL_SUFFIXES, 1):
            # LabelMe may have no file for the first image, but each that it has names the images' folder.
            if file.stem in (image.stem, f"gt_{image.stem}") or (file.stem in stems and _mentions(file, folder)):
                if not any(walk(file.parent, IMAGE_SUFFIXES, 0)):  # or it labels a namesake in another set
                    return file
            elif file.parent in (self._parent, self._parent / "annotations") and _mentions(file, image.name):
                return file
        return None


def _mentions(file: Path, name: str) -> bool:
    return os.access(file, os.R_OK) and os.fsencode(name) in file.read_bytes()
