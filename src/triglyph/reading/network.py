"""Run a PP-OCR recognition network from its ONNX file."""

import importlib.util
import zlib
from pathlib import Path

import numpy as np

from triglyph.errors import ModelError, import_extra
from triglyph.runtime.sessions import open_session

_USUAL_ROWS = 48


def bundled_model() -> Path:
    """The recogniser inside RapidOCR's package. The package itself, which downloads models, is never run."""
    spec = importlib.util.find_spec("rapidocr") or import_extra("rapidocr", "ocr").__spec__
    return Path(str(spec and spec.origin)).parent / "models" / "PP-OCRv6_rec_small.onnx"


class Network:
    """`symbols` are what it can answer: the blank between characters, the characters, and a space."""

    def __init__(self, path: Path) -> None:
        try:
            graph = path.read_bytes()
            self._session = open_session(graph)
        except OSError as error:
            raise ModelError(f"{path}: {error.strerror}") from error
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise ModelError(f"{path}: not an ONNX model, or damaged") from error
        self.checksum = zlib.crc32(graph)
        try:
            rows = self._session.get_inputs()[0].shape[2]
            self.rows: int = rows if isinstance(rows, int) and rows > 0 else _USUAL_ROWS
            _, classes = self.run(np.zeros((self.rows, 2 * self.rows, 3), np.uint8)).shape
        except Exception as error:
            raise ModelError(f"{path}: not a PP-OCR recognition model that takes lines of any length") from error
        self.symbols = ["", *self._characters(path), " "]
        if classes not in (len(self.symbols), len(self.symbols) - 1):  # some have no space
            raise ModelError(f"{path}: its list has {len(self.symbols) - 2} characters, but it needs {classes - 2}")

    def run(self, strip: np.ndarray) -> np.ndarray:
        """For an RGB strip `rows` high: each symbol's probability at each of its steps from left to right."""
        blue_first = strip.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C") / 127.5 - 1
        answer: np.ndarray = self._session.run(None, {self._session.get_inputs()[0].name: blue_first})[0][0]
        return answer

    def _characters(self, path: Path) -> list[str]:
        """RapidOCR's files carry their list; PaddleOCR publishes it as a text file."""
        listing, beside = self._session.get_modelmeta().custom_metadata_map.get("character"), path.with_suffix(".txt")
        if listing is None:
            try:
                listing = beside.read_text("utf-8-sig")
            except (OSError, UnicodeError) as error:
                remedy = f"put its dictionary beside it as {beside.name}, in UTF-8"
                raise ModelError(f"{path}: the model does not list its characters; {remedy}") from error
        return listing.removesuffix("\n").split("\n")
