"""The paper's Table 1 and its figure (EM, MCE and MMS; closed and open tests), on `strokes` and on drawn text.

python -m benchmarks.paper_table --data DIR [--update docs/experiment.md]
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.paper_figure import draw_comparison
from benchmarks.report import parser_for
from training.paper import (
    AS_PUBLISHED,
    FEATURES,
    NEGATIVES,
    POSITIVES,
    Picture,
    fit_at_paper_ratio,
    labelled_triples,
    traced,
)
from training.synthetic.fonts import TRAINING_FAMILIES, UNSEEN_FAMILIES
from training.synthetic.scenes import Recipe, compose
from training.synthetic.sets import write_set
from triglyph.adaptation.strip_targets import NO, YES
from triglyph.evaluation.counts import Counts
from triglyph.evaluation.strokes import count_components
from triglyph.model import Model, load_model
from triglyph.pipeline import Pipeline
from triglyph.stages.mask import paint
from triglyph.stages.scoring import Scorer

THRESHOLD = 0.5
CHARACTERS, NON_TEXT = 413, 116  # in the paper's open test
TRAINERS: dict[str, dict] = {
    "EM": {"method": "em"},
    "MCE": {"method": "mce"},
    "MMS": {"method": "mms"},
    # Weighted so that the classes stand in training as they do in the paper's test.
    "MMS, weighted": {"method": "mms", "positive_weight": CHARACTERS / NON_TEXT * NEGATIVES / POSITIVES},
}
DRAWN_PICTURES, FIRST_SEED, SMALLEST_FONT = 60, 2_000_000, 14
BEGIN, END = "<!-- begin tables -->", "<!-- end tables -->"
HEADER = (
    "| Trainer | Test | L | I | L∩I | NT | P | R | I at 413:116 | L∩I at 413:116 | P at 413:116 | Mask P | Mask R |\n"
    + "|---|---|"
    + "--:|" * 11
)
Decisions = list[np.ndarray]  # for each picture, a flag for each component


def accepted_blobs(picture: Picture, accepted: np.ndarray) -> np.ndarray:
    holder, blob = picture.trace.candidates.components.members.T
    return np.bincount(blob[accepted[holder]], minlength=len(picture.blob_labels)) > 0


def table_figures(labels: np.ndarray, accepted: np.ndarray) -> list[float]:
    """The columns from L to P at 413:116, for blobs. The paper's ratio comes from weighting each class."""
    characters, non_text = np.sum(labels == YES), np.sum(labels == NO)
    found, wrong = np.sum(accepted & (labels == YES)), np.sum(accepted & (labels == NO))
    counts = Counts(found, characters, found, found + wrong)
    scaled_found, scaled_wrong = CHARACTERS * counts.recall, NON_TEXT * wrong / max(non_text, 1)
    scaled = Counts(scaled_found, CHARACTERS, scaled_found, scaled_found + scaled_wrong)
    natural = [characters, counts.detected, found, non_text, 100 * counts.precision, 100 * counts.recall]
    return [*natural, scaled.detected, scaled_found, 100 * scaled.precision]


def _mask_figures(pictures: Sequence[Picture], decisions: Decisions) -> list[float]:
    counts = Counts()
    for picture, accepted in zip(pictures, decisions, strict=True):
        mask = np.zeros(picture.truth.shape, bool)
        paint(mask, picture.trace.candidates.components, accepted)
        counts += count_components(picture.truth, mask)
    return [100 * counts.precision, 100 * counts.recall]


def _row(name: str, test: str, pictures: Sequence[Picture], runs: Sequence[Decisions]) -> str:
    """The mean over the runs. Masks are slow to compare, so the closed test does that only for a single run."""
    labels, figures = np.concatenate([picture.blob_labels for picture in pictures]), []
    for decisions in runs:
        row = table_figures(labels, np.concatenate(list(map(accepted_blobs, pictures, decisions, strict=True))))
        figures.append(row + (_mask_figures(pictures, decisions) if test == "open" or len(runs) == 1 else []))
    cells = [""] * 11
    for column, values in enumerate(np.transpose(figures)):
        if column in (0, 1, 2, 3, 6, 7):
            cells[column] = f"{values.mean():.0f}"
        else:
            cells[column] = f"{values.mean():.2f}" + (f" ± {values.std(ddof=1):.2f}" if len(values) > 1 else "")
    return f"| {' | '.join([name, test, *cells])} |"


def _rescored(model: Model, pictures: Sequence[Picture]) -> list[Picture]:
    score = Pipeline(model).score
    return [picture._replace(trace=score(picture.trace.image, picture.trace.candidates)) for picture in pictures]


