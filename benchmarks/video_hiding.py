"""Score and time the erasing and redacting of video.

python -m benchmarks.video_hiding --data DIR [--styles DIR] [--only PART...]

`--styles` holds `clean.mp4`, and copies of it with subtitles burnt in.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.report import parser_for, print_table
from benchmarks.video import repeat_clip
from tests.video.clips import write_clip
from tests.video_hiding.scenes import BLACK, SCENES, draw, frames_of
from triglyph import find_cues
from triglyph.video_hiding import VideoReport
from triglyph.video_hiding.erasing import VideoEraser
from triglyph.video_hiding.hider import VideoHider
from triglyph.video_hiding.redacting import VideoRedactor

OFF = 40  # levels
SIZE, FRAMES = (1280, 720), 50
PARTS = ("erasing", "redacting", "speed", "memory")


def timed(hider: VideoHider, source: Path, target: Path) -> tuple[VideoReport, float]:
    """With the CPU seconds that it took, on one thread."""
    start = time.process_time()
    return hider.hide_video(source, target, threads=1), time.process_time() - start


def distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.maximum.reduce(cv2.split(cv2.absdiff(one, other)))


def erasing_rows(styles: Path, target: Path) -> Iterator[tuple]:
    """A subtitle's pixels are those that it put over `OFF` levels off. Flicker is the error's change in a frame."""
    clean, totals = styles / "clean.mp4", np.zeros(5)
    for path in sorted(set(styles.glob("*.mp4")) - {clean}):
        if next(frames_of(path)).shape != next(frames_of(clean)).shape:
            continue
        timed(VideoEraser(), path, target)
        sums, last = np.zeros(5), 0
        for truth, before, after in zip(*map(frames_of, (clean, path, target)), strict=True):
            is_text, error = distance(before, truth) > OFF, cv2.subtract(after[..., 1], truth[..., 1], dtype=cv2.CV_16S)
            off = distance(after, truth)[is_text]
            sums[:4] += off.size, (off > OFF).sum(), off.sum(), np.abs(error - last)[is_text].sum()
            last = error
        sums[4] = len(list(find_cues(target)))
        totals += sums
        yield path.stem, *(sums[1:4] * (100, 1, 1) / sums[0]).tolist(), int(sums[4])
    yield "All", *(totals[1:4] * (100, 1, 1) / totals[0]).tolist(), int(totals[4])


def redacting_rows(footage: Path, target: Path) -> Iterator[tuple]:
    grounds = [frame[:, :484] for frame in frames_of(footage)][-2 * FRAMES :]
    for name, scene in SCENES.items():
        drawn = [draw(scene, number, SIZE, lambda n: cv2.resize(grounds[n], SIZE)) for number in range(FRAMES)]
        source = write_clip(target.with_name("scene.mp4"), (picture for picture, _, _ in drawn))
        _, seconds = timed(VideoRedactor(find=scene.find), source, target)
        counts = []
        for frame, (_, secret, other) in zip(frames_of(target), drawn, strict=True):
            is_black = frame.max(axis=2) <= BLACK
            counts.append([secret.any(), (secret & ~is_black).any(), (secret & ~is_black).sum(), secret.sum()])
            counts[-1] += [(other & is_black).sum(), other.sum()]
        frames, leaky, shown, secrets, lost, others = np.sum(counts, axis=0).tolist()
        lost_share = 100 * lost / others if others else None
        yield name, scene.find, frames, leaky, f"{100 * shown / secrets:.2f}", lost_share, 1000 * seconds / FRAMES


def speed_rows(videos: list[Path], target: Path) -> Iterator[tuple]:
    for path in videos:
        _, erasing = timed(VideoEraser(), path, target)
        likeness = [
            cv2.PSNR(*(it[: len(it) // 2] for it in pair)) for pair in zip(*map(frames_of, (path, target)), strict=True)
        ]
        growth, left = target.stat().st_size / path.stat().st_size, len(list(find_cues(target)))
        _, redacting = timed(VideoRedactor(), path, target)
        yield (
            path.stem,
            1000 * erasing / len(likeness),
            1000 * redacting / len(likeness),
            np.median(likeness),
            growth,
            left,
        )


def memory_rows(source: Path, target: Path) -> Iterator[tuple]:
    for command in ("erase", "redact"):
        peaks = []
        for minutes in (0.2, 0.6):
            repeat_clip(source, target.with_name("long.mp4"), minutes)
            code = (
                f"import resource, sys, triglyph; triglyph.{command}_video(*sys.argv[1:]);"
                f"print(resource.getrusage({resource.RUSAGE_SELF}).ru_maxrss // 1024)"
            )
            peaks.append(
                int(subprocess.check_output([sys.executable, "-c", code, target.with_name("long.mp4"), target]))
            )
        yield command, *peaks


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--styles", type=Path, metavar="DIR")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    videos = arguments.data / "videos"
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "copy.mp4"
        if "memory" in arguments.only:  # first, since a child starts with its parent's peak
            print_table(["Peak MiB", "12 s", "36 s"], memory_rows(videos / "english-720p.mp4", target))
        if "erasing" in arguments.only and arguments.styles:
            header = ["Style", f"Over {OFF} levels off, %", "Mean error", "Flicker", "Cues left"]
            print_table(header, erasing_rows(arguments.styles, target))
        if "redacting" in arguments.only:
            header = ["Scene", "`--find`", "Frames with secrets", "That show any", "Ink shown, %", "Other ink lost, %"]
            print_table([*header, "ms a frame"], redacting_rows(videos / "footage.mp4", target))
        if "speed" in arguments.only:
            header = ["Clip", "`erase`, ms a frame", "`redact`, ms a frame", "PSNR, dB", "Size, times", "Cues left"]
            print_table(header, speed_rows(sorted(videos.glob("*-720p.mp4")), target))


if __name__ == "__main__":
    main()
