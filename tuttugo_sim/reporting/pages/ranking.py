"""Which policy is best, and by how much? A standing depends on who entered, so all meet one rival."""

import itertools

from ...analysis import tournament
from ...analysis.tournament import BETTER, EDGE, EQUAL
from ...measure.statistics import Estimate, exact
from ...measure.wording import UNDEFINED, listed
from ...store.records import Study
from ..findings.caveats import caveat
from ..phrases.amounts import bound_phrase, estimate_cell, estimate_phrase, spread_of
from ..phrases.grammar import sentences
from ..phrases.policies import policy_name
from ..tables.text_table import TextTable
from .page import Page


class Ranking:
    def __init__(self, study: Study) -> None:
        self.study, self.focus = study, study.focus("win_rate")
        self.labels = [row.setting[tournament.POLICY] for row in tournament.standings(study)]
        self.pairs, self._edges = tournament.pairwise(study), tournament.pairwise(study, EDGE)
        self.fair, usual = exact(1 / study.main.players), study.game.built_in[0].name
        # The game's default is the rival that a reader knows.
        self.yardstick = usual if usual in self.labels[1:] else self.labels[1]

    def name(self, label: str) -> str:
        return policy_name(self.study, self.study.labels[label][0])

    def share(self, label: str, against: str) -> Estimate:
        row = self.pairs[label, against]
        return Estimate() if row.verdict == UNDEFINED else row.figure.estimate

    def against_yardstick(self) -> dict[str, Estimate]:
        shares = {label: self.share(label, self.yardstick) for label in self.labels if label != self.yardstick}
        return dict(sorted(shares.items(), key=lambda each: -(each[1].value or 0)))

    def wins(self, label: str, against: str, unit: bool = True) -> str:
        share = self.share(label, against)
        return UNDEFINED if share.value is None else estimate_phrase(self.study, self.focus, share, [self.fair], unit)

    def hidden_edge(self, pairs: list[tuple[str, str]]) -> str:
        reach = max(self._edges[pair].figure.estimate.reach for pair in pairs)
        return bound_phrase(self.study, self.focus, reach, "edge")

    def having(self, verdict: str) -> list[tuple[str, str]]:
        return [pair for pair in itertools.combinations(self.labels, 2) if self.pairs[pair].verdict == verdict]


def _no_ranking(ranking: Ranking) -> str:
    study = ranking.study
    if all(run.unfinished == 1 for run in study.runs):
        return f"no game finished, so which way of playing is better is {UNDEFINED}"
    if not (study.main.house_rules or study.game.choices_matter(study.rules_of(study.main))):
        return "under these rules no choice can change anyone's chances, so all ways of playing are exactly equal"
    if len(level := ranking.having(EQUAL)) * 2 == len(ranking.pairs):
        return f"the ways of playing are equal as far as these games show: {ranking.hidden_edge(level)}"
    return ""


def headline(ranking: Ranking) -> str:
    best = ranking.labels[0]
    if reason := _no_ranking(ranking):
        return reason
    is_best = all(ranking.pairs[best, other].verdict == BETTER for other in ranking.labels[1:])
    return f"{ranking.name(best)} {'beats every rival' if is_best else 'is among the best'}"


def _verdict(ranking: Ranking) -> list[str]:
    if reason := _no_ranking(ranking):
        return [reason]
    (best, second, *_), rival, name = ranking.labels, ranking.yardstick, ranking.name
    fair = estimate_phrase(ranking.study, ranking.focus, ranking.fair, unit=False)
    table = f", where a fair share is {fair}" if ranking.study.main.players > 2 else ""
    if ranking.pairs[best, rival].verdict == UNDEFINED:
        return [f"no game finished between {name(best)} and {name(rival)}, so which is better is {UNDEFINED}"]
    first = f"{name(best)} wins {ranking.wins(best, rival)} against {name(rival)}{table}"
    if ranking.pairs[best, second].verdict == EQUAL:
        return [first, f"these games cannot tell it from {name(second)}: {ranking.hidden_edge([(best, second)])}"]
    others = [
        label for label, share in ranking.against_yardstick().items() if label != best and share.value is not None
    ]
    told = dict.fromkeys([*others[(len(others) - 1) // 3 :][:1], *others[-1:]])  # a good one, and the last
    rest = [
        f"{name(label)}{'' if place else ' wins'} {ranking.wins(label, rival, False)}"
        for place, label in enumerate(told)
    ]
    return [first, ", and ".join(rest)]


def against_one_rival(ranking: Ranking) -> TextTable:
    study, fair = ranking.study, ranking.fair
    rows = [
        [ranking.name(label), estimate_cell(study, ranking.focus, share, spread_of([share, fair]))]
        for label, share in ranking.against_yardstick().items()
    ]
    return TextTable(f"Against {ranking.name(ranking.yardstick)}", ["way of playing", "wins (in 100)"], rows)


def _steps(ranking: Ranking) -> list[str]:
    """From each to the next, and the pairs that nothing tells apart."""
    study, name = ranking.study, ranking.name
    order = study.entrants[::-1] if study.is_ladder else ranking.labels
    steps = [pair for pair in itertools.pairwise(order) if ranking.yardstick not in pair]
    found = [
        f"{name(one)} wins {ranking.wins(one, other)} against {name(other)}"
        for one, other in steps
        if ranking.pairs[one, other].verdict not in (EQUAL, UNDEFINED)
    ]
    level, undefined = ([listed(map(name, pair)) for pair in ranking.having(each)[:12]] for each in (EQUAL, UNDEFINED))
    if level:
        found.append(f"no difference shows between {'; '.join(level)}: {ranking.hidden_edge(ranking.having(EQUAL))}")
    if undefined:
        found.append(f"no game finished between {'; '.join(undefined)}, so which is better is {UNDEFINED}")
    return found


def page(study: Study) -> Page:
    ranking = Ranking(study)
    more = [] if _no_ranking(ranking) else sentences(_steps(ranking))
    verdict = sentences(_verdict(ranking))
    figure = "standings" if any(each.value is not None for each in ranking.against_yardstick().values()) else ""
    return Page(verdict, against_one_rival(ranking), figure, caveat=caveat(study, study.runs, []), more=more)
