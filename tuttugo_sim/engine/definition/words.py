"""A game's own words for its keys, metrics and policies, from which reports make their sentences.

In a template, {} is the value, and "(s)" makes a plural unless the value is 1.
Whatever has no words here goes by its name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...base.aliases import Json


class KeyWords(NamedTuple):
    """How a report speaks of one key."""

    noun: str  # follows "the": "number of red faces". That of a switch starts with "whether"
    phrase: str = ""  # follows "with": "{} red face(s)"
    more: str = ""  # what raising it amounts to: "more red faces"
    special: Mapping[Any, str] = {}  # phrases for single values: those of a switch or a choice, or 0


def switch_words(noun: str, on: str, off: str) -> KeyWords:
    """The words for a switch: what follows "whether", and a phrase for each setting."""
    return KeyWords(f"whether {noun}", special={True: on, False: off})


def count_words(thing: str) -> KeyWords:
    """The words for a key that counts things, from the name of one."""
    return KeyWords(f"number of {thing}s", f"{{}} {thing}(s)", f"more {thing}s", {0: f"no {thing}s"})


class MetricWords(NamedTuple):
    """How a report speaks of one metric. For a figure of each seat, {seat} is "seat 2"."""

    noun: str  # "comebacks"
    says: str  # an amount ends the sentence: "the winner comes from behind in"
    unit: str = ""  # "game(s) in 100", if not the metric's own
    more: str = ""  # if not "more" and the noun
    less: str = ""  # if not "fewer" and the noun


@dataclass(frozen=True)
class Words:
    """All of a game's words."""

    key: Callable[[str], KeyWords | None] = lambda key: None  # of a rule, or of a built-in policy's parameter
    metrics: Mapping[str, MetricWords] = field(default_factory=dict)
    policies: Mapping[str, str] = field(default_factory=dict)  # they may quote their parameters, as {name}
    # Whether these rules, as JSON shows them, leave no room for what the metric counts. A report is then silent on it.
    rules_out: Callable[[Json, str], bool] = lambda rules, metric: False
    # The game's least safe assumption, as a sentence. Without one it is how people play.
    assumption: Callable[[Any], str] = lambda rules: ""
    assumed: str = ""  # the key, or group of keys, that it concerns
    terms: Mapping[str, str] = field(default_factory=dict)  # explained at the foot of a first page that uses them
