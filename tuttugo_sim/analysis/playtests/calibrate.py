"""Fitting the pace of play to a sheet of timed games."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ...base.aliases import Keys
from ...base.arrays import Array
from ...base.containers import distinct
from ...base.errors import InputError, concerning
from ...base.rules import PACE, PLAYERS, Rules
from ...experiment.spec import Experiment
from ...measure.metrics import SHARE
from ...measure.statistics import ONE_SIDED_RISK, Estimate, Z
from ...measure.wording import counted, listed, rounded, typed, under
from .columns import MINUTES, Header, Playtest
from .durations import hours_or_minutes
from .expectations import Group, add_expectations, group_by_rules, simulate
from .plausibility import Check, check_lengths, check_winners
from .reading import read_playtests

_OUTLIER = 10  # times the usual ratio of minutes to those expected
_TOO_SLOW_FOR_HOURS = 5  # times as slow as the model, and as every game whose time is beyond doubt
_WIDEST_MARGIN = 50  # as a logarithm. It only keeps the interval's ends finite
_STEPS = (1, 0.5, 0.1)  # minutes, to which people round a time


class RuleSet(NamedTuple):
    """The games of a sheet that share their rules. Minutes are means."""

    rules: Keys  # the keys that the sheet has
    games: int
    observed: float
    expected: float


@dataclass(frozen=True)
class Calibrated:
    """A fitted pace, with the checks of the model that the same sheet allows."""

    game: str
    length_unit: str
    games: int
    factor: Estimate
    assumed: dict[str, float]  # the pace, by the last word of its keys
    pace: dict[str, float]
    settings: list[RuleSet]
    lengths: Check | None
    winners: Check | None
    notes: list[str]


def calibrate(experiment: Experiment, source: object) -> Calibrated:
    """Fits the pace of the experiment's game to the playtests in a file or a DataFrame."""
    game = experiment.game
    if game.clock is None:
        raise InputError(f"{game.name} has no pace to fit.")
    with concerning(os.fspath(source) if isinstance(source, str | os.PathLike) else "the sheet"):
        header, rules, playtests, notes = read_playtests(game, source, experiment.rules)
        groups = group_by_rules(experiment, header, playtests)
        simulate(groups, experiment.games)
        for group in groups:
            add_expectations(group, game.clock)
        usual = median(playtest.slowness for playtest in playtests)
        _check_hours(header, playtests, usual)
    columns = [(each.duration.minutes, each.expected, each.variance, each.margin) for each in playtests]
    factor = fitted_factor(*np.transpose(columns))

    keys = header.rule_keys
    settings = []
    for group in groups:
        setting = {key: group.job.rules.value(key) for key in keys}
        observed = fmean(playtest.duration.minutes for playtest in group.playtests)
        expected = fmean(playtest.expected for playtest in group.playtests)
        settings.append(RuleSet(setting, len(group.playtests), observed, expected))

    # One slip of the pen can carry the whole fit.
    outliers = [playtest.row for playtest in playtests if playtest.slowness > _OUTLIER * usual]
    if outliers:
        notes.insert(0, f"Check row {listed(outliers)}: over {_OUTLIER} times as slow as most, and counted in full.")
    notes = distinct([*notes, *_assumed_rules(groups, keys), *_model_notes(groups, keys)])
    assumed, pace = _paces(rules, factor.value or 0)
    lengths, winners = _checks(groups)
    return Calibrated(
        game.name, game.length_unit, len(playtests), factor, assumed, pace, settings, lengths, winners, notes
    )


def fitted_factor(observed: Array, expected: Array, variances: Array, margins: Iterable[float] = ()) -> Estimate:
    """The minutes observed over those expected, with an interval that is even in ratios.

    The arrays have a value for each game. `variances` are what the dice alone give its minutes, and
    `margins` are the simulation's own errors in those expected.
    """
    total = math.fsum(expected)
    factor = math.fsum(observed) / total
    if len(observed) < 2:
        return Estimate(factor)

    # A long game pulls the fit towards itself: that hides part of its miss, and leaves fewer games' worth of evidence.
    weights = expected / total
    misses = (observed / factor - expected) / total
    jackknife_variance = math.fsum((misses / (1 - weights)) ** 2)
    degrees_of_freedom = max(1 / math.fsum(weights**2) - 1, 1)
    seen_margin = stdtrit(degrees_of_freedom, 1 - ONE_SIDED_RISK) * math.sqrt(jackknife_variance)

    # A few games may agree by chance, so the interval is never narrower than luck and rounding make it.
    rounding_variance = len(observed) * (_rounding_step(observed) / factor) ** 2 / 12
    least_margin = Z * math.sqrt(math.fsum(variances) + rounding_variance) / total

    margin = min(math.hypot(max(seen_margin, least_margin), math.fsum(margins) / total), _WIDEST_MARGIN)
    return Estimate(factor, factor * math.exp(-margin), factor * math.exp(margin))


