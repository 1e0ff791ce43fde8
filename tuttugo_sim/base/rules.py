"""The base of every game's rules: validated, immutable, and changed by dotted keys."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform, get_args

from . import names
from .errors import InputError, shown
from .kinds import Kind, ListOf, Whole
from .limits import MOST_PLAYERS

G = TypeVar("G", bound="Group")


@dataclass(frozen=True)
class Key:
    """Annotates a field of the rules. A `ruling` is a point that the printed rules leave open."""

    kind: Kind[Any]
    meaning: str
    ruling: bool = False


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class Group:
    """Keys that belong together, such as `pace.*`. Every subclass is a frozen dataclass."""

    _keys: ClassVar[dict[str, Key]]

    def __init_subclass__(cls) -> None:
        cls._keys = {}
        for field in fields(dataclass(frozen=True, kw_only=True)(cls)):
            if isinstance(field.default, Group):
                cls._keys |= {f"{field.name}.{inner}": key for inner, key in field.default._keys.items()}
            else:
                cls._keys[field.name] = next(item for item in get_args(field.type) if isinstance(item, Key))


def per_seat(item: Kind[Any]) -> ListOf:
    return ListOf(item, 1, MOST_PLAYERS, or_single=True)


Players = Annotated[int, Key(Whole(2, MOST_PLAYERS), "how many play")]
MaxLength = Annotated[int, Key(Whole(1, 100_000_000), "length after which a game counts as unfinished")]


class Rules(Group):
    players: Players = 2
    max_length: MaxLength = 100_000

    def check(self) -> None:
        """Raise InputError for values that are fine alone but not together."""

    def __post_init__(self) -> None:
        for name, key in keys_of(type(self)).items():
            value = self.value(name)
            by_seat = isinstance(key.kind, ListOf) and key.kind.or_single and isinstance(value, tuple)
            if by_seat and len(value) != self.players:
                raise InputError(
                    f"{name} = {shown(value)} has {len(value)} values for {self.players} players. "
                    f"Give one number, or one per seat.",
                    name,
                )
        self.check()

    def value(self, key: str) -> Any:
        found: Any = self
        for part in key.split("."):
            found = found[int(part) - 1] if part.isdigit() else getattr(found, part)
        return found

    def by_seat(self, value: int | tuple[int, ...]) -> tuple[int, ...]:
        return value if isinstance(value, tuple) else (value,) * self.players

    def flat(self) -> dict[str, Any]:
        return {name: self.value(name) for name in keys_of(type(self))}

    def nested(self) -> dict[str, Any]:
        """Every key, as JSON shows it."""
        return _nest({key: list(v) if isinstance(v, tuple) else v for key, v in self.flat().items()})

    def differences(self, other: "Rules") -> dict[str, Any]:
        """The keys whose values differ from `other`'s, with their values here."""
        return {key: value for key, value in self.flat().items() if value != other.value(key)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        return self.build(self.flat() | self.read(changes))

    @classmethod
    def read(cls, typed: Mapping[str, object]) -> dict[str, Any]:
        """Clean keys and values for what the user typed, each checked on its own."""
        clean: dict[str, Any] = {}
        for spelling, value in flatten(typed):
            if isinstance(value, Mapping) and names.find(spelling, {key.rpartition(".")[0] for key in keys_of(cls)}):
                continue  # a group's table with nothing in it
            key, kind = cls.find(spelling)
            if key in clean:
                raise InputError(f"{key} is given twice.", spelling)
            clean[key] = kind.read(key, value)
        return clean

    @classmethod
    def find(cls, spelling: str) -> tuple[str, Kind[Any]]:
        """The proper name and the kind of a key, or of one element of a list ("head_start.2")."""
        keys = keys_of(cls)
        stem, _, place = spelling.rpartition(".")
        if not (stem and place.strip().isdecimal() and len(place) < 9):
            name = names.choose(spelling, keys, "rule")
            return name, keys[name].kind
        name = names.choose(stem, keys, "rule", spelling)
        if not isinstance(kind := keys[name].kind, ListOf):
            raise InputError(f"{spelling}: {name} is a single value, not a list.", spelling)
        return f"{name}.{int(place)}", kind.item

    @classmethod
    def build(cls, clean: Mapping[str, Any]) -> Self:
        """Rules from clean keys, with defaults for the rest. Elements apply after whole lists."""
        keys = keys_of(cls)
        flat = {key: clean[key] if key in clean else attrgetter(key)(cls) for key in keys}
        for key in [key for key in clean if key not in keys]:
            name, _, place = key.rpartition(".")
            items = list(flat[name]) if isinstance(flat[name], tuple) else [flat[name]] * flat["players"]
            if not 1 <= int(place) <= len(items):
                raise InputError(f"{key} does not exist: {name} has elements 1 to {len(items)}.", key)
            items[int(place) - 1] = clean[key]
            flat[name] = tuple(items)
        return _filled(cls, _nest({name: key.kind.read(name, flat[name]) for name, key in keys.items()}))


def _filled(model: type[G], nested: Mapping[str, Any]) -> G:
    groups = {name: _filled(type(getattr(model, name)), v) for name, v in nested.items() if isinstance(v, dict)}
    return model(**{**nested, **groups})


def keys_of(model: type[Group]) -> dict[str, Key]:
    """Every key by its dotted name, in the order of the class."""
    return model._keys


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Clean keys, of which later layers win. A whole list also replaces earlier changes to its elements."""
    merged: dict[str, Any] = {}
    for layer in layers:
        merged = {key: value for key, value in merged.items() if key.rpartition(".")[0] not in layer} | dict(layer)
    return merged


def flatten(table: Mapping[str, object], prefix: str = "", what: str = "rules") -> Iterator[tuple[str, object]]:
    if not isinstance(table, Mapping):
        raise InputError(f"{what} must be a table of keys and values, not {shown(table)}.")
    for name, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        group, _, name = key.rpartition(".")
        (nested.setdefault(group, {}) if group else nested)[name] = value
    return nested
