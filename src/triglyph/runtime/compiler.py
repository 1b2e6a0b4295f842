"""Compile a kernel with Numba, into an object file that runs without Numba.

`numba.njit` would optimise each inner function, and make machine code of it, and then do both again in each of its
callers. Here a kernel is optimised once, whole, which shortens the first run.
"""

import gc
import inspect
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from triglyph.runtime.kernel import Inner
from triglyph.runtime.machine_code import Compiled

_OPTIONS = {
    "nopython": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "arcp", "nsz"},
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,  # without Numba's runtime a function cannot allocate, and counts no references: that is slow
}
# They serve closures, array expressions and overloads that are inlined, of which kernels have none.
_NEEDLESS_PASSES = {"inline_closure_likes", "nopython_rewrites", "inline_overloads", "with_lifting"}


class _ForThisProcessor(codegen.JITCPUCodegen):
    """Numba's own choice of processor and optimisations, but the code goes to a file."""

    _library_class: Any = codegen.AOTCodeLibrary

    def _add_module(self, module: object) -> None:
        pass


class _Library(codegen.AOTCodeLibrary):
    def _optimize_functions(self, module: object) -> None:
        pass


class _Part(_Library):
    def _optimize_final_module(self) -> None:
        pass


class _Whole(_Library):
    def _optimize_final_module(self) -> None:
        """Only the entry is called from outside, so LLVM may drop whatever it has inlined."""
        for it in (*self._final_module.functions, *self._final_module.global_variables):
            if not it.is_declaration and it.name != self.name:
                it.linkage = "internal"
        super()._optimize_final_module()


class _Compiler(compiler.Compiler):
    def define_pipelines(self) -> list:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [it for it in pipeline.passes if it[0].name() not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


cpu_target.target_context.refresh()
_CONTEXT = cpu_target.target_context.subtarget(enable_nrt=False)
_CODEGEN = _ForThisProcessor("triglyph")


@cache
def _lowered(inner: Inner, argument_types: tuple) -> Any:
    function = inner.function
    flags: Any = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS)
    flags.no_compile = True
    names = {name: _as_intrinsic(it) if isinstance(it, Inner) else it for name, it in inner.named_globals().items()}
    copy = FunctionType(function.__code__, names | {"__name__": function.__module__}, closure=function.__closure__)
    contexts, library = (cpu_target.typing_context, cpu_target.target_context), _Part(_CODEGEN, copy.__name__)
    result = compiler.compile_extra(*contexts, copy, argument_types, None, flags, {}, library, _Compiler)
    if library.has_dynamic_globals:  # their addresses would mean nothing in the next process
        raise TypeError(f"{function.__name__} must be passed its large arrays")
    return result


@cache
def _as_intrinsic(inner: Inner) -> Any:
    """What stands for an inner function in the code that calls it."""
    signature = inspect.signature(inner.function)

    def resolve(typing_context: object, *arguments: Any, **named: Any) -> tuple[object, object]:
        callee = _lowered(inner, tuple(map(types.unliteral, signature.bind(*arguments, **named).args)))

        def call(context: Any, builder: ir.IRBuilder, _: object, values: list[ir.Value]) -> ir.Value:
            context.add_linking_libs([callee.library])
            return context.call_internal(builder, callee.fndesc, callee.signature, values)

        return callee.signature.replace(pysig=signature), call

    first = inspect.Parameter("typing_context", inspect.Parameter.POSITIONAL_ONLY)
    resolve.__signature__ = signature.replace(parameters=[first, *signature.parameters.values()])  # type: ignore[attr-defined]
    resolve.__name__ = inner.function.__name__
    return intrinsic(resolve)


