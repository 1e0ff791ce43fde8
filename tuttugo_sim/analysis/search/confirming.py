"""Plays the finalists of a race on a fresh seed. Only these games are reported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...base.progress import tracking
from ...engine.jobs.job import Job
from ...experiment.plan import Plan
from ...jit import cache
from ...measure.statistics import stretch_for
from ...measure.wording import counted, listed
from ...play.runs import record
from ...play.work import Work
from ...store.records import RunRecord
from .race import Race
from .screening import HOPELESS, Candidate, Screen

# The chance of a false "met" for the first finalist, and for the second. It halves for each after that, so that all
# together stay under 1 in 40.
_FIRST_RISK = 0.015
_SECOND_RISK = 0.005
_STEPS_FOR_A_SURE_MISS = 500_000_000  # rounds or turns


class Trial(NamedTuple):
    """A finalist's games on a fresh seed, with a job and a run for each of its points."""

    candidate: Candidate
    jobs: list[Job]
    runs: list[RunRecord]

    @property
    def is_met(self) -> bool:
        return all(run.met for run in self.runs)


def confirm(race: Race, cases: int, with_runners_up: bool) -> list[Trial]:
    """Tries the finalists in turn. The first that is met comes first, or else the nearest miss.

    Each is named before the games that judge it are played. All the `cases` of an answer share one risk.
    """
    trials: list[Trial] = []
    upsets = 0
    for place, finalist in enumerate(race.finalists()):
        if trials and finalist.room < 0 and not with_runners_up:
            break
        risk = _SECOND_RISK / 2 ** (place - 1) if place else _FIRST_RISK
        trial = _try(race.screen, finalist, _fresh_seed(race.screen.points.plan, upsets), risk / cases)
        trials.append(trial)
        if trial.is_met:
            race.takes_entries = False
            if not with_runners_up:
                break
        elif race.takes_entries and finalist.room >= 1:
            upsets += 1  # these games have now had a part in the choice
    trials.sort(key=lambda trial: not trial.is_met)
    return trials if with_runners_up else trials[:1]


def _fresh_seed(plan: Plan, upsets: int) -> int:
    salt = [upsets] if upsets else []
    return int(cache.digest(plan.experiment.seed, "confirmation", *salt)[:8], 16)


def _games_for(screen: Screen, candidate: Candidate) -> int:
    """Very long games are not played by the million only to say how far they miss."""
    if candidate.room >= HOPELESS:
        return screen.games
    if candidate.latest.is_cut_off:
        screen.play_to_the_end([candidate], candidate.affordable(screen.games, 0))
    return candidate.affordable(screen.games, _STEPS_FOR_A_SURE_MISS)


def _try(screen: Screen, candidate: Candidate, seed: int, risk: float) -> Trial:
    games = _games_for(screen, candidate)
    points = [screen.points.point(number) for number in candidate.numbers]
    jobs = [replace(point.job, seed=seed) for point in points]
    with tracking("Confirming on a fresh seed", games * len(jobs)) as progress:
        played = screen.dispatcher.all_of([Work(job, games) for job in jobs], progress)
    runs = []
    for point, done in zip(points, played, strict=True):
        run = record(point.setting, done)
        run.met = screen.judge(done).room >= stretch_for(risk)
        runs.append(run)
    return Trial(candidate, jobs, runs)


def confirmation_notes(plan: Plan, trials: Sequence[Trial]) -> list[str]:
    """What a reader must know of how the figures of a search came about."""
    seeds = dict.fromkeys(trial.jobs[0].seed for trial in trials)
    which = "seeds" if len(seeds) > 1 else "seed"
    notes = [f"The figures come from {which} {listed(seeds)}, which played no part in the search."]
    if plan.experiment.targets:
        notes.append(
            "A search has several chances to be lucky, so it calls a target met only with somewhat more than the 95% "
            "interval to spare. It is then wrong less than 1 time in 40."
        )
    if plan.pruned_by and plan.dropped:
        notes.append(f"{counted(plan.dropped, 'setting')} without {plan.pruned_by.text} took no part.")
    return notes
