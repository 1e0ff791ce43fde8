"""The page on a change of rules: the verdict, the rule as it would be printed, the scorecard and one picture."""

from functools import partial
from string import ascii_uppercase

from ...analysis.findings.rule_changes import Pair, is_printed, keys_kept
from ...analysis.findings.settings import seats_in
from ...analysis.scorecard.cases import Case, Column, Scorecard
from ...analysis.scorecard.entries import LESS, MORE, SAME, UNKNOWN, Entry
from ...base.containers import distinct
from ...experiment.goals.choosing import is_circumstance
from ...measure.metrics import ON_TIME, TIME_UNITS
from ...measure.statistics import exact
from ...measure.wording import capital, display_scale, listed, with_unit
from ...plugins.policy import LEARNED
from ...store.records import RunRecord
from ...store.study import Study
from .. import assumptions, pictures
from ..amounts import amount, bounds_text, cell, label
from ..names import key_heading, phrase, table_title, value_name
from ..pictures import PRINTED, PROPOSED, Panel, Picture, Trace
from ..rulebook import Clause, RuleText, key_sentence, rule_text
from ..tables import own_cards_table
from ..text_table import TextTable, toned
from ..words import say, words
from . import plain, verdicts
from .page import Page

_LONGEST_HEADING = 28  # letters. Columns with longer names are lettered
_MOST_DOTS = 5000


def page(study: Study, subject: str = "change") -> Page:
    """The first page of a run, a sweep, a search, an edition or a comparison. With no change to judge, it is plain."""
    card = Scorecard(study)
    is_of_play = study.search and all(map(is_circumstance, study.columns))
    if not card.cases or is_of_play:
        return plain.page(study)

    runs, names = card.runs, _names(card)
    entries = [entry for column in card.columns for entry in column.entries]
    shown = distinct(entry.quantity for entry in entries)
    assumed = [assumptions.assumed_line(study, runs, shown, say("assumed.each")), say("assumed.marked")]
    assumed += [say(f"assumed.{word}") for word in (SAME, UNKNOWN) if any(each.change == word for each in entries)]
    if study.adapted and not card.overturn and study.adapted[0].specs != runs[0].specs:
        assumed.append(say("assumed.checked"))

    selector = listed(key_heading(study, key) for key in card.cases[0].setting)
    return Page(
        verdict=verdicts.on_change(card, subject),
        warnings=assumptions.warnings(study, runs, shown),
        rules=_rules(card, names, subject, selector),
        tables=[],
        assumed=" ".join(assumed),
        closer_look=study.all_runs[card.closer_look],
        picture=partial(_picture, card, names),
        cases={_case_label(study, case): _table(card, case, names) for case in card.cases},
        selector=capital(selector),
        first_case=_case_label(study, card.first_case),
        further=[own_cards_table(study)],
    )


def _case_label(study: Study, case: Case) -> str:
    return ", ".join(value_name(study, *each) for each in case.setting.items())


def base_name(study: Study, base: RunRecord | None) -> str:
    """What the first column is called."""
    return say("sides.printed" if not base or is_printed(study, base) else "sides.base")


def _names(card: Scorecard) -> dict[Column, str]:
    """What each column is called."""
    study = card.study
    if not card.has_options:
        return {lead: say(f"sides.{_role(study, lead)}") for lead in card.leads}
    names = {column: phrase(study, column.choice).strip("“”") for column in card.columns}
    if max(map(len, names.values())) > _LONGEST_HEADING:
        letters = dict(zip(distinct(filter(None, names.values())), ascii_uppercase, strict=False))
        names = {column: letters.get(name, name) for column, name in names.items()}
    return {column: name or say("sides.kept") for column, name in names.items()}


def _role(study: Study, lead: Column) -> str:
    if study.recommendations and not lead.proposal.is_recommended:
        return "nearest"
    return "kept" if lead.proposal.run == lead.proposal.base else "proposed"


