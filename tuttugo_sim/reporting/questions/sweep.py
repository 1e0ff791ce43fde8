"""The shape of a sweep says which question it asks."""

from dataclasses import replace

from ...store.records import Study
from ..changes import FAIRNESS, family
from ..lattice import Lattice
from ..page import Page
from ..phrases.keys import PLAYERS
from . import best_play, decisions, fairness, fit, key_changes, one_run
from .further import further


def page(study: Study) -> Page:
    if len(study.runs) == 1:
        return one_run.page(study)
    lattice = Lattice(study)
    if study.targets:
        return fit.page(lattice)
    if all(run.figures.get("unfinished").value == 1 for run in study.runs):
        return replace(
            key_changes.page(lattice),
            verdict=["No game finished with any setting, so what they change is undefined."],
            price="",
        )
    if pairs := decisions.pairs_in(lattice):
        return decisions.page(lattice, pairs)
    if focus := best_play.seat_on_trial(lattice):
        return best_play.page(lattice, focus)
    if lattice.keys == [PLAYERS] and study.show and family(first := study.show[0]) == FAIRNESS:
        return replace(
            fairness.by_table_size(lattice, first.seat),
            more=further(lattice, [(PLAYERS, first.one_seat())]),
        )
    return key_changes.page(lattice)
