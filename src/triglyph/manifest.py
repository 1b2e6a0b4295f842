"""`model.json`, the description inside a model file, in this and earlier formats."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from triglyph.errors import ModelError
from triglyph.presets import NeuralPreset, PaperPreset, Preset
from triglyph.runtime.layers import Layer
from triglyph.runtime.network import Network
from triglyph.stages.neural.networks import Inspector, Locator
from triglyph.stages.probability import Mixture
from triglyph.stages.scoring import Scorer

FORMAT, VERSION = "triglyph-model", 2
_PRESETS: dict[str, type[Preset]] = {"neural": NeuralPreset, "paper": PaperPreset}
_NETWORKS: dict[str, type[Network]] = {"locator": Locator, "inspector": Inspector}
_LARGEST_PARAMETER, _LARGEST_LOG_VARIANCE = 1e12, 200.0

# Format 1 named a part for each stage, and its networks were always these.
_FORMAT_1_PARTS = {
    "neural": {"locator": "network", "components": "cells", "neighbors": "band", "lines": "bands"},
    "paper": {"locator": "edge-clusters", "components": "closings", "neighbors": "voronoi", "lines": "chains"},
}
_FORMAT_1_NETWORKS = Path(__file__).parent / "models" / "format-1-networks.json"

Fields = Mapping[str, Any]


def networks_of(preset: Preset) -> dict[str, Network]:
    return {it.name: getattr(preset, it.name) for it in fields(preset)}


def describe(preset: Preset, triple: Scorer, short: Scorer | None) -> Fields:
    return {
        "format": FORMAT,
        "version": VERSION,
        "preset": next(name for name, kind in _PRESETS.items() if isinstance(preset, kind)),
        "networks": {name: _describe_network(network) for name, network in networks_of(preset).items()},
        "triple": _describe_scorer(triple),
        "short": short and _describe_scorer(short),
    }


def interpret(manifest: object, read_graph: Callable[[str], bytes]) -> tuple[Preset, Scorer, Scorer | None]:
    """The reverse of `describe`. A damaged field raises whatever error reading it does."""
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError("not a Triglyph model")
    if manifest["version"] > VERSION:
        raise ModelError(f"made by a newer release (format {manifest['version']}, not {VERSION}); upgrade Triglyph")
    if manifest["version"] == 1:
        manifest = _from_format_1(manifest)
    if (kind := _PRESETS.get(manifest["preset"])) is None:
        raise ModelError(f"the model needs the preset {manifest['preset']!r}, from a newer release; upgrade Triglyph")
    names = [it.name for it in fields(kind)]
    networks = {name: _read_network(_NETWORKS[name], manifest["networks"][name], read_graph(name)) for name in names}
    short = None if manifest["short"] is None else _read_scorer(manifest["short"])
    return kind(**networks), _read_scorer(manifest["triple"]), short


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    for preset, parts in _FORMAT_1_PARTS.items():
        if manifest["parts"] == parts:
            return manifest | {"preset": preset, "networks": json.loads(_FORMAT_1_NETWORKS.read_bytes())}
    raise ValueError("its parts do not fit together")


def _describe_network(network: Network) -> Fields:
    described = {it.name: getattr(network, it.name) for it in fields(network) if it.name != "graph"}
    return described | {"layers": [layer._asdict() for layer in network.layers]}


def _with_tuples(described: Fields) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in described.items()}


def _read_network(kind: Callable[..., Network], described: Fields, graph: bytes) -> Any:
    layers = tuple(Layer(**_with_tuples(layer)) for layer in described["layers"])
    return kind(**_with_tuples(described) | {"layers": layers, "graph": graph})


def _describe_scorer(scorer: Scorer) -> Fields:
    parameters = {name: np.asarray(value).tolist() for name, value in asdict(scorer.mixture).items()}
    return {"features": scorer.features, "rising": scorer.rising, **parameters}


def _read_scorer(described: Fields) -> Scorer:
    features = tuple(described["features"])
    weights, means, variances = (np.array(described[it], float) for it in ("weight_logits", "means", "log_variances"))
    mixture = Mixture(weights, means, variances, float(described["log_beta"]))
    if weights.ndim != 1 or not means.size or not means.shape == variances.shape == (len(weights), len(features)):
        raise ValueError("a mixture's arrays do not fit its features")
    if not all(isinstance(name, str) for name in features):
        raise ValueError("a feature's name is not text")
    numbers = np.concatenate([weights, means.ravel(), [mixture.log_beta]])
    if not ((np.abs(numbers) < _LARGEST_PARAMETER).all() and (np.abs(variances) < _LARGEST_LOG_VARIANCE).all()):
        raise ValueError("a mixture holds an impossible number")
    return Scorer(features, mixture, tuple(described.get("rising", ())))
