"""What `triglyph train` gains on images that it never saw, and how long it takes. The times need two free cores.

python -m benchmarks.adaptation --data DIR
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks import displays
from benchmarks.report import parser_for
from triglyph import Detector
from triglyph.evaluation import CharacterCounts, count_characters
from triglyph.formats.labels import read_set
from triglyph.labelled import LabelledImage

COMMAND = (sys.executable, "-c", "from triglyph.cli.app import main; main()", "train")
KINDS = {
    "dots": ("Dot-matrix print", displays.dot_matrix),
    "segments": ("Seven-segment displays", displays.seven_segment),
    "captions": ("The displays, among unlabelled captions", displays.captioned_meter),
}
LABELLED, TESTED, TIMED = 20, 100, 50
COLUMNS = ("Images", "Labelled", "F before", "F after", "Error removed", "F on `scene` after")
COLUMNS += ("Seconds", "CPU seconds", "Peak MiB")


def f_score(model: str | Path, images: Sequence[LabelledImage]) -> float:
    detector, total = Detector(model), CharacterCounts()
    for image in images:
        total += count_characters(image.regions, [line.polygon for line in detector.detect(image.path).lines])
    return 100 * total.f


def timed_training(labels: Path, model: Path) -> list[str]:
    """The whole command's seconds, CPU seconds and peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([*COMMAND, labels, "-o", model], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"the command exited with {process.returncode}")
    figures = (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    return [f"{figure:.0f}" for figure in figures]


def print_row(title: str, labels: Path, tests: Sequence[LabelledImage], scenes: Sequence[LabelledImage]) -> None:
    model = labels.with_suffix(".triglyph")
    before = f_score("default", tests)  # first, so that the detector's kernels are compiled before the clock starts
    costs = timed_training(labels, model)
    after = f_score(model, tests)
    removed = f"{(after - before) / (100 - before):.0%}" if before < 100 else ""
    scores = (f"{before:.1f}", f"{after:.1f}", removed, f"{f_score(model, scenes):.1f}")
    print("| " + " | ".join([title, str(len(read_set(labels))), *scores, *costs]) + " |", flush=True)


def first_photos(source: Path, labels: Path) -> Path:
    rows = (source / "Label.txt").read_text("utf-8").splitlines()[:TIMED]
    labels.write_text("".join(f"{source.resolve()}/{row}\n" for row in rows), "utf-8")
    return labels


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=[*KINDS, "photos"], help="one row")
    options = parser.parse_args()
    scenes = read_set(options.data / "dev/scene")
    print(f"The default model's F on `scene` is {f_score('default', scenes):.1f}.\n")
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (title, draw) in KINDS.items():
            if options.only in (None, name):
                labels = displays.write_set(Path(scratch, name), draw, LABELLED, seed=10)
                tests = displays.write_set(Path(scratch, f"{name}-test"), draw, TESTED, seed=11)
                print_row(title, labels, read_set(tests), scenes)
        if options.only in (None, "photos"):
            labels = first_photos(options.data / "train/scene", Path(scratch, "photos.txt"))
            print_row("Photos of `scene`, which the default already knows", labels, scenes, scenes)


if __name__ == "__main__":
    main()