def _rounding_step(minutes: Array) -> float:
    """The coarsest usual step of which all the times are multiples, or else a second."""
    for step in _STEPS:
        if np.abs(minutes / step - np.round(minutes / step)).max() < 1e-6:
            return step
    return 1 / 60


def _check_hours(header: Header, playtests: list[Playtest], usual: float) -> None:
    """Asks about a time such as 2:30:00 that is too slow to be believed, and may be a typed 2:30.

    `usual` is the median slowness.
    """
    sure = [playtest.slowness for playtest in playtests if not playtest.duration.may_be_seconds]
    too_slow = _TOO_SLOW_FOR_HOURS * max([1, *sure])
    for playtest in playtests:
        # 0:40:00 is how many write 40 minutes, so it is doubted only if most of the sheet is nearer to seconds.
        if playtest.slowness > too_slow and (playtest.duration.minutes >= 60 or usual > math.sqrt(60)):
            with header.locating(playtest.row, MINUTES):
                raise hours_or_minutes(playtest.duration)


def _paces(rules: Rules, factor: float) -> tuple[dict[str, float], dict[str, float]]:
    """The assumed pace, and the same times `factor`, to as many decimals as each key takes."""
    assumed = {}
    scaled = {}
    for key, seconds in rules.paces().items():
        name = key.removeprefix(PACE)
        decimals = getattr(rules.key(key).kind, "decimals", None) or 12
        assumed[name] = seconds
        scaled[name] = round(seconds * factor, decimals)
    return assumed, scaled


def _checks(groups: list[Group]) -> tuple[Check | None, Check | None]:
    """The checks of the lengths and of the winners, where the sheet has any."""
    by_length = []
    by_winner = []
    for group in groups:
        lengths = [playtest.length for playtest in group.playtests if playtest.length]
        if lengths:
            by_length.append((group.tally.bins["length"], lengths))
        seats = [playtest.winner for playtest in group.playtests if isinstance(playtest.winner, int)]
        if seats:
            by_winner.append((group.tally.bins["winners"], group.job.rules.players, seats))
    length_check = check_lengths(by_length) if by_length else None
    winner_check = check_winners(by_winner) if by_winner else None
    return length_check, winner_check


def _assumed_rules(groups: list[Group], keys: list[str]) -> Iterator[str]:
    """Notes on the values that were taken where the sheet gives none."""
    if PLAYERS not in keys:
        yield f"The sheet does not say how many played, so every game is taken to have {groups[0].job.rules.players}."
    for key in keys:
        taken = {}
        for group in groups:
            for playtest in group.playtests:
                if key not in playtest.rules:
                    taken[playtest.row] = typed(group.job.rules.value(key))
        if taken:
            values = listed(distinct(taken.values()), joint="or")
            yield f"{key} is empty in row {listed(sorted(taken))}, and is taken as {values}."


def _model_notes(groups: list[Group], keys: list[str]) -> Iterator[str]:
    """Notes on how the rules were simulated."""
    for group in groups:
        job = group.job
        yield from job.idle([*keys, *job.rules.given()]).values()
        yield from job.warnings()
        unfinished = (group.tally.games - group.tally.finished) / group.tally.games
        if unfinished:
            yield (
                f"Under the rules of row {group.playtests[0].row}, {rounded(unfinished, SHARE, 2)} of "
                "simulated games are cut off. They are left out, so the expected minutes are too low."
            )
    job = groups[0].job
    fewest = min(group.tally.games for group in groups)
    policies = listed(distinct(policy.label for group in groups for policy in group.job.policies))
    house = under(rule.label for rule in job.house_rules)
    yield f"Each set of rules is simulated for {counted(fewest, 'game')} or more, with {policies}{house}."
    yield from map(str, job.notes(job.seats))
