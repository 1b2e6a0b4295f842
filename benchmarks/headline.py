"""Triglyph beside a PP-OCR detector: accuracy, masks, false alarms and time on one thread.

python -m benchmarks.headline --rival FILE --data DIR    # the public sets of docs/data.md
python -m benchmarks.headline --rival FILE SET...        # any labelled sets
"""

import argparse
from pathlib import Path

from benchmarks.dev_sets import (
    HEADER,
    ROUNDS,
    WORD_SETS,
    Contender,
    Marks,
    Standing,
    compare,
    measure_set,
    ours,
    theirs,
)
from benchmarks.report import parser_for, print_table
from benchmarks.rival import SIDE, Rival
from triglyph import Detector
from triglyph.errors import TriglyphError
from triglyph.formats.labels import read_set

OURS, RIVAL, ON_OPENVINO = "Triglyph", "Rival", "Rival on OpenVINO"
PLOTTED_SIDES = (480, 640, 1024)
# The rival's side on each. The type of `pages` is too small to survive the usual one.
PAGE_SETS = {"pages": 1600, "handwriting": SIDE, "typed": SIDE, "manuscripts": SIDE, "manga": SIDE}


def plot(standings: dict[str, Standing], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
    for series, marker in ((OURS, "*"), (RIVAL, "o-"), (ON_OPENVINO, "s--")):
        points = sorted((it.time, it.mean_f, name) for name, it in standings.items() if name.split(",")[0] == series)
        times, scores, _ = zip(*points, strict=True)
        axes.plot(times, scores, marker, markersize=14 if series == OURS else 5, label=series)
        for time, score, name in points if series == RIVAL else ():
            axes.annotate(name.split(", ")[1], (time, score), (5, -11), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Time per image on one thread (ms)", ylabel="Mean F", xlim=(0, 1.15 * axes.get_xlim()[1]))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def _times(own: Marks | Standing, rival: Marks | Standing) -> list[object]:
    return [own.time, f"{own.time / rival.time:.2f}" if rival.time else None]


def print_photos(contender: Contender, options: argparse.Namespace) -> None:
    side = options.side or SIDE
    usual = f"{RIVAL}, side {side}"
    contenders = {OURS: contender, usual: theirs(Rival(options.rival, side))}
    for side in PLOTTED_SIDES if options.plot else ():
        contenders[f"{RIVAL}, side {side}"] = theirs(Rival(options.rival, side))
        contenders[f"{ON_OPENVINO}, side {side}"] = theirs(Rival(options.rival, side, "openvino"))
    standings = compare(contenders, options.data, options.rounds, options.every)
    rows = ([name, *it.row(), *_times(it, standings[usual])] for name, it in standings.items())
    print_table([*HEADER, "ms", "Time ratio"], rows)
    if options.rounds:
        timed = [name for name, marks in standings[OURS].marks.items() if marks.rounds]
        print_table(["ms", *timed], ([who, *(standings[who].marks[it].time for it in timed)] for who in (OURS, usual)))
    word_scores = (100 * standings[OURS].marks[name].words.f for name in WORD_SETS)
    print_table(["", *WORD_SETS], [["Word F at IoU 0.5", *word_scores]])
    if options.plot:
        plot(standings, options.plot)


def print_sets(contender: Contender, sets: list[tuple[str, Path, int]], options: argparse.Namespace) -> None:
    """Two rows for each set, which is given as its title, its path and the rival's side."""
    labelled = [read_set(path)[:: options.every] for _, path, _ in sets]  # a bad one is refused before the long wait

    def rows():
        for (title, _, side), items in zip(sets, labelled, strict=True):
            rival = f"{RIVAL}, side {side}"
            marks = measure_set({OURS: contender, rival: theirs(Rival(options.rival, side))}, items, options.rounds)
            for name, it in marks.items():
                yield [title, name, len(items), it.f, it.whole, it.stroke_iou, it.clean, *_times(it, marks[rival])]

    print_table(["Set", "Detector", "Images", "F", "whole", "stroke IoU", "clean", "ms", "Time ratio"], rows())


def parse_options() -> argparse.Namespace:
    parser = parser_for(__doc__, rival=True, needs_data=False)
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET", help="a folder or label file (docs/labels.md)")
    parser.add_argument("--model", default="default", help="Triglyph's model: a name or a file")
    parser.add_argument("--side", type=int, help=f"the rival's longest side; by default {SIDE} px, or more on `pages`")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth image")
    parser.add_argument(
        "--rounds", type=int, default=ROUNDS, help="timed passes, of which the median counts; 0 for none"
    )
    parser.add_argument("--only", choices=["photos", "pages"], help="half of the public sets")
    parser.add_argument("--plot", type=Path, help="also run the rival at other sides and on OpenVINO, and plot them")
    options = parser.parse_args()
    if not options.data and not options.sets:
        parser.error("give --data, or name labelled sets")
    if options.every < 1 or options.rounds < 0 or (options.side is not None and options.side < 1):
        parser.error("--every and --side must be 1 or more, and --rounds 0 or more")
    if options.plot and not (options.data and options.rounds and options.only != "pages"):
        parser.error("--plot needs the photos of --data, and their times")
    return options


def main() -> None:
    options = parse_options()
    sets = [(str(path), path, options.side or SIDE) for path in options.sets]
    if options.data and options.only != "photos":
        sets += [(name, options.data / "dev" / name, options.side or side) for name, side in PAGE_SETS.items()]
    try:
        contender = ours(Detector(options.model))
        if options.data and options.only != "pages":
            print_photos(contender, options)
        if sets:
            print_sets(contender, sets, options)
    except TriglyphError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
