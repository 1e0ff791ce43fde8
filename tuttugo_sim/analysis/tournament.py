"""Which of these policies is best, and by how much?"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..base.limits import MOST_SEAT_ORDERS
from ..base.progress import tell, tracking
from ..engine.job import Job
from ..engine.seating import has_a_seat, in_seat_order
from ..experiment.checks import warn_of_unseated
from ..experiment.plugin_lists.specs import read_policies
from ..experiment.sampling import sampled
from ..experiment.spec import Experiment
from ..jit.compiling import Array
from ..measure.metrics import Figure
from ..measure.statistics import win_shares
from ..measure.wording import UNDEFINED, counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..plugins.policy import Policy
from ..store.records import Answer, Row, RunRecord, Study
from .differences import Difference, from_batches, holm

POLICY, AGAINST = "policy", "against"
SHARE_OF_WINS, EDGE = "win_share", "edge"
BETTER, WORSE, EQUAL = "better", "worse", "equal"

Seating = tuple[int, ...]  # the entrant in each seat


@dataclass(frozen=True)
class Schedule:
    """Who enters, and every way that they are seated."""

    experiment: Experiment
    entrants: dict[str, Policy]
    seatings: list[Seating]
    base: Job
    is_ladder: bool

    def job(self, seating: Seating) -> Job:
        policies = list(self.entrants.values())
        return replace(self.base, policies=tuple(policies[entrant] for entrant in seating))


def _orders(counts: Counter[int]) -> Iterator[Seating]:
    if not counts:
        yield ()
    for entrant in counts:
        yield from ((entrant, *rest) for rest in _orders(counts - Counter([entrant])))


def _named(policies: Sequence[Policy]) -> dict[str, Policy]:
    entrants: dict[str, Policy] = {}
    for policy in policies:
        names = (f"{policy.label} #{copy}" if copy > 1 else policy.label for copy in itertools.count(1))
        entrants[next(name for name in names if name not in entrants)] = policy
    return entrants


def make_schedule(experiment: Experiment) -> Schedule:
    """One policy per seat, with some repeated, is a table to play as it is. Otherwise each challenges each."""
    experiment.check()
    game, rules = experiment.game, experiment.game.rules.build(experiment.rules)
    policies = in_seat_order(experiment.policies, rules.players)
    warn_of_unseated(has_a_seat(experiment.policies, rules.players))
    policies = policies or read_policies(game, game.ladder(rules) if game.ladder else game.built_in)
    if len(policies) < 2:
        raise InputError("a tournament needs at least two policies.", "policies")
    identities = [(policy.name, repr(policy.identity())) for policy in policies]
    distinct = list(dict.fromkeys(identities))
    if len(policies) == rules.players > len(distinct) > 1:
        counts = Counter(map(distinct.index, identities))
        policies = tuple(policies[identities.index(each)] for each in distinct)
        orders = math.factorial(rules.players) // math.prod(map(math.factorial, counts.values()))
        if orders > MOST_SEAT_ORDERS:
            raise InputError(f"policies: this table has {orders:,} seat orders. The limit is {MOST_SEAT_ORDERS:,}.")
        seatings = list(_orders(counts))
    else:
        challenges = itertools.permutations(range(len(policies)), 2)
        tables = (Counter({one: 1, field: rules.players - 1}) for one, field in challenges)
        seatings = list(dict.fromkeys(seating for table in tables for seating in _orders(table)))
    core = experiment.metrics == "core" or not experiment.own_metrics
    base = Job(game, rules, (), experiment.seed, core, experiment.house_rules, experiment.own_metrics)
    for policy in policies:
        replace(base, policies=(policy,)).check()
    if experiment.own_metrics:
        experiment = sampled(experiment, [({}, replace(base, policies=(policy,))) for policy in policies])
        base = replace(base, own_metrics=experiment.own_metrics)
    return Schedule(experiment, _named(policies), seatings, base, not experiment.policies and game.ladder is not None)


class _Scores:
    def __init__(self, schedule: Schedule, wins: Array, sizes: list[int]) -> None:
        self.seated, self.sizes = np.array(schedule.seatings), sizes
        self.wins = wins  # [seating, seat, batch]
        self.finished: Array = wins.sum(axis=(1, 2))  # games, by seating
        if not schedule.base.choices_matter:  # any difference would be noise, so pool them
            self.wins = np.broadcast_to(wins.mean(axis=(0, 1)), wins.shape)

    def tables_with(self, *entrants: int) -> Array:
        return np.flatnonzero(np.all([(self.seated == each).any(axis=1) for each in entrants], axis=0))

    def shares(self, entrant: int, tables: Array) -> Array:
        """By batch: wins per seat taken."""
        shares: Array = (self.wins[tables][self.seated[tables] == entrant].mean(axis=0) / self.sizes).round(14)
        return shares

    def estimate(self, by_batch: Array) -> Difference:
        value = round(float(np.average(by_batch, weights=self.sizes)), 14)
        return from_batches(value, by_batch.tolist(), self.sizes, 3 / sum(self.sizes))


def _rows(schedule: Schedule, scores: _Scores) -> list[Row]:
    names, games = list(schedule.entrants), sum(scores.sizes)

    def share(one: int, against: str, tables: Array) -> Row:
        estimate = scores.estimate(scores.shares(one, tables)).estimate.within(0, 1)
        return Row({POLICY: names[one], AGAINST: against}, Figure(SHARE_OF_WINS, None, *estimate), games * len(tables))

    standings = [share(one, "", scores.tables_with(one)) for one in range(len(names))]
    met = {pair: scores.tables_with(*pair) for pair in itertools.combinations(range(len(names)), 2)}
    edges = {
        pair: scores.estimate(scores.shares(pair[0], tables) - scores.shares(pair[1], tables))
        for pair, tables in met.items()
    }
    pairs = []
    for (pair, (edge, _)), real in zip(edges.items(), holm([each.chance for each in edges.values()]), strict=True):
        for (one, other), signed in ((pair, edge), (pair[::-1], edge.negated())):
            verdict = (BETTER if (signed.value or 0) > 0 else WORSE) if real else EQUAL
            verdict = verdict if scores.finished[met[pair]].any() else UNDEFINED
            row = share(one, names[other], met[pair])._replace(verdict=verdict)
            pairs += [row, row._replace(figure=Figure(EDGE, None, *signed))]
    return sorted(standings, key=lambda row: -(row.figure.value or 0)) + pairs


def tournament(schedule: Schedule, dispatcher: Dispatcher) -> Answer:
    games, names, players = schedule.experiment.fixed_games, list(schedule.entrants), schedule.base.rules.players
    tell(f"{counted(len(schedule.seatings), 'seat order')} of {counted(games, 'game')} each.")
    runs, wins, sizes = dict[int, RunRecord](), {}, []
    with tracking("Playing the tournament", len(schedule.seatings) * games) as progress:
        for done in dispatcher.play(
            (Work(schedule.job(each), games, batches=True) for each in schedule.seatings), progress
        ):
            runs[done.number] = record(
                {"seats": " v ".join(names[each] for each in schedule.seatings[done.number])}, done
            )
            wins[done.number] = np.transpose([win_shares(batch.bins["winners"], players) for batch in done.batches])
            sizes = [batch.games for batch in done.batches]
    order = range(len(schedule.seatings))
    return Answer(
        [runs[number] for number in order],
        _rows(schedule, _Scores(schedule, np.array([wins[number] for number in order]), sizes)),
        ["Every seat order is played on the same luck. A share of wins is per seat taken."],
        entrants=names,
        is_ladder=schedule.is_ladder,
        job_of=lambda number: schedule.job(schedule.seatings[number]),
    )


def standings(study: Study) -> list[Row]:
    """Each policy's share of wins, best first. Empty unless the study is a tournament."""
    return [row for row in study.rows if row.setting.get(AGAINST) == ""]


def standings_as_json(study: Study) -> list[dict[str, Any]]:
    """The standings as plain data."""
    return [{POLICY: row.setting[POLICY], **row.figure.estimate._asdict()} for row in standings(study)]


def pairwise(study: Study, metric: str = SHARE_OF_WINS) -> dict[tuple[str, str], Row]:
    rows = [row for row in study.rows if row.setting[AGAINST] and row.figure.metric == metric]
    return {(row.setting[POLICY], row.setting[AGAINST]): row for row in rows}
