"""Match each labelled word of the forms by itself, and count those that redaction leaves.

python -m benchmarks.matching --data DIR [--split train] [--every N] [--list]
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from benchmarks.hiding import character_boxes
from benchmarks.report import parser_for, print_table
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.hiding.patterns import compile_pattern
from triglyph.hiding.redacting import Redactor, cover_of
from triglyph.hiding.spans import UNREAD, Span
from triglyph.labelled import LabelledImage

SHORTEST = 5  # characters
ANY_PATTERN = "."  # a redactor that has a pattern searches differently


class Word(NamedTuple):
    image: str
    text: str
    box: list[int]
    left: float  # the share of its characters whose middles are not covered
    others: int  # words that do not hold its text, and were covered for it


def _covered(spans: list[Span], middles: np.ndarray) -> np.ndarray:
    covers = shapely.union_all([shapely.make_valid(shapely.Polygon(cover_of(span))) for span in spans])
    return shapely.contains_xy(covers, middles)


def matched_words(item: LabelledImage, redactor: Redactor) -> Iterator[Word]:
    transcript, doubts = redactor.transcribe(read_image(item.path))
    regions = [region for region in item.regions if region.text and not region.ignore]
    boxes = list(map(character_boxes, regions))
    middles = np.concatenate(boxes).reshape(-1, 2, 2).mean(axis=1)
    owners = np.repeat(np.arange(len(regions)), list(map(len, boxes)))
    on_doubts = np.reshape(
        [_covered([Span(it.band, reason=UNREAD)], middles) for it in doubts], (-1, len(middles))
    ).astype(bool)
    for text in sorted({region.text for region in regions if len(region.text) >= SHORTEST}):
        pattern = compile_pattern("", re.escape(text), cautious=True)
        is_matched = _covered(transcript.matches(pattern), middles)
        is_unread = on_doubts[np.array([it.could_hold(pattern) for it in doubts], bool)].any(axis=0)
        left, matched = (np.bincount(owners, it) / np.bincount(owners) for it in (~is_matched & ~is_unread, is_matched))
        others = sum(share > 0.5 and text not in region.text for share, region in zip(matched, regions, strict=True))
        for index in (index for index, region in enumerate(regions) if region.text == text):
            yield Word(item.path.name, text, regions[index].points[[0, 2]].ravel().tolist(), left[index], others)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth form")
    parser.add_argument("--list", action="store_true", help="name each word of which half or more is left")
    options = parser.parse_args()
    items = read_set(options.data / options.split / "forms")[:: options.every]
    words = [word for item in items for word in matched_words(item, Redactor(match=ANY_PATTERN))]
    left = [word for word in words if word.left >= 0.5]
    header = ("Forms", "Words", "Half or more left", "A character or more left", "Other words covered, for 100")
    others = 100 * float(np.mean([word.others for word in words]))
    print_table(header, [[len(items), len(words), len(left), sum(word.left > 0 for word in words), others]])
    if options.list:
        print_table(("Form", "Word", "Box"), (word[:3] for word in left))


if __name__ == "__main__":
    main()
