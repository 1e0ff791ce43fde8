"""Plain sentences about a tournament."""

import itertools
import math

from ..analysis import tournament
from ..analysis.tournament import BETTER, EDGE, EQUAL, WORSE
from ..measure.metrics import SHARE
from ..measure.wording import UNDEFINED, bound_text, estimate_text, listed, rounded
from ..store.records import Study

Pair = tuple[str, str]


def _hidden_edge(study: Study, pairs: list[Pair]) -> str:
    edges = tournament.pairwise(study, EDGE)
    reach = max(edges[pair].figure.estimate.reach for pair in pairs)
    if math.isinf(reach):
        return "there are too few games to rule out any edge"
    return f"no edge can be over {bound_text(min(reach, 1), SHARE)}"


def _ends(study: Study) -> str:
    """The first and the last are called so only if they really beat, or lose to, the next."""
    table, pairs = tournament.standings(study), tournament.pairwise(study)
    names, shares = [row.setting[tournament.POLICY] for row in table], [row.figure.estimate for row in table]
    most = "most, " if pairs[names[0], names[1]].verdict == BETTER else ""
    least = "least, " if pairs[names[-1], names[-2]].verdict == WORSE else ""
    doubt = "" if most else f" {names[0]} is not shown to be better than {names[1]}."
    return (
        f"{names[0]} wins {most}{estimate_text(shares[0], SHARE)} per seat taken, "
        f"and {names[-1]} {least}{estimate_text(shares[-1], SHARE)}.{doubt} "
        f"A fair share is {rounded(1 / study.main.players, SHARE)}."
    )


def _step(study: Study, higher: str, lower: str) -> str:
    row = tournament.pairwise(study)[higher, lower]
    equal = f", which is equal within noise: {_hidden_edge(study, [(higher, lower)])}" if row.verdict == EQUAL else ""
    return f"{higher} wins {estimate_text(row.figure.estimate, SHARE)} against {lower}{equal}."


def of_tournament(study: Study) -> list[str]:
    if all(run.figures.get("unfinished").value == 1 for run in study.runs):
        return ["No game finished, so which policy is better is undefined."]
    if not (study.main.house_rules or study.game.choices_matter(study.rules_of(study.main))):
        return ["Under these rules no choice can change anyone's chances, so all policies are exactly equal."]
    names, pairs = [row.setting[tournament.POLICY] for row in tournament.standings(study)], tournament.pairwise(study)
    every = list(itertools.combinations(names, 2))
    level, undefined = ([pair for pair in every if pairs[pair].verdict == verdict] for verdict in (EQUAL, UNDEFINED))
    if level == every:
        return [f"The policies are equal as far as these games show: {_hidden_edge(study, level)}."]
    steps = list(itertools.pairwise(study.search["entrants"][::-1] if study.search["ladder"] else names))
    found = [_ends(study), *(_step(study, *step) for step in steps if pairs[step].verdict != UNDEFINED)]
    if level:
        found.append(f"No difference shows between {'; '.join(map(listed, level))}: {_hidden_edge(study, level)}.")
    if undefined:
        found.append(f"No game finished between {'; '.join(map(listed, undefined))}, so which is better is undefined.")
    return found
