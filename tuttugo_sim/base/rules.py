"""The base of every game's rules: validated, immutable, and changed by dotted keys.

A key is a field's dotted name, such as `pace.toss`, or that of a list's element, such as `head_start.2`. Keys and
values are "clean" once `Rules.read` has given them their proper spellings and types.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from . import names
from .aliases import Json, Keys, Typed
from .containers import part_of, without
from .errors import InputError, add_once, concerning, shown
from .kinds import Kind, ListOf, Real, Span, Whole
from .limits import MOST_PLAYERS
from .values import as_json

G = TypeVar("G", bound="Group")
Entries = tuple[tuple[str, Any], ...]  # a family's, sorted by name
PerSeat = int | tuple[int, ...]  # one value for all seats, or one for each
PLAYERS = "players"
PRESET = "preset"
PACE = "pace."
BY_PLAYERS = "by_players"  # as in `by_players.3.goal`, which is the goal if three play


@dataclass(frozen=True)
class Key:
    """What a key takes and means. A `ruling` is a point that the printed rules leave open."""

    kind: Kind[Any]
    meaning: str
    ruling: bool = False


def rule_key(default: Any, kind: Kind[Any], meaning: str, ruling: bool = False) -> Any:
    """Declares a field of the rules."""
    return field(default=default, metadata={"key": Key(kind, meaning, ruling)})


class Family(Kind[Entries]):
    """Keys whose names the user makes up, such as `cards.heist.count`. Only those that were given are kept."""

    example: ClassVar[str]  # an entry as TOML has it
    noun: ClassVar[str]  # for one of the things that are named
    first_value: ClassVar[int]  # what a new one starts with, in its first form

    @abstractmethod
    def entry(self, spelling: str) -> tuple[str, Key]:
        """The proper name and the key of what follows the family's name."""

    @abstractmethod
    def described(self) -> dict[str, tuple[Key, str]]:
        """The forms of entry, each with its default in words."""

    def convert(self, value: object) -> Entries | None:
        """Takes only an empty table, since entries are read one by one."""
        return () if value in ({}, (), "{}") else None


class Preset(NamedTuple):
    """A named edition of a game, as the keys in which it differs from the defaults."""

    title: str
    keys: Keys


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class Group:
    """Keys that belong together, such as `pace.*`. Every subclass is a frozen dataclass."""

    all_keys: ClassVar[dict[str, Key]]  # by dotted name, in the order of the class
    families: ClassVar[dict[str, Family]]
    per_seat_keys: ClassVar[list[str]]

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        cls.all_keys = {}
        for member in fields(cls):
            if isinstance(member.default, Group):
                for name, key in member.default.all_keys.items():
                    cls.all_keys[f"{member.name}.{name}"] = key
            else:
                cls.all_keys[member.name] = member.metadata["key"]
        cls.families = {name: key.kind for name, key in cls.all_keys.items() if isinstance(key.kind, Family)}
        cls.per_seat_keys = [
            name for name, key in cls.all_keys.items() if isinstance(key.kind, ListOf) and key.kind.or_single
        ]


def per_seat(item: Kind[Any]) -> ListOf:
    """The kind of a key that takes one value for all seats, or a list with one for each."""
    return ListOf(item, 1, MOST_PLAYERS, or_single=True)


def players_key(default: int) -> Any:
    """Declares the key `players`."""
    return rule_key(default, Whole(2, MOST_PLAYERS), "how many play")


def box_minutes_key() -> Any:
    """Declares the key `box_minutes`, which a game with a clock has."""
    return rule_key((), Span(Real(0, 100_000)), "the playing time on the box, for on_time")


