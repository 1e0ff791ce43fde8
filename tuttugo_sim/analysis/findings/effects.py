"""The few changes in a scorecard that a verdict names."""

from typing import NamedTuple

from ...measure.metrics import ON_TIME
from ..scorecard.cases import Case, Scorecard
from ..scorecard.entries import BETTER, LESS, NOTICED, WORSE, Entry

_MOST = 3  # of gains, and again of losses
_OF_LENGTH = ("minutes", "length", ON_TIME, "minutes_p90")  # they tell one story


class Effect(NamedTuple):
    """One change that the leading proposals make."""

    entry: Entry  # in the first case that has it
    cases: list[Case]

    @property
    def is_a_loss(self) -> bool:
        """Less skill is not worse in the scorecard, but a designer would count it among the costs."""
        return self.entry.change == WORSE or (self.entry.quantity.key, self.entry.change) == ("skill", LESS)


def effects_in(card: Scorecard) -> tuple[list[Effect], list[Effect]]:
    """The gains and the losses. What the designer asked about comes first, and then what holds most widely.

    The gains include what is neither better nor worse.
    """
    found: dict[object, Effect] = {}
    for case in card.cases:
        for entry in case.lead.entries:
            is_in_the_box = entry.quantity.key in card.study.game.words.box  # which the rule itself tells
            if entry.change in NOTICED and not is_in_the_box:
                found.setdefault((entry.quantity, entry.change), Effect(entry, [])).cases.append(case)

    asked = card.study.quantities
    ranked = sorted(found.values(), key=lambda each: (each.entry.quantity not in asked, -len(each.cases)))
    gains = _with_one_of_length([each for each in ranked if not each.is_a_loss])
    losses = _with_one_of_length([each for each in ranked if each.is_a_loss])
    if any(each.entry.quantity.key in _OF_LENGTH for each in losses):
        gains = [each for each in gains if each.entry.quantity.key not in _OF_LENGTH or each.entry.change == BETTER]
    return gains[:_MOST], losses[:_MOST]


def _with_one_of_length(effects: list[Effect]) -> list[Effect]:
    of_length = [each for each in effects if each.entry.quantity.key in _OF_LENGTH]
    of_length.sort(key=lambda each: each.entry.change not in (BETTER, WORSE))
    return [each for each in effects if each not in of_length[1:]]
