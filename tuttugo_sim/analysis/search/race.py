"""Finds which candidates deserve a fresh seed, playing each only while it could still be the one."""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean

from ...base.containers import distinct
from ..differences import least_change
from ..playing import PILOT
from .candidates import Candidate, Candidates
from .screening import GROWTH, HOPELESS, SURE, Runner, Screen

FINALISTS = 5
_FIRST_WAVE = 50
STAGE_STEPS = 400_000_000  # rounds or turns that one stage of a crowded race may take
_FEWEST_CONTENDERS = 3
# If nothing passes, the nearest misses get more games, so that the one reported is not merely the luckiest.
_MISSES_REPLAYED = 40
_GAMES_FOR_A_MISS = 4096
_STEPS_FOR_A_MISS = 5_000_000


class Race:
    """A race among the candidates of one case.

    The leader is the best by the objective, or else the nearest. It is played until it passes the targets or fails
    them, and then leaves the race to the next.
    """

    def __init__(self, screen: Screen, candidates: Candidates, nearest_first: Sequence[Candidate]) -> None:
        self.screen = screen
        self.tried: list[Runner] = []
        self.is_level = False  # the objective is the same for all that are running, or too close to matter
        self.takes_entries = True  # until a winner is confirmed
        self._candidates = candidates
        self.nearest_first = nearest_first
        self._running: list[Runner] = []
        # "Never" and "always" can look sure after a few games.
        self._needs_all_games = any(target.max == 0 or target.min == 1 for target in screen.targets)

    def finalists(self) -> Iterator[Runner]:
        """Those that pass, best first, then those that nearly do. Each is looked for only when it is asked for."""
        line: list[Runner] = []
        while len(line) < FINALISTS and (self._running or self._enter_a_wave()):
            leader = self._leader()
            if leader:
                self._decide(leader)
                # Those before it may all have passed by luck, so the last place needs a sure pass.
                if leader.room >= (SURE if len(line) == FINALISTS - 1 else 1):
                    line.append(leader)
                    yield leader
        if not line:
            yield from self.nearest_misses()
            return
        rest = [each for each in self.tried if each.games == self.screen.games and each.room >= 0 and each not in line]
        rest.sort(key=lambda each: (-max(each.room, 1), each.cost.value))  # any that pass go first, by their room
        yield from rest[: FINALISTS - len(line)]

    def rivals_of(self, winner: Runner) -> list[Runner]:
        """Those that may meet the targets, and whose objective these games cannot tell from the winner's."""
        if not self.screen.objective:
            return []
        rivals = [each for each in self._running if each.room >= -1 and not winner.cost.clearly_beats(each.cost)]
        return sorted(rivals, key=lambda each: each.cost.value)

    def _enter_a_wave(self) -> bool:
        """Lets more candidates in, if there are any. Without an objective, the far ones may never be played."""
        entered = len(self.tried)
        end = None if self.screen.objective else max(entered * GROWTH, _FIRST_WAVE)
        wave = list(map(Runner, self.nearest_first[entered:end]))
        if not (wave and self.takes_entries):
            return False
        self.tried += wave
        self._running += wave
        self.screen.play(wave, self.screen.more_than(0))
        self._drop_failures()
        return True

    def _is_decided(self, runner: Runner) -> bool:
        """Whether more games could not change whether it passes."""
        if runner.room < HOPELESS:
            return True
        is_sure = runner.room >= SURE and not self._needs_all_games
        return (is_sure or runner.games == self.screen.games) and not runner.latest.is_cut_off

    def _drop_failures(self) -> None:
        self._running = [each for each in self._running if each.room >= 1 or not self._is_decided(each)]

    def _decide(self, leader: Runner) -> None:
        """Plays the leader until it passes or fails, and takes it out of the race."""
        while not self._is_decided(leader):
            if leader.latest.is_cut_off:
                self.screen.play_to_the_end([leader], self.screen.more_than(0))
            else:
                self.screen.play([leader, *self._next_in_line(leader)], self.screen.more_than(leader.games))
        self._running.remove(leader)

    def _next_in_line(self, leader: Runner) -> list[Runner]:
        """Those known to need the same games if the leader fails. Playing them with it keeps every thread busy."""
        if self.screen.objective or leader.room >= SURE:  # the order may change, or they may never be needed
            return []
        behind = takewhile(lambda each: each.room < SURE, self._running[1:])
        return [each for each in behind if each.games == leader.games and not self._is_decided(each)]

    def _leader(self) -> Runner | None:
        """The leader by the games so far, in which each stage leaves fewer contenders for the next.

        If that needs more games, they are played and None is returned, since they can change who is running.
        """
        screen, contenders = self.screen, self._running
        if not (contenders and screen.objective):
            return next(iter(contenders), None)
        games = screen.more_than(0)
        while True:
            unplayed = [each for each in contenders if games not in each.costs]
            if unplayed:
                screen.play(unplayed, games)
                break
            contenders = _could_be_best(contenders, games)
            unknown = [each for each in contenders if _has_only_a_bound(each, games)]
            if unknown and len(contenders) > 1:
                screen.play_to_the_end(unknown, games)
                break
            is_last_stage = games == screen.games
            are_level = self._are_level(contenders, games, is_last_stage)
            self.is_level = are_level and len(contenders) == len(self._running) > 1
            if self.is_level:
                return self._running[0]
            best = contenders[0]
            bases = self._candidates.bases_of(best.points)
            base = next((each for each in contenders if each.points == bases), best)
            if are_level or is_last_stage or len(contenders) == 1:
                # A rulebook should not change for a gain that the games do not show.
                return best if best.costs[games].clearly_beats(base.costs[games]) else base
            games = screen.more_than(games)
            steps = fmean(each.latest.steps for each in contenders)
            places = max(int(STAGE_STEPS / (games * steps)), _FEWEST_CONTENDERS)
            contenders = [each for place, each in enumerate(contenders) if place < places or each is base]
        self._drop_failures()
        return None

    def _are_level(self, contenders: list[Runner], games: int, is_last_stage: bool) -> bool:
        """Whether their objectives are too close to matter. Before the last stage, they must be twice as close."""
        objective = self.screen.objective
        assert objective
        costs = [each.costs[games] for each in contenders]
        width = max(cost.high for cost in costs) - min(cost.low for cost in costs)
        least = least_change(objective.quantity.metric.unit, objective.goal or costs[0].value)
        if is_last_stage:
            return width < least or len({cost.value for cost in costs}) == 1
        return width < least / 2 or not width

    def nearest_misses(self) -> list[Runner]:
        """Those that come nearest to the targets, once none is left that passes."""
        screen = self.screen
        if all(each.latest.is_cut_off for each in self.tried):  # far too long, and it is not yet known how far
            screen.play_to_the_end(self.tried, min(screen.games, PILOT))
        misses = _nearest_to_passing([each for each in self.tried if not each.latest.is_cut_off], _MISSES_REPLAYED)
        wanted = min(screen.games, max(screen.games // GROWTH**2, _GAMES_FOR_A_MISS))
        for miss in misses:
            games = miss.affordable(wanted, _STEPS_FOR_A_MISS)
            if games > miss.games and len(misses) > 1:
                screen.play([miss], games)
        return _nearest_to_passing(misses, FINALISTS)


def _could_be_best(runners: list[Runner], games: int) -> list[Runner]:
    """Those that could be the best after so many games, the likeliest first."""
    costs = {each: each.costs[games].stretched(-HOPELESS) for each in runners}
    bar = min(cost.high for cost in costs.values())
    kept = [each for each in runners if costs[each].low <= bar or math.isinf(costs[each].value)]
    return sorted(kept, key=lambda each: costs[each].value)


def _has_only_a_bound(runner: Runner, games: int) -> bool:
    """Whether its games were cut off, so that its objective is known only to be large."""
    return runner.latest.is_cut_off and math.isinf(runner.costs[games].high)


def _nearness_to_passing(runner: Runner) -> tuple[float, ...]:
    """The objective decides among those that seem to meet the targets, though too few games show it."""
    return runner.latest.is_cut_off, sum(runner.latest.shortfalls), runner.cost.value, -runner.room


def _nearest_to_passing(runners: Sequence[Runner], count: int) -> list[Runner]:
    """The `count` nearest overall, and for each target the nearest to it among those that meet all the others."""
    ranked = sorted(runners, key=_nearness_to_passing)
    trades: dict[int, Runner] = {}
    for runner in ranked:
        missed = [place for place, shortfall in enumerate(runner.latest.shortfalls) if shortfall]
        if len(missed) == 1:
            trades.setdefault(missed[0], runner)
    return distinct([*ranked[:count], *trades.values()])
