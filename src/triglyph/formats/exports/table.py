"""The formats that results are written in, by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from triglyph.formats import results
from triglyph.formats.exports import coco, hocr, icdar, labelme, paddle, page
from triglyph.result import Result


@dataclass(frozen=True)
class Format:
    """`record(result, image name)` gives one image's or page's text, to be written as UTF-8. What follows depends on
    the layout:

    - "stream": a record is one line, its line break included, and the output is the records in order.
    - "files": a record is a whole file, named for its image with `suffix`. It may be empty.
    - "document": a record is one line, and `assemble` turns all of them, in order, into the pieces of the output.
    """

    record: Callable[[Result, str], str]
    layout: Literal["stream", "files", "document"]
    suffix: str
    assemble: Callable[[Iterable[str]], Iterator[str]] = iter
    name_is_link: bool = False  # readers open the image's name from the record's folder, so make it relative to that


FORMATS = {
    "json": Format(results.record, "stream", ".jsonl"),
    "paddle": Format(paddle.record, "stream", ".txt"),
    "icdar": Format(icdar.record, "files", ".txt"),
    "coco": Format(coco.record, "document", ".json", coco.assemble),
    "labelme": Format(labelme.record, "files", ".json", name_is_link=True),
    "hocr": Format(hocr.record, "files", ".hocr", name_is_link=True),
    "page": Format(page.record, "files", ".xml", name_is_link=True),
}