def _unbox_array(builder: ir.IRBuilder, kind: Any, value: ir.Value) -> ir.Value:
    """Read NumPy's `PyArrayObject`, which follows Python's header with the data, the rank, the shape and strides."""
    sizes = cgutils.intp_t.as_pointer()
    header = ir.ArrayType(cgutils.int8_t, object.__basicsize__)
    layout = ir.LiteralStructType([header, cgutils.voidptr_t, cgutils.int32_t, sizes, sizes])
    fields = builder.bitcast(value, layout.as_pointer())
    data, shape, strides = (builder.load(cgutils.gep_inbounds(builder, fields, 0, it)) for it in (1, 3, 4))
    shape, strides = (
        [builder.load(cgutils.gep(builder, it, axis)) for axis in range(kind.ndim)] for it in (shape, strides)
    )
    array = _CONTEXT.make_array(kind)(_CONTEXT, builder)
    item_size = cgutils.intp_t(_CONTEXT.get_abi_sizeof(_CONTEXT.get_data_type(kind.dtype)))
    data = builder.bitcast(data, array.data.type)
    _CONTEXT.populate_array(array, data=data, shape=shape, strides=strides, itemsize=item_size, meminfo=None)
    return array._getvalue()


def _unbox_items(builder: ir.IRBuilder, python: Any, kinds: Any, value: ir.Value) -> list[ir.Value]:
    return [_unbox(builder, python, it, python.tuple_getitem(value, index)) for index, it in enumerate(kinds)]


def _unbox(builder: ir.IRBuilder, python: Any, kind: Any, value: ir.Value) -> ir.Value:
    if isinstance(kind, types.Array):
        return _unbox_array(builder, kind, value)
    if isinstance(kind, types.BaseTuple):
        return _CONTEXT.make_tuple(builder, kind, _unbox_items(builder, python, kind, value))
    if not _is_plain(kind):
        raise TypeError(f"a kernel cannot take {kind}")
    return python.to_native_value(kind, value).value


def _is_plain(kind: Any) -> bool:
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))  # type: ignore[call-overload]
    return isinstance(kind, types.Number | types.Boolean | types.NoneType)


def _add_entry(library: Any, callee: Any) -> None:
    """A function from the tuple of arguments to whether the kernel raised and what it returned, as Python objects."""
    module, returned = library.create_ir_module("entry"), callee.signature.return_type
    if not _is_plain(returned):
        raise TypeError(f"a kernel cannot return {returned}")
    pointer = _CONTEXT.get_value_type(types.pyobject)
    entry = ir.Function(module, ir.FunctionType(pointer, [pointer]), library.name)
    builder = ir.IRBuilder(entry.append_basic_block())
    python = _CONTEXT.get_python_api(builder)
    values = _unbox_items(builder, python, callee.signature.args, entry.args[0])
    with builder.if_then(python.c_api_error()):
        builder.ret(pointer(None))
    thread = python.save_thread()
    status, answer = _CONTEXT.call_internal_no_propagate(builder, callee.fndesc, callee.signature, values)
    python.restore_thread(thread)
    outcome = types.Tuple([types.boolean, returned])
    builder.ret(python.from_native_value(outcome, _CONTEXT.make_tuple(builder, outcome, [status.is_error, answer])))
    library.add_linking_library(callee.library)
    library.add_ir_module(module)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Numba makes millions of objects, and Python's collector would search them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _announce() -> None:
    logging.getLogger("triglyph").warning("triglyph: compiling for this CPU, once; it takes a few seconds")


def compile_kernel(kernel: Inner, arguments: tuple, name: str) -> Compiled:
    """For arguments like these, with an entry of that name."""
    inspect.signature(kernel.function).bind(*arguments)
    if kernel.function.__module__.startswith("triglyph.stages"):
        _announce()
    with global_compiler_lock, _without_collection():
        library = _Whole(_CODEGEN, name)
        _add_entry(library, _lowered(kernel, tuple(map(numba.typeof, arguments))))
        library.finalize()
        declared = [it.name for it in library._final_module.functions if it.is_declaration]
        return Compiled([it for it in declared if not it.startswith("llvm.")], library.emit_native_object())
