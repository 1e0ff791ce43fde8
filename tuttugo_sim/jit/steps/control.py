"""Variables, branches and loops over many games at once. `rewriting` turns Python's own into these.

Where games disagree about an `if`, both arms run, and each assignment changes only the lanes that took its arm.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from llvmlite import ir

from .lanes import current
from .numbers import Change, Number, Packed, bare, code_of, is_truth, truth, varies, where
from .vectors import I1, I64, Code

T = TypeVar("T")


class Row:
    """A number for each game, of the type `holds`: int, bool or a Packed."""

    def __init__(self, holds: type, start: Code, stride: int = 1) -> None:
        self.holds, self.start, self.stride = holds, start, stride

    def _address(self) -> Code:
        lanes = current.get()
        return lanes.address(self.start) if self.stride == 1 else self._address_in(Number(lanes.scope.lane))

    def _address_in(self, lane: Any) -> Code:
        return current.get().builder.gep(self.start, [(lane * self.stride).code], inbounds=True)

    def read_lane(self, lane: Any) -> Number:
        return Number.loaded(self._address_in(lane), self.holds is bool)

    def get(self) -> Any:
        number = Number.loaded(self._address(), self.holds is bool)
        return self.holds(number) if issubclass(self.holds, Packed) else number

    def set(self, value: Any, masked: bool = True) -> None:
        lanes, address = current.get(), self._address()
        mask, kind = lanes.mask if masked else None, address.type.pointee
        if isinstance(value, Change):
            value = value.under(mask)
            if self.holds is bool and not is_truth(value):
                raise TypeError("a truth cannot become a number")
        else:
            value = truth(value) if self.holds is bool else bare(value)
            value = value if mask is None else where(mask, value, bare(self.get()))
        code = code_of(value, isinstance(kind, ir.VectorType), self.holds is bool)
        if kind == lanes.vector:
            code = lanes.fenced(code)  # or LLVM makes masked stores, which are very slow on AMD processors
        elif code.type != kind:
            code = (lanes.builder.trunc if code.type == I64 else lanes.builder.sext)(code, kind)
        lanes.builder.store(code, address, align=4)


class Single(Row):
    """A variable of code that runs on one lane: it has 64 bits."""

    def _address(self) -> Code:
        return self.start


class Locals:
    """The variables of one call that are assigned more than once."""

    def __init__(self) -> None:
        lanes = current.get()
        vars(self).update(_rows={}, _vector=lanes.scope.is_vector, _mask=lanes.mask, _loops=lanes.loops)

    def __getattr__(self, name: str) -> Any:
        found = self._rows.get(name)
        if isinstance(found, type):  # a NamedTuple
            return found(*(getattr(self, f"{name}.{field}") for field in vars(found)["_fields"]))
        return found and found.get()

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, tuple):
            self._rows[name] = type(value)
            for field, member in cast(Any, value)._asdict().items():
                setattr(self, f"{name}.{field}", member)
            return
        lanes, is_new = current.get(), name not in self._rows
        if is_new:
            holds = type(value) if isinstance(value, Packed) else bool if is_truth(value) else int
            is_real = isinstance(value, Number) and isinstance(value.code.type, ir.DoubleType)
            single = ir.DoubleType() if is_real else I64
            self._rows[name] = Row(holds, lanes.rows()) if self._vector else Single(holds, lanes.slot(single))
        elif self._rows[name].holds is bool and not (is_truth(value) or isinstance(value, Change)):
            raise TypeError(f"{name} began as a truth, and cannot become a number")
        # Lanes that did not make this call, or hold nothing yet, have nothing to lose.
        spare = lanes.mask is self._mask or (is_new and lanes.loops == self._loops)
        self._rows[name].set(value, masked=not spare)


@dataclass
class _Rare:
    condition: Any

    def __bool__(self) -> bool:
        raise TypeError("rarely(...) must be the whole test of an if")


def rarely(condition: T) -> T:
    """As the whole test of an `if`: the games that pass run its body one at a time. Only speed depends on it."""
    return cast(T, _Rare(condition))


@contextmanager
def _masked(condition: Any) -> Iterator[None]:
    lanes = current.get()
    outer, mask = lanes.mask, Number(code_of(condition, True, as_truth=True), is_truth=True)
    lanes.mask = mask if outer is None else outer & mask
    yield
    lanes.mask = outer


def branches(test: Any) -> Iterator[bool]:
    """The arms of an `if` that must be written."""
    lanes, is_rare = current.get(), isinstance(test, _Rare)
    condition = truth(test.condition if is_rare else test)
    if isinstance(condition, bool) and not (condition and is_rare and lanes.scope.is_vector):
        yield condition
    elif lanes.scope.is_vector and (is_rare or varies(condition)):
        with _masked(condition):
            if is_rare:
                with lanes.one_by_one(lanes.mask):
                    yield True
            else:
                yield True
        if condition is not True:
            with _masked(~condition):
                yield False
    else:
        with lanes.nested(), lanes.builder.if_else(cast(Number, condition).code) as arms:
            for arm, taken in zip(arms, (True, False), strict=True):
                with arm:
                    yield taken


def either(test: Any, chosen: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    """`chosen if test else otherwise`"""
    if isinstance(condition := truth(test), bool):
        return chosen() if condition else otherwise()
    if varies(condition):
        one, other = [chosen() if taken else otherwise() for taken in branches(condition)]
        choice = where(condition, one, other)
        return type(one)(choice) if isinstance(one, Packed) else choice
    found: Any = Locals()
    truths = []
    for taken in branches(condition):
        truths.append(is_truth(value := chosen() if taken else otherwise()))
        found.value = value + 0 if truths[-1] else value
    return found.value != 0 if all(truths) else found.value


def both(left: Any, right: Callable[[], Any]) -> Any:
    """`left and right`, as a truth."""
    if isinstance(left := truth(left), bool) or not current.get().scope.is_vector:
        return either(left, lambda: truth(right()), lambda: False)
    with _masked(left):
        found = truth(right())
    return False if found is False else left & found


def negated(value: Any) -> Any:
    return not found if isinstance(found := truth(value), bool) else ~found


def repeats(test: Callable[[], Any]) -> Iterator[None]:
    """A `while` loop, for one game at a time."""
    lanes = current.get()
    if lanes.scope.is_vector:
        raise TypeError("a while loop must be under `if rarely(...)`")
    with _rules_loop() as go_on_if:
        go_on_if(code_of(truth(test()), False, as_truth=True))
        yield


def only_truth(value: Any) -> Any:
    if not is_truth(value):
        raise TypeError("outside a test, `and` and `or` take only truths")
    return value


class Range:
    """Up to a number that is the same for all games. Its body is written once, so only a step's `for` can take it."""

    def __init__(self, start: Any, stop: Any = None) -> None:
        self.bounds = (0, start) if stop is None else (start, stop)


def each(items: Any) -> Any:
    return counting(*items.bounds) if isinstance(items, Range) else items


def counting(start: Any, stop: Any) -> Iterator[Any]:
    if not (isinstance(start, Number) or isinstance(stop, Number)):
        yield from range(start, stop)
        return
    counter = Single(int, current.get().slot(I64))
    counter.set(start, masked=False)
    with _rules_loop() as go_on_if:
        go_on_if(((number := counter.get()) < stop).code)
        yield number
        counter.set(number + 1, masked=False)


@contextmanager
def _rules_loop() -> Iterator[Any]:
    lanes = current.get()
    lanes.loops += 1
    with lanes.loop() as go_on_if:
        yield go_on_if
    lanes.loops -= 1


def fail(error: BaseException) -> None:
    """`raise`, for one game at a time."""
    lanes = current.get()
    if lanes.scope.is_vector:
        raise TypeError("a raise must be under `if rarely(...)`")
    with lanes.builder.if_then(I1(1)):
        lanes.context.call_conv.return_user_exc(lanes.builder, type(error), error.args)
