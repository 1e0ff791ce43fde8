"""Which setting meets the targets, and is the best by the objective or else the smallest change?

The finalists of a race are played on a fresh seed, and only those games are reported.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...base.containers import distinct, evenly_spread, part_of
from ...base.errors import InputError
from ...base.progress import tell
from ...base.rules import PLAYERS
from ...engine.jobs.job import Job
from ...experiment.goals.aim import DEFAULT_BUDGET
from ...experiment.plan import Plan, Point
from ...jit import cache
from ...measure.statistics import stretch_for
from ...measure.wording import counted, listed, setting_text
from ...play.runs import record
from ...play.work import Dispatcher, Work
from ...store.proposals import MOST_CASES
from ...store.records import Proposal, Recommendation, RunRecord, SearchExtent, Tried
from ...store.study import Answer
from ..edition import edition_from
from ..playing import place_of, play_all
from .candidates import Candidate, Candidates
from .exploring import explored
from .race import Race
from .screening import HOPELESS, Runner, Screen
from .trade_off import TradeOff, shortlist

# The chance of a false "met" for the first finalist, and for the second. It halves for each after that, so that all
# together stay under 1 in 40.
_FIRST_RISK = 0.015
_SECOND_RISK = 0.005
_STEPS_FOR_A_SURE_MISS = 500_000_000  # rounds or turns
_MOST_RIVALS_KEPT = 20


class _Trial(NamedTuple):
    """A finalist's games on a fresh seed, with a job and a run for each of its points."""

    runner: Runner
    jobs: list[Job]
    runs: list[RunRecord]
    is_met: bool


def tune(plan: Plan, dispatcher: Dispatcher, quoted: Sequence[Point] = ()) -> Answer:
    """Searches a plan, and plays the points that are `quoted` in the summary whatever the search made of them.

    The runs begin with what is recommended: one for each value of `for_each` and `for_all`.
    """
    aim = plan.aim
    screen = Screen(plan.experiment, dispatcher)
    if plan.is_explored:
        tell(f"Exploring a grid of {plan.size:,} settings, of which up to {aim.budget or DEFAULT_BUDGET:,} are tried.")
        plan = explored(plan, screen)
    candidates = Candidates(plan, aim.given_keys, dispatcher)
    cases = candidates.by_case(aim.for_all)
    if plan.pruned_by and not all(cases):
        case = plan.varying([aim.for_each])[cases.index([])]
        where = f"with {setting_text(case.setting)}" if aim.for_each else f"at every value of {aim.for_all}"
        raise InputError(f"no setting in the sweep has {plan.pruned_by.text} {where}.", "targets")
    settings = sum(map(len, cases))
    dropped = f" {plan.dropped:,} more do not have {plan.pruned_by.text}." if plan.pruned_by and plan.dropped else ""
    tell(f"Searching {counted(settings, 'setting')}, with up to {counted(screen.games, 'game')} each.{dropped}")
    races = _best_races(plan, screen, candidates, cases)
    sharing_the_risk = len(plan.varying(aim.given_keys))
    trials = [trial for race in races for trial in _confirm(plan, race, sharing_the_risk)]
    winners = trials[: len(races)]  # only a lone race has runners-up
    jobs = [job for trial in trials for job in trial.jobs]
    runs = [run for trial in trials for run in trial.runs]
    answer = Answer(runs, notes=_notes(plan, jobs), job_of=jobs.__getitem__, tried=_tried(screen))
    answer.search = _extent(plan, [race for race, _ in races], winners[0], settings)
    recommended = [point for winner in winners for point in winner.runner.points]
    answer.reference = recommended.index(min(recommended, key=candidates.distances.__getitem__))
    for (race, _), winner in zip(races, winners, strict=True):
        _recommend(answer, candidates, race, winner)
    shown = evenly_spread(answer.recommendations, MOST_CASES)
    answer.proposals = [Proposal(each.run, each.base, is_recommended=each.met) for each in shown]
    if aim.is_trade_off and not aim.given_keys:
        answer.proposals += [Proposal(place, shown[0].base) for place in range(1, len(runs))]
    answer.quoted = [place_of(point, answer, dispatcher) for point in quoted]
    if aim.given_keys == [PLAYERS]:
        answer.edition = edition_from(plan, jobs)
    return answer


class _Started(NamedTuple):
    """A race, and its finalists."""

    race: Race
    finalists: Iterator[Runner]


def _best_races(plan: Plan, screen: Screen, candidates: Candidates, cases: list[list[Candidate]]) -> list[_Started]:
    """A race for each case, among the candidates that have the best values of any `shared` keys.

    Those are the values under which most cases pass, and then the best by the objective, or else the nearest.
    """
    kind = TradeOff if plan.aim.is_trade_off else Race
    by_shared: defaultdict[str, list[list[Candidate]]] = defaultdict(lambda: [[] for _ in cases])
    for number, case in enumerate(cases):
        for candidate in case:
            by_shared[repr(part_of(candidate[0].setting, plan.aim.shared))][number].append(candidate)
    ranked = []
    for fields in filter(all, by_shared.values()):
        races = [kind(screen, candidates, field) for field in fields]
        finalists = [race.finalists() for race in races]
        firsts = list(map(next, finalists))
        rank = (
            sum(each.room < 1 for each in firsts),
            sum(sum(each.latest.shortfalls) for each in firsts),
            sum(each.cost.value for each in firsts),
            sum(candidates.distances[point] for each in firsts for point in each.points),
        )
        ranked.append(
            (
                rank,
                [
                    _Started(race, chain([first], rest))
                    for race, first, rest in zip(races, firsts, finalists, strict=True)
                ],
            )
        )
    if not ranked:
        raise InputError(f"no value of {listed(plan.aim.shared)} can be played in every case.", "tune.shared")
    return min(ranked, key=lambda each: each[0])[1]