class Rules(Group):
    """The rules of a game. A game subclasses this, with a `rule_key` for each rule."""

    players: int = players_key(2)
    max_length: int = rule_key(100_000, Whole(1, 100_000_000), "length after which a game counts as unfinished")

    # Whether its kernel checks that a value fits a lane. Any other can read only the keys that always do.
    is_checked_in_play: ClassVar[bool] = False
    # For lists of the keys: each heading, by the first key under it.
    headings: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def presets(cls) -> Mapping[str, Preset]:
        """What the key `preset` can name, if the game has it. A preset gives other keys new defaults."""
        return {}

    def check(self) -> None:
        """Raises InputError for values that are fine alone but not together."""

    def why_idle(self, key: str) -> str:
        """Why the key can have no effect under these rules, if that is so."""
        return ""

    def why_absent(self, key: str) -> str:
        """Why the thing that the key describes is not in the game, if that is so. Only a sweep of it is warned of."""
        return ""

    def __post_init__(self) -> None:
        for name in self.per_seat_keys:
            value = self.value(name)
            if isinstance(value, tuple) and len(value) != self.players:
                raise InputError(
                    f"{name} = {shown(value)} has {len(value)} values for {self.players} players. "
                    f"Give one number, or one per seat.",
                    name,
                )
        self.check()

    def value(self, key: str) -> Any:
        """The value of a clean key. It is None for an entry that its family lacks, or an element that its list does."""
        if key != without_table_size(key):
            return self.value(without_table_size(key))
        family, _, entry = key.partition(".")
        if entry and family in self.families:
            return dict(getattr(self, family)).get(entry)
        name, _, place = key.rpartition(".")
        if not place.isdigit():
            return attrgetter(key)(self)
        elements = dict(enumerate(self.by_seat(self.value(name)), 1))
        return elements.get(int(place))

    def by_seat(self, value: PerSeat) -> tuple[int, ...]:
        """The value of a `per_seat` key, with one element for each seat."""
        return value if isinstance(value, tuple) else (value,) * self.players

    def flat(self) -> Keys:
        """Every key with its value, and a family's entries in the family's place."""
        flat = {}
        values = attrgetter(*self.all_keys)(self)
        for name, value in zip(self.all_keys, values, strict=True):
            if name in self.families:
                flat.update({f"{name}.{entry}": item for entry, item in value})
            else:
                flat[name] = value
        return flat

    def paces(self) -> Keys:
        """The keys `pace.*`, with their seconds."""
        return {key: seconds for key, seconds in self.flat().items() if key.startswith(PACE)}

    def nested(self) -> Json:
        """Every key with its value, in tables and lists as JSON shows them."""
        nested = _nest(as_json(self.flat()))
        for family in self.families:
            nested.setdefault(family, {})
        return nested

    def differences(self, other: "Rules") -> Keys:
        """The keys whose values differ from `other`'s, with their values here."""
        different = {}
        for key in self.flat() | other.flat():
            value = self.value(key)  # a game may give a default to an entry that `flat` lacks
            if value is not None and value != other.value(key):
                different[key] = value
        return different

    def given(self) -> Keys:
        """The fewest keys that make these rules."""
        flat = self.flat()
        preset = {}
        if flat.get(PRESET) != self._defaults().get(PRESET):
            preset[PRESET] = flat[PRESET]
        defaults = self._defaults(*preset.items())
        return preset | {key: value for key, value in flat.items() if value != defaults.get(key)}

    def printed(self) -> Self:
        """The preset's or the game's own rules, for the same players and measured in the same way."""
        kept = (PRESET, PLAYERS, "box_minutes", "max_length")
        return self.build({key: value for key, value in self.given().items() if key in kept or key.startswith(PACE)})

    def changed(self, changes: Typed) -> Self:
        """These rules with some keys changed, as the user typed them."""
        return self.build(self.given() | self.read(changes))

    @classmethod
    def from_typed(cls, typed: Typed) -> Self:
        """The rules with these keys, as the user typed them or a result stores them, and defaults for the rest."""
        return cls.build(cls.read(typed))

    @classmethod
    def read(cls, typed: Typed) -> Keys:
        """Clean keys and values for what the user typed, each checked on its own."""
        clean: Keys = {}
        groups = {BY_PLAYERS, *(key.rpartition(".")[0] for key in cls.all_keys)}
        for spelling, value in flatten(typed):
            if isinstance(value, Mapping) and names.find(spelling.rstrip("0123456789").rstrip("."), groups):
                continue  # a table with nothing in it
            key, kind = cls.find(spelling)
            with concerning(key=spelling):
                add_once(clean, key, kind.read(key, value))
        return without(clean, cls.families)

    @classmethod
    def find(cls, spelling: str) -> tuple[str, Kind[Any]]:
        """The proper name and the kind of a key, a family's entry or a list's element, as the user spelt it."""
        first_word, _, entry = spelling.partition(".")
        if names.find(first_word, [BY_PLAYERS]):
            return cls._find_for_a_size(spelling)
        family = entry and names.find(first_word, cls.families)
        if family:
            with concerning(spelling, key=spelling):
                entry, key = cls.families[family].entry(entry)
            return f"{family}.{entry}", key.kind

        stem, _, place = spelling.rpartition(".")
        if stem and place.strip().isdecimal() and len(place) < 9:
            name = names.choose(stem, cls.all_keys, "rule", spelling)
            kind = cls.all_keys[name].kind
            if not isinstance(kind, ListOf):
                raise InputError(f"{spelling}: {name} is a single value, not a list.", spelling)
            return f"{name}.{int(place)}", kind.item

        # In `card.heist.count` it is the first word that is misspelt.
        family = entry and names.meant(first_word, cls.families)
        if family and not names.find(spelling, cls.all_keys):
            raise InputError(f"unknown rule {shown(spelling)}. Did you mean '{family}.{entry}'?", spelling)
        name = names.choose(spelling, cls.all_keys, "rule")
        return name, cls.all_keys[name].kind

    @classmethod
    def _find_for_a_size(cls, spelling: str) -> tuple[str, Kind[Any]]:
        _, size, rest = [*spelling.split(".", 2), "", ""][:3]
        with concerning(spelling, key=spelling):
            if not rest:
                raise InputError(f"write a number of players and then a rule, as in {BY_PLAYERS}.3.RULE.")
            players = cls.all_keys[PLAYERS].kind.read(PLAYERS, size)
            key, kind = cls.find(rest)
            if key.partition(".")[0] in (PLAYERS, BY_PLAYERS):
                raise InputError(f"{key} cannot depend on the number of players.")
        return f"{BY_PLAYERS}.{players}.{key}", kind

    @classmethod
    def _in_force(cls, clean: Keys) -> Keys:
        """The keys that hold at their own size of table, where those for that size win."""
        plain = {key: value for key, value in clean.items() if not key.startswith(f"{BY_PLAYERS}.")}
        if len(plain) == len(clean):
            return clean
        start = f"{BY_PLAYERS}.{plain.get(PLAYERS, cls._field_defaults()[PLAYERS])}."
        return layered(plain, {key.removeprefix(start): clean[key] for key in clean if key.startswith(start)})

    @classmethod
    def build(cls, clean: Keys) -> Self:
        """Rules from clean keys, with defaults for the rest. Elements apply after whole lists."""
        clean = cls._in_force(clean)
        preset = cls.presets().get(clean.get(PRESET, ""))
        if preset:
            clean = layered(preset.keys, clean)
        defaults = cls._field_defaults()
        flat = defaults | part_of(clean, defaults)

        entries: dict[str, list[tuple[str, Any]]] = {family: [] for family in cls.families}
        for key, value in clean.items():
            if key in defaults:
                continue
            family, _, entry = key.partition(".")
            if family in entries:
                entries[family].append((entry, value))
            else:
                _set_element(flat, key, value)

        for name, value in flat.items():
            if value is not defaults[name]:
                flat[name] = cls.all_keys[name].kind.read(name, value)
        for family, found in entries.items():
            flat[family] = tuple(sorted(found))
        return _instance(cls, flat)

    @classmethod
    def key(cls, name: str) -> Key:
        """The `Key` of a name that `flat` gives."""
        if name in cls.all_keys:
            return cls.all_keys[name]
        family, _, entry = name.partition(".")
        _, key = cls.families[family].entry(entry)
        return key

    @classmethod
    @cache
    def unchecked(cls) -> type["Rules"]:
        """A class of rules that takes keys which make no sense together, for what can be counted from them anyway."""
        return type(cls.__name__, (cls,), {"__post_init__": lambda self: None})

    @classmethod
    @cache
    def _defaults(cls, *preset: tuple[str, str]) -> Keys:
        """The flat rules that nothing but a preset, if any, changes."""
        return cls.build(dict(preset)).flat()

    @classmethod
    @cache
    def _field_defaults(cls) -> Keys:
        """The clean default of each field, as the class gives it."""
        return {name: key.kind.read(name, attrgetter(name)(cls)) for name, key in cls.all_keys.items()}


