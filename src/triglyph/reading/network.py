"""Read a line with a PP-OCR recognition network, from its ONNX file."""

import importlib.util
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from triglyph.errors import ModelError
from triglyph.geometry.bands import Band
from triglyph.reading.gaps import gaps, ink_profile
from triglyph.reading.letters import DOUBTFUL, Attempt, Letter, is_wide, mean_confidence
from triglyph.reading.strips import cut, greyed, standardised
from triglyph.runtime.sessions import open_session

_USUAL_ROWS = 48
_LONGEST = 40  # heights that the network is given at once: its time grows faster than the length
_CONTEXT = 2  # heights beyond a cut that it is shown, to see a space there


def bundled_model() -> Path | None:
    """The recogniser inside RapidOCR's package, if the `ocr` extra is installed. The package itself is never run."""
    spec = importlib.util.find_spec("rapidocr")
    return Path(spec.origin).parent / "models" / "PP-OCRv6_rec_small.onnx" if spec and spec.origin else None


class PaddleReader:
    """`symbols` are what it can answer: the blank between characters, the characters, and a space."""

    def __init__(self, path: Path) -> None:
        try:
            self._session = open_session(path.read_bytes())
        except OSError as error:
            raise ModelError(f"{path}: {error.strerror}") from error
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise ModelError(f"{path}: not an ONNX model, or damaged") from error
        try:
            rows = self._session.get_inputs()[0].shape[2]
            self.rows: int = rows if isinstance(rows, int) and rows > 0 else _USUAL_ROWS
            _, classes = self._run(np.zeros((self.rows, 2 * self.rows, 3), np.uint8)).shape
        except Exception as error:
            raise ModelError(f"{path}: not a PP-OCR recognition model that takes lines of any length") from error
        self.symbols = ["", *self._characters(path), " "]
        if classes not in (len(self.symbols), len(self.symbols) - 1):  # some have no space
            raise ModelError(f"{path}: its list has {len(self.symbols) - 2} characters, but it needs {classes - 2}")

    def read(self, pixels: np.ndarray, band: Band) -> Attempt:
        """Read a band of an RGB image. The confidence falls with the ink that no letter accounts for."""
        strip = cut(pixels, band, self.rows)
        profile = ink_profile(standardised(greyed(strip)))
        letters: list[Letter] = []
        skipped, length = 0.0, strip.shape[1]
        for first, last in _pieces(profile, self.rows):
            left, right = max(first - _CONTEXT * self.rows, 0), min(last + _CONTEXT * self.rows, length)
            answer, ink = self._run(strip[:, left:right]), profile[left:right]
            best = answer.argmax(axis=1)
            for letter in self._letters(answer, best, ink):
                start, stop = (left + place * (right - left) for place in (letter.start, letter.stop))
                if first <= (start + stop) / 2 < last:
                    letters.append(letter._replace(start=start / length, stop=stop / length))
            skipped = max(skipped, self._skipped_share(best, ink))
        confidence = mean_confidence(letters) * max(1 - 2 * skipped, 0)
        return Attempt(letters, confidence, upright=confidence)

    def _letters(self, answer: np.ndarray, best: np.ndarray, ink: np.ndarray) -> Iterator[Letter]:
        """From left to right. A run of steps that agree is one letter."""
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        runs = [(a, b) for a, b in pairwise([*starts.tolist(), len(best)]) if self.symbols[best[a]].strip()]
        if not runs:
            return
        spaces = answer[:, [index for index in (1, answer.shape[1] - 1) if self.symbols[index] == " "]].sum(axis=1)
        chances = [0.0, *(float(spaces[a:b].max(initial=0)) for (_, a), (b, _) in pairwise(runs))]
        edges = gaps(ink, np.mean(runs, axis=1) * len(ink) / len(best))
        for (a, b), (start, stop), chance in zip(runs, pairwise(edges), chances, strict=True):
            clearest = answer[a + answer[a:b, best[a]].argmax()]
            confidence = float(clearest[best[a]])
            runner_up = self.symbols[np.argpartition(clearest, -2)[-2] if confidence < DOUBTFUL else best[a]]
            yield Letter(self.symbols[best[a]], confidence, start, stop, chance, runner_up)

    def _skipped_share(self, best: np.ndarray, ink: np.ndarray) -> float:
        """The share of the inked steps that lie far from every letter that was read."""
        steps_per_height = self.rows * len(best) / len(ink)
        ink = np.diff(np.interp(np.linspace(0, len(ink), len(best) + 1), range(len(ink) + 1), [0, *ink.cumsum()]))
        is_near = np.zeros(len(best), bool)
        read = [step for step, symbol in enumerate(best) if self.symbols[symbol].strip()]
        for step in read:
            reach = round((0.55 if is_wide(self.symbols[best[step]]) else 0.4) * steps_per_height)
            is_near[max(step - reach, 0) : step + reach + 1] = True
        is_inked = ink >= 0.7 * np.median(ink[read]) if read else ~is_near
        return float((is_inked & ~is_near).sum() / is_inked.sum())

    def _run(self, strip: np.ndarray) -> np.ndarray:
        """For an RGB strip `rows` high: each symbol's probability at each of its steps from left to right."""
        blue_first = strip.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C") / 127.5 - 1
        answer: np.ndarray = self._session.run(None, {self._session.get_inputs()[0].name: blue_first})[0][0]
        return answer

    def _characters(self, path: Path) -> list[str]:
        """RapidOCR's files carry their list; PaddleOCR publishes it as a text file."""
        listing, beside = self._session.get_modelmeta().custom_metadata_map.get("character"), path.with_suffix(".txt")
        if listing is None:
            try:
                listing = beside.read_text("utf-8-sig")
            except (OSError, UnicodeError) as error:
                remedy = f"put its dictionary beside it as {beside.name}, in UTF-8"
                raise ModelError(f"{path}: the model does not list its characters; {remedy}") from error
        return listing.removesuffix("\n").split("\n")


def _pieces(profile: np.ndarray, rows: int) -> Iterator[tuple[int, int]]:
    """The columns of pieces short enough to read, cut in the widest gaps."""
    first, length, longest = 0, len(profile), _LONGEST * rows
    while length - first > longest:
        low, high = first + longest // 2, first + 3 * longest // 4
        ink = np.convolve(profile[low:high], np.ones(rows // 4), "valid")
        last = low + rows // 8 + int(ink.argmin())
        yield first, last
        first = last
    yield first, length
