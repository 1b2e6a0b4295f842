"""Fit the default model's two mixtures by MMS, on pictures that its networks have not seen."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from training import drawing, sources, variants
from triglyph.adaptation.samples import Sample, fit_scorer, label_along_bands
from triglyph.adaptation.targets import Example
from triglyph.model import Model
from triglyph.pipeline import find_candidates
from triglyph.presets import NeuralPreset

EVIDENCE = ("text", "core", "area_text", "ink", "body", "log_seen_height", "log_elongation")
RISING = ("text", "core", "area_text", "ink", "body", "log_elongation")
TRIPLE_FEATURES = ("log_spacing_ratio", "log_area_ratio", "density", *EVIDENCE)
SHORT_FEATURES = ("density", *EVIDENCE)
# Each kind of picture counts this much in all, however many characters it has.
SHARES = {"curved": 3, "bilingual": 2, "scene": 0.5, "strokes": 1, "web": 1, "forms": 1, "textless": 1}
SHARES |= {"handwriting": 0.5, "typed": 0.5, "manuscripts": 0.5, "close-ups": 0.3}
SHARES |= {"fresh/scenes": 1, "fresh/short": 0.5, "fresh/pages": 1.5, "fresh/comics": 1, "fresh/devices": 0.3}
SHARES |= {"fresh/clutter": 0.3, "fresh/rare": 0.5, "fresh/streets": 0.3, "fresh/faint": 0.1}
ZOOMS = (1.0, 0.7, 1.3)


def _pictures(data: Path, work: Path, name: str) -> Iterator[Example]:
    if name in sources.REAL_SETS:
        return (
            variants.zoomed(it, zoom) for it in sources.load_real(data, work, name, held_back=True) for zoom in ZOOMS
        )
    drawn = (sources.load_drawn(*row) for row in drawing.drawn(work, "fresh/short" if name == "close-ups" else name))
    return (view for example in drawn for view in variants.close_ups(example)) if name == "close-ups" else drawn


def gather_samples(data: Path, work: Path, preset: NeuralPreset) -> list[Sample]:
    stages, samples = preset.stages(), []
    for name, share in SHARES.items():
        found = []
        for example in _pictures(data, work, name):
            candidates = find_candidates(stages, example.image, stages.locate(example.image, map))
            found.append((candidates, label_along_bands(example, candidates)))
        characters = max(sum(len(truth) for _, truth in found), 20 * len(found))
        samples += [Sample(candidates, truth, share / characters) for candidates, truth in found]
    return samples


def fit_model(
    samples: list[Sample],
    preset: NeuralPreset,
    method: str = "mms",
    *,
    triple_features: tuple[str, ...] = TRIPLE_FEATURES,
    short_features: tuple[str, ...] = SHORT_FEATURES,
    seed: int = 0,
) -> Model:
    fit = partial(fit_scorer, samples, rising=RISING, method=method, seed=seed)
    return Model(preset, fit(triple_features), fit(short_features, of_loners=True))
