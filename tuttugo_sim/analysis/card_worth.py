"""What each own card is worth: its deck is played with it and without it, on the same random numbers."""

from dataclasses import replace
from typing import NamedTuple

from ..base.errors import InputError
from ..base.rules import families_of
from ..engine.definition.descriptor import OwnCard
from ..engine.jobs.job import Job
from ..measure.metrics import Figure
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Done, Work
from ..store.records import CardWorth, RunRecord, Study
from .differences import Side, judged
from .playing import PILOT, affordable, play_all

_JUDGED_BY = ("length", "minutes", "seat_gap", "comeback_rate", "unfinished")
_MOST_GAMES = 200_000
_MOST_CARDS = 32


class _Trial(NamedTuple):
    """A card, and the run in whose deck it is tried."""

    card: OwnCard
    run: RunRecord
    jobs: list[Job]  # with the card, and then without it if that can be played
    unplayable: str = ""  # if not, the reason


def card_worth(study: Study, dispatcher: Dispatcher) -> list[CardWorth]:
    """Play and judge each own card of a study."""
    trials = _trials(study)
    if not trials:
        return []
    label = f"Playing without {counted(len(trials), 'own card')}"
    pilots = _play(dispatcher, label, [[Work(job, PILOT) for job in trial.jobs] for trial in trials])
    works = []
    for trial, pilot in zip(trials, pilots, strict=True):
        games = min(trial.run.games or 1, _MOST_GAMES, *map(affordable, pilot))
        works.append([Work(job, games, batches=True) for job in trial.jobs])

    worths, comparisons = [], []
    for trial, played in zip(trials, _play(dispatcher, label, works), strict=True):
        with_it = Side(record({}, played[0]), played[0])
        without = []
        if not trial.unplayable:
            side = Side(record({}, played[1]), played[1])
            comparisons.append(({"card": trial.card.name}, with_it, side))
            without = _judged_figures(side)
        use = trial.card.use(played[0].tally)
        games = played[0].work.games
        worths.append(
            CardWorth(
                trial.card.name, trial.run.name, games, use, _judged_figures(with_it), without, [], trial.unplayable
            )
        )
    changes = judged(study.game, comparisons, _JUDGED_BY)  # all at once, to allow for how many there are
    return [replace(worth, changes=[row for row in changes if row.setting["card"] == worth.name]) for worth in worths]


def _trials(study: Study) -> list[_Trial]:
    """A trial for each card, in the run that the report looks at closely, or else in the first that has it."""
    trials: dict[str, _Trial] = {}
    decks_seen = set()
    for number in (study.reference, *range(len(study.runs))):
        run = study.runs[number]
        deck = repr([run.rules.get(family) for family in families_of(study.game.rules)])
        job = study.job(number) if run.games and deck not in decks_seen else None
        if job:
            decks_seen.add(deck)
            for card in job.game.own_cards(job.rules):
                if card.name not in trials and len(trials) < _MOST_CARDS:
                    trials[card.name] = _trial(card, run, job)
    return list(trials.values())


def _trial(card: OwnCard, run: RunRecord, job: Job) -> _Trial:
    job = replace(job, core=False, own_metrics=())
    # Solving afresh for each card could take minutes, so solved policies stay as they are.
    if not any(policy.solved_for for policy in job.policies):
        job = job.frozen_at(job.rules)
    try:
        without = replace(job, rules=job.rules.changed(card.taken_out))
        without.check()
    except InputError as error:
        return _Trial(card, run, [job], str(error))
    return _Trial(card, run, [job, without])


def _play(dispatcher: Dispatcher, label: str, groups: list[list[Work]]) -> list[list[Done]]:
    """Play each group's work. Cards of one deck share the games that have them all."""
    works = {work.tally_file: work for group in groups for work in group}
    done = dict(zip(works, play_all(dispatcher, label, list(works.values())), strict=True))
    return [[done[work.tally_file] for work in group] for group in groups]


def _judged_figures(side: Side) -> list[Figure]:
    return [figure for figure in side.run.figures if figure.metric in _JUDGED_BY]
