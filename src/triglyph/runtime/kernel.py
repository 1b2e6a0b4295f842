"""Hot loops, written in Python and run as machine code. Numba is imported only for a loop that is not in the cache.

A kernel takes arrays, numbers and tuples of them, by position, and returns nothing, a number or a tuple of numbers. It
cannot allocate or raise. The globals that it names are frozen when it is compiled.
"""

import threading
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any, cast

import numpy as np

_loading = threading.Lock()


class Inner:
    def __init__(self, function: FunctionType) -> None:
        self.function = function

    def named_globals(self) -> dict[str, Any]:
        known = self.function.__globals__
        return {name: known[name] for name in _names(self.function.__code__) if name in known}


class Kernel(Inner):
    def __init__(self, function: FunctionType) -> None:
        super().__init__(function)
        self._entries: dict[object, Callable[[tuple], tuple[bool, object]]] = {}

    def __call__(self, *arguments: object) -> object:
        kinds = _kind(arguments)
        if (entry := self._entries.get(kinds)) is None:
            entry = self._load(kinds, arguments)
        has_raised, answer = entry(arguments)
        if has_raised:
            raise RuntimeError(f"the kernel {self.function.__name__} failed")
        return answer

    def _load(self, kinds: object, arguments: tuple) -> Callable[[tuple], tuple[bool, object]]:
        from triglyph.runtime import machine_code  # slow to import, and not every command runs a kernel

        def build(name: str) -> machine_code.Compiled:
            from triglyph.runtime.compiler import compile_kernel

            return compile_kernel(self, arguments, name)

        with _loading:
            if kinds not in self._entries:
                source = describe((self, kinds, machine_code.compiler_code()))
                self._entries[kinds] = machine_code.load(self.function.__name__, source, build)
        return self._entries[kinds]


def _kind(value: object) -> object:
    """What a kernel is compiled for. The machine code trusts it, and checks nothing."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.c_contiguous or (flags.f_contiguous and "F"), flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_kind, value)
    return type(value)


def _names(code: CodeType) -> list[str]:
    return [*code.co_names, *(name for it in code.co_consts if isinstance(it, CodeType) for name in _names(it))]


def describe(value: object) -> str:
    """All that compiling freezes of a value, in words that are the same in every process."""
    match value:
        case Inner(function=function):
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
            return describe((function.__code__, function.__defaults__, enclosed, *value.named_globals().items()))
        case CodeType():
            return describe((value.co_code, value.co_argcount, value.co_names, value.co_consts))
        case np.ndarray():
            return describe((value.dtype, value.shape, value.tobytes().hex()))
        case tuple() | list():
            return f"{getattr(value, '_fields', '')}({','.join(map(describe, value))})"
        case frozenset():
            return describe(sorted(map(describe, value)))
        case type():
            return f"{value.__qualname__}{getattr(value, '_fields', '')}"
    return getattr(value, "__name__", None) or repr(value)


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, Kernel(cast(FunctionType, function)))


def inner[Function: Callable[..., object]](function: Function) -> Function:
    """For a function that only kernels call."""
    return cast(Function, Inner(cast(FunctionType, function)))


@inner
def squared(value: float) -> float:
    """For `**`, Numba compiles a loop that takes any power."""
    return value * value


def with_room[Written](write: Callable[[int], tuple[int, Written]], room: int) -> Written:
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
