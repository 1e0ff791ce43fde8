"""A game's own words for its keys, metrics, policies and decisions, as reports show them.

In a template, {} is the value, and "(s)" makes a plural unless the value is 1.
Whatever has no words here goes by its name.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...base.aliases import Json


class KeyWords(NamedTuple):
    """How a report speaks of one key."""

    noun: str  # follows "the": "number of red faces". That of a switch starts with "whether"
    phrase: str = ""  # follows "with": "{} red face(s)"
    special: Mapping[Any, str] = {}  # phrases for single values: those of a switch or a choice, or 0
    rule: str = ""  # as a rulebook would say it: "Each player takes {} DD."
    special_rules: Mapping[Any, str] = {}  # likewise, for single values
    rule_by_table: str = ""  # likewise, where a table gives its value

    def ending_in(self, end: str) -> "KeyWords":
        """The words for one part of the key, such as " for seat 2"."""
        return KeyWords(self.noun + end, self.phrase + end, {value: text + end for value, text in self.special.items()})


def switch_words(noun: str, on: str, off: str) -> KeyWords:
    """The words for a switch: what follows "whether", and a phrase for each setting."""
    return KeyWords(f"whether {noun}", special={True: on, False: off})


def count_words(thing: str) -> KeyWords:
    """The words for a key that counts things, from the name of one."""
    return KeyWords(f"number of {thing}s", f"{{}} {thing}(s)", {0: f"no {thing}s"})


class FactWords(NamedTuple):
    """How a rule of thumb speaks of one number that the learner sees. One with no words is left out of such rules."""

    noun: str = ""  # of an amount: "the pot". That of a seat follows "your"
    clauses: Mapping[int, str] = {}  # or else what each value means: "stopping would win"
    adds_to_score: bool = True  # it makes sense to speak of the sum


class DecisionWords(NamedTuple):
    """How a report speaks of one of the game's own decisions."""

    noun: str  # "when to stop"
    answers: Mapping[int, str]  # as orders: "stop"
    other_answers: str = ""  # for all the rest, if their numbers mean nothing
    extremes: Sequence[tuple[str, str]] = ()  # for each fact of an option: the orders to take its least and its most
    of_first_option: Sequence[FactWords] = ()  # those facts of the first option, which a rule of thumb may ask about


class Facts(NamedTuple):
    """The numbers that a game's view gives the learner, in their order."""

    of_position: Sequence[FactWords]
    of_seat: Sequence[FactWords]
    score: int = 0  # the place among a seat's of the one that says who leads


@dataclass(frozen=True)
class Words:
    """All of a game's words."""

    about: Sequence[str] = ()  # the game in about five lines
    key: Callable[[str], KeyWords | None] = lambda key: None  # of a rule, or of a built-in policy's parameter
    metrics: Mapping[str, str] = field(default_factory=dict)  # as the labels of rows. {seat} is a number
    policies: Mapping[str, str] = field(default_factory=dict)  # they may quote their parameters, as {name}
    decisions: Mapping[str, DecisionWords] = field(default_factory=dict)
    card_text: Callable[[Any, str], str] = lambda rules, name: ""  # what an own card would say, as printed
    box: Mapping[str, str] = field(default_factory=dict)  # by the metric that counts them: things in the box
    # Whether these rules, as JSON shows them, leave no room for what the metric counts. A report is then silent on it.
    rules_out: Callable[[Json, str], bool] = lambda rules, metric: False
    assumption: Callable[[Any], str] = lambda rules: ""  # what the printed rules leave unsaid. It follows "assume"
