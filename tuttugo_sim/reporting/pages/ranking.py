"""Which policy is best, and by how much? A standing depends on who entered, so all are shown against one rival."""

from functools import partial

from ...analysis import tournament
from ...analysis.tournament import EDGE, EQUAL
from ...measure.metrics import SHARE
from ...measure.rounding import at_most
from ...measure.statistics import Estimate, exact
from ...measure.wording import UNDEFINED, capital, estimate_text
from ...store.study import Study
from .. import assumptions, pictures, tables
from ..amounts import amount, spoken
from ..names import policy_name
from ..text_table import TextTable
from ..words import say, words
from .page import Page
from .plain import rules_in_play


def page(study: Study) -> Page:
    """The first page of a tournament."""
    labels = [row.setting[tournament.POLICY] for row in tournament.standings(study)]
    names = {each: policy_name(study, study.labels[each][0]) for each in labels}
    pairs = tournament.pairwise(study)
    shares = {pair: row.figure.estimate if row.verdict != UNDEFINED else Estimate() for pair, row in pairs.items()}
    best, second, *_ = labels
    usual = study.game.built_in[0].name  # the game's default is the rival that a reader knows
    rival = usual if usual in labels[1:] else second
    fair = 1 / study.main.players

    if not (study.main.rules_in_play or study.game.choices_matter(study.rules_of(study.main))):
        verdict = [say("ranking.no_choice")]
    elif shares[best, rival].value is None:
        verdict = [say("ranking.undefined")]
    elif all(row.verdict == EQUAL for row in pairs.values()):
        verdict = [say("ranking.all_level")]
    else:
        wins = amount(shares[best, rival], apart_from=[fair])
        verdict = [say("ranking.best", best=capital(names[best]), amount=wins, rival=names[rival])]
        if pairs[best, second].verdict == EQUAL:
            verdict.append(say("ranking.level", second=names[second]))
        else:
            verdict.append(say("ranking.fair", amount=spoken(amount(exact(fair)), SHARE)))

    against = {names[each]: shares[each, rival] for each in labels if each != rival}
    title = say("ranking.title", rival=names[rival])
    rows = [[name, amount(share, apart_from=[fair])] for name, share in against.items()]
    further = [_pair_by_pair(study, names), *[tables.settings_table(study)] * bool(study.own_names)]
    return Page(
        verdict,
        assumptions.warnings(study, study.runs, []),
        rules_in_play(study),
        [TextTable(title, words("ranking.header"), rows)],
        assumptions.assumed_line(study, study.runs[:50], [], say("ranking.each")),
        study.main,
        partial(pictures.wins_picture, "standings", title, against, study.main.players),
        further=further,
    )


def _pair_by_pair(study: Study, names: dict[str, str]) -> TextTable:
    cells = {}
    for pair, row in tournament.pairwise(study).items():
        text = estimate_text(row.figure.estimate, SHARE)
        cells[pair] = {UNDEFINED: UNDEFINED, EQUAL: f"{text} ="}.get(row.verdict, text)
    rows = [
        [f"{place}. {name}", *(cells.get((one, other), "") for other in names)]
        for place, (one, name) in enumerate(names.items(), 1)
    ]
    edges = [row.figure.estimate.reach for row in tournament.pairwise(study, EDGE).values() if row.verdict == EQUAL]
    notes = [say("ranking.equal", bound=at_most(100 * min(max(edges), 1)))] if edges else []
    return TextTable(say("ranking.pairs"), ["", *map(str, range(1, len(names) + 1))], rows, notes)