def _trainer_rows(
    model: Model, names: tuple[str, ...], tests: dict[str, list[Picture]], seeds: int, figure: Path
) -> Iterator[str]:
    """Refit only the triples' mixture, on the features `names`."""
    features, is_positive = map(
        np.concatenate, zip(*(labelled_triples(p, names) for p in tests["closed"]), strict=True)
    )
    options, drawn = AS_PUBLISHED if names == FEATURES else {"pull": 1e-4}, {}
    for trainer, choice in TRAINERS.items():
        mixtures = [fit_at_paper_ratio(features, is_positive, seed=seed, **choice, **options) for seed in range(seeds)]
        for test, pictures in tests.items():
            scored = (_rescored(replace(model, triple=Scorer(names, mixture)), pictures) for mixture in mixtures)
            runs = [[picture.trace.probabilities.of_components > THRESHOLD for picture in run] for run in scored]
            yield _row(trainer, test, pictures, runs)
            if test == "open" and "positive_weight" not in choice:
                drawn[trainer] = list(map(accepted_blobs, pictures, runs[0], strict=True))
    draw_comparison(tests["open"], drawn).save(figure)


def _traced_tests(model: Model, closed: Path, opened: Path) -> dict[str, list[Picture]]:
    return {test: list(traced(Pipeline(model), folder)) for test, folder in (("closed", closed), ("open", opened))}


def _table(model: Model, tests: dict[str, list[Picture]], seeds: int, figure: Path) -> Iterator[str]:
    for test, pictures in tests.items():
        yield _row("Accept all", test, pictures, [[np.ones(len(picture.labels), bool) for picture in pictures]])
    yield from _trainer_rows(model, model.triple.features, tests, seeds, figure)
    decide = Pipeline(model).decide
    for test, pictures in tests.items():
        yield _row("As shipped", test, pictures, [[decide(picture.trace, THRESHOLD)[1] for picture in pictures]])


def experiment(name: str, data: Path, seeds: int, figures: Path) -> Iterator[str]:
    """The lines of a model's tables."""
    model, stem = load_model(name), Path(name).stem
    tests = _traced_tests(model, data / "train/strokes", data / "dev/strokes")
    yield from (f"### `{stem}`: its candidates and its {len(model.triple.features)} features", "", HEADER)
    yield from _table(model, tests, seeds, figures / f"{stem}.png")
    if model.triple.features != FEATURES:
        yield from ("", f"### `{stem}`: its candidates with the paper's 3 features", "", HEADER)
        yield from _trainer_rows(model, FEATURES, tests, seeds, figures / f"{stem}-three-features.png")


def drawn_experiment(names: Sequence[str], data: Path, seeds: int, figures: Path) -> Iterator[str]:
    """The open test has other fonts and other photos than the closed one."""
    with TemporaryDirectory() as folder:
        for index, (split, families) in enumerate({"train": TRAINING_FAMILIES, "dev": UNSEEN_FAMILIES}.items()):
            recipe = Recipe(families, ("latin", "chinese"), SMALLEST_FONT, (3, 4, 6, 8, 12), 0, ("photo", "poster"))
            photos, first = sorted((data / split / "textless/images").iterdir()), FIRST_SEED + index * DRAWN_PICTURES
            write_set(Path(folder, split), photos, range(first, first + DRAWN_PICTURES), partial(compose, recipe))
        for name in names:
            model, stem = load_model(name), Path(name).stem
            tests = _traced_tests(model, Path(folder, "train"), Path(folder, "dev"))
            yield from ("", f"### `{stem}`: drawn Chinese and English", "", HEADER)
            yield from _table(model, tests, seeds, figures / f"{stem}-drawn.png")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--models", nargs="+", default=["paper", "default"], help="names or model files")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--figures", type=Path, default=Path("build/experiment"), help="the folder to draw in")
    parser.add_argument("--update", type=Path, metavar="PAGE", help="also replace the tables in this Markdown page")
    arguments = parser.parse_args()
    page = arguments.update.read_text(encoding="utf-8") if arguments.update else BEGIN + END
    if BEGIN not in page or END not in page:
        parser.error(f"{arguments.update} lacks the marks {BEGIN} and {END}")
    arguments.figures.mkdir(parents=True, exist_ok=True)
    options = arguments.data, arguments.seeds, arguments.figures
    tables = "\n\n".join("\n".join(experiment(name, *options)) for name in arguments.models)
    tables += "\n" + "\n".join(drawn_experiment(arguments.models, *options))
    print(f"{tables}\n\nThe figures are in {arguments.figures}.")
    if arguments.update:
        page = f"{page[: page.index(BEGIN)]}{BEGIN}\n\n{tables}\n\n{page[page.index(END) :]}"
        arguments.update.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
