"""A few series of LLVM instructions that both compilers write. Each is written with one of llvmlite's builders."""

from typing import Any

from llvmlite import ir

BYTE = ir.IntType(8)
ADDRESS = BYTE.as_pointer()


def call_by_name(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Writes a call of a C function, or of one of LLVM's own, which returns the type `result`."""
    function = builder.module.globals.get(name)
    if function is None:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = ir.Function(builder.module, kind, name)
    return builder.call(function, arguments)


def on_stack(builder: Any, kind: Any, count: int = 1) -> Any:
    """The address of room for so many values, which is set aside once for the whole function, and starts as 0."""
    with builder.goto_entry_block():
        space = builder.alloca(kind, count)
        builder.store(kind(None), space)
    return space


def constant(builder: Any, value: Any) -> Any:
    """The address of a value that is stored with the code."""
    variable = ir.GlobalVariable(builder.module, value.type, builder.module.get_unique_name("constant"))
    variable.linkage = "internal"
    variable.global_constant = True
    variable.initializer = value
    variable.align = 8
    return variable.bitcast(ADDRESS)


def constant_bytes(builder: Any, content: bytes) -> Any:
    """Likewise of some bytes."""
    return constant(builder, ir.ArrayType(BYTE, len(content))(bytearray(content)))
