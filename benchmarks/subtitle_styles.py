"""Burn known subtitles into real footage in the usual styles, and score the cues that are found.

It needs the ffmpeg command, with libass, and the fonts DejaVu Sans, Liberation Serif and Noto Sans CJK. Clips that are
in `--clips` already are scored as they are: NAME.mp4, and NAME.json with a list of [start, end, text].
"""

import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.report import parser_for, print_table
from triglyph import Detector, Recognizer, find_cues

TOLERANCE = 0.09  # seconds: two frames
# Parts of the clips in `videos/` that have no subtitles of their own: the first second, the length, and the crop.
SHOTS = {
    "english-720p": (1, 4, "960:540:0:80"),
    "chinese-720p": (3, 3, "860:484:0:120"),
    "chinese-film": (0, 2, "1200:675:360:0"),
    "footage": (5, 3, "480:270:160:0,hflip"),
}
SPEECH = ("Nobody told me about the boat.", r"We can wait until Friday,\Nif the weather holds.", "Is that all?")
SPEECH += ("Room 214, second floor.", "Well... maybe not.", "(footsteps)", "Thank you, Anna!")
SONG = ("Morning comes across the bay", "Every window burning gold", "Take the long way round")
STORY = ("Three", "tips", "will", "make", "your", "next", "trip", "much", "cheaper", "than", "before")
CHINESE = ("你明天几点出发", "对", "我们在车站等你", "为什么？", "別にいいけど", "谁", "그건 나도 몰라", "等一下")
ALIKE = ("Gate 6 is open", "Gate 8 is open", "Gate 8 is open?", "You know.", "You knew.", "I see", "I see it")
LOOK = {"Name": "S", "Fontname": "DejaVu Sans", "Fontsize": 44, "PrimaryColour": "&HFFFFFF", "BorderStyle": 1}
LOOK |= {"SecondaryColour": "&HFFFFFF", "OutlineColour": "&H0", "BackColour": "&H0", "Outline": 2, "Shadow": 0}
LOOK |= {"Bold": 0, "Italic": 0, "ScaleX": 100, "ScaleY": 100, "Alignment": 2, "MarginL": 60, "MarginV": 40}


def _sung(line: str, tag: str) -> str:
    return " ".join(rf"{{\{tag}{300 // len(line.split())}}}{word}" for word in line.split())


def _popping(word: str) -> str:
    return r"{\fscx60\fscy60\t(0,160,\fscx100\fscy100)}" + word


# The texts, how long each is shown, the gap after it, and what differs from `LOOK`.
STYLES: dict[str, tuple[Sequence[str], float, float, dict[str, object]]] = {
    "outlined": (SPEECH, 1.4, 0.2, {}),
    "yellow-serif": (SPEECH, 1.6, 0, {"Fontname": "Liberation Serif", "Italic": 1, "PrimaryColour": "&H00F0FF"}),
    "shadow-only": (SPEECH, 1.52, 0.08, {"Outline": 0, "Shadow": 2, "Fontsize": 34}),
    "black-on-white": (SPEECH, 1.2, 0.4, {"BorderStyle": 3, "PrimaryColour": "&H0", "OutlineColour": "&HFFFFFF"}),
    "top-left": (SPEECH, 1.2, 0.4, {"Alignment": 7, "Fontsize": 30}),
    "fading": ([r"{\fad(160,160)}" + text for text in SPEECH], 1.4, 0.2, {}),
    "band": (SPEECH[2:], 1.8, 0.4, {}),
    "short": (("Yes", "Ah.", "Me?", "42", "So...", "Run!", "Mm", "Hey", "Ow!", "Who?"), 0.72, 0.4, {}),
    "cjk": (CHINESE, 1.2, 0.2, {"Fontname": "Noto Sans CJK SC", "Fontsize": 60}),
    "alike": (ALIKE, 1.6, 0, {"Alignment": 1}),
    "karaoke-wipe": ([_sung(line, "kf") for line in SONG], 3.4, 0.4, {"PrimaryColour": "&H2020E0", "Bold": 1}),
    "karaoke-steps": ([_sung(line, "k") for line in SONG], 3.6, 0, {"PrimaryColour": "&HA00000", "Bold": 1}),
    "popping": ([*map(_popping, STORY)], 0.48, 0, {"Bold": 1, "Fontsize": 80, "Outline": 5, "MarginV": 200}),
    "word-by-word": ([" ".join(STORY[:count]) for count in range(1, 10)], 0.32, 0, {"Alignment": 1}),
}


