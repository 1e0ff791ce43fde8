"""Writes the machine code for a pool of games, each in a lane of its own.

A kernel is a row of *passes*. A pass is a loop that takes the pool a vector of lanes at a time, or single lanes.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from .vectors import I1, I32, I64, Code, Vectors

POOL = 64  # lanes: enough to hide the wait for a look-up, and one bit each in a word

current: ContextVar["Lanes"] = ContextVar("lanes")


@contextmanager
def writing(lanes: "Lanes") -> Iterator[None]:
    token = current.set(lanes)
    try:
        yield
    finally:
        current.reset(token)


@dataclass(eq=False)
class Scope:
    """Where the code being written runs: on a vector from `lane` on, or on that lane alone."""

    lane: Code
    is_vector: bool
    depth: int = 0  # real branches and loops that are open in it
    head: Any = None  # the block that a pass loops back to


class Lanes(Vectors):
    """With `alone`, the pool is one game in 64-bit numbers. Otherwise it is POOL games in 32-bit numbers."""

    def __init__(self, context: Any, builder: Any, alone: bool, watchers: Sequence[Any] = ()) -> None:
        super().__init__(context, builder)
        self.alone, self.watchers = alone, watchers
        self.size, self.word = (1, I64) if alone else (POOL, I32)
        self.scope = Scope(I64(0), is_vector=False)
        self.mask: Any = None  # the lanes that the open `if`s apply to; None is all
        self.loops = 0  # open loops of the rules' own
        self.in_play = self.slot(I64)  # the lanes in use are the first so many

    def slot(self, kind: Any, count: int = 1) -> Code:
        space = cgutils.alloca_once(self.builder, kind, count)
        space.align = 64 if count > 1 else None
        return space

    def rows(self, count: int = 1) -> Code:
        """Room for numbers in every lane."""
        return self.slot(self.word, count * self.size)

    def address(self, row: Code, scope: Scope | None = None) -> Code:
        scope = scope or self.scope
        place = self.builder.gep(row, [scope.lane], inbounds=True)
        vector = ir.VectorType(row.type.pointee, self.width)
        return self.builder.bitcast(place, vector.as_pointer()) if scope.is_vector else place

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.scope.depth += 1
        yield
        self.scope.depth -= 1

    @contextmanager
    def all_lanes(self) -> Iterator[None]:
        """Code written inside applies to every game in play."""
        if self.alone:
            yield
            return
        outside = self.scope
        self._open_pass()
        yield
        self._close_pass()
        self.scope = outside

    @contextmanager
    def between_passes(self) -> Iterator[None]:
        """Ends the pass and begins another. Not inside a real branch or loop."""
        self._close_pass()
        yield
        self._open_pass()

    def pause(self) -> None:
        """Lets every vector catch up, if that is possible here. Short passes overlap in the processor."""
        if self.scope.is_vector and not self.scope.depth:
            with self.between_passes():
                pass

    def lane_by_lane(self, places: Code) -> Iterator[tuple[Code, Code]]:
        """Each lane of the vector with its number in the row `places`, in a pass of their own if possible."""
        self.pause()
        for offset in range(self.width):
            lane = self.builder.add(self.scope.lane, I64(offset))
            yield lane, self.builder.zext(self.builder.load(self.builder.gep(places, [lane])), I64)
        self.pause()

    def _open_pass(self) -> None:
        before, head = self.builder.block, self.builder.append_basic_block("pass")
        self.builder.branch(head)
        self.builder.position_at_end(head)
        self.scope = Scope(self.builder.phi(I64), is_vector=True, head=head)
        self.scope.lane.add_incoming(I64(0), before)

    def _close_pass(self) -> None:
        builder, after = self.builder, self.builder.append_basic_block("passed")
        following = builder.add(self.scope.lane, I64(self.width), flags=("nuw", "nsw"))
        self.scope.lane.add_incoming(following, builder.block)
        more = builder.icmp_signed("<", following, builder.load(self.in_play))
        self._keep_as_written(builder.cbranch(more, self.scope.head, after))
        builder.position_at_end(after)

    def _in_play(self, bits: Code) -> Code:
        idle = self.builder.sub(I64(POOL), self.builder.load(self.in_play))
        return self.builder.and_(bits, self.builder.lshr(I64(-1), idle))

    @contextmanager
    def together(self, mask: Any) -> Iterator[Code]:
        """Code written inside runs once, between passes where possible. Yields a bit for each lane of `mask`."""
        builder, chosen = self.builder, self.slot(I64)
        if not self.scope.is_vector:
            yield builder.shl(I64(1), self.scope.lane)
            return
        bits = builder.shl(I64((1 << self.width) - 1) if mask is None else self.bits(mask.code), self.scope.lane)
        if self.scope.depth:
            with self._on_lane(I64(0)):
                yield self._in_play(bits)
            return
        with builder.goto_block(self.scope.lane.incomings[0][1]):
            builder.store(I64(0), chosen)
        builder.store(builder.or_(builder.load(chosen), bits), chosen)
        with self.between_passes(), self._on_lane(I64(0)):
            yield self._in_play(builder.load(chosen))

    @contextmanager
    def one_by_one(self, mask: Any) -> Iterator[None]:
        """Code written inside runs for each lane of `mask`, the last first."""
        builder, waiting = self.builder, self.slot(I64)
        with self.together(mask) as chosen:
            builder.store(chosen, waiting)
            with self.loop() as go_on_if:
                go_on_if(builder.icmp_signed("!=", left := builder.load(waiting), I64(0)))
                lane = builder.xor(builder.ctlz(left, I1(1)), I64(POOL - 1))
                builder.store(builder.xor(left, builder.shl(I64(1), lane)), waiting)
                with self._on_lane(lane):
                    yield

    @contextmanager
    def _on_lane(self, lane: Code) -> Iterator[None]:
        outside, self.scope, self.mask = (self.scope, self.mask), Scope(lane, is_vector=False), None
        yield
        self.scope, self.mask = outside

    @contextmanager
    def loop(self) -> Iterator[Any]:
        """Yields a function that leaves the loop unless its argument holds."""
        builder = self.builder
        head, body, after = (builder.append_basic_block(name) for name in ("loop", "body", "looped"))

        def go_on_if(condition: Code) -> None:
            builder.cbranch(condition, body, after)
            builder.position_at_end(body)

        builder.branch(head)
        builder.position_at_end(head)
        with self.nested():
            yield go_on_if
        self._keep_as_written(builder.branch(head))
        builder.position_at_end(after)

    def _keep_as_written(self, branch_back: Code) -> None:
        """LLVM would unroll a loop over two seats as if it ran thousands of times, or turn it into slow scatters."""
        module = self.builder.module
        hints = [["llvm.loop.unroll.runtime.disable"], ["llvm.loop.vectorize.enable", I1(0)]]
        loop = ir.MDValue(module, [], str(len(module.metadata)))
        loop.operands = (loop, *map(module.add_metadata, hints))
        branch_back.set_metadata("llvm.loop", loop)
