"""Does a key change what players should do, or only the scores? Two variants ask it, of which one does not adapt."""

from ....experiment.sweep.keys import VARIANT
from ....measure.wording import listed
from ....store.records import RunRecord
from ...findings.base_rules import base_name, plays_alike, what_differs
from ...findings.caveats import caveat
from ...findings.changes import change_in, every_change, largest, no_change, price_of, real_change
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import sentences
from ...phrases.keys import key_noun
from ...phrases.policies import has_solved_policy, lineup_name
from ...tables.exhibits import along_key
from ..page import Page


def _frozen_twins(grid: SweepGrid) -> dict[RunRecord, RunRecord]:
    """For each run whose players adapt, the one whose players do not. It is empty if they differ in more than that."""
    experiment = grid.study.experiment
    adapts = [each.get("adapt", experiment.get("adapt", True)) for each in experiment.get("variants", {}).values()]
    if sorted(adapts) != [False, True] or len(grid.keys) != 2:
        return {}
    twins = {line[adapts.index(True)]: line[adapts.index(False)] for line in grid.lines_along(VARIANT)}
    return twins if all(map(plays_alike, twins, twins.values())) else {}


def page(grid: SweepGrid) -> Page | None:
    """The page on what adapting to a key changes. None if the sweep asks something else."""
    twins = _frozen_twins(grid)
    if not twins:
        return None
    study, key = grid.study, grid.keys[1]
    noun = key_noun(study, key)
    base = grid.base_among(key, twins)  # under the base rules the two are the same players
    apart = [run for run in twins if run is not base]
    by_figure = []
    for quantity in grid.subjects:
        by_figure.append(list(filter(None, (change_in(quantity, twins[run], run, len(apart)) for run in apart))))
    top = next(filter(None, map(largest, by_figure)), None)

    if top:
        at_top = (each for changes in by_figure for each in changes if each.after is top.after and each.is_real)
        told = list(at_top)[:2]
        proofs = (f"{each.clause} for players who adapt, against {each.was} for those who do not" for each in told)
        verdict = [
            f"changing {noun} changes decisions, not only scores",
            f"with {grid.values_phrase(key, [top.after])}, {'; '.join(proofs)}",
        ]
    else:
        told = [changes[0] for changes in by_figure if changes][:2]
        if has_solved_policy(study, [study.main]):
            bounds = listed(map(no_change, filter(None, by_figure[:2]))) or "no game finished to show it"
            verdict = [f"changing {noun} has no clear effect on decisions", f"if players adapt to it, {bounds}"]
        else:
            play = lineup_name(study, study.main.lineup)
            verdict = [
                f"these games cannot show whether {noun} changes decisions",
                f"only a solved way of playing adapts to the rules, and {play} is not one",
            ]
    shown = [each.quantity for each in told]

    columns = []
    for quantity in shown:
        heading, *texts = quantity.column([run for pair in twins.items() for run in pair])
        columns += [[f"{heading}, adapting", *texts[::2]], [f"{heading}, not adapting", *texts[1::2]]]
    note = f"Players who do not adapt play as they would under {base_name(study)}."
    table = along_key(grid, key, list(twins), "Players who adapt, and players who do not", columns, note)
    found = Page(sentences(verdict), table, base=base_name(study), caveat=caveat(study, study.runs, shown))
    if top and base:
        found.against = what_differs(study, base, top.after)
        moved = real_change(top.quantity, base, top.after)
        if moved:
            found.against += f"; then {moved.instead}"
        found.price = price_of([("", every_change(study, base, top.after))], shown)
    return found