def _ffmpeg(folder: Path, *arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], cwd=folder, check=True)


def render(videos: Path, folder: Path) -> None:
    inputs = [
        it
        for name, (first, length, _) in SHOTS.items()
        for it in ("-ss", first, "-t", length, "-i", videos / f"{name}.mp4")
    ]
    shots = [f"[{n}:v]crop={crop},scale=1280:720,setsar=1,fps=25[s{n}];" for n, (*_, crop) in enumerate(SHOTS.values())]
    montage = "".join([*shots, *(f"[s{n}]" for n in range(len(shots))), f"concat={len(shots)}"])
    _ffmpeg(folder, *inputs, "-filter_complex", montage, "-an", "-preset", "ultrafast", "-crf", 14, "footage.mkv")
    for name, (texts, length, gap, changes) in STYLES.items():
        cues = [(start := 0.28 + n * (length + gap), start + length, text) for n, text in enumerate(texts)]
        look = LOOK | changes
        script = "[Script Info]\nScriptType: v4.00+\nPlayResX: 1280\nPlayResY: 720\n"
        script += f"[V4+ Styles]\nFormat: {','.join(look)}\n"
        script += f"Style: {','.join(map(str, look.values()))}\n[Events]\nFormat: Layer,Start,End,Style,Text\n"
        script += "".join(f"Dialogue: 0,0:0:{start:.2f},0:0:{end:.2f},S,{text}\n" for start, end, text in cues)
        (folder / f"{name}.ass").write_text(script, "utf-8")
        filters = f"ass={name}.ass" + (",crop=iw:80:0:620" if name == "band" else "")
        _ffmpeg(folder, "-i", "footage.mkv", "-vf", filters, "-preset", "superfast", "-crf", 24, f"{name}.mp4")
        truth = [(start, end, re.sub("{.*?}", "", text).replace(r"\N", "\n")) for start, end, text in cues]
        (folder / f"{name}.json").write_text(json.dumps(truth))


def score(clip: Path, detector: Detector, recognizer: Recognizer) -> list[int]:
    """How many cues there are, how many were timed right, how many also read exactly, and how many were extra."""
    truth = json.loads(clip.with_suffix(".json").read_text("utf-8"))
    found = list(find_cues(clip, detector=detector, recognizer=recognizer))
    timed = exact = 0
    for start, end, text in truth:
        words = [
            (cue.text or "").split() for cue in found if max(abs(cue.start - start), abs(cue.end - end)) < TOLERANCE
        ]
        timed, exact = timed + bool(words), exact + (text.split() in words)
    return [len(truth), timed, exact, max(len(found) - len(truth), 0)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--clips", type=Path, required=True, metavar="DIR", help="rendered into, unless it exists")
    options = parser.parse_args()
    if not options.clips.exists():
        options.clips.mkdir(parents=True)
        render(options.data.resolve() / "videos", options.clips)
    clips, detector = sorted(options.clips.glob("*.mp4")), Detector()
    for name, recognizer in {"Own reader": Recognizer(second_opinion=False), "With `ocr`": Recognizer()}.items():
        counts = [score(clip, detector, recognizer) for clip in clips]
        rows = [[clip.stem, *row] for clip, row in zip(clips, counts, strict=True)]
        print_table([name, "Cues", "Timed right", "Exact", "Extra"], [*rows, ["All", *np.sum(counts, axis=0)]])


if __name__ == "__main__":
    main()
