"""What the page shows, as JSON values. The pipeline makes every decision here, and the page only draws."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from triglyph.geometry.groups import starts_of
from triglyph.pipeline import Pipeline, Trace

THRESHOLDS = tuple(step / 20 for step in range(1, 20))


def _packed(values: np.ndarray) -> dict[str, str]:
    """An array, flattened, as the name and the bytes of a JavaScript typed array."""
    name, dtype = {"b": ("Uint8", "u1"), "f": ("Float32", "<f4")}.get(values.dtype.kind, ("Int32", "<i4"))
    return {"type": f"{name}Array", "bytes": base64.b64encode(values.astype(dtype).tobytes()).decode()}


def _outline(polygon: np.ndarray) -> tuple[float, ...]:
    return tuple(polygon.astype(float).round(1).ravel().tolist())


def _layer_names(pipeline: Pipeline, layers: np.ndarray) -> dict[int, str]:
    """The layers to choose between. Those that lie side by side have no names, and are shown together."""
    return {layer: name for layer, name in enumerate(pipeline.stages.layer_names) if layer in layers}


def _decisions(pipeline: Pipeline, traces: Sequence[Trace], thresholds: list[float]) -> dict[str, Any]:
    """Most lines are the same at many thresholds, so each is listed once."""
    numbers: dict[tuple[float, ...], int] = {}
    decisions = []
    for threshold in thresholds:
        groups, accepted = zip(*(pipeline.decide(trace, threshold) for trace in traces), strict=True)
        chosen = [numbers.setdefault(_outline(line.polygon), len(numbers)) for lines in groups for line in lines]
        decisions.append({"threshold": threshold, "lines": chosen, "accepted": _packed(np.concatenate(accepted))})
    return {"lines": list(numbers), "decisions": decisions}


def _columns(trace: Trace, first_component: int, first_blob: int) -> dict[str, np.ndarray]:
    """With components and blobs numbered through the whole image."""
    _, components, edges, triples, _ = trace.candidates
    return {
        "layers": components.layer,
        "centres": components.centre,
        "corners": components.corners,
        "componentScores": trace.probabilities.of_components,
        "members": components.members + (first_component, first_blob),
        "runs": np.column_stack(components.runs) + (0, 0, 0, first_blob),
        "edges": edges + first_component,
        "triples": triples + first_component,
        "tripleScores": trace.probabilities.of_triples,
        "features": trace.features,
    }


def describe(pipeline: Pipeline, traces: Sequence[Trace], threshold: float) -> dict[str, Any]:
    """`traces` are all those of one image, and `threshold` is where the slider starts."""
    areas, components = [it.candidates.areas for it in traces], [it.candidates.components for it in traces]
    counts = np.array([(len(it), it.members[:, 1].max(initial=-1) + 1) for it in components])
    parts = list(map(_columns, traces, *map(starts_of, counts.T)))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    thresholds = sorted({*THRESHOLDS, threshold})
    return {
        "width": traces[0].image.shape[1],
        "height": traces[0].image.shape[0],
        "areas": [_outline(chunk.polygon(index)) for chunk in areas for index in range(len(chunk))],
        "layerNames": _layer_names(pipeline, columns["layers"]),
        "featureNames": pipeline.model.triple.features,
        "firstDecision": thresholds.index(threshold),
        **{name: _packed(column) for name, column in columns.items()},
        **_decisions(pipeline, traces, thresholds),
    }
