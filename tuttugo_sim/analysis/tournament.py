"""Plays policies against each other in every seat order, and ranks them."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..base.aliases import Json
from ..base.arrays import Array
from ..base.containers import distinct
from ..base.errors import InputError
from ..base.limits import MOST_SEAT_ORDERS
from ..base.progress import tell, tracking
from ..engine.jobs.job import Job
from ..engine.jobs.seating import has_a_seat, in_seat_order
from ..experiment.checks import warn_of_unseated
from ..experiment.plugin_lists.specs import read_plugins
from ..experiment.sampling import sampled
from ..experiment.spec import Experiment
from ..measure.metrics import Figure
from ..measure.statistics import win_shares
from ..measure.wording import UNDEFINED, counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..plugins.policy import Lineup, Policy
from ..store.records import PluginRecord, Row
from ..store.study import Answer, Study
from .differences import Difference, from_batches, holm

POLICY, AGAINST = "policy", "against"
SHARE_OF_WINS, EDGE = "win_share", "edge"
BETTER, WORSE, EQUAL = "better", "worse", "equal"

Seating = tuple[int, ...]  # the entrant in each seat


@dataclass(frozen=True)
class Schedule:
    """Who enters, and every way that they are seated."""

    experiment: Experiment
    policies: Lineup
    entrants: dict[str, PluginRecord]  # the same policies, by their names in the result
    seatings: list[Seating]
    base: Job

    def job(self, seating: Seating) -> Job:
        """The games of one seat order."""
        return replace(self.base, policies=tuple(self.policies[entrant] for entrant in seating))


def make_schedule(experiment: Experiment) -> Schedule:
    """Checks a tournament's experiment, and works out who plays whom."""
    experiment.check()
    game = experiment.game
    rules = game.rules.build(experiment.rules)
    policies = in_seat_order(experiment.policies, rules.players)
    warn_of_unseated(has_a_seat(experiment.policies, rules.players))
    if not policies:
        ladder = game.ladder(rules) if game.ladder else sorted(game.built_in, key=lambda policy: policy.is_learned)
        policies = read_plugins(game, Policy, ladder)
    if len(policies) < 2:
        raise InputError("a tournament needs at least two policies.", "policies")
    policies, seatings = _entrants_and_seatings(policies, rules.players)

    core = experiment.metrics == "core" or not experiment.own_metrics
    base = Job(game, rules, (), experiment.seed, core, experiment.house_rules, experiment.own_metrics)
    jobs = [replace(base, policies=(policy,)) for policy in policies]
    for job in jobs:
        job.check()
    if experiment.own_metrics:
        experiment = sampled(experiment, [({}, job) for job in jobs])
        base = replace(base, own_metrics=experiment.own_metrics)
    schedule = Schedule(experiment, policies, _by_name(policies), seatings, base)
    if any(any(job.learned_decisions) for job in jobs):  # an entrant is one player, whoever it meets
        schedule = replace(schedule, base=replace(base, practice=tuple(map(schedule.job, seatings))))
    return schedule


def _entrants_and_seatings(policies: Lineup, players: int) -> tuple[Lineup, list[Seating]]:
    """One policy per seat, with some repeated, is a table to play as it is. Otherwise each challenges each."""
    identities = [(policy.name, repr(policy.identity())) for policy in policies]
    kinds = distinct(identities)
    if len(policies) == players and 1 < len(kinds) < players:
        orders = _seat_orders(Counter(map(kinds.index, identities)))
        seatings = list(itertools.islice(orders, MOST_SEAT_ORDERS + 1))
        if len(seatings) > MOST_SEAT_ORDERS:
            raise InputError(f"policies: this table has too many seat orders. The limit is {MOST_SEAT_ORDERS:,}.")
        return tuple(policies[identities.index(each)] for each in kinds), seatings
    seatings = []
    for challenger, field in itertools.permutations(range(len(policies)), 2):
        seatings += _seat_orders(Counter({challenger: 1, field: players - 1}))
    return policies, distinct(seatings)


def _seat_orders(seats_taken: Counter[int]) -> Iterator[Seating]:
    """Every distinct way to seat entrants who take so many seats each."""
    if not seats_taken:
        yield ()
    for entrant in seats_taken:
        for rest in _seat_orders(seats_taken - Counter([entrant])):
            yield entrant, *rest


def _by_name(policies: Lineup) -> dict[str, PluginRecord]:
    """Policies with the same label are numbered."""
    entrants = {}
    copies = Counter[str]()
    for policy in policies:
        copies[policy.label] += 1
        copy = copies[policy.label]
        name = policy.label if copy == 1 else f"{policy.label} #{copy}"
        entrants[name] = PluginRecord.of(policy)._replace(copy=copy)
    return entrants


