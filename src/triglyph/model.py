"""A model, and its file: a ZIP archive of `model.json` and the ONNX networks that its parts run."""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from triglyph.errors import ModelError
from triglyph.formats.atomic import replacing
from triglyph.stages.probability import Mixture

FORMAT, VERSION = "triglyph-model", 1
SHIPPED = ("default", "paper")
LARGEST_CONTENT = 64 << 20  # bytes, unpacked
_MANIFEST = "model.json"
_LARGEST_PARAMETER, _LARGEST_LOG_VARIANCE = 1e12, 200.0


@dataclass(frozen=True)
class Parts:
    """The name of the part that does each stage; `triglyph.parts` has the choices."""

    locator: str
    components: str
    neighbors: str
    lines: str


@dataclass(frozen=True, eq=False)
class Scorer:
    """A pseudo-probability, and the features that it is of."""

    features: tuple[str, ...]
    mixture: Mixture


@dataclass(frozen=True, eq=False)
class Model:
    parts: Parts
    triple: Scorer
    short: Scorer | None = None  # for components that no triple holds
    networks: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        scorers = {"triple": _describe(self.triple), "short": self.short and _describe(self.short)}
        manifest = {"format": FORMAT, "version": VERSION, "parts": asdict(self.parts), **scorers}
        members = {_MANIFEST: json.dumps(manifest, indent=1, allow_nan=False).encode()}
        members |= {f"{name}.onnx": graph for name, graph in self.networks.items()}
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so that it repeats


def _describe(scorer: Scorer) -> dict[str, Any]:
    parameters = {name: np.asarray(value).tolist() for name, value in asdict(scorer.mixture).items()}
    return {"features": scorer.features, **parameters}


def _read_scorer(fields: Mapping[str, Any]) -> Scorer:
    features = tuple(fields["features"])
    weights, means, variances = (np.array(fields[name], float) for name in ("weight_logits", "means", "log_variances"))
    mixture = Mixture(weights, means, variances, float(fields["log_beta"]))
    if weights.ndim != 1 or not means.size or not means.shape == variances.shape == (len(weights), len(features)):
        raise ValueError("a mixture's arrays do not fit its features")
    if not all(isinstance(name, str) for name in features):
        raise ValueError("a feature's name is not text")
    numbers = np.concatenate([weights, means.ravel(), [mixture.log_beta]])
    if not ((np.abs(numbers) < _LARGEST_PARAMETER).all() and (np.abs(variances) < _LARGEST_LOG_VARIANCE).all()):
        raise ValueError("a mixture holds an impossible number")
    return Scorer(features, mixture)


def _read_archive(archive: zipfile.ZipFile) -> Model:
    if _MANIFEST not in archive.namelist():
        raise ModelError("not a Triglyph model")
    if sum(member.file_size for member in archive.infolist()) > LARGEST_CONTENT:
        raise ModelError(f"unpacks to more than the limit of {LARGEST_CONTENT >> 20} MiB")
    manifest = json.loads(archive.read(_MANIFEST))
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError("not a Triglyph model")
    if manifest["version"] > VERSION:
        raise ModelError(f"made by a newer release (format {manifest['version']}, not {VERSION}); upgrade Triglyph")
    parts = Parts(**{stage: str(name) for stage, name in manifest["parts"].items()})
    networks = {name.removesuffix(".onnx"): archive.read(name) for name in archive.namelist() if name.endswith(".onnx")}
    short = None if manifest["short"] is None else _read_scorer(manifest["short"])
    return Model(parts, _read_scorer(manifest["triple"]), short, networks)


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
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"{path}: the model file is damaged ({type(error).__name__}: {error})") from error
