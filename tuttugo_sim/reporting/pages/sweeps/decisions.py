"""Does a key change what players should do, or only the scores? Two variants ask it, of which one does not adapt."""

from ....experiment.sweep.keys import VARIANT
from ....measure.wording import listed
from ....store.records import RunRecord, Study
from ...findings.base_rules import base_name, plays_alike, what_differs
from ...findings.caveats import caveat
from ...findings.changes import Change, change_in, every_change, instead, largest, no_change, price_of
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import amount, cells, clause, metric_heading
from ...phrases.grammar import doing, sentence, the
from ...phrases.keys import key_heading, key_words, setting_phrase
from ...phrases.policies import has_solved_policy, lineup_name
from ...tables.exhibits import footnotes, value_label
from ...tables.text_table import TextTable
from ..page import Page
from .further import further

Pair = tuple[RunRecord, RunRecord]  # frozen, and adapting


def pairs_in(grid: SweepGrid) -> list[Pair]:
    """Empty if the sweep asks something else."""
    variants, usual = grid.study.experiment.get("variants", {}), grid.study.experiment.get("adapt", True)
    adapts = [each.get("adapt", usual) for each in variants.values()]
    if sorted(adapts) != [False, True] or len(grid.keys) != 2:
        return []
    lines = [line if adapts[1] else line[::-1] for line in sorted(grid.lines_along(VARIANT))]
    pairs = [(grid.run(frozen), grid.run(adapting)) for frozen, adapting in lines]
    return pairs if all(plays_alike(*pair) for pair in pairs) else []


def _exhibit(grid: SweepGrid, pairs: list[Pair], shown: list[Change]) -> TextTable:
    study, key = grid.study, grid.keys[1]
    values, header = [adapting.setting[key] for _, adapting in pairs], [key_heading(study, key)]
    columns = [[value_label(grid, key, value) for value in values]]
    for focus in (each.focus for each in shown):
        texts = cells(study, focus, [run for pair in pairs for run in pair])
        header += [f"{metric_heading(study, focus)}, {how}" for how in ("adapting", "not adapting")]
        columns += [texts[1::2], texts[::2]]
    rows = list(map(list, zip(*columns, strict=True)))
    notes = (f"Players who do not adapt play as they would under {base_name(study)}.", *footnotes(study, rows))
    marked = tuple(place for place, value in enumerate(values) if grid.is_base(key, value))
    return TextTable("Players who adapt, and players who do not", header, rows, notes, marked=marked)


def _frozen(study: Study, change: Change) -> str:
    return amount(study, change.focus, change.before, change.after, unit=False)


def page(grid: SweepGrid, pairs: list[Pair]) -> Page:
    study, key, shown = grid.study, grid.keys[1], grid.focuses
    # Under the base rules the two are the same players.
    base = next((adapting for _, adapting in pairs if grid.is_base(key, adapting.setting[key])), None)
    apart = [pair for pair in pairs if pair[1] is not base]
    changes = [list(filter(None, (change_in(study, each, *pair, len(apart)) for pair in apart))) for each in shown]
    words, against, price = key_words(study, key), "", ""
    if not (top := next(filter(None, map(largest, changes)), None)):
        told = [each[0] for each in changes if each][:2]
        bounds = listed(no_change(study, each) for each in changes[:2] if each) or "no game finished to show it"
        verdict = [f"changing {the(words.noun)} has no clear effect on decisions", f"if players adapt to it, {bounds}"]
        if not has_solved_policy(study, [study.main]):
            play = lineup_name(study, study.main.lineup)
            verdict = [f"these games cannot show whether {the(words.noun)} changes decisions"]
            verdict.append(f"only a solved way of playing adapts to the rules, and {play} is not one")
    else:
        at_top = (each for group in changes for each in group if each.after is top.after and each.is_real)
        first, *rest = told = list(at_top)[:2]
        is_raised = base and grid.is_ordered(key) and top.after.setting[key] > base.setting[key]
        subject = doing(words.more, "change") if is_raised else f"changing {the(words.noun)} changes"
        where = setting_phrase(study, {key: top.after.setting[key]})
        adapting, frozen = clause(study, first.focus, top.after, top.before), _frozen(study, first)
        also = "".join(f", and {clause(study, c.focus, c.after, c.before)} against {_frozen(study, c)}" for c in rest)
        verdict = [
            f"{subject} decisions, not only scores",
            f"with {where}, {adapting} for players who adapt, against {frozen} for those who do not{also}",
        ]
        if base:
            moved = change_in(study, top.focus, base, top.after)
            against = what_differs(study, base, top.after)
            against = f"with {against}, {instead(study, moved)}" if moved and moved.is_real else against
            price = price_of(study, [("", every_change(study, base, top.after))], [each.focus for each in told])
    more = further(grid, [(VARIANT, each.focus) for each in told])
    exhibit, doubt = _exhibit(grid, pairs, told), caveat(study, study.runs, [each.focus for each in told])
    return Page(list(map(sentence, verdict)), exhibit, "", base_name(study), against, price, doubt, more)
