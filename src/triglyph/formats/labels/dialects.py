"""Tell which dialect a file or folder of labels is in, and read it."""

from pathlib import Path

from triglyph.errors import LabelError
from triglyph.formats.labels import coco, icdar, labelme, paddle
from triglyph.formats.labels.entries import Entry
from triglyph.formats.labels.files import JsonFile
from triglyph.formats.labels.folders import LABEL_SUFFIXES, SetFolder, walk

LISTS = ("PaddleOCR", "COCO")  # one file labels many images
_HEAD_BYTES = 4096


def read_labels(path: Path) -> tuple[str | None, list[Entry]]:
    """The dialect's name and what it says of each image, which need not exist."""
    if not path.exists():
        raise LabelError(f"{path}: no such file or folder")
    files, folder = list(walk(path, LABEL_SUFFIXES)) if path.is_dir() else [path], None
    if main := [file for file in files if file.parent == path and file.name.lower() == "label.txt"]:
        files = main
    elif path.is_dir():
        folder = SetFolder(path)
    found: dict[str, dict[Path, list[Entry]]] = {}
    for file in files:
        if content := _read_file(file, folder):
            found.setdefault(content[0], {})[file] = content[1]
    if not found:
        return None, []
    (dialect, by_file), *others = found.items()
    if others or (dialect in LISTS and len(by_file) > 1):
        first, second, *_ = [next(iter(files)) for files in found.values()] if others else by_file
        raise LabelError(f"{path} holds more than one set of labels, such as {first} and {second}; name one")
    entries = [entry for file_entries in by_file.values() for entry in file_entries]
    return dialect, labelme.drop_class_names(entries) if dialect == "LabelMe" else entries


def _read_file(path: Path, found_in: SetFolder | None) -> tuple[str, list[Entry]] | None:
    """None for a file that only happens to lie in a set's folder, such as a README."""

    def is_meant_as_labels() -> bool:
        if found_in is None or path.name.lower().startswith(("gt_", "res_")):
            return True
        return bool(found_in.index.closest(path.stem)) if found_in.images else not head

    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("ascii", "ignore").replace("\0", "").strip()  # enough to tell the dialect
    if path.suffix.lower() == ".json" or head.startswith("{"):
        document = JsonFile(path)
        if document.has("shapes"):
            return "LabelMe", [labelme.read(document)]
        if document.has("images", "annotations"):
            return "COCO", coco.read(document)
        if is_meant_as_labels() or document.has("images") or document.has("annotations"):
            raise LabelError(f"{path}:1: neither LabelMe (with 'shapes') nor COCO (with 'images' and 'annotations')")
        return None
    if path.name.lower() == "label.txt" or any(map(paddle.LIST_START.search, head.splitlines())):
        return "PaddleOCR", paddle.read(path)
    if icdar.ROW_START.match(head) or is_meant_as_labels():
        return "ICDAR", [icdar.read(path)]
    return None
