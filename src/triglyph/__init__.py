"""Find text in images: lines, words, characters and a mask of the strokes."""

import importlib
import os
from typing import TYPE_CHECKING

# ONNX Runtime reports to Microsoft unless this is set before it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from triglyph.adaptation.run import train as train
    from triglyph.crops import crop_line as crop_line
    from triglyph.detector import Detector as Detector
    from triglyph.detector import detect as detect
    from triglyph.errors import ImageError as ImageError
    from triglyph.errors import LabelError as LabelError
    from triglyph.errors import ModelError as ModelError
    from triglyph.errors import OptionError as OptionError
    from triglyph.errors import TriglyphError as TriglyphError
    from triglyph.explain import write_explanation as write_explanation
    from triglyph.hiding import erase as erase
    from triglyph.hiding import erase_file as erase_file
    from triglyph.hiding import erase_mask as erase_mask
    from triglyph.hiding import redact as redact
    from triglyph.hiding import redact_file as redact_file
    from triglyph.model import Model as Model
    from triglyph.model import load_model as load_model
    from triglyph.reading import Recognizer as Recognizer
    from triglyph.result import Block as Block
    from triglyph.result import Character as Character
    from triglyph.result import Line as Line
    from triglyph.result import Result as Result
    from triglyph.result import Word as Word
    from triglyph.searchable import write_searchable_pdf as write_searchable_pdf
    from triglyph.video import Cue as Cue
    from triglyph.video import DamagedVideoError as DamagedVideoError
    from triglyph.video import find_cues as find_cues
    from triglyph.video import write_cues as write_cues
    from triglyph.video_hiding import erase_video as erase_video
    from triglyph.video_hiding import redact_video as redact_video

# Names load on first use, so that `triglyph --help` does not wait for Numba and ONNX Runtime.
_HOMES = {
    "adaptation.run": ("train",),
    "crops": ("crop_line",),
    "detector": ("Detector", "detect"),
    "errors": ("ImageError", "LabelError", "ModelError", "OptionError", "TriglyphError"),
    "explain": ("write_explanation",),
    "hiding": ("erase", "erase_file", "erase_mask", "redact", "redact_file"),
    "model": ("Model", "load_model"),
    "reading": ("Recognizer",),
    "result": ("Block", "Character", "Line", "Result", "Word"),
    "searchable": ("write_searchable_pdf",),
    "video": ("Cue", "DamagedVideoError", "find_cues", "write_cues"),
    "video_hiding": ("erase_video", "redact_video"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"triglyph.{module}"), name)
    raise AttributeError(f"module 'triglyph' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
