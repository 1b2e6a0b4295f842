"""Write sheets as the pages of a TIFF."""

from collections.abc import Iterable
from typing import BinaryIO

from triglyph.formats.images.kinds import check_length
from triglyph.formats.images.sheets import Sheet
from triglyph.formats.images.stills import storable

_OVERHEAD = 1.01  # what Deflate and the tags may add to a page that does not compress


def write_tiff(sheets: Iterable[Sheet], file: BinaryIO) -> None:
    from tifffile import TiffWriter

    with TiffWriter(file, ome=False, shaped=False) as tiff:
        for sheet in sheets:
            samples = storable(sheet, "TIFF")
            check_length("TIFF", file.tell() + round(_OVERHEAD * samples.nbytes))
            tiff.write(
                samples,
                photometric="minisblack" if samples.ndim == 2 else "rgb",
                planarconfig=None if samples.ndim == 2 else "contig",
                extrasamples=["unassalpha"] if samples.shape[2:] == (4,) else None,
                compression="adobe_deflate",
                resolution=sheet.dpi,
                iccprofile=sheet.profile,
                software=False,
                metadata=None,
                maxworkers=1,
            )
