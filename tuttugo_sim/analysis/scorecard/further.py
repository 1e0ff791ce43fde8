"""Plays the games that only the scorecard needs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ...base.containers import distinct
from ...base.errors import InputError
from ...base.progress import warn
from ...engine.drama.parts import MOST_GAMES, further_tally
from ...engine.jobs.job import Job
from ...experiment.spec import Experiment
from ...measure.drama import CHANCES, SKILL, WAITS, forecast_check
from ...measure.metrics import Figures, measured
from ...play.work import Dispatcher
from ...plugins.house.entries import only_measures
from ...store.records import Proposal, RunRecord
from ...store.study import Study
from ..playing import PILOT, add_extra_run, affordable_run, own_code_fails, with_metrics_that_work
from ..printed import PrintedTargets
from ..strategy.habits import habits_of
from .cases import Scorecard
from .entries import FIXED_ROWS

Jobs = dict[RunRecord, Job | None]  # None for a side of a comparison that was stored

# The rounds or turns that are enough to tell a change of the least size.
_MOST_TURNS = {WAITS: 400_000, CHANCES: 1_500_000, SKILL: 800_000}
_TURNS_TO_ADAPT = 5_000_000


def complete_scorecard(study: Study, experiment: Experiment, dispatcher: Dispatcher, is_stored: bool) -> None:
    """Adds them to a study. What needs learning or a fitted chance is played only if the study is to be stored."""
    if is_stored and len(study.runs) == 1 and study.main.games and not study.proposals:
        _add_base_without_own_rules(study, dispatcher)

    runs = study.all_runs
    places = distinct(place for each in study.proposals for place in (each.base, each.run) if place is not None)
    jobs: Jobs = {runs[place]: study.job(place) for place in places}
    if is_stored and not study.names_policies:
        with _leaving_out(study, "the check by players who adapt"):
            _add_adapted(study, jobs, PrintedTargets(experiment, dispatcher), dispatcher)

    card = Scorecard(study)
    for run in distinct(run for each in study.proposals for run in card.sides(each) if run):
        job = jobs[run]
        if job and not job.core and run.unfinished < 1:
            _add_further_rows(study, run, job, is_stored)


def _affordable(run: RunRecord, turns: int) -> int:
    return min(run.games or 1, MOST_GAMES, max(int(turns / run.steps_a_game), PILOT))


@contextmanager
def _leaving_out(study: Study, what: str) -> Iterator[None]:
    """The designer did not ask for these games, so their failure must not cost the answer."""
    try:
        yield
    except InputError as error:
        warning = f"{what} is left out: {error}"
        if warning not in study.warnings:
            warn(warning)
            study.warnings.append(warning)


def _add_base_without_own_rules(study: Study, dispatcher: Dispatcher) -> None:
    """A single run's house rules and own cards are a change to judge."""
    job = study.job(0)
    assert job
    printed = {card.name for card in job.game.own_cards(job.rules.printed())}
    cards = [card for card in job.game.own_cards(job.rules) if card.name not in printed]
    house_rules = tuple(filter(only_measures, job.house_rules))
    if not cards and house_rules == job.house_rules:
        return

    with suppress(InputError):  # a deck may have nothing but own cards
        rules = job.rules.changed({key: value for card in cards for key, value in card.taken_out.items()})
        base = with_metrics_that_work(replace(job, rules=rules, house_rules=house_rules, practice=()), dispatcher)
        base.check()
        if not own_code_fails(base, dispatcher):
            study.proposals.append(Proposal(0, add_extra_run(study.main.setting, base, study, dispatcher)))


def _add_adapted(study: Study, jobs: Jobs, targets: PrintedTargets, dispatcher: Dispatcher) -> None:
    runs = study.all_runs
    places: dict[RunRecord, int] = {}

    def adapted(run: RunRecord, job: Job) -> int:
        if run not in places:
            learners = replace(job, practice=()).with_learners()
            learners.check()
            again = replace(run)
            if learners.digest != job.digest:
                again = affordable_run(run.setting, learners, _affordable(run, _TURNS_TO_ADAPT), dispatcher)
                targets.for_run(again, learners)
            again.habits = habits_of(learners)
            places[run], jobs[again] = len(study.adapted), learners
            study.adapted.append(again)
            study.further_jobs.append(learners)
        return places[run]

    for proposal in study.proposals:
        base, run = runs[proposal.base or 0], runs[proposal.run]
        is_a_change = proposal.base is not None and (proposal.has_other_code or not run.plays_like(base))
        if is_a_change and (base_job := jobs[base]) and (job := jobs[run]):
            proposal.adapted = adapted(base, base_job), adapted(run, job)


def _add_further_rows(study: Study, run: RunRecord, job: Job, is_stored: bool) -> None:
    figures = []
    for metric in study.game.metrics:
        is_wanted = metric.name in FIXED_ROWS and metric.further_play and not run.has(metric.name)
        if is_wanted and (is_stored or metric.further_play == WAITS):
            games = _affordable(run, _MOST_TURNS[metric.further_play])
            with _leaving_out(study, f"the row {metric.name}"):
                tally = further_tally(job, metric.further_play, games, run.steps_a_game)
                figures += measured([metric], job.rules, tally)[0]
                run.forecast = run.forecast or forecast_check(tally)
                if metric.further_play == SKILL:
                    study.further_jobs.append(job.with_learners())
    run.further = Figures(figures)
