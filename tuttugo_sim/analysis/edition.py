"""An edition: one rulebook for every size of table, set against the printed rules at each."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.aliases import Keys
from ..base.errors import InputError
from ..base.progress import warn
from ..base.rules import BY_PLAYERS, PLAYERS
from ..engine.jobs.job import Job
from ..experiment.goals.aim import Aim
from ..experiment.goals.targets import MET, overall, shared_stretch
from ..experiment.plan import Plan
from ..experiment.spec import Experiment
from ..experiment.sweep.axes import Axis
from ..experiment.sweep.keys import RuleKey
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Proposal
from ..store.study import Answer
from .playing import add_extra_run, play_all, with_metrics_that_work
from .printed import PrintedTargets, printed_job


def check_edition(plan: Plan) -> None:
    """Refuses an edition that varies more than the size of the table."""
    for key in plan.keys:
        if key != PLAYERS:
            advice = f"Give it one value, or one for each size as {BY_PLAYERS}.N.{key}, or use kind = sweep."
            raise InputError(
                f"an edition is one rulebook, so it can sweep only {PLAYERS}, and not {key}. {advice}", key
            )


def edition(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """A run for each size of table, and an extra run of the printed rules beside each."""
    experiment = plan.experiment
    jobs = [point.job for point in plan.points]
    played = play_all(dispatcher, "Playing the edition", [Work(job, experiment.fixed_games) for job in jobs])
    runs = [record(point.setting, done) for point, done in zip(plan.points, played, strict=True)]
    answer = Answer(runs, job_of=jobs.__getitem__)
    usual = plan.baseline.rules.players
    answer.reference = min(range(len(runs)), key=lambda place: abs(runs[place].players - usual))
    targets = PrintedTargets(experiment, dispatcher)
    for place, (run, job) in enumerate(zip(runs, jobs, strict=True)):
        if experiment.targets:
            run.met = overall(targets.for_run(run, job), run.figures, shared_stretch(len(runs))) == MET
        printed = with_metrics_that_work(printed_job(job), dispatcher)
        answer.proposals.append(Proposal(place, add_extra_run(run.setting, printed, answer, dispatcher)))
    return answer


def edition_from(plan: Plan, jobs: Sequence[Job]) -> Experiment | None:
    """The edition that has these jobs' rules, each at its size of table. None if no one file can say that."""
    by_size = {job.rules.players: job for job in jobs}
    first = jobs[0]
    if any([rule.label for rule in job.house_rules] != [rule.label for rule in first.house_rules] for job in jobs):
        warn("no edition is stored, as the house rules differ by size of table. Name their keys under [tune] shared.")
        return None
    rules: Keys = {}
    for key in {key: None for job in jobs for key in job.rules.given() if key != PLAYERS}:
        values = {players: job.rules.value(key) for players, job in by_size.items()}
        if len(set(values.values())) == 1:
            rules[key] = values[first.rules.players]
        else:
            given = {players: value for players, value in values.items() if value is not None}
            rules |= {f"{BY_PLAYERS}.{players}.{key}": value for players, value in given.items()}
    return replace(
        plan.experiment,
        title=f"{plan.experiment.game.title}, a new edition",
        summary="",
        kind="edition",
        house_rules=first.house_rules,
        own_metrics=first.own_metrics,
        rules=rules,
        sweep=(Axis(RuleKey(PLAYERS), tuple(by_size)),),
        variants={},
        tune=Aim(),
    )
