"""The state of the games in a pool. It is declared as for one game, and each field is kept as a row of lanes."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_type_hints

from llvmlite import ir

from .control import Row, counting
from .lanes import current
from .lookups import safe_index
from .numbers import Change, Number, Packed, code_of, varies
from .vectors import I32, I64
from .watching import step


class Rows:
    """A short list for each game. An index that differs between games costs a loop over the list."""

    def __init__(self, capacity: int, length: Any, counters: int = 1) -> None:
        self._start = current.get().rows(capacity * counters)
        self._capacity, self._length, self._counters = capacity, length, counters

    def __len__(self) -> Any:
        return self._length

    def _row(self, index: Any, counter: int = 0) -> Row:
        lanes = current.get()
        place = safe_index(index, self._capacity) * lanes.size * self._counters + counter
        return Row(int, lanes.builder.gep(self._start, [code_of(place, False)], inbounds=True), self._counters)

    def rows(self) -> Iterator[Row]:
        return (self._row(index, counter) for index in counting(0, self._length) for counter in range(self._counters))

    @step
    def __getitem__(self, index: Any) -> Any:
        return self._find(index) if varies(index) else self._row(index).get()

    @step
    def _find(self, index: Any) -> Any:
        found = 0
        for place in range(len(self)):
            found |= self[place] if index == place else 0
        return found

    @step
    def __setitem__(self, index: Any, value: Any) -> None:
        if not varies(index):
            self._row(index).set(value)
            return
        for place in range(len(self)):
            if index == place:
                self[place] = Change(self[place], value.operation, value.amount) if isinstance(value, Change) else value


class Counts(Rows):
    """A list of entries with one or four counters each. Adding to one costs the same however long the list is."""

    def get(self, index: Any, counter: int = 0) -> Any:
        """For one game at a time."""
        return self._row(index, counter).get()

    def add(self, index: Any, *amounts: Any) -> None:
        lanes, changes = current.get(), [Change(0, "add", amount) for amount in amounts]
        if not lanes.scope.is_vector:
            for counter, amount in enumerate(amounts):
                self._row(index, counter).set(self.get(index, counter) + amount)
            return
        builder, entry = lanes.builder, ir.VectorType(I32, len(amounts))
        places, added = safe_index(index, self._capacity) * lanes.size * len(amounts), lanes.rows(len(amounts))
        vectors = [code_of(change.under(lanes.mask), True) for change in changes]
        for number, vector in enumerate(_interleaved(vectors) if vectors[1:] else vectors):
            builder.store(vector, lanes.address(builder.gep(added, [I64(number * lanes.size)])))
        for offset, (lane, place) in enumerate(lanes.lane_by_lane(Number(code_of(places, True)).kept())):
            turn = offset % len(amounts)
            source = builder.gep(added, [builder.add(lane, I64(turn * lanes.size - turn))])
            counters = builder.gep(self._start, [builder.add(place, builder.mul(lane, I64(len(amounts))))])
            counters, source = (builder.bitcast(each, entry.as_pointer()) for each in (counters, source))
            builder.store(builder.add(builder.load(counters), builder.load(source)), counters)


def _interleaved(vectors: list[Any]) -> list[Any]:
    """Transposes every four lanes of four vectors, in the way that processors do fastest."""
    lanes = current.get()

    def zipped(one: Any, other: Any) -> list[Any]:
        places = [place - place % 4 + place % 4 // 2 + place % 2 * lanes.width for place in range(lanes.width)]
        return [lanes.fenced(lanes.part(one, [place + half for place in places], other)) for half in (0, 2)]

    even, odd = zipped(vectors[0], vectors[2]), zipped(vectors[1], vectors[3])
    return [*zipped(even[0], odd[0]), *zipped(even[1], odd[1])]


class _List(NamedTuple):
    make: Callable[[Any], Rows]


def rows(capacity: int, length: Callable[[Any], int]) -> Any:
    """Declares a list field. `length` takes the game, and is the same for all games."""
    return _List(lambda game: Rows(capacity, length(game)))


def counts(capacity: int, length: Callable[[Any], int], counters: int = 1) -> Any:
    return _List(lambda game: Counts(capacity, length(game), counters))


class _Optional:
    def __init__(self, is_kept: Callable[[Any], bool]) -> None:
        self.is_kept = is_kept

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, game: Any, owner: type) -> Any:
        return self if game is None else game._field(self.name).get()


def only_if(is_kept: Callable[[Any], bool]) -> Any:
    """Declares a field that some kernels compile out. There it is always 0, whatever is assigned."""
    return _Optional(is_kept)


class _Absent:
    def __init__(self, holds: type) -> None:
        self.holds = holds

    def get(self) -> Any:
        return self.holds(0)

    def set(self, value: Any) -> None:
        pass


class State:
    """A subclass annotates its fields as int, bool or a Packed, or declares them with `rows` or `counts`."""

    def __init__(self, **shared: Any) -> None:
        """`shared` is what all the games have in common."""
        vars(self).update(shared, _fields={})
        for name, holds in get_type_hints(type(self)).items():
            if isinstance(declared := getattr(type(self), name, None), _List):
                vars(self)[name] = declared.make(self)
            elif name not in shared:
                assert holds in (int, bool) or issubclass(holds, Packed), name
                is_absent = isinstance(declared, _Optional) and not declared.is_kept(self)
                self._fields[name] = _Absent(holds) if is_absent else Row(holds, current.get().rows())

    def __getattr__(self, name: str) -> Any:
        return self._field(name).get()

    def __setattr__(self, name: str, value: Any) -> None:
        self._field(name).set(value)

    def _field(self, name: str) -> Row:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {name}")
        field: Row = self._fields[name]
        return field

    def _rows(self) -> Iterator[Row]:
        yield from (field for field in self._fields.values() if isinstance(field, Row))
        for each in vars(self).values():
            yield from each.rows() if isinstance(each, Rows) else ()

    def clear(self, **values: Any) -> None:
        """Sets every field to 0 but those given."""
        given = {self._field(name): value for name, value in values.items()}
        for row in self._rows():
            row.set(given.get(row, 0))

    def take_over(self, lane: Any) -> None:
        """Moves the game in that lane into this one."""
        for row in self._rows():
            row.set(row.read_lane(lane))
