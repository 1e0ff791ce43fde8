"""The processor that code is compiled for. numba's variables choose it, so that one setting serves both compilers."""

import os
import re
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding


class Processor(NamedTuple):
    """A processor, in LLVM's words."""

    system: str
    name: str
    features: str  # such as "+avx2,-avx512f"


@cache
def processor() -> Processor:
    """This machine's, unless the user has named another."""
    name = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        features = "" if name == "generic" else binding.get_host_cpu_features().flatten()
    if os.environ.get("NUMBA_ENABLE_AVX") == "0":
        features += ",-avx"
    return Processor(binding.get_process_triple(), name, features)


def new_target_machine() -> Any:
    """LLVM's code generator for that processor."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    system, name, features = processor()
    target = binding.Target.from_triple(system)
    return target.create_target_machine(name, features, opt=3, jit=True)


@cache
def register_bits() -> int:
    """The size of its vector registers.

    LLVM is asked to compile an addition, because a processor's name implies features that its list can leave out.
    """
    probe = "define <16 x i32> @f(<16 x i32> %a) {\n %b = add <16 x i32> %a, %a\n ret <16 x i32> %b }"
    assembly = new_target_machine().emit_assembly(binding.parse_assembly(probe))
    if re.search("vpaddd.*zmm", assembly):
        return 512
    return 256 if re.search("vpaddd.*ymm", assembly) else 128


@cache
def checks_bounds() -> bool:
    """Whether the package's own steps check their indexes too."""
    return os.environ.get("NUMBA_BOUNDSCHECK") == "1"
