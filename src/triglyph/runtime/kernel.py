"""How the hot loops are compiled."""

import logging
import zlib
from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])
Written = TypeVar("Written")

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "arcp", "nsz"},
    "no_cfunc_wrapper": True,
}
# Without Numba's runtime a function cannot allocate, and counts no references to its arrays: that is slow.
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}


def _fingerprint(function: Callable[..., object]) -> int:
    """A checksum of all that compiling freezes: the function's code, its constants, and the functions that it calls."""
    code = function.__code__
    literals = [it for it in code.co_consts if not isinstance(it, CodeType)]  # a code object shows its address
    checksum = zlib.crc32(code.co_code + repr((literals, code.co_names)).encode())
    for value in map(function.__globals__.get, code.co_names):
        if hasattr(value, "py_func"):
            value = _fingerprint(value.py_func)  # type: ignore[union-attr]
        if isinstance(value, int | float | np.generic | np.ndarray):
            checksum = zlib.crc32(np.asarray(value).tobytes(), checksum)
    return checksum


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    function.__qualname__ += f"_{_fingerprint(function):08x}"  # Numba's cache watches only the kernel's own file
    try:
        return cast(Function, numba.njit(function, cache=True, nogil=True, **_OPTIONS))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(function, nogil=True, **_OPTIONS))


def inner(function: Function) -> Function:
    """For a function that only kernels call: it needs no wrapper for Python, which shortens the first run.

    Pass it whole numbers as np.int64: Numba would compile a copy for each literal.
    """
    return cast(Function, numba.njit(function, **_INNER_OPTIONS))


def with_room(write: Callable[[int], tuple[int, Written]], room: int) -> Written:
    """Kernels allocate nothing: they write while there is room, and count what they had to write.

    `write` makes arrays of a given length, runs one, and returns that count and the arrays. It is run again if need be.
    """
    count, written = write(room)
    return written if count <= room else write(count)[1]


def read_only(array: np.ndarray) -> np.ndarray:
    """Kernels are compiled for each kind of argument, and users' arrays may be read-only."""
    view = array.view()
    view.flags.writeable = False
    return view


class _FirstRunNotice(event.Listener):
    has_spoken = False

    def on_start(self, started: event.Event) -> None:
        if not self.has_spoken and started.data["dispatcher"].py_func.__module__.startswith("triglyph.stages"):
            self.has_spoken = True
            logging.getLogger("triglyph").warning("triglyph: compiling for this CPU, once; it takes a few seconds")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstRunNotice())
