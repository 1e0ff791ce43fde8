"""All that is typed into the page. It is kept in the page's address, so a reload or the back button loses nothing."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode

from ..base.aliases import Keys, Setting
from ..base.errors import InputError
from ..base.files import relative
from ..base.kinds import Kind, ListOf
from ..base.rules import PRESET, Rules
from ..base.values import as_json
from ..engine.definition.descriptor import Descriptor
from ..engine.jobs.commands import spec_word
from ..experiment.sweep.keys import HouseRuleParameter, parse_key
from ..jit.cache import digest
from ..measure.wording import typed
from ..plugins.house.rule import HouseRule
from ..store.study import Study
from .project import Code, game_in, games_in, house_rules_in

# The names of the fields. The rest of a name follows each of the last four.
GAME, TAB, POLICY, WATCH = "game", "tab", "policy", "watch"
RULE, HOUSE_RULE, PARAMETER, SEARCH = "rule.", "house.", "parameter.", "search."
USUAL = "usual."  # before the name of a field: the text that it had as the printed value, when the page was made
TRUE = "true"
TRY, FIND, WATCHING, TIME, SAVED = TABS = ("try", "find", "watch", "time", "saved")

_KEPT = (f"{TAB}.", f"{POLICY}.", f"{WATCH}.", RULE, HOUSE_RULE, PARAMETER, SEARCH)


def as_text(value: object) -> str:
    """A value as its field shows it."""
    value = as_json(value)
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return typed(value).removesuffix(".0")


def read(kind: Kind[object], key: str, text: str) -> object:
    """The value of a field's text."""
    is_empty_list = isinstance(kind, ListOf) and not kind.shortest and not text.strip()
    return kind.read(key, [] if is_empty_list else text)


