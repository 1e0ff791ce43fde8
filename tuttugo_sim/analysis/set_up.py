"""`tune` with a [tune] table: a winner for each value of a key or for all of them, by an objective or by nearness."""

from collections import defaultdict
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..experiment.aim import Aim
from ..experiment.plan import Plan
from ..measure.wording import typed
from ..store.records import Answer
from .confirming import Trial, confirmation_notes, fresh_seed, try_afresh
from .contest import Contest
from .nearness import distances
from .screen import Candidate, Screen

# Of a false "met", for each winner that is tried in turn. All the rows of an answer share them.
_RISKS = (0.015, 0.005, 0.004)
_MOST_NAMED = 20


class _Row(NamedTuple):
    trial: Trial
    rivals: list[Candidate]
    is_level: bool


def chosen_keys(setting: dict[str, Any], aim: Aim) -> dict[str, Any]:
    return {key: value for key, value in setting.items() if key not in aim.given_keys}


def _fields(plan: Plan, aim: Aim, nearness: list[float]) -> list[list[Candidate]]:
    """For each value of `for_each`, in order: the candidates, nearest first."""
    points: dict[str, dict[str, list[int]]] = {typed(each): defaultdict(list) for each in plan.cells(aim.for_each)}
    for number in range(plan.size):
        setting = plan.setting(number)
        points[typed(setting.get(aim.for_each))][repr(chosen_keys(setting, aim))].append(number)
    fields, size = [], len(plan.cells(aim.for_all))
    for value, found in points.items():
        whole = [Candidate(tuple(numbers)) for numbers in found.values() if len(numbers) == size]
        if not whole:
            where = f"with {aim.for_each} = {value}" if aim.for_each else f"at every value of {aim.for_all}"
            raise InputError(f"no setting in the sweep has {plan.sieve and plan.sieve.text} {where}.", "targets")
        fields.append(sorted(whole, key=lambda each: round(sum(nearness[number] for number in each.numbers), 9)))
    return fields


def _decided(contest: Contest, rows: int) -> _Row:
    """Each winner is named before the games that give its figures are played."""
    screen, failed = contest.screen, []
    for attempt, risk in enumerate(_RISKS):
        if not (winner := contest.winner()):
            break
        (trial,) = try_afresh(screen, [winner], fresh_seed(screen.plan, attempt), [risk / rows])
        if trial.is_met:
            return _Row(trial, contest.rivals_of(winner) if screen.objective else [], contest.is_level)
        failed.append(trial)
    (nearest,) = failed[:1] or try_afresh(screen, [contest.nearest_miss()], fresh_seed(screen.plan), [_RISKS[0] / rows])
    return _Row(nearest, [], False)


def set_up(screen: Screen) -> Answer:
    plan = screen.plan
    aim, nearness = plan.aim, distances(plan).tolist()
    fields = _fields(plan, aim, nearness)
    rows = [_decided(Contest(screen, field), len(fields) * len(field[0].numbers)) for field in fields]
    trials, tried = [row.trial for row in rows], [each for field in fields for each in field if each.games]
    jobs, numbers = [job for each in trials for job in each.jobs], [n for t in trials for n in t.candidate.numbers]

    def told(row: _Row, field: list[Candidate]) -> dict[str, Any]:
        rivals = [chosen_keys(plan.setting(each.numbers[0]), aim) for each in row.rivals[:_MOST_NAMED]]
        return {"settings": len(field), "alike": len(row.rivals), "rivals": rivals, "is_level": row.is_level}

    return Answer(
        [run for trial in trials for run in trial.runs],
        notes=confirmation_notes(plan, trials),
        reference=min(range(len(numbers)), key=lambda place: nearness[numbers[place]]),
        search={
            "settings": sum(map(len, fields)),
            "tried": len(tried),
            "meeting_each_target": screen.meeting_each_target(tried),
            "answers": [told(*each) for each in zip(rows, fields, strict=True)],
        },
        job_of=jobs.__getitem__,
    )
