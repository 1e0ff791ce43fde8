"""Finds where players who adapt overturn what the default players show."""

from collections.abc import Iterator
from typing import NamedTuple

from ...experiment.goals.targets import MET, MISSED
from ...store.records import Habit, Proposal, RunRecord
from ...store.study import Study
from .entries import NOTICED, SAME, UNKNOWN, Entry, entry, rows_of

_DEAD = 0.15  # a card is dead if they accept a smaller share of its offers
_USUAL = 0.1  # the share of an answer under the base rules, for its loss to matter
_ABANDONED = 1 / 3  # of that share


class DeadCard(NamedTuple):
    """They pass up a card that the proposal adds."""

    name: str
    played: float


class LostChoice(NamedTuple):
    """They all but give up one answer to a decision."""

    habit: Habit
    answer: int
    before: float  # its share under the base rules


class OtherOutcome(NamedTuple):
    """They meet the targets where the default players miss, or the other way round."""

    is_met: bool


class OtherChange(NamedTuple):
    """The proposal does something else to a figure."""

    entry: Entry


Overturn = DeadCard | LostChoice | OtherOutcome | OtherChange
WEIGHTIEST_FIRST = (DeadCard, LostChoice, OtherOutcome, OtherChange)


def overturns(study: Study, proposal: Proposal) -> Iterator[Overturn]:
    """What they overturn of one proposal."""
    if not proposal.adapted or proposal.base is None:
        return
    runs = study.all_runs
    base, run = runs[proposal.base], runs[proposal.run]
    adapted_base, adapted = (study.adapted[place] for place in proposal.adapted)
    yield from _dead_cards(study, base, run)
    yield from _lost_choices(adapted_base, adapted)

    if study.targets and {study.verdict(run), study.verdict(adapted)} == {MET, MISSED}:
        yield OtherOutcome(study.verdict(adapted) == MET)
    for quantity in rows_of(study, run, base):
        if quantity.among(run.figures):  # the further rows are played only by those whose figures are shown
            usual, theirs = entry(study, quantity, base, run), entry(study, quantity, adapted_base, adapted)
            if _disagree(usual, theirs):
                yield OtherChange(theirs)


def _dead_cards(study: Study, base: RunRecord, run: RunRecord) -> Iterator[DeadCard]:
    before, after = ({card.name for card in study.game.own_cards(study.rules_of(each))} for each in (base, run))
    for card in study.own_cards:
        if card.name in after - before and card.played and card.played.ends[1] < _DEAD:
            yield DeadCard(card.name, card.played.value or 0)


def _lost_choices(base: RunRecord, run: RunRecord) -> Iterator[LostChoice]:
    """Only a yes or no can be lost, as other options may come and go with the rules."""
    habits = {habit.decision: habit for habit in run.habits if habit.form == "ask" and habit.answers}
    for usual in base.habits:
        habit = habits.get(usual.decision)
        for answer, _ in usual.answers:
            before = usual.share_of(answer)
            if habit and before >= _USUAL and habit.share_of(answer) < _ABANDONED * before:
                yield LostChoice(habit, answer, before)


def _disagree(usual: Entry, theirs: Entry) -> bool:
    """Two changes on either side of the least size are not a disagreement, unless a player would tell them apart."""
    if UNKNOWN in (usual.change, theirs.change) or usual.change == theirs.change == SAME:
        return False
    if usual.change in NOTICED and theirs.change in NOTICED:
        return usual.steps * theirs.steps < 0
    return abs(usual.steps - theirs.steps) >= 1
