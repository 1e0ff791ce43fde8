"""Which of a result's settings the scorecard shows, where no search has picked them."""

from collections import defaultdict
from collections.abc import Sequence

from ..base.aliases import Json
from ..base.containers import evenly_spread, part_of
from ..experiment.goals.choosing import is_circumstance
from ..experiment.goals.targets import Quantity
from ..experiment.sweep.keys import VARIANT
from .records import Proposal, RunRecord

MOST_CASES = 12
_MOST_COLUMNS = 5
_MOST_PROPOSALS = 12  # in all cases together, beyond which each shows only its extremes


def varied_keys(runs: Sequence[RunRecord]) -> list[str]:
    """The keys that have more than one value among the runs."""
    return [key for key, value in runs[0].setting.items() if any(run.setting.get(key) != value for run in runs)]


def case_keys_of(runs: Sequence[RunRecord], experiment: Json) -> list[str]:
    """The varied keys that change no rule, such as the number of players."""
    variant_keys = [key for variant in experiment.get("variants", {}).values() for key in variant]
    changes_no_rule = all(map(is_circumstance, variant_keys))
    return [key for key in varied_keys(runs) if is_circumstance(key) or (key == VARIANT and changes_no_rule)]


def cases_to_show(runs: Sequence[RunRecord], case_keys: Sequence[str]) -> list[list[int]]:
    """The places of the runs in each of some cases. There are none if no rule is varied."""
    if len(case_keys) == len(varied_keys(runs)):
        return []
    by_case = defaultdict(list)
    for place, run in enumerate(runs):
        by_case[repr(part_of(run.setting, case_keys))].append(place)
    return evenly_spread(list(by_case.values()), MOST_CASES)


def are_few(settings: int, cases: int) -> bool:
    """Whether so many settings in each of so many cases can all be shown."""
    return settings <= _MOST_COLUMNS and settings * cases <= _MOST_PROPOSALS


def settings_to_show(runs: Sequence[RunRecord], places: list[int], lead: Quantity | None, cases: int) -> list[int]:
    """All of a few settings. Of many, those with the lowest and the highest `lead` figure, or else length."""
    if are_few(len(places), cases):
        return places
    key = (lead.metric.name, lead.one_seat().seat) if lead else ("length", None)
    values = {place: runs[place].figures.get(*key).value for place in places}
    ranked = sorted((value, place) for place, value in values.items() if value is not None)
    return sorted({ranked[0][1], ranked[-1][1]}) if ranked else places[:1]


def proposals_of_sides(runs: int, has_other_code: bool) -> list[Proposal]:
    """Those of a comparison, whose runs are sides A and B in turn."""
    places = evenly_spread(range(1, runs, 2), MOST_CASES)
    return [Proposal(place, place - 1, has_other_code=has_other_code) for place in places]
