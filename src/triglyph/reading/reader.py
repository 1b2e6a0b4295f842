"""Read a line with the package's own network. `docs/reader-card.md` describes it."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from triglyph.geometry.bands import Band
from triglyph.reading import scripts, strips
from triglyph.reading.candidates import find_slots
from triglyph.reading.context import in_context
from triglyph.reading.decoding import letters_of
from triglyph.reading.gaps import ink_profile
from triglyph.reading.letters import Attempt, Letter, mean_confidence
from triglyph.reading.scripts import FOREIGN, NO_TEXT, UPSIDE_DOWN
from triglyph.reading.second_look import SURE, looked_again, without_colour
from triglyph.runtime.kernel import kernel
from triglyph.runtime.sessions import open_session

SHIPPED = Path(__file__).parents[1] / "models" / "reader.npz"
_FOREIGN_FRAMES = 48  # three heights: a word in a script that the reader lacks leaves its line unread
_EVEN = 0.5  # a line that is likelier to be foreign, or no text, loses confidence
_WIDE_AT_ONCE = 256  # characters; each has a chance for ten thousand symbols


class Reader:
    def __init__(self, path: Path = SHIPPED) -> None:
        self._path = path
        with np.load(path) as file:
            self._line, symbols = open_session(file["line"].tobytes()), file["narrow_symbols"].tolist()
            self._sequences = file["sequences"]
            self._calibration = file["calibration"]  # raw confidences, and the share of letters right at each
        self._upright, self._sideways = symbols.index(scripts.WIDE), symbols.index(scripts.SIDEWAYS)
        self._codes = np.array([ord(symbol) if len(symbol) == 1 else 0 for symbol in symbols])
        self._uncased = np.unique([symbol.lower() for symbol in symbols], return_inverse=True)[1]
        self._families = np.array([2 if code == ord(" ") else scripts.is_mark(chr(code)) for code in self._codes])

    @cached_property
    def _wide(self) -> tuple[onnxruntime.InferenceSession, np.ndarray]:
        """Half of the weights, which most pages never need; and their symbols' code points."""
        with np.load(self._path) as file:
            return open_session(file["wide"].tobytes()), file["wide_symbols"].view(np.uint32)

    def read(self, pixels: np.ndarray, band: Band) -> Attempt:
        """Read a band of an RGB image. Letters with twins are left to `alphabets.settled`."""
        crop = strips.cut(pixels, band, strips.ROWS)
        attempt = self._attempt(strips.standardised(strips.greyed(crop)))
        # A stamp across a line can make it seem foreign, or no text.
        if _legibility(attempt.foreign, attempt.no_text) < 1 and (strip := without_colour(crop)) is not None:
            other = self._attempt(strip)
            return other if other.confidence >= SURE else attempt
        return attempt

    def look_again(self, attempt: Attempt, pixels: np.ndarray, band: Band) -> Attempt:
        """Mend the doubtful stretches of what was read, unless it is likelier to be foreign or no text."""
        if _legibility(attempt.foreign, attempt.no_text) < 1:
            return attempt
        letters = looked_again(lambda strip: self._attempt(strip).letters, attempt.letters, pixels, band)
        if letters is attempt.letters:
            return attempt
        return attempt._replace(letters=letters, confidence=self.share_right(letters))

    def _attempt(self, strip: np.ndarray) -> Attempt:
        chances, kinds, features = self._run(strip)
        letters, is_column = self._decoded(strip, chances, features)
        upright, foreign, no_text = _verdicts(kinds)
        confidence = _legibility(foreign, no_text) * self.share_right(letters)
        return Attempt(letters, confidence, upright, foreign, no_text, is_column)

    def _decoded(
        self, strip: np.ndarray, chances: np.ndarray, features: np.ndarray
    ) -> tuple[list[Letter], bool | None]:
        """A standard strip's letters, and whether the CJK characters among them lie on their side."""
        is_column = chances[:, self._sideways].sum() > chances[:, self._upright].sum()
        chances[:, self._upright] += chances[:, self._sideways]
        chances[:, self._sideways] = 0
        if (slots := find_slots(chances, self._families, self._uncased)) is None:
            return [], None
        codes, columns = self._codes[slots.symbols], slots.middles * strips.FRAME - strips.PAD
        if len(wide := np.flatnonzero(slots.symbols[:, 0] == self._upright)):
            middles = columns[wide]
            if is_column:
                features = self._run(strips.stood_up(strip, middles))[2]
                middles = (np.arange(len(wide)) + 0.5) * strips.ROWS
            named = self._wide_candidates(features, (middles + strips.PAD).astype(int) // strips.STEP)
            codes[wide, -2], slots.chances[wide, -2] = codes[wide, 1], slots.chances[wide, 1]  # its narrow rival stays
            codes[wide, :-2], slots.chances[wide, :-2] = named[0], named[1] * slots.chances[wide, :1]
        weighed = in_context(self._sequences, codes, slots.chances)
        return letters_of(codes, weighed, columns, ink_profile(strip)), bool(is_column) if len(wide) else None

    def share_right(self, letters: list[Letter]) -> float:
        """The share of a line's characters to expect right. A wide one is seldom lost, and needs no discount."""
        narrow = [letter for letter in letters if letter.character < "\u3000"]
        raw = mean_confidence(narrow)
        discount = (raw - float(np.interp(raw, *self._calibration))) * len(narrow) / max(len(letters), 1)
        return mean_confidence(letters) - discount

    def _run(self, strip: np.ndarray) -> list[np.ndarray]:
        """The narrow symbols' and the kinds' chances at each frame, and the features of each step."""
        answers: list[np.ndarray] = self._line.run(None, {"strip": strips.padded(strip)})
        return answers

    def _wide_candidates(self, features: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The code points and the chances of the likeliest wide symbols at each of the steps."""
        session, codes = self._wide
        around = features[(steps[:, None] + strips.WIDE_TAPS).clip(0, len(features) - 1)].reshape(len(steps), -1)
        parts = np.array_split(around, 1 + len(around) // _WIDE_AT_ONCE)
        chances, symbols = map(np.concatenate, zip(*(session.run(None, {"around": it}) for it in parts), strict=True))
        return codes[symbols], chances


def _legibility(foreign: float, no_text: float) -> float:
    return min((1 - max(foreign, no_text)) / (1 - _EVEN), 1) ** 2


@kernel
def _verdicts(kinds: np.ndarray) -> tuple[float, float, float]:
    """From (frames, kinds): the chances that a line is upright, that part of it is foreign, and that it is no text."""
    stretch = min(_FOREIGN_FRAMES, len(kinds))
    upside_down = no_text = foreign = most_foreign = 0.0
    for at in range(len(kinds)):
        upside_down, no_text = upside_down + kinds[at, UPSIDE_DOWN], no_text + kinds[at, NO_TEXT]
        foreign += kinds[at, FOREIGN] - (kinds[at - stretch, FOREIGN] if at >= stretch else 0)
        most_foreign = max(most_foreign, foreign)
    return 1 - upside_down / len(kinds), min(most_foreign / stretch, 1.0), no_text / len(kinds)