def _rules(card: Scorecard, names: dict[Column, str], subject: str, selector: str) -> list[RuleText]:
    """Those of the leading proposals, then those of any other columns, and last what both sides have."""
    study = card.study
    is_picked = any(lead.proposal.is_recommended for lead in card.leads)
    lead_name = names[card.first_case.lead]
    heading = say("rulebook.option", name=lead_name) if card.has_options else say("rulebook.judged")
    if is_picked or subject == "edition":
        heading = say("rulebook.proposed" if lead_name[1:] else "rulebook.proposed_option", name=lead_name)
    elif study.recommendations:
        heading = say("rulebook.nearest")

    leads, bases = {}, {}
    others: dict[str, Pair] = {}
    for case in card.cases:
        name = _case_label(study, case)
        is_miss = is_picked and not case.lead.proposal.is_recommended
        leads[say("rulebook.misses", case=name) if is_miss else name] = Pair(case.lead.run, case.base)
        if case.base:
            bases[name] = Pair(case.base)
        others |= {names[each]: Pair(each.run, case.base) for each in case.columns if each is not case.lead}

    answer = rule_text(study, heading, leads, selector)
    answer.is_the_answer = is_picked or not study.recommendations
    if card.leads[0].proposal.has_other_code and not answer.clauses:
        answer.clauses.append(Clause(say("rulebook.other_code")))
    elif is_picked and not answer.clauses:  # the rules are kept, so say what they are
        answer.clauses = [Clause(key_sentence(study, each)) for each in keys_kept(study, card.first_case.lead.run)]

    found = [answer]
    for name, pair in others.items():
        text = " ".join(clause.text for clause in rule_text(study, name, {"": pair}).clauses)
        if text:
            found.append(
                RuleText(say("rulebook.also_tried" if is_picked else "rulebook.also", name=name), [Clause(text)])
            )
    return [*found, rule_text(study, say("rulebook.both"), bases, selector)] if bases else found


def _figure(study: Study, run: RunRecord | None, entry: Entry) -> str:
    """Rounding never hides a change that players would notice."""
    if not run or not run.has(entry.quantity.metric.name):
        return say("amounts.missing")
    if entry.quantity.key == "seat_gap" and run.unfinished < 1:
        seats = seats_in(study, run)
        return say("amounts.gap", best=amount(seats.best), worst=amount(seats.worst))
    return cell(study, run, entry.quantity, [entry.halfway])


def _check(run: RunRecord, entry: Entry) -> str:
    """The mark for a figure that clearly meets or misses its target."""
    mark = entry.target and words("tables.checks").get(
        entry.target._replace(quantity=entry.quantity).verdict(run.figures)
    )
    return f" {mark}" if mark else ""


def _word(entry: Entry) -> str:
    name = entry.change
    if entry.quantity.metric.unit in TIME_UNITS:
        name = {MORE: "longer", LESS: "shorter"}.get(name, name)
    return toned(say(f"change.{name}"), entry.change)


