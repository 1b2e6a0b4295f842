"""Bring a kernel's machine code into the process, from the cache if it is there. This needs LLVM's loader alone."""

import ctypes
import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from triglyph.runtime import code_cache

_COMPILER = "triglyph.runtime.compiler"
_ENTRY = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)


class Compiled(NamedTuple):
    needs: list[str]  # the functions that it calls in the process: Python's, and the C library's
    object_file: bytes


@cache
def compiler_code() -> object:
    """The compiler's bytecode, without running it: a change to it outdates the cache."""
    spec: Any = importlib.util.find_spec(_COMPILER)
    return spec.loader.get_code(_COMPILER)


@cache
def _machine() -> str:
    """What machine code depends on besides its source. Each release of Numba has its own release of llvmlite."""
    settings = sorted(it for it in os.environ.items() if it[0].startswith("NUMBA_") and it[0] != "NUMBA_CACHE_DIR")
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), features
    return repr((processor, sys.implementation.cache_tag, llvmlite.__version__, np.__version__, settings))


@cache
def _engine() -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol("_Py_NoneStruct", id(None))
    module = llvm.parse_assembly("")
    module.triple = llvm.get_process_triple()
    return llvm.create_mcjit_compiler(module, llvm.Target.from_triple(module.triple).create_target_machine(jit=True))


def load(title: str, source: str, build: Callable[[str], Compiled]) -> Callable[[tuple], Any]:
    """`source` tells this kernel from any other. If the cache lacks it, `build` compiles it under a given name."""
    name = f"kernel_{title.strip('_')}_{hashlib.sha256((source + _machine()).encode()).hexdigest()[:32]}"
    if stored := code_cache.read(name):
        listed, object_file = stored.split(b"\n", 1)
        needs = listed.decode().split()
    else:
        needs, object_file = build(name)
        code_cache.write(name, " ".join(needs).encode() + b"\n" + object_file)
    engine = _engine()
    if not all(map(llvm.address_of_symbol, needs)):  # Numba supplies what a system's C library lacks
        importlib.import_module(_COMPILER)
    if not engine.get_function_address(name):
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        engine.finalize_object()
    return _ENTRY(engine.get_function_address(name))
