"""The pages that have no change of rules to judge: one run, or settings of who plays and how."""

from functools import partial

from ...analysis.differences import RISK, independent
from ...analysis.scorecard.entries import rows_of, target_on
from ...base.containers import distinct, part_of
from ...experiment.goals.targets import MET, Quantity
from ...measure.metrics import least_size
from ...measure.wording import capital, interval_text, listed, value_text
from ...store.proposals import varied_keys
from ...store.records import RunRecord
from ...store.study import Study
from .. import assumptions, pictures, tables
from ..amounts import amount, bounds_text, label, noun, spoken
from ..names import phrase
from ..rulebook import Pair, RuleText, rule_text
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
    return [rule_text(study, say("rulebook.in_play"), [Pair(study.main)])]


def _spoken(study: Study, run: RunRecord, quantity: Quantity) -> str:
    return spoken(tables.cell(study, run, quantity), quantity.metric.unit)


def _fairness(run: RunRecord) -> str:
    wins = [run.figures.get("win_rate", seat + 1) for seat in range(run.players)]
    gap = run.exact.get("seat_gap") if run.exact.get("seat_gap").value is not None else run.figures.get("seat_gap")
    if gap.value is None:
        return ""
    if gap.ends[0] > 0 and gap.value >= 0.01:
        if run.exact.get("win_rate", 1).value is not None:
            wins = [run.exact.get("win_rate", seat + 1) for seat in range(run.players)]
        best, worst = max(wins), min(wins)
        halfway = [((best.value or 0) + (worst.value or 0)) / 2]
        shares = {"best": amount(best, apart_from=halfway), "worst": amount(worst, apart_from=halfway)}
        return say("verdict.run.edge", seat=wins.index(best) + 1, **shares)
    return say("verdict.run.fair" if gap.ends[1] < 0.02 else "verdict.run.unsure")


def _of_one_run(study: Study) -> Page:
    run = study.main
    shown = rows_of(study, run)
    usual = ["win_rate", "length", "lead_changes", "comeback_rate", *study.game.headline]
    for metric, seat, *_ in run.figures:
        if metric in usual or run.is_exact:
            shown.append(Quantity(study.game.metric(metric), seat))
    shown = [each for each in distinct(shown) if not tables.is_ruled_out(study, run, each)]

    facts = [say("verdict.run.figure", noun=capital(noun(each)), amount=_spoken(study, run, each)) for each in shown]
    asked = [fact for each, fact in zip(shown, facts, strict=True) if each.metric.own or each in study.show]
    length = [say("verdict.run.length", players=run.players, amount=_spoken(study, run, each)) for each in shown[:1]]
    if not run.has("length"):
        length = facts[:1]
    verdict = list(filter(None, [*asked[:1], *length, _fairness(run)]))[:2]
    if run.unfinished == 1:
        verdict = [say("verdict.none_finished")]
    elif study.targets:
        verdict = verdicts.on_targets(study, [(run, {})], "run", verdict[0])

    further = [tables.own_cards_table(study)]
    if run.is_exact:
        further += [tables.curve_table(table, _CURVE_ROWS) for table in study.tables if table.name != "length"]
    elif study.job_of and not study.own_cards and study.game.own_cards(study.rules_of(run)):
        further += [tables.curve_table(table) for table in study.tables_of(run) if table.counts_events]
    first = [tables.card_table(study.card)] if study.card and run.is_exact else []
    return Page(
        verdict,
        assumptions.warnings(study, [run], shown),
        rules_in_play(study),
        [*first, _how_it_plays(study, run, shown)],
        assumptions.assumed_line(study, [run], shown),
        run,
        lambda: next(iter(pictures.of_run(study, run)), None),
        further=further,
    )


def _how_it_plays(study: Study, run: RunRecord, shown: list[Quantity]) -> TextTable:
    header = ["", say("tables.figure"), say("tables.exact" if run.is_exact else "tables.margin"), say("sides.target")]
    width = 4 if study.targets else 3
    rows = []
    for quantity in shown:
        estimate, target = run.estimate(quantity), target_on(study, run, quantity)
        precise = (value_text if run.is_exact else interval_text)(estimate, quantity.metric.unit)
        name = say("tables.gap") if quantity.key == "seat_gap" else label(study, quantity)
        rows.append([name, tables.cell(study, run, quantity), precise, bounds_text(target) if target else ""][:width])
    return TextTable(say("scorecard.case", setting=phrase(study, {"players": run.players})), header[:width], rows)


def _settings(study: Study, runs: list[RunRecord]) -> str:
    keys = varied_keys(study.runs) or study.columns
    return listed((phrase(study, part_of(run.setting, keys)) for run in runs), 4, "or")


def _extremes(study: Study, quantity: Quantity) -> list[str]:
    """Where a figure is highest and lowest, each with the settings that the games cannot tell from it."""
    runs = sorted(
        (run for run in study.runs if run.estimate(quantity).value is not None),
        key=lambda run: run.estimate(quantity)[0] or 0,
    )
    if not runs:
        return [say("verdict.none_finished")]

    def level_with(end: RunRecord) -> list[RunRecord]:
        known = end.estimate(quantity)
        least = least_size(quantity.metric, known.value or 0, 0) / 10
        changes = {run: independent(known, run.estimate(quantity)) for run in study.runs if run in runs}
        return [
            run
            for run, (change, noise) in changes.items()
            if noise * len(runs) > RISK or abs(change.value or 0) < least
        ]

    highest, lowest = level_with(runs[-1]), level_with(runs[0])
    amounts = [_spoken(study, run, quantity) for run in (runs[-1], runs[0])]
    if runs[0] in highest:
        return [say("verdict.settings.level", noun=noun(quantity), amount=amounts[0])]
    return [
        say(
            "verdict.settings.highest",
            noun=capital(noun(quantity)),
            settings=_settings(study, highest),
            amount=amounts[0],
        ),
        say("verdict.settings.lowest", settings=_settings(study, lowest), amount=amounts[1]),
    ]


def _of_settings(study: Study) -> Page:
    shown = tables.subjects(study)
    met = [run for run in study.runs if study.verdict(run) == MET]
    picked = [study.all_runs[each.run] for each in study.recommendations if each.met]
    missed = [(run, run.setting) for run in study.runs if run not in met]
    if study.recommendations and not picked:
        verdict = verdicts.nothing_found(study)
    elif study.search:
        figure = say("verdict.run.figure", noun=capital(noun(shown[0])), amount=_spoken(study, picked[0], shown[0]))
        verdict = [say("verdict.play_with", setting=_settings(study, picked) or say("sections.no_keys")), figure]
    elif study.targets and missed:
        verdict = [say("verdict.settings.met", settings=_settings(study, met)), verdicts.largest_miss(study, missed)]
    elif study.targets:
        verdict = [say("verdict.settings.met_everywhere")]
    else:
        verdict = _extremes(study, shown[0])
    return Page(
        verdict,
        assumptions.warnings(study, study.runs, shown),
        rules_in_play(study),
        [tables.settings_table(study).abridged(_ROWS_OF_A_PAGE)],
        assumptions.assumed_line(study, study.runs[:50], shown, say("assumed.a_setting")),
        study.main,
        partial(pictures.across_runs, study, shown[0]),
    )
