"""Which policy is best, and by how much? A standing depends on who entered, so all meet one rival."""

import itertools

from ...analysis import tournament
from ...analysis.tournament import EDGE, EQUAL
from ...base.containers import distinct
from ...measure.statistics import Estimate, exact
from ...measure.wording import UNDEFINED, listed
from ...store.records import Study
from ..findings.caveats import caveat
from ..phrases.grammar import sentences
from ..phrases.policies import policy_name
from ..phrases.quantities import StudyQuantity, spread_of
from ..tables.text_table import TextTable
from .page import Page

_MOST_PAIRS = 12

Pairs = list[tuple[str, str]]  # of policies, by their labels


class Ranking:
    """A tournament's policies by their labels, best first, and how each pair stands."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.quantity = StudyQuantity(study, "win_rate")
        self.fair = exact(1 / study.main.players)
        self.labels = labels = [row.setting[tournament.POLICY] for row in tournament.standings(study)]
        self.names = {label: policy_name(study, study.labels[label][0]) for label in labels}
        rows = tournament.pairwise(study)
        self.verdicts = {pair: row.verdict for pair, row in rows.items()}
        self.shares = {pair: row.figure.estimate for pair, row in rows.items() if row.verdict != UNDEFINED}

        usual = study.game.built_in[0].name  # the game's default is the rival that a reader knows
        self.rival = rival = usual if usual in labels[1:] else labels[1]
        wins = {label: self.shares.get((label, rival), Estimate()) for label in labels if label != rival}
        self.against_rival = dict(sorted(wins.items(), key=lambda each: -(each[1].value or 0)))

    def wins(self, label: str, against: str) -> str:
        """As in "“a” wins 59 games in 100 against “b”"."""
        amount = self.quantity.phrase(self.shares[label, against], self.fair)
        return f"{self.names[label]} wins {amount} against {self.names[against]}"

    def hidden_edge(self, pairs: Pairs) -> str:
        """The bound on an edge in any of these pairs."""
        edges = tournament.pairwise(self.study, EDGE)
        return self.quantity.bound(max(edges[pair].figure.estimate.reach for pair in pairs), "edge")

    def having(self, verdict: str) -> Pairs:
        """The pairs that have this verdict, each once."""
        return [pair for pair in itertools.combinations(self.labels, 2) if self.verdicts[pair] == verdict]

    def why_none(self) -> str:
        """Why there is no ranking to tell. It is empty if there is one."""
        study, level = self.study, self.having(EQUAL)
        if all(run.unfinished == 1 for run in study.runs):
            return f"no game finished, so which way of playing is better is {UNDEFINED}"
        if not (study.main.house_rules or study.game.choices_matter(study.rules_of(study.main))):
            return "under these rules no choice can change anyone's chances, so all ways of playing are exactly equal"
        if len(level) * 2 == len(self.verdicts):
            return f"the ways of playing are equal as far as these games show: {self.hidden_edge(level)}"
        return ""

    def exhibit(self) -> TextTable:
        """Each policy's wins against the one rival."""
        rows = []
        for label, share in self.against_rival.items():
            rows.append([self.names[label], self.quantity.cell(share, spread_of([share, self.fair]))])
        return TextTable(f"Against {self.names[self.rival]}", ["way of playing", "wins (in 100)"], rows)


def _verdict(ranking: Ranking) -> list[str]:
    best, second, *_ = ranking.labels
    rival, names = ranking.rival, ranking.names
    if (best, rival) not in ranking.shares:
        return [f"no game finished between {names[best]} and {names[rival]}, so which is better is {UNDEFINED}"]
    first = ranking.wins(best, rival)
    if ranking.study.main.players > 2:
        first += f", where a fair share is {ranking.quantity.phrase(ranking.fair, unit=False)}"
    if ranking.verdicts[best, second] == EQUAL:
        return [first, f"these games cannot tell it from {names[second]}: {ranking.hidden_edge([(best, second)])}"]
    others = [label for label in ranking.against_rival if label != best and (label, rival) in ranking.shares]
    ends = distinct(others[:1] + others[-1:])
    return [first, ", and ".join(ranking.wins(label, rival) for label in ends)]


def _steps(ranking: Ranking) -> list[str]:
    """From each policy to the next, and the pairs that nothing tells apart."""
    study, names = ranking.study, ranking.names
    found = []
    for one, other in itertools.pairwise(study.entrants[::-1] if study.is_ladder else ranking.labels):
        if ranking.rival not in (one, other) and ranking.verdicts[one, other] not in (EQUAL, UNDEFINED):
            found.append(ranking.wins(one, other))

    def named(pairs: Pairs) -> str:
        return "; ".join(listed(map(names.get, pair)) for pair in pairs[:_MOST_PAIRS])

    level, undefined = map(ranking.having, (EQUAL, UNDEFINED))
    if level:
        found.append(f"no difference shows between {named(level)}: {ranking.hidden_edge(level)}")
    if undefined:
        found.append(f"no game finished between {named(undefined)}, so which is better is {UNDEFINED}")
    return found


def page(study: Study) -> Page:
    """The first page of a tournament."""
    ranking = Ranking(study)
    found = Page(sentences([ranking.why_none()]), ranking.exhibit(), caveat=caveat(study, study.runs, []))
    if not found.verdict:
        found.verdict = sentences(_verdict(ranking))
        found.more = sentences(_steps(ranking))
    if any(ranking.rival in pair for pair in ranking.shares):
        found.figure = "standings"
    return found
