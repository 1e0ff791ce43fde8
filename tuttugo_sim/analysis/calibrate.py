"""Are the minutes right?"""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, concerning
from ..base.rules import Rules, unchecked
from ..experiment.spec import Experiment
from ..jit.compiling import Array
from ..measure.metrics import SHARE, Clock
from ..measure.statistics import Estimate, Z
from ..measure.wording import counted, listed, rounded, typed
from .playtests.columns import OWN_COLUMNS
from .playtests.fit import fitted_factor
from .playtests.groups import Group, grouped, simulate
from .playtests.plausibility import Check, check_lengths, check_winners, moments
from .playtests.reading import read_playtests

_PACE = "pace."
_STRAY = 10  # times the usual ratio of minutes to those expected


class Setting(NamedTuple):
    """The games of a sheet that share their rules. Minutes are means."""

    rules: dict[str, Any]  # the keys that the sheet has
    games: int
    observed: float
    expected: float


@dataclass(frozen=True)
class Calibrated:
    game: str
    length_unit: str
    factor: Estimate
    assumed: dict[str, float]  # the pace, by the last word of its keys
    pace: dict[str, float]
    settings: list[Setting]
    lengths: Check | None
    winners: Check | None
    notes: list[str]

    @property
    def games(self) -> int:
        return sum(each.games for each in self.settings)


def _expectations(group: Group, clock: Clock) -> list[tuple[float, float, float]]:
    """For each game: its expected minutes, their variance by luck alone, and the margin of the simulation."""
    tally, rules, row = group.tally, group.job.rules, group.playtests[0].row
    if not tally.finished:
        raise InputError(f"row {row}: under its rules no simulated game ends within max_length = {rules.max_length:,}.")
    (steps, variance), step = moments(tally.bins[clock.column]), clock.seconds(rules) / 60
    if not (mean := steps * step):
        raise InputError(f"row {row}: its pace is 0, which no factor can mend.")
    error, length = Z * math.sqrt(variance / tally.finished) * step, moments(tally.bins["length"])[0]
    error_per_step = 0 if clock.column == "length" else error / length
    return [
        (each.length * mean / length, 0, each.length * error_per_step)
        if each.length
        else (mean, variance * step**2, error)
        for each in group.playtests
    ]


def _checks(groups: list[Group]) -> tuple[Check | None, Check | None]:
    lengths, winners = [], []
    for group in groups:
        if seen := [each.length for each in group.playtests if each.length]:
            lengths.append((group.tally.bins["length"], seen))
        if seen := [each.winner for each in group.playtests if isinstance(each.winner, int)]:
            winners.append((group.tally.bins["winners"], group.job.rules.players, seen))
    return check_lengths(lengths) if lengths else None, check_winners(winners) if winners else None


def _scaled(rules: Rules, key: str, factor: float) -> float:
    """To as many decimals as the key takes."""
    seconds: float = rules.value(key) * factor
    return round(seconds, getattr(rules.key(key).kind, "decimals", None) or 12)


def _strays(groups: list[Group], ratios: Array) -> list[str]:
    """One slip of the pen can carry the whole fit."""
    playtests = (each for group in groups for each in group.playtests)
    rows = sorted(each.row for each, ratio in zip(playtests, ratios / np.median(ratios), strict=True) if ratio > _STRAY)
    return [f"Check row {listed(rows)}: over {_STRAY} times as slow as most, and counted in full."] if rows else []


def _notes(groups: list[Group], keys: list[str]) -> Iterator[str]:
    if "players" not in keys:
        yield f"The sheet does not say how many played, so every game is taken to have {groups[0].job.rules.players}."
    for key in keys:
        if blanks := [
            (each.row, g.job.rules.value(key)) for g in groups for each in g.playtests if key not in each.rules
        ]:
            rows, taken = sorted(row for row, _ in blanks), dict.fromkeys(typed(value) for _, value in blanks)
            yield f"{key} is empty in row {listed(rows)}, and is taken as {listed(taken, joint='or')}."
    for group in groups:
        job, tally = group.job, group.tally
        yield from (*job.idle([*keys, *job.rules.given()]).values(), *job.warnings())
        if unfinished := tally.games - tally.finished:
            yield (
                f"Under the rules of row {group.playtests[0].row}, {rounded(unfinished / tally.games, SHARE, 2)} of "
                "simulated games are cut off. They are left out, so the expected minutes are too low."
            )
    job, least = groups[0].job, min(group.tally.games for group in groups)
    house = f", under {listed(rule.label for rule in job.house_rules)}" if job.house_rules else ""
    policies = listed(dict.fromkeys(policy.label for group in groups for policy in group.job.policies))
    yield f"Each set of rules is simulated for {counted(least, 'game')} or more, with {policies}{house}."
    yield from job.notes(job.seats)


def calibrate(experiment: Experiment, source: object) -> Calibrated:
    game = experiment.game
    if game.clock is None:
        raise InputError(f"{game.name} has no pace to fit.")
    with concerning(os.fspath(source) if isinstance(source, str | os.PathLike) else "the sheet"):
        groups = grouped(experiment, sheet := read_playtests(game, source))
        simulate(groups, experiment.games)
        by_group = [np.array(_expectations(group, game.clock)) for group in groups]
    observed = [np.array([each.minutes for each in group.playtests]) for group in groups]
    expected, luck, errors = np.concatenate(by_group).T
    factor = fitted_factor(np.concatenate(observed), expected, luck, math.fsum(errors) / math.fsum(expected))
    keys = [key for key in sheet.header.places if key not in OWN_COLUMNS]
    settings = [
        Setting({key: group.job.rules.value(key) for key in keys}, len(seen), seen.mean(), model[:, 0].mean())
        for group, seen, model in zip(groups, observed, by_group, strict=True)
    ]
    model: type = game.rules
    base = unchecked(model).build(experiment.rules)  # only with a row's keys need they make sense
    paces = {key.removeprefix(_PACE): key for key in base.flat() if key.startswith(_PACE)}
    return Calibrated(
        game.name,
        game.length_unit,
        factor,
        {name: base.value(key) for name, key in paces.items()},
        {name: _scaled(base, key, factor.value or 0) for name, key in paces.items()},
        settings,
        *_checks(groups),
        [*_strays(groups, np.concatenate(observed) / expected), *sheet.notes, *dict.fromkeys(_notes(groups, keys))],
    )
