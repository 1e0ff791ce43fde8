"""What each own card is worth: its deck is played with it and without it, on the same random numbers."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..base.errors import InputError
from ..engine.definition.descriptor import OwnCard
from ..engine.jobs.job import Job
from ..measure.metrics import Figure
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import CardWorth, RunRecord
from ..store.study import Study
from .differences import Side, judged
from .playing import PILOT, affordable, play_all
from .strategy.habits import share_accepted

_JUDGED_BY = ("length", "minutes", "seat_gap", "comeback_rate", "unfinished")
_MOST_GAMES = 200_000
_MOST_CARDS = 32


def card_worth(study: Study, dispatcher: Dispatcher) -> list[CardWorth]:
    """Plays and judges each own card of a study."""
    worths = {}
    comparisons = []
    for card, run, job in _own_cards(study):
        worths[card.name], sides = _try(card, run, job, dispatcher)
        if len(sides) == 2:
            comparisons.append(({"card": card.name}, sides[0], sides[1]))
    for row in judged(study.game, comparisons, _JUDGED_BY):  # all at once, to allow for how many there are
        worths[row.setting["card"]].changes.append(row)
    return list(worths.values())


def _own_cards(study: Study) -> list[tuple[OwnCard, RunRecord, Job]]:
    """Each card, with the run that the report looks at closely, or else with the first that has it."""
    found: dict[str, tuple[OwnCard, RunRecord, Job]] = {}
    decks_seen = set()
    for number in (study.reference, *range(len(study.runs))):
        run = study.runs[number]
        deck = repr([run.rules.get(family) for family in study.game.rules.families])
        job = study.job(number) if run.games and deck not in decks_seen else None
        if job:
            decks_seen.add(deck)
            for card in job.game.own_cards(job.rules):
                found.setdefault(card.name, (card, run, job))
    return list(found.values())[:_MOST_CARDS]


def _try(card: OwnCard, run: RunRecord, job: Job, dispatcher: Dispatcher) -> tuple[CardWorth, list[Side]]:
    """Plays a run's deck with a card, and without it if that can be played. The changes are not yet judged."""
    job = replace(job, core=False, own_metrics=(), requested=())
    # Solving afresh for each card could take minutes, so solved and learned policies stay as they are.
    if not any(policy.solved_for for policy in job.policies):
        job = job.frozen_at(job.rules)
    job = job.practised_in(partial(replace, job))
    jobs = [job]  # the cards of one deck share its stored tallies
    unplayable = ""
    try:
        without = replace(job, rules=job.rules.changed(card.taken_out))
        without.check()
        jobs.append(without)
    except InputError as error:
        unplayable = str(error)

    label = f"Playing without the card {card.name}"
    pilots = play_all(dispatcher, label, [Work(each, PILOT) for each in jobs])
    games = min(run.games or 1, _MOST_GAMES, *map(affordable, pilots))
    played = play_all(dispatcher, label, [Work(each, games, batches=True) for each in jobs])
    sides = [Side(record({}, done), done) for done in played]
    use = card.use(played[0].tally)
    worth = CardWorth(card.name, run.name, games, use, _figures(sides[:1]), _figures(sides[1:]), [], unplayable)
    if card.offer:
        learners = replace(job, practice=()).with_learners()
        with suppress(InputError):  # the learner may refuse a game that a written policy can play
            learners.check()
            worth.played = share_accepted(learners, card.offer)
    return worth, sides


def _figures(sides: list[Side]) -> list[Figure]:
    return [figure for side in sides for figure in side.run.figures if figure.metric in _JUDGED_BY]
