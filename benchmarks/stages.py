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
        started = time.process_time()
        answer = function(*arguments)
        spent[stage] += time.process_time() - started
        return answer

    return wrapper


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    options, detector, spent, columns = parser.parse_args(), Detector(), Counter(), []
    with ExitStack() as patches:
        for stage, places in STAGES.items():
            for owner, name in places:
                patches.enter_context(patch.object(owner, name, timed(getattr(owner, name), spent, stage)))
        for name in (*SETS, "pages"):
            paths = sorted((options.data / "dev" / name / "images").iterdir())[:: options.every]
            images = [read_image(path) for path in paths]
            detector.detect(images[0])
            spent.clear()
            for image in images:
                detector.detect(image)
            columns.append([1000 * spent[stage] / len(images) for stage in STAGES])
    rows = zip(STAGES, np.transpose(columns), strict=True)
    cells = ([stage, *(f"{ms:.2f}" for ms in (*row[:-1], row[:-1].mean(), row[-1]))] for stage, row in rows)
    print_table(["ms", *SETS, "Mean", "pages"], cells)


if __name__ == "__main__":
    main()
