"""What the page shows, as JSON values. Every decision is made here, and the page only draws and words them."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from triglyph.explain.fates import Fate, Judge
from triglyph.explain.features import describe_features, nearest_gaussians
from triglyph.explain.texts import identity, read_all
from triglyph.geometry.groups import starts_of
from triglyph.model import Model
from triglyph.pipeline import Pipeline, Trace
from triglyph.reading import Recognizer
from triglyph.result import Line

THRESHOLDS = tuple(step / 20 for step in range(1, 20))


def _packed(values: np.ndarray) -> dict[str, str]:
    """An array, flattened, as the name and the bytes of a JavaScript typed array."""
    stored = values.astype("<i4" if values.dtype.kind == "i" else values.dtype.newbyteorder("<"))
    return {"type": f"{stored.dtype.name.title()}Array", "bytes": base64.b64encode(stored.tobytes()).decode()}


def _outline(polygon: np.ndarray) -> list[float]:
    return polygon.astype(float).round(1).ravel().tolist()


def _layer_names(pipeline: Pipeline, layers: np.ndarray) -> dict[int, str]:
    """The layers to choose between. Those that lie side by side have no names, and are shown together."""
    return {layer: name for layer, name in enumerate(pipeline.stages.layer_names) if layer in layers}


def _decide(
    pipeline: Pipeline, traces: Sequence[Trace], judges: Sequence[Judge], threshold: float
) -> tuple[list[Line], dict[str, Any]]:
    """The lines at a threshold, and the fates of all candidates."""
    decided = [pipeline.decide(trace, threshold) for trace in traces]
    fates = [judge.fates(threshold, *decision) for judge, decision in zip(judges, decided, strict=True)]
    of_components, of_areas = (_packed(np.concatenate(column)) for column in zip(*fates, strict=True))
    lines = [line for found, _ in decided for line in found]
    return lines, {"threshold": threshold, "componentFates": of_components, "areaFates": of_areas}


def _decisions(pipeline: Pipeline, recognizer: Recognizer, traces: Sequence[Trace], start: float) -> dict[str, Any]:
    """Most lines are the same at many thresholds, so each is listed once."""
    thresholds, judges = sorted({*THRESHOLDS, start}), list(map(Judge, traces))
    found, decisions = zip(*(_decide(pipeline, traces, judges, threshold) for threshold in thresholds), strict=True)
    read = read_all(recognizer, traces[0].image, found, thresholds.index(start))
    distinct = {identity(line): line for lines in read for line in lines}
    numbers = {key: number for number, key in enumerate(distinct)}
    return {
        "lines": [
            {"outline": _outline(line.polygon), "score": line.score, "text": line.text, "confidence": line.confidence}
            for line in distinct.values()
        ],
        "areaScores": _packed(np.concatenate([judge.area_scores for judge in judges])),
        "decisions": [
            decision | {"lines": [numbers[identity(line)] for line in lines]}
            for decision, lines in zip(decisions, read, strict=True)
        ],
        "firstDecision": thresholds.index(start),
    }


def _columns(model: Model, trace: Trace, first_area: int, first_component: int, first_blob: int) -> dict[str, Any]:
    """With areas, components and blobs numbered through the whole image."""
    _, components, edges, triples, loners = trace.candidates
    columns = {
        "componentAreas": components.area + first_area,
        "layers": components.layer,
        "centres": components.centre.astype(np.float32),
        "corners": components.corners.astype(np.float32),
        "componentScores": trace.probabilities.of_components,
        "members": components.members + (first_component, first_blob),
        "runs": np.column_stack(components.runs) + (0, 0, 0, first_blob),
        "edges": edges + first_component,
        "triples": triples + first_component,
        "tripleScores": trace.probabilities.of_triples,
        "tripleValues": trace.features.astype(np.float32),
        "tripleGaussians": nearest_gaussians(model.triple, trace.features),
    }
    if model.short:
        values = model.short.score(components, loners)[0]
        columns |= {
            "loners": loners + first_component,
            "lonerValues": values.astype(np.float32),
            "lonerGaussians": nearest_gaussians(model.short, values),
        }
    return columns


def describe(pipeline: Pipeline, recognizer: Recognizer, traces: Sequence[Trace], threshold: float) -> dict[str, Any]:
    """`traces` are all those of one image, and `threshold` is where the slider starts."""
    model, candidates = pipeline.model, [trace.candidates for trace in traces]
    counts = [(len(it.areas), len(it.components), it.components.members[:, 1].max(initial=-1) + 1) for it in candidates]
    firsts = zip(*map(starts_of, np.transpose(counts)), strict=True)
    parts = [_columns(model, trace, *first) for trace, first in zip(traces, firsts, strict=False)]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return {
        "width": traces[0].image.shape[1],
        "height": traces[0].image.shape[0],
        "areas": [_outline(it.areas.polygon(index)) for it in candidates for index in range(len(it.areas))],
        "layerNames": _layer_names(pipeline, columns["layers"]),
        "fateNames": [fate.name for fate in Fate],
        "tripleFeatures": describe_features(model.triple),
        "lonerFeatures": model.short and describe_features(model.short),
        **{name: _packed(column) for name, column in columns.items()},
        **_decisions(pipeline, recognizer, traces, threshold),
    }
