"""Policies and house rules by what they do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...base.values import is_number
from ...engine.definition.words import KeyWords
from ...engine.jobs.seating import LAST, OTHERS
from ...experiment.sweep.keys import PolicyParameter, parse_key
from ...measure.wording import listed, rounded
from ...plugins.policy import MISTAKES
from ...store.records import PluginRecord, RunRecord, Study
from .grammar import filled, quoted, spaced


def seat_name(place: object) -> str:
    """As in "seat 2" or "the last seat"."""
    return {LAST: "the last seat", OTHERS: "the other seats"}.get(str(place), f"seat {place}")


def plain_value(value: object) -> str:
    """A value for a reader: "10,000", "yes" or "300/400/500"."""
    if isinstance(value, list | tuple):
        return "/".join(map(plain_value, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return rounded(value, digits=10) if is_number(value) else spaced(str(value))


def parameter_words(study: Study, name: str) -> KeyWords:
    """The words for a policy's parameter."""
    if name == MISTAKES:
        return KeyWords("share of careless choices", "{} of choices made at random", {0: "no careless choices"})
    return study.game.words.key(name) or KeyWords(spaced(name), f"{spaced(name)} {{}}")


def parameter_value(name: str, value: object) -> str:
    """The value of a policy's parameter, for a reader."""
    return f"{100 * value:g}%" if name == MISTAKES and is_number(value) else plain_value(value)


def _parameter_phrase(study: Study, name: str, value: object) -> str:
    words = parameter_words(study, name)
    special = None if isinstance(value, list) else words.special.get(value)
    return special or filled(words.phrase, parameter_value(name, value))


def _quoted_name(plugin: PluginRecord) -> str:
    return quoted(plugin.name.replace(".py:", ": "))


def policy_name(study: Study, policy: PluginRecord) -> str:
    """A policy by what it does, if the game has words for it, with the parameters that were given."""
    template = "" if policy.own else study.game.words.policies.get(policy.name, "")
    if study.experiment.get("adapt") is False or any(run.house_rules for run in study.runs):
        template = template.replace("best play", "solved play")  # it is not solved for all the rules in force
    in_template = re.findall(r"\{(\w+)\}", template)
    keys = map(parse_key, study.experiment.get("sweep", {}))
    swept = {key.parameter for key in keys if isinstance(key, PolicyParameter) and not key.place}
    if template and not swept.intersection(in_template).difference(policy.given):
        known = study.game.policies[policy.name].defaults | policy.given
        text = template.format(**{name: plain_value(known[name]) for name in in_template})
    else:
        text, in_template = _quoted_name(policy), []
    rest = [_parameter_phrase(study, name, value) for name, value in policy.given.items() if name not in in_template]
    if rest:
        text += f" ({listed(rest)})"
    return text if policy.copy == 1 else f"{text} #{policy.copy}"


def has_solved_policy(study: Study, runs: Iterable[RunRecord]) -> bool:
    """Whether a built-in solved policy plays in any of the runs."""
    solved = {policy.name for policy in study.game.built_in if policy.solved}
    return any(policy.name in solved for run in runs for policy in run.lineup)


def by_seat(run: RunRecord) -> list[PluginRecord]:
    """Each seat's policy."""
    return run.lineup * (run.players // len(run.lineup))


def seat_with_its_play(study: Study, seat: int) -> str:
    """A seat, with its policy if the players differ, since its wins would then pass for an edge of the seat."""
    lineup = by_seat(study.main)
    place = slice(seat - 1, seat)
    is_mixed = len(set(study.main.policies)) > 1
    if is_mixed and lineup[place] and all(by_seat(run)[place] == lineup[place] for run in study.runs):
        return f"seat {seat}, with {policy_name(study, lineup[seat - 1])},"
    return f"seat {seat}"


def lineup_name(study: Study, lineup: Sequence[PluginRecord]) -> str:
    """Who plays how. The policies are one for all, one for each seat, or each with its place."""
    seats = defaultdict(list)
    for seat, policy in enumerate(lineup, 1):
        seats[policy_name(study, policy)].append(seat_name(policy.place or seat))
    if len(seats) == 1:
        return listed(seats)
    return listed((f"{name} in {listed(places, 12)}" for name, places in seats.items()), 3)


def house_rule_name(rule: PluginRecord) -> str:
    """A house rule with the parameters that were given."""
    parameters = listed(f"{spaced(name)} {plain_value(value)}" for name, value in rule.given.items())
    return _quoted_name(rule) + (f" ({parameters})" if parameters else "")
