"""A page's invisible text, as a PDF holds it."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from triglyph.formats.images.pdf_text import Matrix
from triglyph.searchable import font
from triglyph.searchable.placing import Run

SIGNATURE = b"% Triglyph's text\n"  # how a layer's content begins
_INVISIBLE = 3  # a text rendering mode
_BASELINE = 0.5 + font.DESCENT / font.EM  # line heights below the middle


class TextLayer(NamedTuple):
    content: bytes  # deflated, since a long document's layers are all held until it is written
    characters: str
    font_name: str
    words: int

    @classmethod
    def of(cls, runs: Sequence[Run], size: tuple[int, int], to_page: Matrix, font_name: str = "") -> TextLayer:
        """`size` is the width and height of the pixels that the runs lie on."""
        codes = font.codes_for(" " + "".join(run.text for run in runs))
        characters = "".join(codes)
        font_name = font_name or f"/Triglyph{zlib.crc32(characters.encode()):08x}"
        a, b, c, d, e, f = to_page
        from_pixels = a / size[0], b / size[0], c / size[1], d / size[1], e, f
        rows = ["q", " ".join(f"{value:.7f}" for value in from_pixels) + " cm", f"BT {_INVISIBLE} Tr"]
        rows += [_shown(run, size[1], font_name, codes) for run in runs]
        content = SIGNATURE + "\n".join([*rows, "ET Q\n"]).encode()
        return cls(zlib.compress(content), characters, font_name, len(runs))

    def add_to(self, pdf: Any, page: Any, glyphs: Any) -> None:
        """Given pikepdf's objects. It comes first, where nothing that the page's own content sets can move it."""
        from pikepdf import Array, Dictionary, Name

        # Pages may share these, so each is copied.
        resources = _copy_of(_resources_of(page))
        resources.Font = _copy_of(resources.get("/Font"))
        resources.Font[self.font_name] = font.embed_font(pdf, glyphs, self.characters)
        page.Resources = resources
        own = page.get("/Contents")
        streams = [] if own is None or isinstance(own, Dictionary) else list(own) if isinstance(own, Array) else [own]
        page.Contents = Array([pdf.make_stream(self.content, Filter=Name.FlateDecode), *streams])


def _shown(run: Run, page_height: int, font_name: str, codes: dict[str, str]) -> str:
    """Text is written as codes, so none of it can be taken for an operator."""

    def stretched(text: str, length: float) -> str:
        natural = run.height * sum(map(font.width_of, text)) / font.EM
        return f"{100 * length / natural:.2f} Tz <{''.join(map(codes.__getitem__, text))}> Tj"

    origin, x, y = run.start + 1j * run.direction * _BASELINE * run.height, run.direction.real, run.direction.imag
    turn = " ".join(f"{value + 0:.4f}".rstrip("0").rstrip(".") for value in (x, -y, y, x))  # a page's y runs upwards
    word = stretched(run.text, run.length)
    # Without this, Poppler takes each letter of a slanted word for a word. PDFium drops astral characters from it.
    if not run.is_level and max(run.text) <= "\uffff":
        word = f"/Span <</ActualText <FEFF{run.text.encode('utf-16-be').hex()}>>> BDC {word} EMC"
    place = f"{font_name} {run.height:.2f} Tf {turn} {origin.real:.2f} {page_height - origin.imag:.2f} Tm"
    return f"{place} {word} {stretched(' ', run.gap) if run.gap else ''}"


def _resources_of(page: Any) -> Any:
    """Its own, or those that it inherits."""
    from pikepdf import Dictionary

    seen = set()
    while isinstance(page, Dictionary) and page.objgen not in seen:
        if "/Resources" in page:
            return page.Resources
        seen.add(page.objgen)
        page = page.get("/Parent")
    return None


def _copy_of(entries: Any) -> Any:
    from pikepdf import Dictionary

    kept = entries.items() if isinstance(entries, Dictionary) else ()
    return Dictionary({name: value for name, value in kept if value is not None})
