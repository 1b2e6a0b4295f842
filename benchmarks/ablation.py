"""What each part of the default model earns. Mixtures are refitted as `training.default` fits them, from its folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.dev_sets import HEADER, compare, ours
from benchmarks.report import parser_for, print_table
from training import scorers
from triglyph import Detector
from triglyph.adaptation.samples import Sample
from triglyph.adaptation.strip_targets import UNKNOWN, YES
from triglyph.pipeline import Candidates, Pipeline, Trace
from triglyph.stages.components import Components
from triglyph.stages.features import is_geometry

INSPECTORS = {"text", "area_text", "ink", "body"}


class Thresholded(Pipeline):
    """No mixture: the sum of some logits decides, at the cut that errs least on the mixtures' own samples."""

    def __init__(self, detector: Detector, logits: tuple[str, ...], samples: list[Sample]) -> None:
        super().__init__(detector.model)
        self.logits, samples = logits, [sample for sample in samples if len(sample.truth)]
        values = np.concatenate([self.total(it.candidates.components) for it in samples])
        is_text = np.concatenate([it.truth == YES for it in samples])
        weights = np.concatenate([it.weight * (it.truth != UNKNOWN) for it in samples])
        self.cut = min(np.linspace(-4, 6, 101), key=lambda cut: weights @ ((values > cut) != is_text))

    def total(self, components: Components) -> np.ndarray:
        return sum(components.measured[name] for name in self.logits)

    def score(self, image: np.ndarray, candidates: Candidates) -> Trace:
        trace = super().score(image, candidates)
        if len(candidates.components):
            trace.probabilities.of_components[:] = self.total(candidates.components) > self.cut
        return trace


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    arguments = parser.parse_args()
    model = Detector().model
    samples = scorers.gather_samples(arguments.data / "train", arguments.work, model.preset)

    def keeping(wanted) -> Detector:
        triple, short = (tuple(filter(wanted, scorer.features)) for scorer in (model.triple, model.short))
        return Detector(scorers.fit_model(samples, model.preset, triple_features=triple, short_features=short))

    def thresholded(*logits: str) -> Detector:
        detector = Detector()
        detector.pipeline = Thresholded(detector, logits, samples)
        return detector

    detectors = {
        "As shipped (MMS)": Detector(),
        "MCE": Detector(scorers.fit_model(samples, model.preset, "mce")),
        "EM": Detector(scorers.fit_model(samples, model.preset, "em")),
        "No mixture: a cut on the locator's logit": thresholded("core"),
        "No mixture: a cut on both networks' logits": thresholded("core", "area_text"),
        "No mixture for short text": Detector(replace(model, short=None)),
        "No features of shape": keeping(lambda name: not is_geometry(name, 3)),
        "No features from the inspector": keeping(lambda name: name not in INSPECTORS),
        "No features from the locator": keeping(lambda name: is_geometry(name, 3) or name in INSPECTORS),
        "No locator or inspector (`paper`)": Detector("paper"),
    }
    standings = compare({name: ours(detector) for name, detector in detectors.items()}, arguments.data, rounds=0)
    print_table(HEADER, ([name, *standing.row()] for name, standing in standings.items()))


if __name__ == "__main__":
    main()