def _table(card: Scorecard, case: Case, names: dict[Column, str]) -> TextTable:
    """One proposal has its word in the last column. Several each have theirs beside the figure."""
    study, columns = card.study, case.changed_columns
    has_targets = any(entry.target for entry in case.lead.entries)
    base = base_name(study, case.base)
    is_kept = case.lead not in columns and case.lead.proposal.is_recommended
    header = ["", toned(say("sides.recommended", name=base), "kept") if is_kept else toned(base, PRINTED)]
    is_picked = case.lead.proposal.is_recommended
    tones = {each: "rejected" if is_picked and each is not case.lead else PROPOSED for each in columns}
    for column in columns:
        is_starred = case.columns[1:] and column.proposal.is_recommended
        header += [
            toned(say("sides.recommended", name=names[column]) if is_starred else names[column], tones[column]),
            "",
        ]
    target_place = len(header) if columns[1:] else 3
    header[target_place:target_place] = [say("sides.target")] * has_targets

    rows = []
    for entries in zip(*(column.entries for column in columns), strict=True):
        first = entries[0]
        name = say("scorecard.seats") if first.quantity.key == "seat_gap" else label(study, first.quantity)
        row = [name, _figure(study, case.base, first)]
        if is_kept:
            row[1] = toned(row[1] + _check(case.lead.run, first), "kept")
        for column, entry in zip(columns, entries, strict=True):
            row += [toned(_figure(study, column.run, entry) + _check(column.run, entry), tones[column]), _word(entry)]
        row[target_place:target_place] = [
            toned(bounds_text(first.target) if first.target else "", "target")
        ] * has_targets
        rows.append(row)

    notes = []
    if case.columns[1:] and case.lead.proposal.is_recommended:
        notes.append(say("scorecard.shortlist" if study.aim.is_trade_off else "scorecard.starred"))
    if study.search and study.search.is_explored:
        notes.append(say("scorecard.explored", tried=f"{study.search.tried:,}", settings=f"{study.search.settings:,}"))
    if card.overturn:
        notes.append(say("scorecard.adapted"))
    return TextTable(table_title(study, case.lead.run, case.setting), header, rows, notes)


def _picture(card: Scorecard, names: dict[Column, str]) -> Picture | None:
    study, case = card.study, card.first_case
    if study.tried and study.aim.is_trade_off and not card.cases[1:]:
        return _trade_off(study, case, names)

    quantity, base = card.subject, base_name(study, case.base)
    if len(card.columns) == 1 and case.base and quantity.key.startswith(("minutes", "length", ON_TIME)):
        found = pictures.lengths_picture(study, {base: case.base, names[case.lead]: case.lead.run})
        if found:
            return found

    if card.cases[1:]:
        places = [phrase(study, each.setting) for each in card.cases]
        traces = [
            Trace(
                base,
                places,
                [each.base.estimate(quantity) if each.base else exact(None) for each in card.cases],
                PRINTED,
            ),
            Trace(say("sides.proposed"), places, [lead.run.estimate(quantity) for lead in card.leads], PROPOSED),
        ]
    else:
        traces = [Trace("", [base], [case.base.estimate(quantity)], PRINTED)] if case.base else []
        estimates = [each.run.estimate(quantity) for each in case.changed_columns]
        traces.append(Trace("", [names[each] for each in case.changed_columns], estimates, PROPOSED))
    bands = distinct(pictures.target_band(study, lead.run, quantity) for lead in card.leads)
    panel = Panel("bars", traces, "", "", quantity.metric.unit, None if bands[1:] else bands[0])
    return Picture(quantity.key.replace(".", "_"), label(study, quantity), [panel])


def _trade_off(study: Study, case: Case, names: dict[Column, str]) -> Picture:
    """Every setting that was tried, by the first two objectives."""
    assert study.tried
    across, up = (objective.quantity for objective in study.aim.objectives[:2])
    scale = display_scale(across.metric.unit)

    def dot(name: str, run: RunRecord, tone: str) -> Trace:
        return Trace(name, [scale * (run.estimate(across).value or 0)], [run.estimate(up)], tone)

    rows = [dict(zip(study.tried.columns, row, strict=True)) for row in study.tried.rows[:_MOST_DOTS]]
    rows = [row for row in rows if None not in (row.get(across.key), row.get(up.key))]
    traces = [
        Trace(
            say("pictures.others_unadapted" if LEARNED in study.main.lineup[0].name else "pictures.others"),
            [scale * row[across.key] for row in rows],
            [exact(row[up.key]) for row in rows],
        )
    ]
    traces += [dot(base_name(study, base), base, PRINTED) for base in filter(None, [case.base])]
    traces += [dot(names[column], column.run, PROPOSED) for column in case.columns]
    unit = "in 100" if scale > 1 else across.metric.unit
    panel = Panel("dots", traces, with_unit(across.label, unit), up.label, up.metric.unit)
    return Picture("tried", say("pictures.tried"), [panel])
