"""How the hot loops are compiled."""

import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from triglyph.stages.neural import maps

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "arcp", "nsz"},
    "no_cfunc_wrapper": True,
}

_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
# Numba renews a cached kernel when its own file changes. Kernels also freeze constants from `maps`, and from nowhere
# else, so that file's checksum goes into their cache names.
_SHARED_CONSTANTS = zlib.crc32(Path(maps.__file__).read_bytes())


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    function.__qualname__ += f"_{_SHARED_CONSTANTS:08x}"
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True, **_OPTIONS))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(function, nogil=True, **_OPTIONS))


def inner(function: Function) -> Function:
    """For a function that only kernels call: it needs no wrapper for Python, which shortens the first run."""
    return cast(Function, numba.njit(function, **_INNER_OPTIONS))


class _FirstRunNotice(event.Listener):
    has_spoken = False

    def on_start(self, started: event.Event) -> None:
        if not self.has_spoken and started.data["dispatcher"].py_func.__module__.startswith("triglyph.stages"):
            self.has_spoken = True
            logging.getLogger("triglyph").warning("triglyph: compiling for this CPU, once; it takes a few seconds")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
