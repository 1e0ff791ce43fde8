"""The fields that show a draft's rules, in the game's own words, with what is wrong in each."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import Parameter
from typing import NamedTuple

from ..base.containers import distinct
from ..base.errors import InputError
from ..base.kinds import Choice, Kind, ListOf, Real, Span, Switch, Whole
from ..base.rules import PACE, PRESET, Family, Key, Rules
from ..engine.definition.descriptor import Descriptor
from ..engine.definition.words import KeyWords
from ..measure.wording import capital, spaced
from ..reporting.words import words
from .draft import HOUSE_RULE, PARAMETER, RULE, TRUE, Draft, as_text

_OF_TIME = (PACE, "box_minutes", "max_length")
_YES_OR_NO = {"true": "yes", "false": "no"}


@dataclass
class Field:
    """One input."""

    name: str
    label: str
    text: str
    hint: str = ""
    is_switch: bool = False
    options: dict[str, str] = field(default_factory=dict)  # words by value, if it is a choice
    usual: str = ""  # what it means while it is empty
    printed: str | None = None  # its text under the printed rules
    error: str = ""

    @property
    def id(self) -> str:
        """A name for it that is safe in a selector."""
        return id_of(self.name)

    @property
    def was(self) -> str:
        """The printed value in words, if it has another now."""
        if self.printed in (None, self.text) or self.name == RULE + PRESET:
            return ""
        return (self.options or _YES_OR_NO).get(self.printed or "", self.printed) or "none"


def id_of(name: str) -> str:
    """The id of the field of that name."""
    return f"f{name.encode(errors='replace').hex()}"


class Bundle(NamedTuple):
    """A field with others that belong to it: an own card's count, or a house rule's switch."""

    first: Field
    others: list[Field]
    removes: str = ""  # the start of the names that taking it out removes


@dataclass
class Group:
    """The fields under one heading."""

    fields: list[Field] = field(default_factory=list)
    entries: list[Bundle] = field(default_factory=list)
    families: dict[str, Family] = field(default_factory=dict)  # those that the designer can add to here

    @property
    def is_touched(self) -> bool:
        """Whether it has a change or a mistake."""
        return any(each.was or each.error for each in self.fields) or any(each.removes for each in self.entries)


def key_words(game: Descriptor, key: str) -> KeyWords | None:
    """The reports' words for a key, if there are any."""
    return KeyWords(**words("keys")[key]) if key in words("keys") else game.words.key(key)


def key_label(game: Descriptor, key: str) -> str:
    """A rule's name for a designer."""
    known = key_words(game, key)
    return capital(known.noun if known else spaced(key))


