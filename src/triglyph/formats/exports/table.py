"""The formats that results are written in, by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from triglyph.formats import results
from triglyph.formats.exports import coco, hocr, icdar, labelme, paddle, page, text
from triglyph.result import Result


@dataclass(frozen=True)
class Format:
    """`record(result, image name)` gives one image's or page's text, to be written as UTF-8. What follows depends on
    the layout:

    - "stream": a record is one line, its line break included, and the output is the records in order.
    - "files": a record is a whole file, named for its image with `suffix`. It may be empty.
    - "pages": the records of an input's pages, in order, are a file named for it; or they go on as one stream.
    - "document": a record is one line, and `assemble` turns all of them, in order, into the pieces of the output.
    """

    record: Callable[[Result, str], str]
    layout: Literal["stream", "files", "pages", "document"]
    suffix: str
    assemble: Callable[[Iterable[str]], Iterator[str]] = iter
    # The image's name is as the user gave it, a path from the record's folder, or absolute.
    naming: Literal["given", "link", "absolute"] = "given"
    needs_picture: bool = False  # its tools cannot open a document, so a page is written as a picture for them
    needs_text: bool = False  # so the lines are read, asked or not


FORMATS = {
    "json": Format(results.record, "stream", ".jsonl"),
    "paddle": Format(paddle.record, "stream", ".txt"),
    "ppocrlabel": Format(paddle.cache_record, "stream", ".cach", naming="absolute"),
    "icdar": Format(icdar.record, "files", ".txt"),
    "coco": Format(coco.record, "document", ".json", coco.assemble),
    "labelme": Format(labelme.record, "files", ".json", naming="link", needs_picture=True),
    "hocr": Format(hocr.record, "files", ".hocr", naming="link"),
    "page": Format(page.record, "files", ".xml", naming="link", needs_picture=True),
    "text": Format(text.record, "pages", ".txt", needs_text=True),
}
