"""Instructions on vectors of 32-bit numbers, in the forms that suit this processor.

They are spelt out, so that speed does not hang on the auto-vectoriser. LLVM lowers them for any processor.
"""

import re
from functools import cache
from typing import Any, TypeAlias

from llvmlite import binding, ir
from numba.core import cgutils

Code: TypeAlias = Any  # a value in LLVM's code

I1, I32, I64 = ir.IntType(1), ir.IntType(32), ir.IntType(64)


@cache
def _register_bits(codegen: Any) -> int:
    """LLVM is asked, because a processor's name implies features that its list of features can leave out."""
    probe = "define <16 x i32> @f(<16 x i32> %a) {\n %b = add <16 x i32> %a, %a\n ret <16 x i32> %b }"
    assembly = codegen._tm.emit_assembly(binding.parse_assembly(probe))
    return next((bits for name, bits in (("zmm", 512), ("ymm", 256)) if re.search(f"vpaddd.*{name}", assembly)), 128)


class Vectors:
    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder, self.register_bits = context, builder, _register_bits(context.codegen())
        self.width = 16 if self.register_bits > 128 else 4  # with AVX2 that is two registers, which overlap well
        self.vector = ir.VectorType(I32, self.width)

    def spread(self, value: Code) -> Code:
        empty = ir.Constant(ir.VectorType(value.type, self.width), None)
        return self.part(self.builder.insert_element(empty, value, I32(0)), [0] * self.width)

    def part(self, vector: Code, places: Any, other: Code = None) -> Code:
        """Places past the end of `vector` are in `other`."""
        order = ir.Constant(ir.VectorType(I32, len(places)), [I32(place) for place in places])
        return self.builder.shuffle_vector(vector, other or vector, order)

    def eights(self, vector: Code) -> list[Code]:
        return [self.part(vector, range(start, start + 8)) for start in range(0, vector.type.count, 8)]

    def as_mask(self, truths: Code) -> Code:
        """All ones or all zeros in each lane. Without AVX-512, masks narrowed to bits cost packing at every use."""
        mask = self.builder.sext(truths, self.vector)
        return mask if self.register_bits == 512 else self.fenced(mask)

    def signs(self, mask: Code) -> Code:
        return self.builder.icmp_signed("<", mask, self.vector(None))

    def fenced(self, vector: Code) -> Code:
        """The same vector at no cost, but LLVM no longer knows how it was made."""
        reals = self.builder.bitcast(vector, ir.VectorType(ir.FloatType(), self.width))
        return self.builder.bitcast(
            self.llvm(f"llvm.arithmetic.fence.v{self.width}f32", reals.type, reals), self.vector
        )

    def llvm(self, name: str, result: Any, *operands: Code) -> Code:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), operands)

    def bits(self, mask: Code) -> Code:
        """The lanes of a mask, as the bits of a word."""
        builder = self.builder
        if self.register_bits == 256:
            found = I64(0)
            for place, eight in enumerate(self.eights(mask)):
                reals = builder.bitcast(eight, ir.VectorType(ir.FloatType(), 8))
                signs = builder.zext(self.llvm("llvm.x86.avx.movmsk.ps.256", I32, reals), I64)
                # Without the empty instruction LLVM would join the halves again, by a slower route.
                signs = builder.asm(ir.FunctionType(I64, [I64]), "", "=r,0", [signs], side_effect=False)
                found = builder.or_(found, builder.shl(signs, I64(8 * place)))
        else:
            found = builder.zext(builder.bitcast(self.signs(mask), ir.IntType(self.width)), I64)
        return found
