"""What is my card worth? Each own card's deck is played with it and without it, on shared luck."""

from dataclasses import replace
from typing import NamedTuple

from ..base.errors import InputError
from ..base.progress import tracking
from ..base.rules import families_of
from ..engine.descriptor import OwnCard
from ..engine.job import Job
from ..measure.metrics import Figure
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Done, Work
from ..store.records import CardWorth, RunRecord, Study
from .differences import Side, judged
from .pilot import PILOT, affordable

JUDGED_BY = ("length", "minutes", "seat_gap", "comeback_rate", "unfinished")
MOST_GAMES = 200_000
_MOST_CARDS = 32


class _Trial(NamedTuple):
    card: OwnCard
    run: RunRecord
    jobs: list[Job]  # with the card, and then without it if that can be played
    unplayable: str = ""


def _trial(card: OwnCard, run: RunRecord, job: Job) -> _Trial:
    """Solving afresh for each card could take minutes, so solved policies stay as they are."""
    job = replace(job, core=False, own_metrics=())
    if not any(policy.solved_for for policy in job.policies):
        job = job.frozen_at(job.rules)
    try:
        (without := replace(job, rules=job.rules.changed(card.taken_out))).check()
    except InputError as error:
        return _Trial(card, run, [job], str(error))
    return _Trial(card, run, [job, without])


def _trials(study: Study) -> list[_Trial]:
    """A card is tried in the run that the report looks at closely, or else in the first that has it."""
    found, families, seen = dict[str, _Trial](), families_of(study.game.rules), set[str]()
    for number in (study.reference, *range(len(study.runs))):
        run = study.runs[number]
        own_keys = repr([run.rules.get(name) for name in families])
        if run.games and own_keys not in seen and (job := study.job(number)):
            seen.add(own_keys)
            for card in job.game.own_cards(job.rules):
                if card.name not in found and len(found) < _MOST_CARDS:
                    found[card.name] = _trial(card, run, job)
    return list(found.values())


def _played(dispatcher: Dispatcher, what: str, groups: list[list[Work]]) -> list[list[Done]]:
    """Cards of one deck share the games that have them all."""
    works = {work.tally_file: work for group in groups for work in group}
    with tracking(what, sum(work.games for work in works.values())) as progress:
        done = dict(zip(works, dispatcher.all_of(list(works.values()), progress), strict=True))
    return [[done[work.tally_file] for work in group] for group in groups]


def _judged_figures(side: Side) -> list[Figure]:
    return [figure for figure in side.run.figures if figure.metric in JUDGED_BY]


def card_worth(study: Study, dispatcher: Dispatcher) -> list[CardWorth]:
    if not (trials := _trials(study)):
        return []
    what = f"Playing without {counted(len(trials), 'own card')}"
    pilots = _played(dispatcher, what, [[Work(job, PILOT) for job in trial.jobs] for trial in trials])
    games = [min(t.run.games or 1, MOST_GAMES, *map(affordable, each)) for t, each in zip(trials, pilots, strict=True)]
    works = [[Work(job, count, batches=True) for job in t.jobs] for t, count in zip(trials, games, strict=True)]
    played = _played(dispatcher, what, works)
    sides = [[Side(record({}, done), done) for done in group] for group in played]
    pairs = [({"card": t.card.name}, two[0], two[1]) for t, two in zip(trials, sides, strict=True) if two[1:]]
    rows = judged(study.game, pairs, JUDGED_BY)
    return [
        CardWorth(
            trial.card.name,
            trial.run.name,
            group[0].work.games,
            trial.card.use(group[0].tally),
            _judged_figures(pair[0]),
            [] if trial.unplayable else _judged_figures(pair[1]),
            [row for row in rows if row.setting["card"] == trial.card.name],
            trial.unplayable,
        )
        for trial, group, pair in zip(trials, played, sides, strict=True)
    ]
