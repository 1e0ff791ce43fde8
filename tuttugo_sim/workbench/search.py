"""The part of a draft that asks for a setting: what may vary, what must hold, and at which tables."""

from functools import partial
from typing import NamedTuple

from ..base.aliases import Keys
from ..base.errors import InputError
from ..base.kinds import Choice, ListOf, Real, Switch, Whole
from ..base.rules import PLAYERS, PRESET
from ..experiment.goals.aim import MAXIMISE, MINIMISE
from ..experiment.sweep.keys import HouseRuleParameter
from ..measure.drama import WAITS
from ..measure.metrics import SHARE, Metric
from ..measure.wording import capital, spaced
from .draft import HOUSE_RULE, RULE, SEARCH, Draft
from .form import Field, error_of, key_label

ROWS = range(1, 4)
_GAMES = 50_000
_NOT_VARIED = (PLAYERS, PRESET, "max_length")
_FIRST_TARGET = {"hold.1": "minutes", "hold.1.min": "10", "hold.1.max": "20"}


class _Number(Real):
    allowed = "a number"


_NUMBER = _Number(-1e15, 1e15)


class Variable(NamedTuple):
    """Something that a search may vary."""

    label: str
    options: tuple[object, ...] = ()  # all its values, unless it is a number


class Search:
    """A draft's search. Its fields are `vary.N` and `hold.N`, each with its numbers, `prefer` and `sizes`."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.variables = self._variables()
        self.metrics = {
            metric.name: metric
            for metric in draft.game.metrics
            if not metric.per_seat and metric.further_play in ("", WAITS)
        }
        self.texts = draft.under(SEARCH) or self._first_texts()

    @property
    def numbers(self) -> dict[str, Field]:
        """The fields that take a number, by their names in `texts`."""
        names = [f"vary.{row}.{part}" for row in ROWS for part in ("from", "to", "step")]
        names += [f"hold.{row}.{end}" for row in ROWS for end in ("min", "max")]
        fields = {}
        for name in (*names, "sizes.from", "sizes.to"):
            text = self.texts.get(name, "")
            kind = self._draft.game.rules.key(PLAYERS).kind if name.startswith("sizes") else _NUMBER
            error = text and error_of(partial(kind.read, "it", text.rstrip("% ")))
            fields[name] = Field(SEARCH + name, name.rpartition(".")[2], text, error=error)
        return fields

    def _variables(self) -> dict[str, Variable]:
        draft = self._draft
        found = {}
        for name, key in draft.game.rules.all_keys.items():
            kind = key.kind.item if isinstance(key.kind, ListOf) and key.kind.or_single else key.kind
            if name not in _NOT_VARIED and isinstance(kind, Whole | Switch | Choice):
                options = (False, True) if isinstance(kind, Switch) else getattr(kind, "options", ())
                found[name] = Variable(key_label(draft.game, name), options)
        for spelling in draft.under(RULE):  # the entries that the designer has added, such as a card's count
            family, _, entry = spelling.partition(".")
            if entry and family in draft.game.rules.families and draft.texts[RULE + spelling].isdecimal():
                found[spelling] = Variable(key_label(draft.game, spelling))
        for spec, rule in draft.offered_rules.items():
            for name, default in rule.defaults.items():
                if HOUSE_RULE + spec in draft.texts and isinstance(default, int | float):
                    label = f"{capital(spaced(rule.name))}: {spaced(name)}"
                    options = (False, True) if isinstance(default, bool) else ()
                    found[str(HouseRuleParameter(rule.name, name))] = Variable(label, options)
        return found

    def _first_texts(self) -> dict[str, str]:
        """A search that makes sense, to start from: the key that `init` sweeps, up to three times as far."""
        texts = {"sizes": "one", "sizes.from": "3", "sizes.to": "6", **_FIRST_TARGET}
        for key, values in self._draft.game.starter.items():
            if key in self.variables:
                step = max(min(values) // 2, 1)
                highest = min(3 * max(values), getattr(self._draft.game.rules.key(key).kind, "high", 3 * max(values)))
                numbers = {"from": min(values), "to": highest, "step": step}
                texts |= {"vary.1": key} | {f"vary.1.{name}": str(number) for name, number in numbers.items()}
        return texts

    @staticmethod
    def label_of(metric: Metric) -> str:
        """A metric with the unit in which its bounds are typed."""
        unit = "in 100" if metric.unit == SHARE else metric.unit
        return capital(metric.label) + (f" ({unit})" if unit else "")

    def keys(self) -> Keys:
        """Its keys for the API, or for a file."""
        sweep, tune = self._sweep(), {}
        if self.texts.get("sizes") == "each":
            sweep = {PLAYERS: self._span("sizes", "the number of players")} | sweep
            tune["for_each"] = PLAYERS
        sense, _, preferred = self.texts.get("prefer", "").partition(" ")
        if sense in (MAXIMISE, MINIMISE) and preferred in self.metrics:
            tune[sense] = preferred
        targets = self._targets()
        if not (targets or preferred):
            raise InputError("say what must hold, or what you prefer.")
        return {"kind": "tune", "games": _GAMES, "sweep": sweep, "targets": targets, "tune": tune}

    def _sweep(self) -> Keys:
        sweep: Keys = {}
        for row in ROWS:
            key = self.texts.get(f"vary.{row}", "")
            if key in sweep:
                raise InputError(f"“{self.variables[key].label}” may vary only once.")
            if key and key not in self.variables:
                raise InputError(f"{key} is no longer among these rules, so it cannot vary.")
            if key:
                label, options = self.variables[key]
                sweep[key] = list(options) or self._span(f"vary.{row}", f"“{label}”")
        if not sweep:
            raise InputError("pick at least one thing that may vary.")
        return sweep

    def _span(self, name: str, noun: str) -> Keys:
        span = {part: self.texts[f"{name}.{part}"] for part in ("from", "to", "step") if f"{name}.{part}" in self.texts}
        if not {"from", "to"} <= span.keys():
            raise InputError(f"say from what and to what {noun} may vary.")
        return {part: int(text) if text.isdecimal() and len(text) < 16 else text for part, text in span.items()}

    def _targets(self) -> Keys:
        targets: Keys = {}
        for row in ROWS:
            metric = self.metrics.get(self.texts.get(f"hold.{row}", ""))
            if not metric:
                continue
            bounds = {
                end: self.texts[f"hold.{row}.{end}"] for end in ("min", "max") if f"hold.{row}.{end}" in self.texts
            }
            if not bounds:
                raise InputError(f"give the {metric.label} a least value, a most, or both.")
            if metric.unit == SHARE:
                bounds = {end: f"{text.rstrip('% ')}%" for end, text in bounds.items()}
            targets[metric.name] = targets.get(metric.name, {}) | bounds
        return targets
