"""Triglyph beside PP-OCRv6 tiny on `dev`: accuracy, masks, false alarms and time on one thread."""

from pathlib import Path

import numpy as np

from benchmarks.dev_sets import HEADER, SETS, WORD_SETS, Standing, compare, ours, theirs
from benchmarks.report import parser_for, print_table
from benchmarks.rival import Rival
from triglyph import Detector

RIVAL = "PP-OCRv6 tiny, side 640"


def plot(standings: dict[str, Standing], path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
    for series, marker in (("Triglyph", "*"), ("PP-OCRv6 tiny,", "o-"), ("PP-OCRv6 tiny on OpenVINO", "s--")):
        points = sorted((it.time, it.mean_f, name) for name, it in standings.items() if name.startswith(series))
        times, scores, _ = zip(*points, strict=True)
        axes.plot(times, scores, marker, markersize=14 if marker == "*" else 5, label=series.rstrip(","))
        for time, score, name in points if marker == "o-" else ():
            axes.annotate(name.split(", ")[1], (time, score), (5, -11), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Time per image on one thread (ms)", ylabel="Mean F", xlim=(0, 1.15 * axes.get_xlim()[1]))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--plot", type=Path, help="also run the rival at other sides and on OpenVINO, and plot them")
    arguments = parser.parse_args()
    contenders = {"Triglyph": ours(Detector()), RIVAL: theirs(Rival(arguments.data))}
    for side in (480, 640, 1024) if arguments.plot else ():
        contenders[f"PP-OCRv6 tiny, side {side}"] = theirs(Rival(arguments.data, side))
        contenders[f"PP-OCRv6 tiny on OpenVINO, side {side}"] = theirs(Rival(arguments.data, side, "openvino"))
    standings = compare(contenders, arguments.data)
    rows = [[name, *it.row(), it.time, f"{it.time / standings[RIVAL].time:.2f}"] for name, it in standings.items()]
    print_table([*HEADER, "ms", "Time ratio"], rows)
    times = ([name, *(np.median(ms) for ms in standings[name].milliseconds.values())] for name in ("Triglyph", RIVAL))
    print_table(["ms", *SETS], times)
    print_table(["", *WORD_SETS], [["Word F at IoU 0.5", *(100 * it.f for it in standings["Triglyph"].words.values())]])
    if arguments.plot:
        plot(standings, arguments.plot)


if __name__ == "__main__":
    main()
