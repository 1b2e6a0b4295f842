"""Pictures as text, to embed in a page or in JSON."""

import base64

import numpy as np

from triglyph.formats.images.png import encode_png


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def png_data_url(pixels: np.ndarray) -> str:
    return data_url(encode_png(pixels), "image/png")
