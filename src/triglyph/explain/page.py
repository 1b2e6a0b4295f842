"""Put the picture, the contents, the style and the scripts into one HTML file."""

import io
import os
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np
from PIL import Image

from triglyph.detector import Detector
from triglyph.errors import OptionError, TriglyphError, check_threshold
from triglyph.explain.contents import describe
from triglyph.formats.atomic import write_atomically
from triglyph.formats.fields import to_json
from triglyph.formats.images import ImageSource, read_page
from triglyph.formats.images.data_urls import data_url
from triglyph.reading import Recognizer

_SCRIPTS = ("contents.js", "layers.js", "viewport.js", "picking.js", "details.js", "gestures.js", "controls.js")
_LONGEST_SIDE = 4096  # of the embedded picture; every browser can hold a canvas of this size


def _picture(pixels: np.ndarray) -> str:
    picture, file = Image.fromarray(pixels), io.BytesIO()
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(file, "JPEG", quality=92, subsampling=0)
    return data_url(file.getvalue(), "image/jpeg")


def _asset(name: str) -> str:
    return files("triglyph.explain").joinpath(name).read_text("utf-8")


def write_explanation(
    image: ImageSource,
    path: str | os.PathLike[str],
    *,
    detector: Detector | None = None,
    recognizer: Recognizer | None = None,
    threshold: float = 0.5,
    page: int = 1,
) -> None:
    """Write an HTML file that shows what was found, read and dropped, and why. It holds a copy of the image."""
    threshold = check_threshold(threshold)
    if page < 1:
        raise OptionError(f"page must be 1 or more, not {page}")
    source = Path(image) if isinstance(image, str | os.PathLike) else None
    pixels = read_page(image, page)
    if source and Path(path).exists() and source.samefile(path):
        raise TriglyphError(f"{path}: the page would replace the image")
    detector = detector or Detector()
    contents = describe(detector.pipeline, recognizer or Recognizer(), detector.traces(pixels), threshold)
    contents |= {"name": source.name if source else "Image", "page": page, "picture": _picture(pixels)}
    contents["model"] = detector.model_name or "unnamed"
    document = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        contents=to_json(contents).replace("<", "\\u003c"),  # so that no name can end the element
        script="\n".join(map(_asset, _SCRIPTS)),
    )
    write_atomically(path, document)
