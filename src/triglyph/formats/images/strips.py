"""Go through a PIL image in strips, since converting or exporting the whole would each hold another copy."""

from collections.abc import Iterator

from PIL import Image

_STRIP_PIXELS = 2**18


def strips(image: Image.Image, mode: str) -> Iterator[tuple[slice, Image.Image]]:
    """From the top down: each strip's rows, and a copy of them in `mode`."""
    height = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, height):
        strip = image.crop((0, top, image.width, min(top + height, image.height)))
        if strip.mode == "La":  # converts to nothing else
            strip = strip.convert("LA")
        yield slice(top, top + strip.height), strip if strip.mode == mode else strip.convert(mode)
