"""The search for the few settings nearest the base rules that meet the targets."""

import numpy as np

from .nearness import distances
from .screen import GROWTH, HOPELESS, SURE, Candidate, Screen

FINALISTS = 5
_FIRST_WAVE = 50
_SECOND_LOOKS = 40


class Race:
    """Races settings in waves, nearest the base rules first, so it can stop once one has surely passed."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.plan, self.games, self.tried = screen, screen.plan, screen.games, list[Candidate]()

    def finalists(self) -> list[Candidate]:
        """Runs the race. Those that passed come first, by nearness; then the others, by how nearly they did."""
        order = np.argsort(distances(self.plan), kind="stable").tolist()
        while len(self.tried) < self.plan.size and not self._sure():
            wave = order[len(self.tried) : max(len(self.tried) * GROWTH, _FIRST_WAVE)]
            self.tried += [Candidate((number,)) for number in wave]
            self._race_those_tried()
        decided = [each for each in self.tried if each.games == self.games or each.room >= SURE]
        if not (passed := [each for each in decided if each.room >= 1]):
            return self._nearest_misses()
        # The nearest may all have passed by luck, so the safest has a place too.
        safest = (self._sure() or [max(passed, key=lambda each: each.room)])[0]
        line = passed[:FINALISTS] if safest in passed[:FINALISTS] else [*passed[: FINALISTS - 1], safest]
        return [*line, *(each for each in decided if 0 <= each.room < 1)][:FINALISTS]

    def _sure(self) -> list[Candidate]:
        return [each for each in self.tried if each.room >= SURE]

    def _race_those_tried(self) -> None:
        while True:
            sure = self._sure()
            # Settings farther away than enough that have passed cannot become finalists.
            near = self.tried[: self.tried.index(sure[FINALISTS - 1])] if len(sure) >= FINALISTS else self.tried
            if going := [each for each in near if each.games < self.games and HOPELESS <= each.room < SURE]:
                fewest = min(each.games for each in going)
                games = self.screen.more_than(fewest)
                self.screen.look([each for each in going if each.games == fewest], games)
            elif sure and sure[0].games < self.games:
                self.screen.look(sure[:1], self.games)  # "none seen" can look sure after a few games
            else:
                return

    def _nearest_misses(self) -> list[Candidate]:
        looks, games = self._nearest(self.tried, _SECOND_LOOKS), max(self.games // GROWTH**2, min(self.games, 4096))
        self.screen.look([each for each in looks if each.games < games], games)
        return self._nearest(looks, FINALISTS)

    def _nearest(self, candidates: list[Candidate], count: int) -> list[Candidate]:
        """The nearest overall, and for each target the nearest to it among those that meet all the others."""
        ranked = sorted(candidates, key=lambda each: sum(each.latest.shortfalls))
        misses = [[place for place, gap in enumerate(each.latest.shortfalls) if gap] for each in ranked]
        trades = [ranked[misses.index([place])] for place in range(len(self.screen.targets)) if [place] in misses]
        return list({each.numbers: each for each in ranked[:count] + trades}.values())