@dataclass(frozen=True)
class Draft:
    """The text of each field that differs from what it starts with. Any of them may be wrong."""

    code: Code
    texts: Mapping[str, str]

    @classmethod
    def from_address(cls, query: Mapping[str, str]) -> "Draft":
        """The one that a page's address holds."""
        code = Code.now()
        texts = {name: text for name, text in query.items() if f"{name}.".startswith(_KEPT)}
        return cls(code, {GAME: query.get(GAME) or next(iter(games_in(code)))} | texts)

    @classmethod
    def from_form(cls, sent: Mapping[str, str]) -> "Draft":
        """The one that a whole form holds. A field that was left alone follows a new preset, or an edited file."""
        whole = cls.from_address(sent)
        if sent.get("shown_game", whole.spec) != whole.spec:
            return cls.from_address({GAME: whole.spec}).changed({TAB: sent.get(TAB, "")})
        typed_in = {name: text for name, text in whole.texts.items() if text.strip() != sent.get(USUAL + name, "")}
        return replace(whole, texts=typed_in)

    @property
    def layout(self) -> str:
        """Changes with anything that gives the form other fields, or other printed values."""
        may_vary = list(self.under(HOUSE_RULE)) if self.texts.get(TAB) == FIND else []
        return digest(self.spec, self.texts.get(RULE + PRESET), self.code, may_vary)

    @property
    def basis(self) -> "Draft":
        """Only what an answer on its tab depends on."""
        return self.without(f"{TAB}.", f"{WATCH}.", *[SEARCH] * (self.texts.get(TAB) != FIND))

    def changed(self, texts: Mapping[str, str]) -> "Draft":
        """With these fields, or without those that are given as empty."""
        merged = {**self.texts, **texts}
        return replace(self, texts={name: text for name, text in merged.items() if texts.get(name) != ""})

    def without(self, *starts: str) -> "Draft":
        """Without the fields whose names are, or begin with, one of these words and dots."""
        kept = {name: text for name, text in self.texts.items() if not f"{name}.".startswith(starts)}
        return replace(self, texts=kept)

    def under(self, start: str) -> dict[str, str]:
        """The fields whose names begin so, by the rest of their names."""
        return {name.removeprefix(start): text for name, text in self.texts.items() if name.startswith(start)}

    @property
    def address(self) -> str:
        """That of the page which shows it."""
        return f"/?{urlencode(self.texts)}"

    @property
    def spec(self) -> str:
        """What names its game."""
        return self.texts[GAME]

    @property
    def game(self) -> Descriptor:
        """Its game. This raises if the designer's file has a mistake."""
        return game_in(self.code, self.spec)

    @cached_property
    def printed(self) -> Keys:
        """The value of each key in the game as printed, or in its preset."""
        with suppress(InputError):
            if RULE + PRESET in self.texts:
                return self.game.rules.from_typed({PRESET: self.texts[RULE + PRESET]}).flat()
        return self.game.rules().flat()

    @property
    def offered_rules(self) -> dict[str, HouseRule]:
        """The folder's house rules for its game, by their specs."""
        return house_rules_in(self.code, self.game).by_spec

    def value_of_rule(self, spelling: str) -> tuple[str, object]:
        """The proper name and the value of one of its rules."""
        key, kind = self.game.rules.find(spelling)
        return key, read(kind, key, self.texts[RULE + spelling])

    @property
    def rule_values(self) -> Keys:
        """The rules that it changes."""
        return dict(map(self.value_of_rule, self.under(RULE)))

    @property
    def rules(self) -> Rules:
        """All its rules."""
        return self.game.rules.build(self.rule_values)

    def house_rule(self, spec: str) -> HouseRule:
        """One of the folder's, with its parameters."""
        if spec not in self.offered_rules:
            problems = house_rules_in(self.code, self.game).problems
            raise InputError(" ".join([f"the house rule {spec} cannot be found.", *problems]))
        rule = self.offered_rules[spec]
        given = self.under(f"{PARAMETER}{spec}.")
        return rule(**{name: text for name, text in given.items() if name in rule.kinds})

    def keys(self, way_to_folder: str = "") -> Keys:
        """Its keys for the API, or for a file from which the folder lies that way."""
        keys: Keys = {"game": way_to_folder + self.spec if self.game.origin else self.spec}
        house_rules = [way_to_folder + spec_word(self.house_rule(spec)) for spec in self.under(HOUSE_RULE)]
        if house_rules:
            keys["house_rules"] = house_rules
        if POLICY in self.texts:
            if self.texts[POLICY] not in self.game.policies:
                raise InputError(f"{self.game.title} has no way of playing called {self.texts[POLICY]}.")
            keys["policies"] = [self.texts[POLICY]]
        return keys | {"rules": as_json(self.rule_values)}

    def texts_for(self, setting: Setting) -> dict[str, str]:
        """The fields that hold the values of some rules, or of its house rules' parameters."""
        texts: dict[str, str] = {}
        for key, value in setting.items():
            match parse_key(key):
                case HouseRuleParameter(rule, parameter):
                    specs = [spec for spec in self.under(HOUSE_RULE) if spec.endswith(f":{rule}")]
                    texts |= {f"{PARAMETER}{spec}.{parameter}": as_text(value) for spec in specs}
                case _:
                    texts[RULE + key] = as_text(value)
        return texts


def draft_of(folder: Path, study: Study) -> Draft | None:
    """The rules of a stored result's main run. None if the project lacks its game or one of its house rules."""

    def in_project(spec: str) -> str:
        """An experiment names files from its result's folder."""
        file, _, call = spec.rpartition(":")
        return f"{relative(folder / file, Path())}:{call.partition('(')[0]}" if file else spec

    run = study.main
    draft = Draft.from_address({GAME: in_project(study.experiment["game"])})
    listed = {spec.rpartition(":")[2]: spec for spec in map(in_project, study.experiment.get("house_rules", []))}
    texts = {}
    for rule in run.house_rules:
        spec = listed.get(rule.plugin.name, rule.plugin.name)
        texts[HOUSE_RULE + spec] = TRUE
        texts |= {f"{PARAMETER}{spec}.{name}": as_text(value) for name, value in rule.plugin.given.items()}
    if study.names_policies and len(run.lineup) == 1 and not run.lineup[0].given:
        texts[POLICY] = run.lineup[0].name
    try:
        draft = Draft.from_address({**draft.texts, **texts, **draft.texts_for(study.rules_of(run).given())})
        draft.keys()
    except InputError:
        return None
    return draft
