"""Writes the loops that take a pool of games through a kernel, each game in a lane of its own.

The pool has more lanes than a vector, so a kernel is a series of *passes*. A pass is a loop over the pool, a vector
of lanes at a time. What must be done for one game at a time stands between two passes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from llvmlite import ir

from ...instructions import on_stack
from .vectors import I1, I32, I64, Code, Vectors

POOL = 64  # lanes: enough to hide the wait for a look-up, and one bit each in a word

# The kernel that this thread is writing. Operators such as `+` can take no further argument, so they find it here.
current: ContextVar["Lanes"] = ContextVar("lanes")


@contextmanager
def writing(lanes: "Lanes") -> Iterator["Lanes"]:
    """Makes `lanes` the current kernel."""
    token = current.set(lanes)
    try:
        yield lanes
    finally:
        current.reset(token)


@dataclass(eq=False)
class Cursor:
    """The lanes that the code being written works on: a vector of them from `lane` on, or only that lane."""

    lane: Code
    is_vector: bool = False
    head: Any = None  # the start of the pass, which its end jumps back to
    depth: int = 0  # real branches and loops that are open. A pass cannot be cut inside one


@dataclass(eq=False)
class Host:
    """What a kernel provides for checked steps."""

    room: Any = None  # an array that holds their lists
    culprits: Any = None  # an array that gets the numbers in an error's message
    at_each_round: Callable[[], None] = lambda: None  # of a loop. It may write the code that gives up
    stand_in: Callable[[Any], Any] = lambda function: function  # what to call in place of a function
    texts: list[str] = field(default_factory=lambda: [""])  # those that a game holds as numbers
    # numba has compiled the same function. It may then have real numbers, but nothing that could give another result.
    follows_numba: bool = False


class OpenLoop(NamedTuple):
    """A loop whose body is being written."""

    place: str  # its file and line, if it is a checked `while`
    lists_kept: Code  # the address of how many lists must outlast a round of it


class Lanes(Vectors):
    """One kernel as it is written. A `scalar` one plays one game in 64 bits, and any other POOL games in 32 bits."""

    def __init__(
        self, builder: Any, scalar: bool, watchers: Sequence[Any] = (), lane: Code = None, has_loops: bool = False
    ) -> None:
        super().__init__(builder, has_loops)
        self.scalar = scalar
        self.watchers = watchers
        self.size = 1 if scalar else POOL
        self.cursor = Cursor(lane or I64(0))
        self.in_play = self.allocate(I64)  # how many lanes hold a game. They are the first ones
        self.mask: Any = None  # a truth for the lanes that have taken the open `if`s, or None for all
        self.checked_at = ""  # the file and line in hand, if its arithmetic and indexes are to be checked
        self.stores = 0  # how many assignments have been written
        self.loops: list[OpenLoop] = []

        # For checked steps.
        self.host = Host()
        self.path: tuple[Any, ...] = ()  # the syntax nodes that led here, through every call
        self.open_calls: tuple[Any, ...] = ()  # the functions among them
        self.open_scopes: tuple[Any, ...] = ()  # the names of those calls that are a designer's
        self.slots: dict[Any, Any] = {}  # by such a path: what a variable or a list has been found to hold
        self.attempts = 0  # at writing their code
        self.lists_in_use = self.allocate(I64)

    @contextmanager
    def checking(self, place: str) -> Iterator[None]:
        """Code written inside is checked, and its errors have this file and line. With "" it is not checked."""
        outer = self.checked_at
        self.checked_at = place
        try:
            yield
        finally:
            self.checked_at = outer

    def allocate(self, kind: Any, count: int = 1) -> Code:
        """The address of room on the stack for `count` values."""
        space = on_stack(self.builder, kind, count)
        space.align = 64 if count > 1 else None
        return space

    def allocate_rows(self, count: int = 1) -> Code:
        """Likewise for `count` rows. A row has a number for every lane."""
        return self.allocate(I64 if self.scalar else I32, count * self.size)

    def address(self, row: Code, cursor: Cursor | None = None, offset: int = 0) -> Code:
        """The address of the part of a row that is under the cursor."""
        cursor = cursor or self.cursor
        place = self.builder.gep(row, [cursor.lane], inbounds=True)  # LLVM's `&row[lane]`
        if offset:
            place = self.builder.gep(place, [I64(offset)], inbounds=True)
        if cursor.is_vector:
            return self.builder.bitcast(place, ir.VectorType(row.type.pointee, self.width).as_pointer())
        return place

    def places_in_vector(self) -> Code:
        """The vector of 0, 1, 2 and so on."""
        return self.vector(list(range(self.width)))

    # Passes.

    @contextmanager
    def all_lanes(self) -> Iterator[None]:
        """Code written inside applies to every game in play."""
        if self.scalar:
            yield
            return
        outside = self.cursor
        self._open_pass()
        yield
        self._close_pass()
        self.cursor = outside

    def cut_pass(self) -> None:
        """Ends the pass and begins another, if that is possible here. The vectors of a short pass overlap in time."""
        if self.cursor.is_vector and not self.cursor.depth:
            self._close_pass()
            self._open_pass()

    def _open_pass(self) -> None:
        before = self.builder.block
        head = self.builder.append_basic_block("pass")
        self.builder.branch(head)
        self.builder.position_at_end(head)
        lane = self.builder.phi(I64)  # the loop's counter, whose value depends on where the jump came from
        lane.add_incoming(I64(0), before)
        self.cursor = Cursor(lane, is_vector=True, head=head)

    def _close_pass(self) -> None:
        builder = self.builder
        after = builder.append_basic_block("passed")
        next_lane = builder.add(self.cursor.lane, I64(self.width), flags=("nuw", "nsw"))
        self.cursor.lane.add_incoming(next_lane, builder.block)
        has_more = builder.icmp_signed("<", next_lane, builder.load(self.in_play))
        self._keep_as_written(builder.cbranch(has_more, self.cursor.head, after))
        builder.position_at_end(after)

    # Leaving the vectors.

    def lane_by_lane(self, places: Code) -> Iterator[tuple[Code, Code]]:
        """Each lane of the vector with its number in the row `places`, in a pass of their own if possible."""
        self.cut_pass()
        for offset in range(self.width):
            lane = self.builder.add(self.cursor.lane, I64(offset))
            place = self.builder.load(self.builder.gep(places, [lane]))
            yield lane, self.builder.zext(place, I64)
        self.cut_pass()

    def pool_bits(self, mask: Any) -> Code:
        """The vector's lanes in which `mask` holds, as bits of the whole pool."""
        bits = I64((1 << self.width) - 1) if mask is None else self.as_bits(mask.code)
        return self.builder.shl(bits, self.cursor.lane)

    def mask_of(self, bits: Code) -> Code:
        """The reverse: the mask of the vector's lanes that have a bit among those of the pool."""
        builder = self.builder
        own_bits = self.broadcast(builder.trunc(builder.lshr(bits, self.cursor.lane), I32))
        chosen = builder.and_(own_bits, self.vector([1 << place for place in range(self.width)]))
        return self.as_mask(builder.icmp_signed("!=", chosen, self.vector(None)))

    def without_idle(self, bits: Code) -> Code:
        """Clears the bits of the lanes that hold no game."""
        idle = self.builder.sub(I64(POOL), self.builder.load(self.in_play))
        return self.builder.and_(bits, self.builder.lshr(I64(-1), idle))

    @contextmanager
    def once_for_all(self) -> Iterator[Code]:
        """Code written inside runs once, between passes where possible. Yields a bit for each game that got here."""
        builder = self.builder
        if not self.cursor.is_vector:
            yield builder.shl(I64(1), self.cursor.lane)
            return
        bits = self.pool_bits(self.mask)
        if self.cursor.depth:
            with self.on_lane(I64(0)):
                yield self.without_idle(bits)
            return
        collected = self.allocate(I64)
        _, before_pass = self.cursor.lane.incomings[0]
        with builder.goto_block(before_pass):
            builder.store(I64(0), collected)
        builder.store(builder.or_(builder.load(collected), bits), collected)
        self._close_pass()
        with self.on_lane(I64(0)):
            yield self.without_idle(builder.load(collected))
        self._open_pass()

    @contextmanager
    def one_by_one(self) -> Iterator[None]:
        """Code written inside runs for each game that got here.

        The first lane goes first: its numbers have been ready longest, and the next pass will want them soonest.
        """
        builder = self.builder
        waiting = self.allocate(I64)
        count = self.allocate(I64)  # with it, the processor finds out sooner that the loop has ended
        with self.once_for_all() as bits:
            builder.store(bits, waiting)
            builder.store(builder.ctpop(bits), count)
            with self.loop() as go_on_if:
                go_on_if(builder.icmp_signed("!=", builder.load(count), I64(0)))
                builder.store(builder.sub(builder.load(count), I64(1)), count)
                left = builder.load(waiting)
                builder.store(builder.and_(left, builder.sub(left, I64(1))), waiting)  # without its lowest bit
                with self.on_lane(builder.cttz(left, I1(1))):
                    yield

    @contextmanager
    def on_lane(self, lane: Code) -> Iterator[None]:
        """Code written inside applies to the game in that lane."""
        outside = self.cursor, self.mask
        self.cursor = Cursor(lane)
        self.mask = None
        yield
        self.cursor, self.mask = outside

    # Real branches and loops, which all the lanes under the cursor take together.

    @contextmanager
    def uncut(self) -> Iterator[None]:
        """The pass is not cut inside."""
        self.cursor.depth += 1
        yield
        self.cursor.depth -= 1

    @contextmanager
    def loop(self, place: str = "") -> Iterator[Callable[[Code], None]]:
        """Code written inside repeats. Yields a function that leaves the loop unless its argument holds."""
        builder = self.builder
        head, body, after = map(builder.append_basic_block, ("loop", "body", "looped"))
        lists_kept = self.allocate(I64)
        builder.store(builder.load(self.lists_in_use), lists_kept)

        def go_on_if(condition: Code) -> None:
            builder.cbranch(condition, body, after)
            builder.position_at_end(body)

        builder.branch(head)
        builder.position_at_end(head)
        self.loops.append(OpenLoop(place, lists_kept))
        with self.uncut():
            yield go_on_if
        self.loops.pop()
        if self.checked_at:  # the lists that this round made are gone, unless they were kept
            builder.store(builder.load(lists_kept), self.lists_in_use)
        self._keep_as_written(builder.branch(head))
        builder.position_at_end(after)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Code written inside is taken back if an exception ends the writing. The pass must not be cut there."""
        blocks = self.builder.function.blocks
        start = self.builder.append_basic_block("attempt")
        self.builder.branch(start)
        self.builder.position_at_end(start)
        before = self.cursor, self.cursor.depth, self.mask, list(self.loops)
        self.attempts += 1
        try:
            yield
        except Exception:
            del blocks[blocks.index(start) + 1 :]
            start.instructions.clear()
            start.terminator = None
            self.builder.position_at_end(start)
            self.cursor, self.cursor.depth, self.mask, self.loops = before
            raise

    def _keep_as_written(self, jump_back: Code) -> None:
        """LLVM would unroll a loop over two seats as if it ran thousands of times, or turn it into slow scatters."""
        module = self.builder.module
        hints = [["llvm.loop.unroll.runtime.disable"], ["llvm.loop.vectorize.enable", I1(0)]]
        loop = ir.MDValue(module, [], str(len(module.metadata)))
        loop.operands = (loop, *map(module.add_metadata, hints))
        jump_back.set_metadata("llvm.loop", loop)
