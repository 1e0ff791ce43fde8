"""Does a key change what players should do, or only the scores? Two variants ask it, of which one does not adapt."""

from ....experiment.sweep.keys import VARIANT
from ....measure.wording import listed
from ....store.records import RunRecord
from ...findings.base_rules import base_name, plays_alike, what_differs
from ...findings.caveats import caveat
from ...findings.changes import (
    Change,
    as_after,
    as_before,
    change_in,
    every_change,
    instead,
    largest,
    no_change,
    price_of,
)
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import metric_column
from ...phrases.grammar import doing, sentences, the
from ...phrases.keys import key_words, setting_phrase
from ...phrases.policies import has_solved_policy, lineup_name
from ...tables.exhibits import along_key
from ...tables.text_table import TextTable
from ..page import Page
from .further import further

_Pair = tuple[RunRecord, RunRecord]  # frozen, and adapting


def pairs_in(grid: SweepGrid) -> list[_Pair]:
    """The runs that differ only in whether the players adapt. There are none if the sweep asks something else."""
    variants, usual = grid.study.experiment.get("variants", {}), grid.study.experiment.get("adapt", True)
    adapts = [each.get("adapt", usual) for each in variants.values()]
    if sorted(adapts) != [False, True] or len(grid.keys) != 2:
        return []
    pairs = [(first, second) if adapts[1] else (second, first) for first, second in grid.lines_along(VARIANT)]
    return pairs if all(plays_alike(*pair) for pair in pairs) else []


def _exhibit(grid: SweepGrid, pairs: list[_Pair], shown: list[Change]) -> TextTable:
    study, key = grid.study, grid.keys[1]
    columns = []
    for change in shown:
        heading, *texts = metric_column(study, change.focus, [run for pair in pairs for run in pair])
        columns += [[f"{heading}, adapting", *texts[1::2]], [f"{heading}, not adapting", *texts[::2]]]
    note = f"Players who do not adapt play as they would under {base_name(study)}."
    runs = [adapting for _, adapting in pairs]
    return along_key(grid, key, runs, "Players who adapt, and players who do not", columns, note)


def page(grid: SweepGrid, pairs: list[_Pair]) -> Page:
    study, key, shown = grid.study, grid.keys[1], grid.focuses
    # Under the base rules the two are the same players.
    base = grid.base_among(key, (adapting for _, adapting in pairs))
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
        adapting, frozen = as_after(study, first), as_before(study, first)
        also = "".join(f", and {as_after(study, each)} against {as_before(study, each)}" for each in rest)
        verdict = [
            f"{subject} decisions, not only scores",
            f"with {where}, {adapting} for players who adapt, against {frozen} for those who do not{also}",
        ]
        if base:
            moved = change_in(study, top.focus, base, top.after)
            against = what_differs(study, base, top.after)
            against = f"with {against}, {instead(study, moved)}" if moved and moved.is_real else against
            price = price_of(study, [("", every_change(study, base, top.after))], [each.focus for each in told])
    return Page(
        sentences(verdict),
        _exhibit(grid, pairs, told),
        base=base_name(study),
        against=against,
        price=price,
        caveat=caveat(study, study.runs, [each.focus for each in told]),
        effects=further(grid, [(VARIANT, each.focus) for each in told]),
    )
