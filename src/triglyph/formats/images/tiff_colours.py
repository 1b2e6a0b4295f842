"""Turn a TIFF's samples into the colours that its tags say they mean."""

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffPage

from triglyph.errors import ImageError
from triglyph.formats.images.depth import bits_used, to_bytes

_GREY = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MASK)
_LAB = (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)
_CHANNELS: dict[int, int] = {PHOTOMETRIC.PALETTE: 1, PHOTOMETRIC.SEPARATED: 4, PHOTOMETRIC.RGB: 3, PHOTOMETRIC.YCBCR: 3}
_CHANNELS |= dict.fromkeys(_GREY, 1) | dict.fromkeys(_LAB, 3)


def interpreted(samples: np.ndarray, page: TiffPage) -> Image.Image | np.ndarray:
    """From (height, width, samples) as stored, to a PIL image or an array of grey or RGB, with alpha if it has any."""
    model = page.photometric
    if "PhotometricInterpretation" not in page.tags and samples[0, 0].nbytes > 1:  # the default suits only scans
        model = PHOTOMETRIC.MINISBLACK
    count, alpha_at, is_premultiplied = _layout(page, model)
    colour = _colour(samples[:, :, :count], page, model)
    if alpha_at is None:
        return colour
    colour = np.asarray(colour.convert("RGB")) if isinstance(colour, Image.Image) else to_bytes(colour)
    both = np.dstack([colour, to_bytes(_widened(samples[:, :, alpha_at], page.bitspersample))])
    if not is_premultiplied:
        return both
    return Image.frombytes("RGBa" if both.shape[2] == 4 else "La", both.shape[1::-1], both.data)


def _layout(page: TiffPage, model: int) -> tuple[int, int | None, bool]:
    """How many samples hold colour, which one is alpha, and whether the colour has been multiplied by it."""
    if model not in _CHANNELS:
        raise ImageError(f"the TIFF's colour model ({getattr(model, 'name', model)}) is not supported")
    total, extras = page.samplesperpixel, page.extrasamples
    count = _CHANNELS[model] if total >= _CHANNELS[model] else 1
    if model == PHOTOMETRIC.RGB and total == 4 and not extras:  # as some programs write RGBA
        extras = (EXTRASAMPLE.UNASSALPHA,)
    alphas = [(at, kind) for at, kind in enumerate(extras, total - len(extras)) if kind != EXTRASAMPLE.UNSPECIFIED]
    alpha_at, kind = alphas[0] if alphas and alphas[0][0] >= count else (None, None)
    if model == PHOTOMETRIC.MINISBLACK and (alpha_at or total) == 3:  # as mapping programs write deep RGB
        count = 3
    return count, alpha_at, kind == EXTRASAMPLE.ASSOCALPHA


def _colour(samples: np.ndarray, page: TiffPage, model: int) -> Image.Image | np.ndarray:
    size, count = samples.shape[1::-1], samples.shape[2]
    if model == PHOTOMETRIC.PALETTE:
        return _looked_up(samples[:, :, 0], np.asarray(page.colormap).T)
    if samples.dtype == np.int8:  # viewers ignore the sign of a byte, so programs get away with misstating it
        samples = samples.view(np.uint8)
    samples = _widened(samples, page.bitspersample)
    if samples.dtype.kind == "f" and page.nodata:  # a map's mark for gaps, such as -9999, must not set the scale
        samples = np.where(samples == page.nodata, np.nan, samples)
    if model == PHOTOMETRIC.MINISWHITE or (model == PHOTOMETRIC.SEPARATED and count == 1):
        return _negative(samples)
    if model == PHOTOMETRIC.SEPARATED:
        return Image.frombuffer("CMYK", size, _high_bytes(samples), "raw", "CMYK", 0, 1)
    if model in _LAB and count == 3:
        signs = np.array([0, 128, 128] if model == PHOTOMETRIC.ICCLAB else 0, np.uint8)
        return Image.frombytes("LAB", size, (_high_bytes(samples) ^ signs).data)
    return samples


def _looked_up(indices: np.ndarray, palette: np.ndarray) -> Image.Image | np.ndarray:
    palette = (palette >> 8 if palette.max() > 255 else palette).astype(np.uint8)  # old programs wrote 8 bits
    if indices.itemsize > 1:
        return palette[indices]
    image = Image.fromarray(indices.astype(np.uint8, copy=False))
    image.putpalette(palette.tobytes())
    return image


def _widened(samples: np.ndarray, bits: int) -> np.ndarray:
    """Samples of 2, 4 or 12 bits, say, scaled to fill their type."""
    if samples.dtype.kind != "u" or not isinstance(bits, int) or bits == 8 * samples.itemsize:
        return samples
    if bits < 8:
        return np.linspace(0, 255, 2**bits).round().astype(np.uint8)[samples]
    return samples << (8 * samples.itemsize - bits)


def _negative(samples: np.ndarray) -> np.ndarray:
    if samples.dtype.kind == "u" and samples.itemsize > 1:  # 12-bit data in 16 would all be nearly white
        return ~_widened(samples, bits_used(samples.max()))
    return ~to_bytes(samples)


def _high_bytes(samples: np.ndarray) -> np.ndarray:
    """For inks and Lab, whose full range is fixed: a page with little ink is pale, not dark."""
    if samples.dtype.kind != "u" or samples.itemsize == 1:
        return np.ascontiguousarray(to_bytes(samples))
    return (samples >> (8 * samples.itemsize - 8)).astype(np.uint8, order="C")
