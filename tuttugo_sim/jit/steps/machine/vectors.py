"""Instructions on vectors of 32-bit numbers, in the forms that suit this processor.

They are spelt out, so that speed does not hang on LLVM's auto-vectoriser. LLVM can compile them for any processor.
A *mask* is a vector of truths: each lane is all ones for true, or all zeros for false.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

from llvmlite import ir

from ...instructions import call_by_name
from ...processor import register_bits

Code: TypeAlias = Any  # an LLVM value: a constant, or the result of an instruction

# LLVM's types for a truth, for whole numbers of 32 and 64 bits, and for a real number.
I1 = ir.IntType(1)
I32 = ir.IntType(32)
I64 = ir.IntType(64)
REAL = ir.DoubleType()


class Vectors:
    """Writes vector instructions with llvmlite's `builder`."""

    def __init__(self, builder: Any, has_loops: bool) -> None:
        """`has_loops` says that a game goes round loops of its own, which no cut of a pass can shorten."""
        self.builder = builder
        self.intrinsic = partial(call_by_name, builder)  # calls one of LLVM's own functions
        self.register_bits = register_bits()
        self.width = self.register_bits // 32
        if has_loops and self.register_bits == 256:
            self.width *= 2  # two registers' work overlaps there. Anywhere else, AVX2 would run out of them
        self.vector = ir.VectorType(I32, self.width)
        self.reals = ir.VectorType(REAL, self.width)

    def broadcast(self, value: Code) -> Code:
        """A vector with `value` in every lane."""
        empty = ir.VectorType(value.type, self.width)(None)
        return self.shuffle(self.builder.insert_element(empty, value, I32(0)), [0] * self.width)

    def shuffle(self, vector: Code, places: Sequence[int], other: Code = None) -> Code:
        """The items of `vector` at `places`. Places past its end are in `other`."""
        order = ir.VectorType(I32, len(places))(list(places))
        return self.builder.shuffle_vector(vector, other or vector, order)

    def eights(self, vector: Code) -> list[Code]:
        """A vector cut into pieces of 8 lanes, each of which fits an AVX2 register."""
        return [self.shuffle(vector, range(start, start + 8)) for start in range(0, vector.type.count, 8)]

    def as_mask(self, truths: Code) -> Code:
        """A mask from a vector of one-bit truths."""
        mask = self.builder.sext(truths, self.vector)
        # Without AVX-512, LLVM would narrow it to bits again, which costs packing at every use.
        return mask if self.register_bits == 512 else self.fenced(mask)

    def as_truths(self, mask: Code) -> Code:
        """A vector of one-bit truths from a mask."""
        return self.builder.icmp_signed("<", mask, self.vector(None))

    def as_bits(self, mask: Code) -> Code:
        """A 64-bit number with a bit for each lane of a mask."""
        builder = self.builder
        if self.register_bits != 256:
            return builder.zext(builder.bitcast(self.as_truths(mask), ir.IntType(self.width)), I64)
        bits = I64(0)
        for place, eight in enumerate(self.eights(mask)):
            reals = builder.bitcast(eight, ir.VectorType(ir.FloatType(), 8))
            signs = builder.zext(self.intrinsic("llvm.x86.avx.movmsk.ps.256", I32, reals), I64)
            # Without this empty instruction LLVM would join the halves again, by a slower route.
            signs = builder.asm(ir.FunctionType(I64, [I64]), "", "=r,0", [signs], side_effect=False)
            bits = builder.or_(bits, builder.shl(signs, I64(8 * place)))
        return bits

    def holds_for_any(self, mask: Code) -> Code:
        """Whether a mask holds in any lane. Only its sign bits count."""
        builder = self.builder
        if self.register_bits == 256:
            reals = builder.bitcast(reduce(builder.or_, self.eights(mask)), ir.VectorType(ir.FloatType(), 8))
            return builder.icmp_unsigned("==", self.intrinsic("llvm.x86.avx.vtestz.ps.256", I32, reals, reals), I32(0))
        bits = builder.bitcast(self.as_truths(mask), ir.IntType(self.width))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    def high_halves(self, one: Code, other: Code) -> Code:
        """The high 32 bits of each product of two unsigned vectors. The even and the odd lanes are multiplied apart."""
        builder = self.builder
        pairs = ir.VectorType(I64, self.width // 2)
        low_half, shift = (pairs([number] * pairs.count) for number in (2**32 - 1, 32))
        one, other = builder.bitcast(one, pairs), builder.bitcast(other, pairs)
        even = builder.mul(builder.and_(one, low_half), builder.and_(other, low_half))
        odd = builder.mul(builder.lshr(one, shift), builder.lshr(other, shift))
        places = [place + self.width if place % 2 else place + 1 for place in range(self.width)]
        halves = self.shuffle(builder.bitcast(even, self.vector), places, builder.bitcast(odd, self.vector))
        return self.fenced(halves)  # or LLVM compares it in 64 bits

    def items_of(self, places: Code) -> list[Code]:
        """Each lane's place, in 64 bits."""
        return [self.builder.zext(self.builder.extract_element(places, I32(lane)), I64) for lane in range(self.width)]

    def gather(self, start: Code, places: Code) -> Code:
        """The vector of the items at `places` from an address. Gather instructions are no faster."""
        builder = self.builder
        items = ir.VectorType(start.type.pointee, self.width)(None)
        for lane, place in enumerate(self.items_of(places)):
            items = builder.insert_element(items, builder.load(builder.gep(start, [place])), I32(lane))
        return items

    def scatter(self, start: Code, places: Code, items: Code) -> None:
        """Stores a vector's items where `gather` would find them."""
        builder = self.builder
        for lane, place in enumerate(self.items_of(places)):
            builder.store(builder.extract_element(items, I32(lane)), builder.gep(start, [place]))

    def fenced(self, vector: Code) -> Code:
        """The same vector at no cost, but LLVM no longer knows how it was made, and so cannot rearrange that."""
        reals = self.builder.bitcast(vector, ir.VectorType(ir.FloatType(), self.width))
        fenced = self.intrinsic(f"llvm.arithmetic.fence.v{self.width}f32", reals.type, reals)
        return self.builder.bitcast(fenced, self.vector)
