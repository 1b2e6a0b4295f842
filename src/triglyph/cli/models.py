"""The model files that a command reads, and so may not replace."""

from pathlib import Path


def model_files(model: str, recognizer: Path | None = None, *, reads_text: bool = False) -> list[Path]:
    """The detector, the shipped networks, and the recogniser with its dictionary."""
    files = [Path(model), *(Path(__file__).parents[1] / "models").iterdir()]
    if reads_text and not recognizer:
        from triglyph.reading.network import bundled_model

        recognizer = bundled_model()
    return [*files, recognizer, recognizer.parent / f"{recognizer.stem}.txt"] if recognizer else files
