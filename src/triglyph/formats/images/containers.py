"""Join stills that Pillow has encoded into a GIF, an APNG or an animated WebP."""

import itertools
import struct
import zlib
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from triglyph.formats.images.kinds import check_length
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.images.stills import encode_still

MAX_16_BIT = 2**16 - 1


class AnimationFrame(NamedTuple):
    sheet: Sheet
    box: tuple[int, int, int, int]  # left, top, width and height of what differs from the frame before

    def change(self) -> Sheet:
        left, top, width, height = self.box
        samples = self.sheet.samples[top : top + height, left : left + width]
        return Sheet(samples, samples)


def _write_gif(first: Sheet, frames: Iterable[AnimationFrame], file: BinaryIO) -> None:
    """Each frame is whole and has its own palette, since a GIF cannot make part of a frame clear again."""
    has_palette, has_clear_index, then_wipe = 0x80, 0x01, 0x08
    height, width = first.samples.shape[:2]
    file.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0x70, 0, 0))
    if first.plays != 1:
        repeats = min(max(first.plays - 1, 0), MAX_16_BIT)
        file.write(b"!\xff\x0bNETSCAPE2.0" + struct.pack("<BBHB", 3, 1, repeats, 0))
    for sheet, _ in frames:
        still = encode_still(sheet, "GIF")
        palette_bits = still[10] & 7
        palette, rest = still[13 : 13 + (6 << palette_bits)], still[13 + (6 << palette_bits) : -1]
        flags, clear_index = 0, 0
        if rest.startswith(b"!\xf9"):  # the control block of a still with a clear colour
            flags, clear_index, rest = rest[3] & has_clear_index, rest[6], rest[8:]
        hundredths = min(round(sheet.duration / 10), MAX_16_BIT)
        file.write(b"!\xf9" + struct.pack("<BBHBB", 4, flags | then_wipe, hundredths, clear_index, 0))
        file.write(rest[:9] + bytes([has_palette | palette_bits]) + palette + rest[10:])
    file.write(b";")


def _write_apng(first: Sheet, frames: Iterable[AnimationFrame], file: BinaryIO) -> None:
    def write_chunk(name: bytes, body: bytes) -> None:
        file.write(struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body)))

    count, sequence = 0, itertools.count()
    for count, frame in enumerate(frames, 1):
        still = encode_still(first if count == 1 else frame.change(), "PNG")
        if count == 1:
            file.write(still[:8])
            for name, body in itertools.takewhile(lambda chunk: chunk[0] != b"IDAT", _png_chunks(still)):
                write_chunk(name, body)
            count_at = file.tell()
            write_chunk(b"acTL", bytes(8))
        left, top, width, height = frame.box
        delay = _as_fraction(frame.sheet.duration / 1000)
        write_chunk(b"fcTL", struct.pack(">5I2H2B", next(sequence), width, height, left, top, *delay, 0, 0))
        data = b"".join(body for name, body in _png_chunks(still) if name == b"IDAT")
        if count == 1:
            write_chunk(b"IDAT", data)
        else:
            write_chunk(b"fdAT", struct.pack(">I", next(sequence)) + data)
    write_chunk(b"IEND", b"")
    file.seek(count_at)
    write_chunk(b"acTL", struct.pack(">II", count, first.plays))


def _png_chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 8
    while at < len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        yield name, png[at + 8 : at + 8 + length]
        at += length + 12


def _as_fraction(seconds: float) -> tuple[int, int]:
    """With 16 bits above and below."""
    fraction = Fraction(seconds).limit_denominator(MAX_16_BIT // (int(seconds) + 1) or 1)
    return min(fraction.numerator, MAX_16_BIT), fraction.denominator


def _write_webp(first: Sheet, frames: Iterable[AnimationFrame], file: BinaryIO) -> None:
    def write_chunk(name: bytes, body: bytes) -> None:
        file.write(name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2))

    def in_24_bits(*numbers: int) -> bytes:
        return b"".join(min(number, 2**24 - 1).to_bytes(3, "little") for number in numbers)

    is_animated, has_alpha, has_profile, without_blending = 0x02, 0x10, 0x20, b"\x02"
    height, width, channels = first.samples.shape
    flags = is_animated | has_alpha * (channels == 4) | has_profile * bool(first.profile)
    file.write(b"RIFF\0\0\0\0WEBP")
    write_chunk(b"VP8X", struct.pack("<I", flags) + in_24_bits(width - 1, height - 1))
    if first.profile:
        write_chunk(b"ICCP", first.profile)
    write_chunk(b"ANIM", struct.pack("<IH", 0, min(first.plays, MAX_16_BIT)))
    for frame in frames:
        left, top, width, height = frame.box
        place = in_24_bits(left // 2, top // 2, width - 1, height - 1, round(frame.sheet.duration))
        write_chunk(b"ANMF", place + without_blending + encode_still(frame.change(), "WEBP")[12:])  # its one chunk
        check_length("WEBP", file.tell())
    length = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", length))


# Each takes the first frame's sheet, all the frames, and the file.
CONTAINERS = {"GIF": _write_gif, "PNG": _write_apng, "WEBP": _write_webp}
