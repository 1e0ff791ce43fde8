"""How does this game play? Simulated or solved."""

from ...base.containers import distinct
from ...base.rules import PLAYERS
from ...measure.metrics import ON_TIME
from ...measure.wording import listed
from ...store.records import Study
from ..findings.base_rules import departures, house_rule_phrase, rule_changes
from ..findings.caveats import caveat
from ..findings.subjects import aimed_at, asked_for
from ..findings.targets import on_targets, target_finding
from ..phrases.grammar import sentence, sentences
from ..phrases.keys import value_phrase
from ..phrases.policies import lineup_name
from ..phrases.quantities import FAIRNESS, MEAN_TIMES, TIME, StudyQuantity
from ..tables.exhibits import side_by_side
from ..tables.runs import brief_table, card_table
from . import own_cards
from .fairness import fairness
from .page import Page


def _telling(study: Study, *names: str) -> list[StudyQuantity]:
    """Those of the metrics whose figures say something."""
    recorded = (StudyQuantity(study, name) for name in names if study.main.figures.get(name).value is not None)
    return [each for each in recorded if each.is_telling(study.main)]


def _length_clause(study: Study) -> str:
    run, times = study.main, _telling(study, *MEAN_TIMES)
    if not times:
        return ""
    also = f", or {times[1].amount(run)}" if times[1:] and not run.unfinished else ""
    return f"with {value_phrase(study, PLAYERS, run.players)} {times[0].clause(run)}{also}"


def _solved(study: Study) -> list[str]:
    """Where the solver gives no length, its other figures are the point."""
    run, solver = study.main, study.game.solver
    assert solver
    names = [*study.game.headline, *(metric.name for metric in solver.metrics[:1])]
    clauses = [StudyQuantity(study, name, seat).clause(run) for name, seat, *_ in run.figures if name in names]
    if _telling(study, "seat_gap"):
        clauses.insert(0, fairness(study, run))
    return [f"with {lineup_name(study, run.lineup)}, {clauses[0]}", *clauses[1:]]


def _facts(study: Study, asked: list[StudyQuantity], length: str) -> list[str]:
    """What there is to say. The first figure that was asked for leads."""
    run = study.main
    if not (run.games or length):
        return _solved(study)
    others = _telling(study, "minutes_p90", "length_p90")[:1]
    if run.unfinished:
        others += _telling(study, "unfinished")
    others += _telling(study, "lead_changes", "comeback_rate", *study.game.headline[:2])
    clauses = [each.clause(run) for each in asked + others]
    place = min(len(asked), 1)
    clauses[place:place] = [length, fairness(study, run)]
    return clauses


def page(study: Study) -> Page:
    """The first page of a study that has one run."""
    run, aims, length = study.main, aimed_at(study), _length_clause(study)
    wanted = distinct(asked_for(study) + _telling(study, *study.own_names, ON_TIME))
    # The time and the seats are always told.
    asked = [
        each for each in wanted if not (each.name in MEAN_TIMES or each.family == FAIRNESS or each.is_ruled_out(run))
    ]
    told = sentences(_facts(study, asked, length))
    verdict = told[:2]
    if study.targets:
        is_timed = any(each.family == TIME for each in aims)
        news = [each for each in told if not (is_timed and each == sentence(length))]
        verdict = [sentence(on_targets(study, run)), *news[:1]]
    judged = [target_finding(study, target, run) for target in study.targets]
    changes = rule_changes(study, study.game.rules(), departures(study, study.rules_of(run)))
    found = Page(
        verdict,
        brief_table(study),
        against=listed([*changes, *map(house_rule_phrase, run.house_rules)], 4),
        caveat=caveat(study, [run], (aims or _telling(study, "minutes")) + asked),
        more=judged + told,
    )
    if study.targets:
        found.exhibit = side_by_side(study, {"these rules": run}, aims, "Against the targets")
    elif study.own_cards:
        own_cards.take_over(study, found)
    elif study.card and not run.games:
        found.exhibit = card_table(study.card)
    elif asked:
        rows = asked + _telling(study, *MEAN_TIMES, "seat_gap")
        found.exhibit = side_by_side(study, {"these rules": run}, rows, "What it gives")
    else:
        found.figure = "win_rate"
    return found
