"""Where the default model's time goes on the `dev` sets."""

import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np

from benchmarks.dev_sets import SETS
from benchmarks.report import parser_for, print_table
from triglyph import Detector, pipeline
from triglyph.formats.images import read_image
from triglyph.stages.neural import characters, locate, looks

STAGES = {
    "Scale, and run the locator": [(looks, "run_locator")],
    "Follow the cores": [(locate, name) for name in ("follow_cores", "fit_bands", "join_bands", "drop_repeats")],
    "Straighten": [(characters, "straighten")],
    "Run the inspector": [(characters, "inspect")],
    "Binarise": [(characters, "binarize")],
    "Gather characters": [(characters, "divide"), (characters, "gather")],
    "Triples, features, mixtures": [(pipeline, "chains"), (pipeline.Pipeline, "score")],
    "Lines, order, mask": [(pipeline.Pipeline, "decide"), (pipeline, "in_blocks"), (pipeline, "paint")],
    "All, with the rest": [(pipeline.Pipeline, "run")],
}


def timed(function, spent: Counter, stage: str):
    def wrapper(*arguments):
        started = time.perf_counter()
        answer = function(*arguments)
        spent[stage] += time.perf_counter() - started
        return answer

    return wrapper


def main() -> None:
    data, detector, spent, columns = parser_for(__doc__).parse_args().data, Detector(), Counter(), []
    with ExitStack() as patches:
        for stage, places in STAGES.items():
            for owner, name in places:
                patches.enter_context(patch.object(owner, name, timed(getattr(owner, name), spent, stage)))
        for name in SETS:
            images = [read_image(path) for path in sorted((data / "dev" / name / "images").iterdir())]
            detector.detect(images[0])
            spent.clear()
            for image in images:
                detector.detect(image)
            columns.append([1000 * spent[stage] / len(images) for stage in STAGES])
    rows = zip(STAGES, np.transpose(columns), strict=True)
    print_table(["ms", *SETS, "Mean"], ([stage, *(f"{ms:.2f}" for ms in (*row, row.mean()))] for stage, row in rows))


if __name__ == "__main__":
    main()
