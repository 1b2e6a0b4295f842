"""A model, and its file: a ZIP archive of `model.json` and the ONNX networks that it describes."""

import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from triglyph.errors import ModelError
from triglyph.formats.atomic import replacing
from triglyph.manifest import describe, interpret, networks_of
from triglyph.presets import Preset
from triglyph.stages.scoring import Scorer

SHIPPED = ("default", "paper")
LARGEST_CONTENT = 64 << 20  # bytes, unpacked
_MANIFEST = "model.json"


@dataclass(frozen=True, eq=False)
class Model:
    preset: Preset
    triple: Scorer
    short: Scorer | None = None  # for components that no triple holds

    def save(self, path: str | os.PathLike[str]) -> None:
        manifest = describe(self.preset, self.triple, self.short)
        members = {_MANIFEST: json.dumps(manifest, indent=1, allow_nan=False).encode()}
        members |= {f"{name}.onnx": network.graph for name, network in networks_of(self.preset).items()}
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so that it repeats


def _read_archive(archive: zipfile.ZipFile) -> Model:
    if _MANIFEST not in archive.namelist():
        raise ModelError("not a Triglyph model")
    if sum(member.file_size for member in archive.infolist()) > LARGEST_CONTENT:
        raise ModelError(f"unpacks to more than the limit of {LARGEST_CONTENT >> 20} MiB")
    return Model(*interpret(json.loads(archive.read(_MANIFEST)), lambda name: archive.read(f"{name}.onnx")))


def load_model(source: str | os.PathLike[str]) -> Model:
    """A shipped model by name ("default" or "paper"), or a model file."""
    path = Path(__file__).parent / f"models/{source}.triglyph" if source in SHIPPED else Path(source)
    if not path.is_file():
        raise ModelError(f"{path}: no such model file; the shipped models are {' and '.join(SHIPPED)}")
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise ModelError(f"{path}: not a Triglyph model")
        try:
            with zipfile.ZipFile(file) as archive:
                return _read_archive(archive)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ArithmeticError) as error:
            raise ModelError(f"{path}: the model file is damaged ({error})") from error
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"{path}: the model file is damaged ({type(error).__name__}: {error})") from error