class _Scores:
    """The wins of a tournament, batch by batch, so that their intervals allow for the shared luck."""

    def __init__(self, schedule: Schedule, wins: Array, sizes: list[int]) -> None:
        self.names = list(schedule.entrants)
        self.seated = np.array(schedule.seatings)  # [seating, seat]
        self.sizes = sizes  # games, by batch
        self.wins = wins  # [seating, seat, batch]
        self.finished: Array = wins.sum(axis=(1, 2))  # games, by seating
        if not schedule.base.choices_matter:  # any difference would be noise, so pool them
            self.wins = np.broadcast_to(wins.mean(axis=(0, 1)), wins.shape)

    def seatings_with(self, *entrants: int) -> Array:
        return np.flatnonzero(np.all([(self.seated == each).any(axis=1) for each in entrants], axis=0))

    def share(self, entrant: int, against: str, seatings: Array) -> Row:
        """An entrant's wins per seat taken."""
        estimate = self._estimate(self._shares(entrant, seatings)).estimate.within(0, 1)
        setting = {POLICY: self.names[entrant], AGAINST: against}
        return Row(setting, Figure(SHARE_OF_WINS, None, *estimate), sum(self.sizes) * len(seatings))

    def edge(self, one: int, other: int) -> Difference:
        """One entrant's share less the other's, where they meet."""
        seatings = self.seatings_with(one, other)
        return self._estimate(self._shares(one, seatings) - self._shares(other, seatings))

    def _shares(self, entrant: int, seatings: Array) -> Array:
        wins = self.wins[seatings][self.seated[seatings] == entrant]
        by_batch: Array = (wins.mean(axis=0) / self.sizes).round(14)
        return by_batch

    def _estimate(self, by_batch: Array) -> Difference:
        value = round(float(np.average(by_batch, weights=self.sizes)), 14)
        return from_batches(value, by_batch.tolist(), self.sizes, 3 / sum(self.sizes))


def _rows(scores: _Scores) -> list[Row]:
    """The standings, best first, and then a share and an edge for each pair, both ways round."""
    entrants = range(len(scores.names))
    rows = [scores.share(entrant, "", scores.seatings_with(entrant)) for entrant in entrants]
    rows.sort(key=lambda row: -(row.figure.value or 0))
    pairs = list(itertools.combinations(entrants, 2))
    edges = [scores.edge(*pair) for pair in pairs]
    for pair, edge, is_real in zip(pairs, edges, holm([edge.p_value for edge in edges]), strict=True):
        seatings = scores.seatings_with(*pair)
        for (one, other), estimate in ((pair, edge.estimate), (pair[::-1], edge.estimate.negated())):
            if not scores.finished[seatings].any():
                verdict = UNDEFINED
            elif not is_real:
                verdict = EQUAL
            else:
                verdict = BETTER if (estimate.value or 0) > 0 else WORSE
            row = scores.share(one, scores.names[other], seatings)._replace(verdict=verdict)
            rows += [row, row._replace(figure=Figure(EDGE, None, *estimate))]
    return rows


def tournament(schedule: Schedule, dispatcher: Dispatcher) -> Answer:
    """A run for each seat order, and the rows that rank the entrants."""
    seatings, names = schedule.seatings, list(schedule.entrants)
    games, players = schedule.experiment.fixed_games, schedule.base.rules.players
    tell(f"{counted(len(seatings), 'seat order')} of {counted(games, 'game')} each.")
    labels = {name: [policy] for name, policy in schedule.entrants.items()}
    runs = {}
    wins = {}
    works = (Work(schedule.job(seating), games, batches=True) for seating in seatings)
    with tracking("Playing the tournament", len(seatings) * games) as progress:
        for done in dispatcher.play(works, progress):
            seating = seatings[done.number]
            seated = [names[entrant] for entrant in seating]
            seats = " v ".join(seated)
            labels[seats] = [schedule.entrants[name] for name in seated]
            runs[seating] = record({"seats": seats}, done)
            wins[seating] = np.transpose([win_shares(batch.bins["winners"], players) for batch in done.batches])
            sizes = [batch.games for batch in done.batches]
    return Answer(
        [runs[seating] for seating in seatings],
        _rows(_Scores(schedule, np.array([wins[seating] for seating in seatings]), sizes)),
        ["Every seat order is played on the same luck. A share of wins is per seat taken."],
        entrants=names,
        labels=dict(sorted(labels.items())),  # the runs finish in any order
        is_ladder=schedule.experiment.plays_the_ladder and bool(schedule.base.game.ladder),
        job_of=lambda number: schedule.job(seatings[number]),
    )


def standings(study: Study) -> list[Row]:
    """Each policy's share of wins, best first. Empty unless the study is a tournament."""
    return [row for row in study.rows if row.setting.get(AGAINST) == ""]


def standings_as_json(study: Study) -> list[Json]:
    """The standings as plain data."""
    return [{POLICY: row.setting[POLICY], **row.figure.estimate._asdict()} for row in standings(study)]


def pairwise(study: Study, metric: str = SHARE_OF_WINS) -> dict[tuple[str, str], Row]:
    """The rows of one metric, by policy and opponent."""
    rows = [row for row in study.rows if row.setting[AGAINST] and row.figure.metric == metric]
    return {(row.setting[POLICY], row.setting[AGAINST]): row for row in rows}
