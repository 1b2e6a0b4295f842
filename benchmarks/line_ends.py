"""Whether MMS-scored triples would end lines better than the locator does.

A link is two neighbouring characters. One within a line may need cutting, and one between two lines may need joining.
A mixture for each judges the link's triple. They are fitted to half of the drawn pages that `training.default` kept
from the networks, and tested on the other half and on `dev/cases`.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.report import parser_for, print_table
from training import drawing, sources
from triglyph import Detector
from triglyph.adaptation.label_bands import to_band
from triglyph.adaptation.strip_targets import find_pieces
from triglyph.adaptation.targets import Example, example_of_lines
from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set
from triglyph.geometry.straightening import place_columns
from triglyph.learning.fitting import fit_mixture
from triglyph.pipeline import Pipeline, Trace
from triglyph.stages.features import measure
from triglyph.stages.probability import pseudo_probability

PAPERS_FEATURES = ("log_spacing_ratio", "log_area_ratio", "density")
FURTHEST_JOIN, LARGEST_STEP = 3.0, 0.5  # in text heights
DRAWN_SETS = ("fresh/pages", "fresh/clutter", "fresh/comics", "fresh/scenes")


class Links(NamedTuple):
    features: np.ndarray  # the paper's, then the gap, the step across and the inspector's logit of a space
    is_linked: np.ndarray  # by the locator
    is_one_line: np.ndarray  # in truth


def _triples(trace: Trace, accepted: np.ndarray, forward: np.ndarray) -> np.ndarray:
    """(n, 3): two successive characters of a line, and the next one ahead. `forward` is complex, and a height long."""
    characters = trace.candidates.components
    seconds = np.flatnonzero(accepted[1:] & accepted[:-1] & (np.diff(characters.area) == 0)) + 1
    goes_on = np.isin(seconds + 1, seconds)
    ends, firsts = seconds[~goes_on], np.setdiff1d(np.flatnonzero(accepted), seconds)
    centres = characters.centre @ (1, 1j)
    ahead = (centres[firsts] - centres[ends, None]) / forward[ends, None]
    distance = np.where((ahead.real > 0) & (np.abs(ahead.imag) < LARGEST_STEP), ahead.real, np.inf)
    is_near = distance.min(axis=1, initial=np.inf) < FURTHEST_JOIN
    thirds = firsts[distance[is_near].argmin(axis=1)] if is_near.any() else ends[:0]
    middles = np.concatenate([seconds[goes_on], ends[is_near]])
    return np.column_stack([middles - 1, middles, np.concatenate([seconds[goes_on] + 1, thirds])])


def _links_of(pipeline: Pipeline, example: Example, trace: Trace) -> Links:
    areas, characters = trace.candidates[:2]
    columns = place_columns(areas, characters.area, (characters.extents.first + characters.extents.last) / 2, 1)
    line_of_piece = np.repeat(np.arange(len(example.words)), [len(band) - 1 for band in example.words])
    line = np.append(line_of_piece, -1)[find_pieces(example.pieces, columns)[0]]
    forward = columns.down @ (1, 1j) / 1j
    triples = _triples(trace, pipeline.decide(trace, 0.5)[1], forward)
    triples = triples[(line[triples] >= 0).all(axis=1)]
    _, second, third = triples.T
    ahead = (characters.centre[third] - characters.centre[second]) @ (1, 1j) / forward[second]
    gap = ahead.real - (characters.width[second] + characters.width[third]) / 2 / np.abs(forward[second])
    more = [gap, np.abs(ahead.imag), characters.evidence.space_after[second]]
    features = np.column_stack([measure(characters, triples, PAPERS_FEATURES), *more])
    return Links(features, characters.area[second] == characters.area[third], line[second] == line[third])


def gather_links(pipeline: Pipeline, examples: Iterable[Example]) -> Links:
    traces = ((example, trace) for example in examples for trace in pipeline.traces(example.image))
    found = [_links_of(pipeline, *pair) for pair in traces if len(pair[1].candidates.components)]
    return Links(*map(np.concatenate, zip(*found, strict=True)))


def relinked(fitted: Links, links: Links, feature_count: int) -> np.ndarray:
    verdicts = links.is_linked.copy()
    for kind in (False, True):
        rows, judged = fitted.is_linked == kind, links.is_linked == kind
        mixture = fit_mixture(fitted.features[rows, :feature_count], fitted.is_one_line[rows], pull=1e-4)
        verdicts[judged] = pseudo_probability(mixture, links.features[judged, :feature_count]) > 0.5
    return verdicts


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    pipeline = Detector(arguments.model).pipeline
    rows = [row for name in DRAWN_SETS for row in drawing.drawn(arguments.work, name)]
    fitted, drawn = (gather_links(pipeline, (sources.load_drawn(*it) for it in rows[half::2])) for half in (0, 1))
    cases = (
        example_of_lines(read_image(it.path), [to_band(line) for line in it.regions if not line.ignore], [], None)
        for it in read_set(arguments.data / "dev/cases")
    )
    table = []
    for name, links in (("Drawn", drawn), ("`cases`", gather_links(pipeline, cases))):
        deciders = {
            "The locator, as shipped": links.is_linked,
            "Then triples, on the paper's features": relinked(fitted, links, len(PAPERS_FEATURES)),
            "Then triples, with the gap, step and space too": relinked(fitted, links, links.features.shape[1]),
        }
        for decider, verdicts in deciders.items():
            wrong = (verdicts & ~links.is_one_line, ~verdicts & links.is_one_line)
            table.append([name, decider, len(verdicts), *(int(it.sum()) for it in wrong)])
    print_table(["Set", "Lines ended by", "Links", "Wrongly joined", "Wrongly cut"], table)


if __name__ == "__main__":
    main()
