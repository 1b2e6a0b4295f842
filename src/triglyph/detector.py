"""The public way in."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from triglyph.errors import ModelError, OptionError, check_threshold
from triglyph.formats.images import ImageSource, read_image, read_pages
from triglyph.model import Model, load_model
from triglyph.pipeline import Pipeline, Trace
from triglyph.result import Result


class Detector:
    """Finds text. Reuse one, and share it between threads if you like: the same image always gives the same result.

    `model` is "default", "paper", a model file or a `Model`. `threads` is how many work on one large image.
    """

    def __init__(self, model: str | os.PathLike[str] | Model = "default", threads: int = 1) -> None:
        if not isinstance(threads, int | np.integer) or threads < 1:
            raise OptionError(f"threads must be 1 or more, not {threads!r}")
        self.model = model if isinstance(model, Model) else load_model(model)
        self.model_name = None if isinstance(model, Model) else Path(model).name
        self.threads = threads
        try:
            self.pipeline = Pipeline(self.model)
        except ModelError as error:
            if isinstance(model, Model):
                raise
            raise ModelError(f"{model}: {error}") from error

    def __reduce__(self) -> tuple[type[Detector], tuple[Model, int]]:
        return type(self), (self.model, self.threads)

    def detect(self, image: ImageSource, threshold: float = 0.5) -> Result:
        """The text in a path, a file's bytes, a PIL image or an RGB array. A lower threshold finds more.

        Raises `ImageError` for a file that cannot be read or has several pages.
        """
        return self.pipeline.run(read_image(image), check_threshold(threshold), self._map)

    def detect_pages(self, source: ImageSource, threshold: float = 0.5) -> Iterator[Result]:
        """A result for each page of a document or frame of an animation, numbered from 1."""
        for page, pixels in enumerate(read_pages(source), 1):
            yield self.pipeline.run(pixels, check_threshold(threshold), self._map, page)

    def has_text(self, image: ImageSource, threshold: float = 0.5) -> bool:
        """Whether any page has a line. It stops at the first that it finds."""
        return any(
            self.pipeline.has_text(pixels, check_threshold(threshold), self._map) for pixels in read_pages(image)
        )

    def traces(self, image: ImageSource) -> list[Trace]:
        """What each stage found, for inspection. Its layout may change between releases."""
        return list(self.pipeline.traces(read_image(image), self._map))

    def _map(self, work: Callable, items: Iterable) -> Iterator:
        """In order, and only a little ahead of the caller, who may stop early."""
        items = list(items)
        if self.threads == 1 or len(items) < 2:
            yield from map(work, items)
            return
        with ThreadPoolExecutor(self.threads) as pool:
            started = deque(pool.submit(work, item) for item in items[: self.threads])
            for item in items[self.threads :]:
                started.append(pool.submit(work, item))
                yield started.popleft().result()
            yield from (future.result() for future in started)


@cache
def _default_detector() -> Detector:
    return Detector()


def detect(image: ImageSource, threshold: float = 0.5) -> Result:
    """`Detector.detect` with the default model, which is loaded once."""
    return _default_detector().detect(image, threshold)