def _confirm(plan: Plan, started: _Started, sharing_the_risk: int) -> list[_Trial]:
    """Tries the finalists in turn. The first that is met comes first, or else the nearest miss.

    Each is named before the games that judge it are played. Without a table [tune], the runners-up follow it.
    """
    race, finalists = started
    is_shortlist = plan.aim.is_trade_off and not plan.aim.given_keys
    with_runners_up = is_shortlist or not plan.aim.is_set
    trials: list[_Trial] = []
    seeds_spent = 0
    for place, finalist in enumerate(finalists):
        if trials and finalist.room < 0 and not with_runners_up:
            break
        risk = _SECOND_RISK / 2 ** (place - 1) if place else _FIRST_RISK
        salt = [seeds_spent] if seeds_spent else []
        seed = int(cache.digest(plan.experiment.seed, "confirmation", *salt)[:8], 16)
        trial = _try(race.screen, finalist, seed, risk / sharing_the_risk)
        trials.append(trial)
        if trial.is_met:
            race.takes_entries = False
            if not with_runners_up:
                break
        elif race.takes_entries and finalist.room >= 1:
            seeds_spent += 1  # these games have had a part in the choice, so the next finalist needs others
    trials.sort(key=lambda trial: not trial.is_met)
    if is_shortlist:
        return _shortlisted(plan, [trial for trial in trials if trial.is_met] or trials[:1])
    return trials if with_runners_up else trials[:1]


def _shortlisted(plan: Plan, trials: list[_Trial]) -> list[_Trial]:
    """Those that are unbeaten on their fresh games too, the balanced one first."""
    if len(trials) == 1:
        return trials
    objectives = plan.aim.objectives
    costs = [[each.cost(trial.runs[0].estimate(each.quantity)).value for each in objectives] for trial in trials]
    units = [each.quantity.metric.unit for each in objectives]
    return [trials[place] for place in shortlist(np.array(costs), units, len(trials))]


def _try(screen: Screen, finalist: Runner, seed: int, risk: float) -> _Trial:
    games = screen.games
    if finalist.room < HOPELESS:  # very long games are not played by the million only to say how far they miss
        if finalist.latest.is_cut_off:
            screen.play_to_the_end([finalist], finalist.affordable(games, 0))
        games = finalist.affordable(games, _STEPS_FOR_A_SURE_MISS)
    jobs = [replace(point.job, seed=seed) for point in finalist.points]
    played = play_all(screen.dispatcher, "Confirming on a fresh seed", [Work(job, games) for job in jobs])
    runs = []
    for point, done in zip(finalist.points, played, strict=True):
        run = record(point.setting, done)
        run.printed = screen.printed.figures_for(point.job)
        run.met = min(screen.judge(point, done).rooms) >= stretch_for(risk)
        runs.append(run)
    return _Trial(finalist, jobs, runs, all(run.met for run in runs))


def _recommend(answer: Answer, candidates: Candidates, race: Race, winner: _Trial) -> None:
    """Adds a recommendation for each point of a race's winner, and the run of the base rules to set it against."""
    rivals = race.rivals_of(winner.runner) if winner.is_met else []
    for point in winner.runner.points:
        base = candidates.base_of(point)
        recommendation = Recommendation(
            case=candidates.case_of(point),
            run=len(answer.recommendations),
            base=place_of(base, answer, race.screen.dispatcher) if base else None,
            met=winner.is_met,
            rivals=[candidates.choice_of(rival.points[0]) for rival in rivals[:_MOST_RIVALS_KEPT]],
            rival_count=len(rivals),
            is_level=race.is_level and winner.is_met,
        )
        answer.recommendations.append(recommendation)
        if recommendation.base is not None:
            answer.all_runs[recommendation.base].printed = race.screen.printed.figures_for(point.job)


def _tried(screen: Screen) -> Tried:
    rows = list(screen.tried.values())
    columns = distinct(key for row in rows for key in row)
    return Tried(columns, [[row.get(key) for key in columns] for row in rows])


def _extent(plan: Plan, races: Sequence[Race], first: _Trial, settings: int) -> SearchExtent:
    tried = [runner for race in races for runner in race.tried]
    meeting = [sum(each.latest.rooms[place] >= -1 for each in tried) for place in range(len(plan.experiment.targets))]
    extent = SearchExtent(settings, len(tried), meeting)
    if plan.is_explored:
        extent = SearchExtent(plan.size, settings, meeting, is_explored=True)
    if not plan.aim.is_set:
        if first.is_met:  # only a nearer one could beat a pass
            tried = tried[: tried.index(first.runner)]
        extent.not_ruled_out = sum(each.room >= -1 for each in tried if each is not first.runner)
    return extent


def _notes(plan: Plan, jobs: Sequence[Job]) -> list[str]:
    """What a reader must know of how the figures of a search came about."""
    seeds = distinct(job.seed for job in jobs)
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
