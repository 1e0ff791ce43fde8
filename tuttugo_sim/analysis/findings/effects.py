"""The few changes in a scorecard that a verdict names."""

from collections import Counter
from typing import NamedTuple

from ...measure.metrics import ON_TIME
from ..scorecard.cases import Column, Scorecard
from ..scorecard.entries import BETTER, NOTICED, WORSE, Entry

_MOST = 3  # of gains, and again of losses
_OF_LENGTH = ("minutes", "length", ON_TIME, "minutes_p90")  # they tell one story


class Effects(NamedTuple):
    """What the leading proposals do. What the designer asked about comes first, and then what holds most widely."""

    gains: list[Entry]  # with the changes that are neither better nor worse
    losses: list[Entry]
    hold_everywhere: bool  # in every case that changes anything


def effects_in(card: Scorecard) -> Effects:
    """Those of a scorecard."""
    by_case = [_worth_telling(card, lead) for lead in card.leads if not lead.is_same]
    entries = {(each.quantity, each.change): each for case in by_case for each in case}
    cases_with = Counter((each.quantity, each.change) for case in by_case for each in case)
    asked = card.study.quantities
    ranked = sorted(entries, key=lambda key: (key[0] not in asked, -cases_with[key]))

    gains = [key for key in ranked if key[1] != WORSE][:_MOST]
    losses = [key for key in ranked if key[1] == WORSE][:_MOST]
    hold_everywhere = all(cases_with[key] == len(by_case) for key in gains + losses)
    return Effects([entries[key] for key in gains], [entries[key] for key in losses], hold_everywhere)


def _worth_telling(card: Scorecard, column: Column) -> list[Entry]:
    in_the_box = card.study.game.words.box  # which the rule itself tells
    noticed = [each for each in column.entries if each.change in NOTICED and each.quantity.key not in in_the_box]
    of_length = [each for each in noticed if each.quantity.key in _OF_LENGTH]
    of_length.sort(key=lambda each: (each.change not in (BETTER, WORSE), _OF_LENGTH.index(each.quantity.key)))
    return of_length[:1] + [each for each in noticed if each not in of_length]
