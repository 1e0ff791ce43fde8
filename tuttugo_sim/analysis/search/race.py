"""Finds which candidates deserve a fresh seed, playing each only while it could still be the one."""

import math
from collections.abc import Iterator, Sequence

from ..differences import least_change
from .screening import FEWEST_GAMES, GROWTH, HOPELESS, SURE, Candidate, Screen

FINALISTS = 5
_FIRST_WAVE = 50
_STAGE_STEPS = 400_000_000  # rounds or turns that one stage of a crowded race may take
_FEWEST_CONTENDERS = 3
# If nothing passes, the nearest misses get more games, so that the one reported is not merely the luckiest.
_MISSES_REPLAYED = 40
_GAMES_FOR_A_MISS = 4096
_STEPS_FOR_A_MISS = 5_000_000


class Race:
    """A race among the candidates of one row. The best by the objective leads, or else the nearest."""

    def __init__(self, screen: Screen, candidates: Sequence[Candidate]) -> None:
        """The candidates come nearest first, which breaks every tie."""
        self.screen = screen
        self.candidates = candidates
        self.is_level = False  # the objective is the same for all that are running, or too close to matter
        self.takes_entries = True  # until a winner is confirmed
        self._entered = 0
        self._running: list[Candidate] = []
        # "Never" and "always" can look sure after a few games.
        self._needs_all_games = any(target.max == 0 or target.min == 1 for target in screen.targets)

    @property
    def tried(self) -> Sequence[Candidate]:
        return self.candidates[: self._entered]

    def finalists(self) -> Iterator[Candidate]:
        """Those that pass, best first, then those that nearly do. Each is looked for only when it is asked for."""
        line: list[Candidate] = []
        while len(line) < FINALISTS:
            # Those before it may all have passed by luck, so the last place goes to the safest.
            winner = self._next_winner(safest=len(line) == FINALISTS - 1)
            if not winner:
                break
            line.append(winner)
            yield winner
        if not line:
            yield from self._nearest_misses()
            return
        close = [each for each in self.tried if each.games == self.screen.games and 0 <= each.room < 1]
        yield from sorted(close, key=lambda each: each.cost.value)[: FINALISTS - len(line)]

    def rivals_of(self, winner: Candidate) -> list[Candidate]:
        """Those that may meet the targets, and whose objective these games cannot tell from the winner's."""
        if not self.screen.objective:
            return []
        rivals = [each for each in self._running if each.room >= -1 and not winner.cost.clearly_beats(each.cost)]
        return sorted(rivals, key=lambda each: each.cost.value)

    def _next_winner(self, safest: bool) -> Candidate | None:
        while True:
            leader = self._best() if self.screen.objective else self._nearest(safest)
            if not leader:
                return None
            while not (self._has_failed(leader) or self._has_passed(leader)):
                if leader.latest.is_cut_off:
                    self.screen.play_to_the_end([leader], self.screen.more_than(0))
                else:
                    self.screen.play([leader], self.screen.more_than(leader.games))
            self._running.remove(leader)
            if not self._has_failed(leader):
                return leader

    def _is_final(self, candidate: Candidate) -> bool:
        return candidate.games == self.screen.games and not candidate.latest.is_cut_off

    def _has_failed(self, candidate: Candidate) -> bool:
        return candidate.room < (1 if self._is_final(candidate) else HOPELESS)

    def _has_passed(self, candidate: Candidate) -> bool:
        if self._is_final(candidate):
            return candidate.room >= 1
        return candidate.room >= SURE and not (self._needs_all_games or candidate.latest.is_cut_off)

    def _drop_failures(self) -> None:
        self._running = [each for each in self._running if not self._has_failed(each)]

    def _enter(self, count: int) -> bool:
        """Lets the nearest `count` candidates into the race. False if that adds none."""
        newcomers = self.candidates[self._entered : count] if self.takes_entries else []
        self._running += newcomers
        self._entered += len(newcomers)
        return bool(newcomers)

    def _nearest(self, safest: bool) -> Candidate | None:
        """The nearest that passes. Candidates enter in waves, so that the far ones need never be played."""
        while True:
            self._drop_failures()
            sure = [each for each in self._running if each.room >= SURE]
            front = self._running
            if sure:  # those behind it can wait
                front = front[: front.index(sure[0]) + 1]
            undecided = [each for each in front if each.games < self.screen.games and each.room < SURE]
            if undecided:
                fewest = min(each.games for each in undecided)
                self.screen.play([each for each in undecided if each.games == fewest], self.screen.more_than(fewest))
                continue
            leaders = sure if safest else front
            if leaders:
                return leaders[0]
            if not self._enter(max(self._entered * GROWTH, _FIRST_WAVE)):
                return max(front, key=lambda each: each.room, default=None)

    def _best(self) -> Candidate | None:
        """The best by the objective. Any games can change who is running, so the stages then start afresh."""
        self._enter(len(self.candidates))
        while True:
            self._drop_failures()
            if not self._running:
                return None
            leader = self._through_the_stages()
            if leader:
                return leader

    def _through_the_stages(self) -> Candidate | None:
        """The leader, as far as the games played so far decide it. None if it had to play more."""
        contenders, games = self._running, self.screen.more_than(0)
        while True:
            unplayed = [each for each in contenders if games not in each.costs]
            if unplayed:
                self.screen.play(unplayed, games)
                return None
            contenders = _could_be_best(contenders, games)
            unknown = [each for each in contenders if _has_only_a_bound(each, games)]
            if unknown and len(contenders) > 1:
                self.screen.play_to_the_end(unknown, games)
                return None
            self.is_level = len(contenders) == len(self._running) > 1 and self._are_level(contenders, games)
            if self.is_level:
                return self._running[0]
            best, base = contenders[0], contenders[0].base
            if len(contenders) == 1 or games == self.screen.games or self._spread(contenders, games) < 0.5:
                # A rulebook should not change for a gain that the games do not show.
                is_needless = base and base in contenders and not best.costs[games].clearly_beats(base.costs[games])
                return base if is_needless else best
            games = self.screen.more_than(games)
            steps = sum(each.latest.steps for each in contenders) / len(contenders)
            places = max(int(_STAGE_STEPS / (games * steps)), _FEWEST_CONTENDERS)
            contenders = [each for place, each in enumerate(contenders) if place < places or each is base]

    def _spread(self, contenders: list[Candidate], games: int) -> float:
        """How far apart their objectives could be, where 1 is the least that matters."""
        objective = self.screen.objective
        assert objective
        costs = [each.costs[games] for each in contenders]
        width = max(cost.high for cost in costs) - min(cost.low for cost in costs)
        least = least_change(objective.focus.metric.unit, objective.goal or costs[0].value)
        if least and math.isfinite(width):
            return width / least
        return math.inf if width else 0

    def _are_level(self, contenders: list[Candidate], games: int) -> bool:
        if games < self.screen.games:
            return self._spread(contenders, games) < 0.5
        are_equal = len({each.costs[games].value for each in contenders}) == 1
        return are_equal or self._spread(contenders, games) < 1

    def _nearest_misses(self) -> list[Candidate]:
        screen = self.screen
        if all(each.latest.is_cut_off for each in self.candidates):  # far too long, and it is not yet known how far
            screen.play_to_the_end(self.candidates, min(screen.games, FEWEST_GAMES))
        misses = _nearest_to_passing([each for each in self.candidates if not each.latest.is_cut_off], _MISSES_REPLAYED)
        wanted = min(screen.games, max(screen.games // GROWTH**2, _GAMES_FOR_A_MISS))
        for miss in misses:
            games = miss.affordable(wanted, _STEPS_FOR_A_MISS)
            if games > miss.games and len(misses) > 1:
                screen.play([miss], games)
        return _nearest_to_passing(misses, FINALISTS)


def _could_be_best(candidates: list[Candidate], games: int) -> list[Candidate]:
    """Those that could be the best after so many games, the likeliest first."""
    costs = {each: each.costs[games].stretched(-HOPELESS) for each in candidates}
    bar = min(cost.high for cost in costs.values())
    kept = [each for each in candidates if costs[each].low <= bar or math.isinf(costs[each].value)]
    return sorted(kept, key=lambda each: costs[each].value)


def _has_only_a_bound(candidate: Candidate, games: int) -> bool:
    """Whether its games were cut off, so that its objective is known only to be large."""
    return not candidate.plays_to_the_end and candidate.latest.is_cut_off and math.isinf(candidate.costs[games].high)


def _nearest_to_passing(candidates: Sequence[Candidate], count: int) -> list[Candidate]:
    """The `count` nearest overall, and for each target the nearest to it among those that meet all the others."""
    ranked = sorted(candidates, key=lambda each: (each.latest.is_cut_off, sum(each.latest.shortfalls), -each.room))
    trades: dict[int, Candidate] = {}
    for candidate in ranked:
        missed = [place for place, shortfall in enumerate(candidate.latest.shortfalls) if shortfall]
        if len(missed) == 1:
            trades.setdefault(missed[0], candidate)
    return list(dict.fromkeys([*ranked[:count], *trades.values()]))