def _set_element(flat: Keys, key: str, value: Any) -> None:
    """Applies a key such as `head_start.2`. A single value for all seats first becomes a list."""
    name, _, place = key.rpartition(".")
    items = list(flat[name]) if isinstance(flat[name], tuple) else [flat[name]] * flat["players"]
    if not 1 <= int(place) <= len(items):
        raise InputError(f"{key} does not exist: {name} has elements 1 to {len(items)}.", key)
    items[int(place) - 1] = value
    flat[name] = tuple(items)


def _instance(model: type[G], flat: Keys) -> G:
    """A group with these values, in which the dotted keys make inner groups."""
    values = _nest(flat)
    for name, value in values.items():
        if isinstance(value, dict):
            values[name] = _instance(type(getattr(model, name)), value)
    return model(**values)


def layered(under: Keys, over: Keys) -> Keys:
    """Merges clean keys, of which those `over` win. A whole list also replaces earlier changes to its elements."""
    kept = {key: value for key, value in under.items() if key.rpartition(".")[0] not in over}
    return without_sizes_of(kept, over) | over


def without_table_size(key: str) -> str:
    """The rule that a key sets: `goal` for `by_players.3.goal`."""
    return key.split(".", 2)[2] if key.startswith(f"{BY_PLAYERS}.") else key


def without_sizes_of(clean: Keys, rules: Collection[str]) -> Keys:
    """Clean keys, less those that set one of these rules, or an element of it, for one size of table."""
    kept = {}
    for key, value in clean.items():
        rule = without_table_size(key)
        if rule == key or not (rule in rules or rule.rpartition(".")[0] in rules):
            kept[key] = value
    return kept


def flatten(
    table: Typed, what: str = "rules", is_value: Callable[[Any], bool] = lambda table: False
) -> Iterator[tuple[str, object]]:
    """Each value in nested tables, with its dotted key. An empty table is a value, and so is one that `is_value`."""
    if not isinstance(table, Mapping):
        raise InputError(f"{what} must be a table of keys and values, not {shown(table)}.")
    for name, value in table.items():
        if isinstance(value, Mapping) and value and not is_value(value):
            for key, inner in flatten(value, what, is_value):
                yield f"{name}.{key}", inner
        else:
            yield str(name), value


def _nest(flat: Keys) -> Json:
    """Nested tables for dotted keys."""
    nested: Json = {}
    for key, value in flat.items():
        *groups, name = key.split(".")
        table = nested
        for group in groups:
            table = table.setdefault(group, {})
        table[name] = value
    return nested
