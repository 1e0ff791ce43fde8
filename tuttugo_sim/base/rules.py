"""The base of every game's rules: validated, immutable, and changed by dotted keys."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache, reduce
from operator import attrgetter
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform, get_args

from . import names
from .errors import InputError, concerning, shown, under_its_spelling
from .kinds import Kind, ListOf, Real, Span, Whole
from .limits import MOST_PLAYERS

G = TypeVar("G", bound="Group")
Entries = tuple[tuple[str, Any], ...]  # a family's, sorted by name
PRESET = "preset"


@dataclass(frozen=True)
class Key:
    """Annotates a field of the rules. A `ruling` is a point that the printed rules leave open."""

    kind: Kind[Any]
    meaning: str
    ruling: bool = False


class Family(Kind[Entries]):
    """Keys whose names the user makes up, such as `cards.heist.count`. Only those that were given are kept."""

    example: ClassVar[str]  # an entry as TOML has it

    @abstractmethod
    def entry(self, spelling: str) -> tuple[str, Key]:
        """The proper name and the key of what follows the family's name."""

    @abstractmethod
    def described(self) -> dict[str, tuple[Key, str]]:
        """The forms of entry, each with its default in words."""

    def convert(self, value: object) -> Entries | None:
        """Entries are read one by one, so this takes only an empty table."""
        return () if value in ({}, (), "{}") else None


class Preset(NamedTuple):
    title: str
    keys: dict[str, Any]


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class Group:
    """Keys that belong together, such as `pace.*`. Every subclass is a frozen dataclass."""

    _keys: ClassVar[dict[str, Key]]
    _families: ClassVar[dict[str, Family]]
    _per_seat: ClassVar[list[str]]

    def __init_subclass__(cls) -> None:
        cls._keys = {}
        for field in fields(dataclass(frozen=True, kw_only=True)(cls)):
            if isinstance(field.default, Group):
                cls._keys |= {f"{field.name}.{inner}": key for inner, key in field.default._keys.items()}
            else:
                cls._keys[field.name] = next(item for item in get_args(field.type) if isinstance(item, Key))
        cls._families = {name: key.kind for name, key in cls._keys.items() if isinstance(key.kind, Family)}
        cls._per_seat = [name for name, key in cls._keys.items() if isinstance(key.kind, ListOf) and key.kind.or_single]


def per_seat(item: Kind[Any]) -> ListOf:
    return ListOf(item, 1, MOST_PLAYERS, or_single=True)


Players = Annotated[int, Key(Whole(2, MOST_PLAYERS), "how many play")]
BoxMinutes = Annotated[tuple[float, ...], Key(Span(Real(0, 100_000)), "the playing time on the box, for on_time")]
MaxLength = Annotated[int, Key(Whole(1, 100_000_000), "length after which a game counts as unfinished")]


