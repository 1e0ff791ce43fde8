"""The scorecard's rows, and the word that says whether a player would notice a change in one."""

import math
from typing import NamedTuple

from ...base.aliases import Json
from ...base.containers import distinct
from ...experiment.goals.aim import CLOSEST, MAXIMISE
from ...experiment.goals.targets import Quantity, Target
from ...measure.metrics import ON_TIME, TIME_UNITS, least_size
from ...measure.statistics import Estimate
from ...store.records import RunRecord
from ...store.study import Study
from ..differences import RISK, independent

BETTER, WORSE, MORE, LESS, SAME, UNKNOWN = "better", "worse", "more", "less", "same", "unknown"
NOTICED = (BETTER, WORSE, MORE, LESS)

FIXED_ROWS = ("minutes", "minutes_p90", ON_TIME, "seat_gap", "longest_wait", "suspense", "late_upsets", "skill")
_LOWER_IS_BETTER = ("seat_gap", "longest_wait", "hopeless", "unfinished")
_HIGHER_IS_BETTER = (ON_TIME, "suspense", "late_upsets")
_RAREST = 0.01  # times a game. What neither side showed is the same if it must be rarer


class Entry(NamedTuple):
    """One figure under the base rules and under a proposal."""

    quantity: Quantity
    base: Estimate
    proposed: Estimate
    target: Target | None
    change: str

    @property
    def steps(self) -> float:
        """The rise from the base, counted in the least change that a player would notice."""
        before, after = self.base.value or 0, self.proposed.value or 0
        return (after - before) / (least_size(self.quantity.metric, before, after) or abs(after) or 1)

    @property
    def halfway(self) -> float | None:
        """The number between its two sides, if a player would notice the change."""
        return ((self.base.value or 0) + (self.proposed.value or 0)) / 2 if self.change in NOTICED else None

    def to_json(self) -> Json:
        return {
            "metric": self.quantity.metric.name,
            "seat": self.quantity.seat,
            "base": self.base._asdict(),
            "proposed": self.proposed._asdict(),
            "target": self.target and {"min": self.target.min, "max": self.target.max},
            "change": self.change,
        }


def rows_of(study: Study, *runs: RunRecord) -> list[Quantity]:
    """The fixed rows that the first of these runs has, and then the designer's."""
    run = runs[0]
    names = [name for name in FIXED_ROWS if run.has(name) and name not in study.own_names]
    if "minutes" not in names and run.has("length"):
        names.insert(0, "length")

    wanted = [Quantity(study.game.metric(name)) for name in names]
    wanted += [each.quantity for each in study.targets] + [each.quantity for each in study.aim.objectives]
    wanted += study.show
    wanted += [Quantity(study.game.metric(name)) for name in study.own_names if run.has(name)]
    if any(each.unfinished for each in runs):
        wanted.append(Quantity(study.game.metric("unfinished")))
    return distinct(each for quantity in wanted for each in quantity.by_seat(run.players))


def target_on(study: Study, run: RunRecord, quantity: Quantity) -> Target | None:
    """The bounds on a run's figure. Without any on the minutes, the time on the box stands in."""
    for covering in (quantity, quantity._replace(seat=None)):
        for target in study.targets_for(run):
            if target.quantity == covering and (target.min, target.max) != (None, None):
                return target
    box = run.rules.get("box_minutes")
    return Target(quantity, *box) if box and quantity.key == "minutes" else None


def entry(study: Study, quantity: Quantity, base: RunRecord | None, run: RunRecord, is_same: bool = False) -> Entry:
    """A figure's change from the base. `is_same` if both have the same rules and players."""
    before = base.estimate(quantity) if base else Estimate()
    found = Entry(quantity, before, run.estimate(quantity), target_on(study, run, quantity), UNKNOWN)
    if base is None or before.value is None or found.proposed.value is None:
        return found
    if is_same:
        return found._replace(change=SAME)

    change = _direction(found)
    if _is_hidden_by_unfinished(quantity, change, base, run):
        return found
    if change in (MORE, LESS):
        change = _judged(study, found) or change
    return found._replace(change=change)


def _direction(found: Entry) -> str:
    difference, chance_of_noise = independent(found.base, found.proposed)
    before, after = found.base.value or 0, found.proposed.value or 0
    least = least_size(found.quantity.metric, before, after)
    if chance_of_noise < RISK and abs(after - before) >= least:
        return MORE if after > before else LESS
    return SAME if difference.margin <= (least or _RAREST) else UNKNOWN


def _is_hidden_by_unfinished(quantity: Quantity, change: str, base: RunRecord, run: RunRecord) -> bool:
    """Unfinished games are the longest, so all that holds despite them is that their side takes longer."""
    skewed = quantity.is_skewed(base.figures), quantity.is_skewed(run.figures)
    if quantity.metric.unit in TIME_UNITS and skewed == (change == LESS, change == MORE):
        return False
    return any(skewed)


def _judged(study: Study, found: Entry) -> str:
    """Whether a change that shows is for the better or the worse. It is empty if nothing says."""
    for wanted in filter(None, [_wish(found.quantity), found.target, _aim_at(study, found)]):
        before, after = (wanted.excess(each.value or 0) for each in (found.base, found.proposed))
        if not math.isclose(before, after):
            return BETTER if after < before else WORSE
    return ""


def _wish(quantity: Quantity) -> Target | None:
    """What anyone would want of a figure, as a target that it can only approach."""
    if quantity.metric.own:
        return None
    if quantity.key in _LOWER_IS_BETTER:
        return Target(quantity, max=0)
    return Target(quantity, min=1) if quantity.key in _HIGHER_IS_BETTER else None


def _aim_at(study: Study, found: Entry) -> Target | None:
    """Likewise what a search's objective wants of it."""
    values = found.base.value or 0, found.proposed.value or 0
    for sense, quantity, goal in study.aim.objectives:
        if quantity == found.quantity:
            best = max(values) if sense == MAXIMISE else min(values)
            return Target(quantity, goal, goal) if sense == CLOSEST else Target(quantity, best, best)
    return None