class Form:
    """All the fields of a draft, but for those of a search."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._rules: Rules | None = None
        with suppress(InputError):
            self._rules = draft.rules
        self.groups: dict[str, Group] = defaultdict(Group)
        self._add_rules()
        self.house_rules = list(self._house_rules())
        self.problem = self._find_problems()

    @property
    def fields(self) -> list[Field]:
        """Every one."""
        bundles = [*self.house_rules, *(entry for group in self.groups.values() for entry in group.entries)]
        plain = [each for group in self.groups.values() for each in group.fields]
        return [*plain, *(each for bundle in bundles for each in (bundle.first, *bundle.others))]

    def _add_rules(self) -> None:
        model = self._draft.game.rules
        heading = "The rules"
        for name, key in model.all_keys.items():
            heading = model.headings.get(name, heading)
            own_heading = "Table time" if name.startswith(_OF_TIME) else "Unclear rules" if key.ruling else heading
            group = self.groups[own_heading]
            if isinstance(key.kind, Family):
                group.families[name] = key.kind
                group.entries += self._entries(name, key.kind)
            else:
                group.fields.append(self._rule(name, key))
        for last in ("Unclear rules", "Table time"):
            if last in self.groups:
                self.groups[last] = self.groups.pop(last)

    def _rule(self, name: str, key: Key) -> Field:
        draft = self._draft
        usual = as_text(draft.printed[name])
        made = Field(RULE + name, key_label(draft.game, name), draft.texts.get(RULE + name, usual))
        made.is_switch = isinstance(key.kind, Switch)
        if made.is_switch:
            made.label = capital(key.meaning)
        elif isinstance(key.kind, Choice):
            known = key_words(draft.game, name)
            made.options = {each: (known and known.special.get(each)) or spaced(each) for each in key.kind.options}
        else:
            meaning = [] if made.label.lower() == key.meaning.lower() else [key.meaning]
            made.hint = " · ".join(filter(None, [*meaning, _range_of(key.kind)]))
        made.printed = as_text(draft.game.rules().value(name)) if name == PRESET else usual
        return made

    def _entries(self, family: str, kind: Family) -> Iterator[Bundle]:
        """Those of the preset and of the draft. Each form of an entry is a name, perhaps with a property."""
        draft = self._draft
        of_preset = [key.split(".")[1] for key in draft.printed if key.startswith(f"{family}.")]
        of_draft = [key.partition(".")[0] for key in draft.under(f"{RULE}{family}.")]
        for name in distinct([*of_preset, *of_draft]):
            fields = []
            for form, (key, _) in kind.described().items():
                _, dot, part = form.partition(".")
                fields.append(self._property(f"{family}.{name}{dot}{part}", key))
            first, *others = fields
            first.label, first.hint = spaced(name).title(), first.label.lower()
            first.printed = as_text(draft.printed.get(first.name.removeprefix(RULE), "none"))
            first.text, first.usual = draft.texts.get(first.name, first.printed), ""
            yield Bundle(first, others, "" if name in of_preset else f"{RULE}{family}.{name}.")

    def _property(self, name: str, key: Key) -> Field:
        """While it is empty, it has its default."""
        made = Field(RULE + name, capital(key.meaning), self._draft.texts.get(RULE + name, ""))
        value = self._rules and self._rules.value(name)
        made.usual = "" if value is None or made.text else as_text(value)
        if isinstance(key.kind, Switch):
            made.options = {"": "as usual"} | _YES_OR_NO
        elif isinstance(key.kind, Choice):
            made.options = {"": "as usual"} | {each: spaced(each) for each in key.kind.options}
        made.usual = made.options.get(made.usual, made.usual) if made.usual else ""
        return made

    def _house_rules(self) -> Iterator[Bundle]:
        texts = self._draft.texts
        for spec, rule in self._draft.offered_rules.items():
            switch = Field(HOUSE_RULE + spec, capital(spaced(rule.name)), texts.get(HOUSE_RULE + spec, ""), rule.doc)
            switch.is_switch = True
            parameters = []
            for name, default in rule.defaults.items():
                usual = "" if default is Parameter.empty else as_text(default)
                field_name = f"{PARAMETER}{spec}.{name}"
                parameters.append(Field(field_name, capital(spaced(name)), texts.get(field_name, usual), printed=usual))
                if switch.text == TRUE:
                    parameters[-1].error = error_of(partial(rule.kinds[name].read, name, parameters[-1].text))
            yield Bundle(switch, parameters)

    def _find_problems(self) -> str:
        """Gives each field its error, and returns the first of all."""
        draft = self._draft
        by_name = {each.name: each for each in self.fields}
        for key in draft.under(RULE):
            if RULE + key in by_name:
                by_name[RULE + key].error = error_of(partial(draft.value_of_rule, key))
        for each in by_name.values():
            if each.error:
                return f"{each.label}: {each.error}"
        try:
            draft.game.rules.from_typed(draft.keys()["rules"])
        except InputError as error:
            blamed = [each for name, each in by_name.items() if f"{name}.".startswith(f"{RULE}{error.key}.")]
            for each in blamed[:1]:
                each.error = str(error)
            return str(error)
        return ""


def error_of(check: Callable[[], object]) -> str:
    """What a field's check says is wrong. The field stands beside it, so its name and its text are left out."""
    try:
        check()
    except InputError as error:
        return capital(str(error).rpartition(" is not allowed. ")[2])
    return ""


def _range_of(kind: Kind[object]) -> str:
    if isinstance(kind, Span):
        return "the least and the most, as in 10 to 20"
    if isinstance(kind, ListOf):
        each = _range_of(kind.item)
        return f"{each}, or one for each seat" if kind.or_single else "with commas between"
    return f"{kind.low:,}\xa0to\xa0{kind.high:,}" if isinstance(kind, Whole | Real) else ""
