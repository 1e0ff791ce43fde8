"""Takes one entry from LLVM instructions to object code, which can be stored, and from that to a function."""

import ctypes
from collections.abc import Sequence
from typing import Any

from llvmlite import binding, ir

from .entries import RAISED, Failure, entry_type
from .instructions import ADDRESS, call_by_name
from .processor import new_target_machine, processor

_ENTRY = "entry"
_FROM_PYTHON = "from_python"


def new_entry(parameters: Sequence[Any]) -> Any:
    """An empty entry that takes these of LLVM's types, in a module of its own."""
    module = ir.Module()
    module.triple = processor().system
    entry = ir.Function(module, entry_type(parameters), _ENTRY)
    entry.attributes.add("noinline")
    return entry


def object_code_for(entry: Any) -> bytes:
    """Optimises and compiles an entry that has been written."""
    _add_call_from_python(entry)
    machine = new_target_machine()
    entry.module.data_layout = str(machine.target_data)
    module = binding.parse_assembly(str(entry.module), binding.create_context())
    module.verify()
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    code: bytes = machine.emit_object(module)
    return code


def _add_call_from_python(entry: Any) -> None:
    """It lets go of the GIL. ctypes could do that, but would then miss an exception from a call back into Python."""
    function = ir.Function(entry.module, entry.function_type, _FROM_PYTHON)
    builder = ir.IRBuilder(function.append_basic_block())
    thread = call_by_name(builder, "PyEval_SaveThread", ADDRESS)
    status = builder.call(entry, function.args)
    call_by_name(builder, "PyEval_RestoreThread", ir.VoidType(), thread)
    builder.ret(status)


class LoadedEntry:
    """Object code in memory. Its `address` holds for as long as this is kept."""

    def __init__(self, object_code: bytes, parameter_count: int) -> None:
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), new_target_machine())
        self._engine.add_object_file(binding.ObjectFileRef.from_data(object_code))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(_ENTRY)
        numbers = [ctypes.c_int64] * parameter_count
        prototype = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *numbers)
        self._function = prototype(self._engine.get_function_address(_FROM_PYTHON))

    def __call__(self, numbers: Sequence[int]) -> None:
        """Runs it, and raises what it raises."""
        failure = ctypes.POINTER(Failure)()
        if self._function(None, ctypes.byref(failure), *numbers) == RAISED:
            raise failure.contents.exception()