class Rules(Group):
    players: Players = 2
    max_length: MaxLength = 100_000

    # For lists of the keys: each heading, by the first key under it.
    headings: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def presets(cls) -> Mapping[str, Preset]:
        """What the key `preset` can name, if the game has it. A preset gives other keys new defaults."""
        return {}

    def check(self) -> None:
        """Raise InputError for values that are fine alone but not together."""

    def why_idle(self, key: str) -> str:
        """Why the key can have no effect under these rules, if that is so."""
        return ""

    def idle(self, keys: Iterable[str]) -> dict[str, str]:
        """A warning for each of those keys that can have no effect."""
        return {key: f"{key} can have no effect, as {why}." for key in keys if (why := self.why_idle(key))}

    def __post_init__(self) -> None:
        for name in self._per_seat:
            if isinstance(value := self.value(name), tuple) and len(value) != self.players:
                raise InputError(
                    f"{name} = {shown(value)} has {len(value)} values for {self.players} players. "
                    f"Give one number, or one per seat.",
                    name,
                )
        self.check()

    def value(self, key: str) -> Any:
        """None for an entry that its family lacks."""
        family, _, entry = key.partition(".")
        if entry and family in self._families:
            return dict(getattr(self, family)).get(entry)
        found: Any = self
        for part in key.split("."):
            found = found[int(part) - 1] if part.isdigit() else getattr(found, part)
        return found

    def by_seat(self, value: int | tuple[int, ...]) -> tuple[int, ...]:
        return value if isinstance(value, tuple) else (value,) * self.players

    def flat(self) -> dict[str, Any]:
        """Every key, with a family's entries in its place."""
        flat, keys = dict[str, Any](), self._keys
        for name, value in zip(keys, attrgetter(*keys)(self), strict=True):
            flat |= {f"{name}.{entry}": each for entry, each in value} if name in self._families else {name: value}
        return flat

    def nested(self) -> dict[str, Any]:
        """Every key, as JSON shows it."""
        nested = _nest({key: list(v) if isinstance(v, tuple) else v for key, v in self.flat().items()})
        return nested | {name: nested.get(name, {}) for name in self._families}

    def differences(self, other: "Rules") -> dict[str, Any]:
        """The keys whose values differ from `other`'s, with their values here."""
        values = {key: self.value(key) for key in self.flat() | other.flat()}
        return {key: value for key, value in values.items() if value is not None and value != other.value(key)}

    def given(self) -> dict[str, Any]:
        """The fewest keys that make these rules."""
        model: type = type(self)
        flat = self.flat()
        preset = {PRESET: flat[PRESET]} if flat.get(PRESET) != _defaults(model).get(PRESET) else {}
        defaults = _defaults(model, *preset.items())
        return preset | {key: value for key, value in flat.items() if value != defaults.get(key)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        return self.build(self.given() | self.read(changes))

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
            with under_its_spelling(spelling):
                clean[key] = kind.read(key, value)
        return {key: value for key, value in clean.items() if key not in cls._families}

    @classmethod
    def find(cls, spelling: str) -> tuple[str, Kind[Any]]:
        """The proper name and the kind of a key, or of one element of a list ("head_start.2")."""
        keys = keys_of(cls)
        stem, _, entry = spelling.partition(".")
        if entry and (name := names.find(stem, families := cls._families)):
            with under_its_spelling(spelling), concerning(spelling):
                proper, key = families[name].entry(entry)
            return f"{name}.{proper}", key.kind
        stem, _, place = spelling.rpartition(".")
        if not (stem and place.strip().isdecimal() and len(place) < 9):
            name = names.find(spelling, keys) or _unknown(cls, spelling)
            return name, keys[name].kind
        name = names.choose(stem, keys, "rule", spelling)
        if not isinstance(kind := keys[name].kind, ListOf):
            raise InputError(f"{spelling}: {name} is a single value, not a list.", spelling)
        return f"{name}.{int(place)}", kind.item

    @classmethod
    def build(cls, clean: Mapping[str, Any]) -> Self:
        """Rules from clean keys, with defaults for the rest. Elements apply after whole lists."""
        if preset := cls.presets().get(clean.get(PRESET, "")):
            clean = layered(preset.keys, clean)
        keys, entries = keys_of(cls), {name: list[tuple[str, Any]]() for name in cls._families}
        model: type = cls
        defaults = _written_defaults(model)
        flat = defaults | {key: value for key, value in clean.items() if key in keys}
        for key in [key for key in clean if key not in keys]:
            family, _, entry = key.partition(".")
            if family in entries:
                entries[family].append((entry, clean[key]))
                continue
            name, _, place = key.rpartition(".")
            items = list(flat[name]) if isinstance(flat[name], tuple) else [flat[name]] * flat["players"]
            if not 1 <= int(place) <= len(items):
                raise InputError(f"{key} does not exist: {name} has elements 1 to {len(items)}.", key)
            items[int(place) - 1] = clean[key]
            flat[name] = tuple(items)
        read = {
            name: each if each is defaults[name] else keys[name].kind.read(name, each) for name, each in flat.items()
        }
        return _filled(cls, _nest(read | {name: tuple(sorted(found)) for name, found in entries.items()}))

    @classmethod
    def key(cls, name: str) -> Key:
        """For a name that `flat` gives."""
        family, _, entry = name.partition(".")
        return keys_of(cls).get(name) or cls._families[family].entry(entry)[1]


@cache
def _defaults(model: type[Rules], *preset: tuple[str, str]) -> dict[str, Any]:
    return model.build(dict(preset)).flat()


@cache
def _written_defaults(model: type[Rules]) -> dict[str, Any]:
    return {name: key.kind.read(name, attrgetter(name)(model)) for name, key in keys_of(model).items()}


def _unknown(model: type[Rules], spelling: str) -> str:
    """Raises the error. In `card.heist.count` it is the first word that is misspelt."""
    stem, _, rest = spelling.partition(".")
    if rest and (family := names.meant(stem, model._families)):
        raise InputError(f"unknown rule {shown(spelling)}. Did you mean '{family}.{rest}'?", spelling)
    return names.choose(spelling, keys_of(model), "rule")


def _filled(model: type[G], nested: Mapping[str, Any]) -> G:
    groups = {name: _filled(type(getattr(model, name)), v) for name, v in nested.items() if isinstance(v, dict)}
    return model(**{**nested, **groups})


def keys_of(model: type[Group]) -> dict[str, Key]:
    """Every key by its dotted name, in the order of the class."""
    return model._keys


@cache
def unchecked(model: type) -> type[Rules]:
    """Takes keys that make no sense together, for what can be counted from them anyway."""
    return type(model.__name__, (model,), {"__post_init__": lambda self: None})


def families_of(model: type[Group]) -> list[str]:
    return list(model._families)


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
        *groups, name = key.split(".")
        reduce(lambda table, group: table.setdefault(group, {}), groups, nested)[name] = value
    return nested
