"""What the page shows, as JSON values. The pipeline makes every decision here, and the page only draws."""

import base64
from typing import Any

import numpy as np

from triglyph.pipeline import Pipeline, Trace
from triglyph.stages.paper.closings import ELEMENTS

THRESHOLDS = tuple(step / 20 for step in range(1, 20))


def _packed(values: np.ndarray) -> dict[str, str]:
    """An array, flattened, as the name and the bytes of a JavaScript typed array."""
    name, dtype = {"b": ("Uint8", "u1"), "f": ("Float32", "<f4")}.get(values.dtype.kind, ("Int32", "<i4"))
    return {"type": f"{name}Array", "bytes": base64.b64encode(values.astype(dtype).tobytes()).decode()}


def _outline(polygon: np.ndarray) -> tuple[float, ...]:
    return tuple(polygon.astype(float).round(1).ravel().tolist())


def _layer_names(pipeline: Pipeline, trace: Trace) -> dict[int, str]:
    """The layers to choose between. Those that lie side by side, one in each area, are shown together."""
    if pipeline.model.parts.components != "closings":
        return {}
    names = ["as binarised", *(f"closed with {columns}×{rows}" for rows, columns in ELEMENTS[1:])]
    return {layer: names[layer] for layer in np.unique(trace.candidates.components.layer).tolist()}


def _decisions(pipeline: Pipeline, trace: Trace, thresholds: list[float]) -> dict[str, Any]:
    """Most lines are the same at many thresholds, so each is listed once."""
    numbers: dict[tuple[float, ...], int] = {}
    decisions = []
    for threshold in thresholds:
        lines, accepted = pipeline.decide(trace, threshold)
        chosen = [numbers.setdefault(_outline(line.polygon), len(numbers)) for line in lines]
        decisions.append({"threshold": threshold, "lines": chosen, "accepted": _packed(accepted)})
    return {"lines": list(numbers), "decisions": decisions}


def describe(pipeline: Pipeline, trace: Trace, threshold: float) -> dict[str, Any]:
    """`threshold` is where the slider starts."""
    areas, components, edges, triples, _ = trace.candidates
    thresholds = sorted({*THRESHOLDS, threshold})
    columns = {
        "layers": components.layer,
        "centres": components.centre,
        "corners": components.corners,
        "componentScores": trace.scores.of_components,
        "members": components.members,
        "runs": np.column_stack(components.runs),
        "edges": edges,
        "triples": triples,
        "tripleScores": trace.scores.of_triples,
        "features": trace.features,
    }
    return {
        "width": trace.image.shape[1],
        "height": trace.image.shape[0],
        "areas": [_outline(areas.polygon(index)) for index in range(len(areas))],
        "layerNames": _layer_names(pipeline, trace),
        "featureNames": trace.feature_names,
        "firstDecision": thresholds.index(threshold),
        **{name: _packed(column) for name, column in columns.items()},
        **_decisions(pipeline, trace, thresholds),
    }
