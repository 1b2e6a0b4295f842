"""A font that draws nothing. Its codes get their meaning from a table that each page makes for its own characters."""

import struct
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

EM = 1000
ASCENT, DESCENT = 780, -220  # together an em, so that a font's size is its line's height
NARROW, WIDE = 500, 1000
_NAME = "/TriglyphInvisible"
_FIRST_WIDE_CODE, _LAST_CODE = 0x8000, 0xFFFF
_MOST_IN_A_SECTION = 100  # of a CMap
_CHECKSUM_OF_A_FONT = 0xB1B0AFBA
_SYMBOLIC = 4  # the flag of a font outside the standard Latin set


def width_of(character: str) -> int:
    """In thousandths of an em. A combining mark has some too, or Poppler would end the word at it."""
    return WIDE if unicodedata.east_asian_width(character) in "WF" else NARROW


def codes_for(characters: Iterable[str]) -> dict[str, str]:
    """Four hexadecimal digits for each distinct character."""
    return {
        character: f"{number + _FIRST_WIDE_CODE * (width_of(character) == WIDE):04X}"
        for number, character in enumerate(sorted(set(characters)), 1)
    }


def embed_glyphs(pdf: Any) -> Any:
    """The part of the font that all the pages of a `pikepdf.Pdf` share."""
    from pikepdf import Dictionary, Name

    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=Name(_NAME),
        Flags=_SYMBOLIC,
        FontBBox=[0, DESCENT, WIDE, ASCENT],
        ItalicAngle=0,
        Ascent=ASCENT,
        Descent=DESCENT,
        CapHeight=ASCENT,
        StemV=0,
        FontFile2=pdf.make_stream(true_type(), Length1=len(true_type())),
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name(_NAME),
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=pdf.make_indirect(descriptor),
        DW=NARROW,
        W=[_FIRST_WIDE_CODE, _LAST_CODE, WIDE],
        CIDToGIDMap=pdf.make_stream(b"\0\0" + b"\0\1" * (_FIRST_WIDE_CODE - 1) + b"\0\2" * _FIRST_WIDE_CODE),
    )
    return pdf.make_indirect(glyphs)


def embed_font(pdf: Any, glyphs: Any, characters: str) -> Any:
    """The font for text that was coded by `codes_for(characters)`."""
    from pikepdf import Dictionary, Name

    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=Name(_NAME),
        Encoding=Name("/Identity-H"),
        DescendantFonts=[glyphs],
        ToUnicode=pdf.make_stream(_to_unicode(characters).encode()),
    )
    return pdf.make_indirect(font)


def _to_unicode(characters: str) -> str:
    pairs = [f"<{code}> <{it.encode('utf-16-be').hex()}>" for it, code in codes_for(characters).items()]
    rows = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange",
    ]
    for start in range(0, len(pairs), _MOST_IN_A_SECTION):
        section = pairs[start : start + _MOST_IN_A_SECTION]
        rows += [f"{len(section)} beginbfchar", *section, "endbfchar"]
    return "\n".join([*rows, "endcmap CMapName currentdict /CMap defineresource pop end end"])


@cache
def true_type() -> bytes:
    """The tables that PDF asks of an embedded font, with the missing glyph, a narrow one and a wide one."""
    widths, box = (NARROW, NARROW, WIDE), (0, DESCENT, WIDE, ASCENT)
    glyphs = list(map(_glyph, widths))
    tables = {
        b"glyf": b"".join(glyphs),
        b"head": struct.pack(">4I2H16x4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, EM, *box, 0, 1, 2, 0, 0),
        b"hhea": struct.pack(">I3hH6h8xhH", 1 << 16, ASCENT, DESCENT, 0, WIDE, 0, 0, WIDE, 1, 0, 0, 0, len(widths)),
        b"hmtx": b"".join(struct.pack(">Hh", width, 0) for width in widths),
        b"loca": struct.pack(">4H", *(index * len(glyphs[0]) // 2 for index in range(4))),
        b"maxp": struct.pack(">I6H16x", 1 << 16, len(widths), 2, 2, 0, 0, 1),
    }
    directory = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64)
    body, start, offsets = b"", len(directory) + 16 * len(tables), {}
    for tag, table in tables.items():
        padded, offsets[tag] = table + bytes(-len(table) % 4), start + len(body)
        directory += struct.pack(">4s3I", tag, _checksum(padded), offsets[tag], len(table))
        body += padded
    font = bytearray(directory + body)
    struct.pack_into(">I", font, offsets[b"head"] + 8, (_CHECKSUM_OF_A_FONT - _checksum(bytes(font))) % 2**32)
    return bytes(font)


def _glyph(width: int) -> bytes:
    """Two lone points at opposite corners. They hold no ink, but viewers highlight the box that they span."""
    header = struct.pack(">5h3H", 2, 0, DESCENT, width, ASCENT, 0, 1, 0)  # contours, box, their ends, no hints
    return header + struct.pack(">2B4h2x", 1, 1, 0, width, DESCENT, EM)  # flags, then steps in x and in y


def _checksum(data: bytes) -> int:
    return int(sum(struct.unpack(f">{len(data) // 4}I", data)) % 2**32)
