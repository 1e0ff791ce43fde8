"""The search for one winner: the best setting by an objective, or else the nearest, that meets the targets."""

import math
from collections.abc import Sequence

from .differences import least_change
from .screen import HOPELESS, SURE, Candidate, Screen

_STAGE_STEPS = 400_000_000  # rounds or turns that one stage of a crowded contest may take
_FEWEST_RIVALS = 3
_FIRST_WAVE = 16
_SECOND_LOOKS, _SECOND_GAMES, _SECOND_STEPS = 8, 65_536, 20_000_000


class Contest:
    def __init__(self, screen: Screen, field: Sequence[Candidate]) -> None:
        """The field comes nearest first, which breaks every tie."""
        self.screen, self.field, self.left = screen, field, list(field)
        self.is_level = False  # the objective is the same for all that are left
        # "Never" and "always" can look sure after a few games.
        self._needs_all_games = any(target.max == 0 or target.min == 1 for target in screen.targets)

    def winner(self) -> Candidate | None:
        """Called again, it gives the next best."""
        while leader := self._best() if self.screen.objective else self._nearest():
            while not (self._has_failed(leader) or self._has_passed(leader)):
                if leader.latest.is_cut_short:
                    self.screen.look_in_full([leader], self.screen.more_than(0))
                else:
                    self.screen.look([leader], self.screen.more_than(leader.games))
            self.left.remove(leader)
            if not self._has_failed(leader):
                return leader
        return None

    def _has_failed(self, each: Candidate) -> bool:
        is_final = each.games == self.screen.games and not each.latest.is_cut_short
        return each.room < HOPELESS or (is_final and each.room < 1)

    def _has_passed(self, each: Candidate) -> bool:
        if each.games == self.screen.games:
            return each.room >= 1 and not each.latest.is_cut_short
        return each.room >= SURE and not (self._needs_all_games or each.latest.is_cut_short)

    def _nearest(self) -> Candidate | None:
        if self.left and not self.left[0].games:
            wave = max(len(self.field) - len(self.left), _FIRST_WAVE)
            self.screen.look(self.left[:wave], self.screen.more_than(0))
        return self.left[0] if self.left else None

    def _best(self) -> Candidate | None:
        """Any look can change who is left, so the stages are then gone through afresh. No game is played twice."""
        while True:
            self.left = [each for each in self.left if not self._has_failed(each)]
            if not self.left:
                return None
            if leader := self._through_the_stages():
                return leader

    def _through_the_stages(self) -> Candidate | None:
        """None if it had to play."""
        going, games = self.left, self.screen.more_than(0)
        while True:
            if unseen := [each for each in going if games not in each.costs]:
                self.screen.look(unseen, games)
                return None
            going = _contenders(going, games)
            if going[1:] and (unknown := [each for each in going if _is_only_bounded(each, games)]):
                self.screen.look_in_full(unknown, games)
                return None
            self.is_level = len(going) == len(self.left) > 1 and self._are_level(going, games)
            if self.is_level:
                return self.left[0]
            if len(going) == 1 or games == self.screen.games or self._spread(going, games) < 0.5:
                return going[0]
            games = self.screen.more_than(games)
            steps = sum(each.latest.steps for each in going) / len(going)
            going = going[: max(int(_STAGE_STEPS / (games * steps)), _FEWEST_RIVALS)]

    def _spread(self, going: list[Candidate], games: int) -> float:
        """How far apart they could be, where 1 is the least that matters."""
        assert self.screen.objective
        objective, costs = self.screen.objective, [each.costs[games] for each in going]
        width = max(cost.high for cost in costs) - min(cost.low for cost in costs)
        least = least_change(objective.focus.metric.unit, objective.goal or costs[0].value)
        return width / least if least and math.isfinite(width) else math.inf if width else 0

    def _are_level(self, going: list[Candidate], games: int) -> bool:
        is_last, are_equal = games == self.screen.games, len({each.costs[games].value for each in going}) == 1
        return (is_last and are_equal) or self._spread(going, games) < (1 if is_last else 0.5)

    def rivals_of(self, winner: Candidate) -> list[Candidate]:
        """Those that may meet the targets, and whose objective these games cannot tell from the winner's."""
        best = winner.costs[max(winner.costs)]

        def is_alike(each: Candidate) -> bool:
            cost = each.costs[max(each.costs)]
            return cost.value - best.value <= math.hypot(cost.value - cost.low, best.high - best.value)

        alike = [each for each in self.left if each.costs and each.room >= -1 and is_alike(each)]
        return sorted(alike, key=lambda each: each.costs[max(each.costs)].value)

    def nearest_miss(self) -> Candidate:
        def distance(each: Candidate) -> tuple[bool, float, float]:
            return each.latest.is_cut_short, sum(each.latest.shortfalls), -each.room

        ranked = sorted(self.field, key=distance)
        if ranked[0].latest.is_cut_short:  # all are far too long, and it is not yet known how far
            self.screen.look_in_full(ranked, min(self.screen.games, 64))
            ranked.sort(key=distance)
        looks = [each for each in ranked[:_SECOND_LOOKS] if not each.latest.is_cut_short]
        for each in looks if looks[1:] else ():
            if (games := each.affordable(min(self.screen.games, _SECOND_GAMES), _SECOND_STEPS)) > each.games:
                self.screen.look([each], games)
        return min(looks, key=distance)


def _contenders(going: list[Candidate], games: int) -> list[Candidate]:
    """Those that could be the best after so many games, the likeliest first."""
    costs = {each: each.costs[games].stretched(-HOPELESS) for each in going}
    bar = min(cost.high for cost in costs.values())
    kept = [each for each in going if costs[each].low <= bar or math.isinf(costs[each].value)]
    return sorted(kept, key=lambda each: costs[each].value)


def _is_only_bounded(each: Candidate, games: int) -> bool:
    return not each.in_full and each.latest.is_cut_short and math.isinf(each.costs[games].high)
