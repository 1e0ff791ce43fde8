"""All that the rest of the package knows about an own game."""

from typing import Any

from ..base import names
from ..base.text import one_line
from ..engine.definition.descriptor import Descriptor, Origin
from ..engine.definition.words import KeyWords, Words, switch_words
from ..measure.drama import drama_metrics
from ..measure.metrics import Clock, Metric, common_metrics, lead_change_metric, time_metrics
from ..measure.own_figures import mean_of_any_signs
from ..measure.statistics import Estimate, Rough
from ..measure.tally import Tally
from ..measure.wording import capital
from ..plugins.policy import PolicyInterface
from .description import Description, OwnField, OwnKey, describe
from .game import Game
from .in_play import OwnRules, classes_for, facts_in, ticks_of
from .kernel import SIGNS, OwnKernel

_CLOCK = Clock("ticks", lambda rules: ticks_of(rules)[0], lambda rules: rules.pace.turn)
_COMMON = (*common_metrics("turns"), *time_metrics(_CLOCK), lead_change_metric("highest score among those still in"))
_PACES = {
    f"pace.{name}": KeyWords(f"seconds a {name}", f"{{}} second(s) a {name}") for name in ("turn", "roll", "decision")
}
_MOST_IN_A_SUMMARY = 4  # counts
_ENOUGH_FOR_NEVER = 100_000  # games. With fewer, a count that is always 0 may be rare and large

_kernels: dict[object, OwnKernel] = {}  # so that what has been compiled for a game's code serves while that is the same


def description_of(game: type[Game]) -> Description:
    """What a designer's class declares."""
    return describe(game, Game, [metric.name for metric in _COMMON])


def random(rules: OwnRules) -> tuple[()]:
    """Makes every decision at random."""
    return ()  # the tactics, of which it needs none


def descriptor_for(origin: Origin) -> Descriptor:
    """The game that a description and its code make. Without the code it can be reported on, but not played."""
    description: Description = origin.description
    code = origin.code
    key = description, code and (code.reuse_key, code.lines)
    own = _kernels.get(key) or OwnKernel(description, code)
    decisions = own.outline.decisions
    _kernels[key] = own
    classes = classes_for(description)
    interface = PolicyInterface(description.name, decisions, classes.view)
    at_random = interface.built_in()(random)
    counts = [each for each in description.fields if each.form == "count"]
    drama = [each for each in drama_metrics(_CLOCK) if not names.find(each.name, [count.name for count in counts])]
    key_words = {each.name: _words_for(each) for each in description.keys if each.name != "max_length"} | _PACES
    return Descriptor(
        name=description.name,
        title=description.name,
        origin=origin,
        rules=classes.rules,
        interface=interface,
        built_in=(interface.learned(), at_random) if decisions else (at_random, interface.learned()),
        facts=lambda rules: facts_in(description),
        local_variables=own.outline.local_variables,
        kernel=own.kernel,
        metrics=(*_COMMON, *map(_count_metric, counts), *drama),
        clock=_CLOCK,
        choices_matter=lambda rules: bool(decisions) or code is None,
        why_not="This game never asks for a decision, so every policy plays the same games.",
        words=Words(
            about=[*map(one_line, filter(None, description.doc.split("\n\n"))), "Seat 1 plays first."],
            key=key_words.get,
            policies={"random": "random play", "learned": "play learned by practice"},
        ),
        headline=tuple(each.name for each in counts[:_MOST_IN_A_SUMMARY]),
        starter=_starter(description),
    )


def described(description: Description, spec: str) -> Descriptor:
    """The game of a stored result. No code is run for it."""
    return descriptor_for(Origin(spec, description, None))


def _words_for(key: OwnKey) -> KeyWords:
    label = f"“{key.text}”".replace("{}", "{ }")
    rule = f"{capital(label[1:-1])}: {{}}."
    if isinstance(key.default, bool):
        special_rules = {True: rule.replace("{}", "yes"), False: rule.replace("{}", "no")}
        return switch_words(f"{label} applies", f"{label} on", f"{label} off")._replace(special_rules=special_rules)
    return KeyWords(label[1:-1], f"{label} at {{}}", rule=rule)


def _count_metric(field: OwnField) -> Metric:
    name = field.name

    def estimate(rules: OwnRules, tally: Tally, seat: int | None) -> Estimate:
        above, below = (tally.bins[f"{name} {sign}"][0] for sign in SIGNS)
        mean = mean_of_any_signs(tally, tally.sums[name], tally.sums[f"{name}*{name}"], tally.finished, above, below)
        is_unseen = not above + below and 0 < tally.finished < _ENOUGH_FOR_NEVER
        return Rough(*mean) if is_unseen else mean

    definition = f"The mean of “{field.text}” as a game ends. If it is always 0, the interval takes a rare one to be 1."
    return Metric(name, field.text, "per game", definition, estimate)


def _starter(description: Description) -> dict[str, Any]:
    """A sweep of the first key that is a number, from half its default to twice that, or else of the players."""
    for key in description.keys:
        if type(key.default) is int and key.name != "max_length":
            tried = (key.default // 2, key.default, max(2 * key.default, key.default + 1))
            return {key.name: sorted({min(max(value, key.low), key.high) for value in tried})}
    return {"players": [2, 3, 4]}
