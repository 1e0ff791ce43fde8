"""How compiled code is called, and how it raises.

An *entry* is a compiled function that takes whole numbers and addresses. It returns a status, and if it fails it
leaves the address of a pickled exception. That is numba's convention, so steps and numba's code can call each other.
"""

import ctypes
import hashlib
import pickle
from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from .instructions import ADDRESS, constant, constant_bytes, on_stack

STATUS = ir.IntType(32)
DONE, RAISED, RETURNED_NONE = 0, 1, -2
_FAILURE_AT = 1  # among an entry's parameters. Before it is room for a result, which no entry has


class Failure(ctypes.Structure):
    """An exception, as compiled code leaves it."""

    _fields_ = (
        ("pickled", ctypes.c_void_p),  # its class, its arguments and its place
        ("size", ctypes.c_int32),
        ("details", ctypes.c_void_p),  # a hash of the pickle, or else the arguments that were known only in play
        ("read_details", ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p)),
        ("detail_count", ctypes.c_int32),  # of such arguments
    )

    def exception(self) -> BaseException:
        """The exception itself."""
        kind, arguments, _ = pickle.loads(ctypes.string_at(self.pickled, self.size))
        if self.detail_count:
            details = iter(self.read_details(self.details))
            arguments = [next(details) if isinstance(each, ir.Value) else each for each in arguments]
        error: BaseException = kind(*arguments)
        return error


def entry_type(parameters: Sequence[Any]) -> Any:
    """LLVM's type for an entry that takes these."""
    return ir.FunctionType(STATUS, [ADDRESS, ADDRESS.as_pointer(), *parameters])


def write_raise(builder: Any, error: BaseException) -> None:
    """Writes the instructions that end a function with an exception."""
    import cloudpickle  # the class may be a designer's

    pickled = cloudpickle.dumps((type(error), error.args, None))
    hashed = hashlib.sha1(pickled).digest()
    fields = [constant_bytes(builder, pickled), STATUS(len(pickled)), constant_bytes(builder, hashed)]
    failure = ir.Constant.literal_struct([*fields, ADDRESS(None), STATUS(0)])
    _write_failure(builder, STATUS(RAISED), constant(builder, failure))


def write_call(builder: Any, address: Any, operands: Sequence[Any]) -> None:
    """Writes a call of the entry at an address, and passes on what that raises."""
    entry = builder.inttoptr(address, entry_type([each.type for each in operands]).as_pointer())
    result = builder.bitcast(on_stack(builder, ADDRESS), ADDRESS)
    failure = on_stack(builder, ADDRESS)
    status = builder.call(entry, [result, failure, *operands])
    successes = [builder.icmp_signed("==", status, STATUS(each)) for each in (DONE, RETURNED_NONE)]
    with builder.if_then(builder.not_(builder.or_(*successes)), likely=False):
        _write_failure(builder, status, builder.load(failure))


def _write_failure(builder: Any, status: Any, failure: Any) -> None:
    builder.store(failure, builder.bitcast(builder.function.args[_FAILURE_AT], ADDRESS.as_pointer()))
    builder.ret(status)
