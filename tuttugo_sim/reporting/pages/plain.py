"""The pages that have no change of rules to judge: one run, or settings of who plays and how."""

from functools import partial

from ...analysis.findings.rule_changes import Pair
from ...analysis.findings.settings import extremes, seats_in, spread_in, subjects
from ...analysis.scorecard.entries import rows_of, target_on
from ...base.containers import distinct, part_of
from ...experiment.goals.targets import MET, Quantity
from ...measure.metrics import least_size
from ...measure.wording import capital, interval_text, value_text
from ...store.proposals import varied_keys
from ...store.records import RunRecord
from ...store.study import Study
from .. import assumptions, pictures, tables
from ..amounts import amount, bounds_text, cell, figure_in_words, label, noun, spoken
from ..names import several, table_title
from ..rulebook import RuleText, rule_text
from ..text_table import TextTable
from ..words import say
from . import verdicts
from .page import Page

_ROWS_OF_A_PAGE = 14
_CURVE_ROWS = 12


def page(study: Study) -> Page:
    """The page of one run, or of several."""
    return _of_settings(study) if study.runs[1:] or study.search else _of_one_run(study)


def rules_in_play(study: Study) -> list[RuleText]:
    """How the main run departs from the printed rules."""
    return [rule_text(study, say("rulebook.in_play"), {"": Pair(study.main)})]


def _fact(study: Study, run: RunRecord, quantity: Quantity) -> str:
    form = "length" if quantity.key in ("minutes", "length") else "figure"
    figure = figure_in_words(study, run, quantity)
    return say(f"verdict.run.{form}", players=run.players, noun=capital(noun(quantity)), amount=figure)


def _fairness(study: Study, run: RunRecord) -> str:
    seat, best, worst, has_edge = seats_in(study, run, prefer_exact=True)
    halfway = [((best.value or 0) + (worst.value or 0)) / 2]
    form = {True: "edge", False: "fair", None: "unsure"}[has_edge]
    return say(
        f"verdict.run.{form}", seat=seat, best=amount(best, apart_from=halfway), worst=amount(worst, apart_from=halfway)
    )


def _of_one_run(study: Study) -> Page:
    run = study.main
    usual = ["win_rate", "length", "lead_changes", "comeback_rate", *study.game.headline]
    others = [
        Quantity(study.game.metric(each.metric), each.seat)
        for each in run.figures
        if each.metric in usual or run.is_exact
    ]
    shown = [each for each in distinct(rows_of(study, run) + others) if not study.is_ruled_out(run, each)]

    asked = [each for each in shown if each.metric.own or each in study.show]
    verdict = [_fact(study, run, each) for each in distinct(asked[:1] + shown[:1])]
    if run.has("seat_gap"):
        verdict.append(_fairness(study, run))
    if run.unfinished == 1:
        verdict = [say("verdict.none_finished")]
    elif study.targets:
        verdict = verdicts.on_targets(study, [(run, {})], "run", verdict[0])

    first, further = [_how_it_plays(study, run, shown)], [tables.own_cards_table(study)]
    if run.is_exact:
        first += map(tables.card_table, filter(None, [study.card]))
        further += [tables.curve_table(table, _CURVE_ROWS) for table in study.tables if table.name != "length"]
    elif study.job_of and not study.own_cards and study.game.own_cards(study.rules_of(run)):
        further += [tables.curve_table(table) for table in study.tables_of(run) if table.counts_events]
    return Page(
        verdict=verdict[:2],
        warnings=assumptions.warnings(study, [run], shown),
        rules=rules_in_play(study),
        tables=first,
        assumed=assumptions.assumed_line(study, [run], shown),
        closer_look=run,
        picture=lambda: next(iter(pictures.of_run(study, run)), None),
        further=further,
    )


def _how_it_plays(study: Study, run: RunRecord, shown: list[Quantity]) -> TextTable:
    precise, heading = (value_text, "tables.exact") if run.is_exact else (interval_text, "tables.margin")
    rows = [["", say("tables.figure"), say(heading), say("sides.target")]]
    for quantity in shown:
        target = target_on(study, run, quantity)
        figures = cell(study, run, quantity), precise(run.estimate(quantity), quantity.metric.unit)
        rows.append([label(study, quantity), *figures, bounds_text(target) if target else ""])
    header, *rows = (row[: 4 if study.targets else 3] for row in rows)
    return TextTable(table_title(study, run, {}), header, rows)


def _settings(study: Study, runs: list[RunRecord]) -> str:
    keys = varied_keys(study.runs) or study.columns
    some, among = ([part_of(run.setting, keys) for run in each] for each in (runs, distinct([*study.runs, *runs])))
    return several(study, some, among) if keys else say("sections.no_keys")


def _on_extremes(study: Study, quantity: Quantity) -> list[str]:
    ends = extremes(study, quantity)
    if not ends:
        return [say("verdict.none_finished")]
    highest, lowest = ends
    spread = spread_in(study, quantity)
    is_slight = spread < least_size(quantity.metric, highest.run.estimate(quantity).value or 0, 0)
    forms = {"highest": highest, "slight" if is_slight else "lowest": lowest}
    sentences = []
    for form, (run, level) in ({"level": highest} if lowest.run in highest.level else forms).items():
        figure = spoken(cell(study, run, quantity, spread=spread / 2), quantity.metric.unit)
        text = say(f"verdict.settings.{form}", noun=noun(quantity), settings=_settings(study, level), amount=figure)
        sentences.append(capital(text))
    return sentences


def _of_settings(study: Study) -> Page:
    shown = subjects(study)
    met = [run for run in study.runs if study.verdict(run) == MET]
    picked = [study.all_runs[each.run] for each in study.recommendations if each.met]
    missed = [(run, run.setting) for run in study.runs if study.verdict(run) != MET]
    if study.recommendations and not picked:
        verdict = verdicts.nothing_found(study)
    elif study.search:
        advice = say("verdict.play_with", setting=_settings(study, picked))
        verdict = [advice, _fact(study, picked[0], shown[0])]
    elif missed:
        verdict = [say("verdict.settings.met", settings=_settings(study, met)), verdicts.on_miss(study, missed)]
    elif study.targets:
        verdict = [say("verdict.settings.met_everywhere")]
    else:
        verdict = _on_extremes(study, shown[0])
    return Page(
        verdict=verdict,
        warnings=assumptions.warnings(study, study.runs, shown),
        rules=rules_in_play(study),
        tables=[tables.settings_table(study, _ROWS_OF_A_PAGE)],
        assumed=assumptions.assumed_line(study, study.runs[:50], shown, say("assumed.a_setting")),
        closer_look=study.main,
        picture=partial(pictures.across_runs, study, shown[0]),
    )
