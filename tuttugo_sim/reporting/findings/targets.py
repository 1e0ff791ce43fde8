"""What the targets ask for, and whether a run meets them, in words."""

import math

from ...experiment.goals.targets import CLOSE, MET, Target
from ...measure.wording import UNDEFINED, listed
from ...store.records import RunRecord, Study
from ..phrases.grammar import sentence, spelt
from ..phrases.quantities import MEAN_TIMES, StudyQuantity
from .subjects import tightest

_TELLING_ROOM = 2  # with this much expected, another run is likely to decide
_LEAST_ROOM = 0.2  # with less, it would take over a hundred times the games


def targets_on(quantity: StudyQuantity) -> list[Target]:
    """The targets that bound a figure. One on every seat is one on each."""
    bounded = quantity.bare, quantity.for_seat(None).bare
    return [target for target in quantity.study.targets if target.quantity in bounded]


def wanted_clause(study: Study, target: Target) -> str:
    """As in "a game takes 3 to 15 minutes on average"."""
    quantity = StudyQuantity.of(study, target.quantity)
    mean = " on average" if quantity.name in MEAN_TIMES else ""
    return f"{quantity.says} {quantity.in_unit(target.bounds)}{mean}"


def goal_clause(study: Study) -> str:
    """What holds where every target is met."""
    if len(study.targets) > 2:
        return f"all {spelt(len(study.targets))} targets are met"
    return listed(wanted_clause(study, target) for target in study.targets)


def _games_to_tell(target: Target, run: RunRecord) -> str:
    room = abs(target.room(run.figures))
    if not run.games or room < _LEAST_ROOM:
        return "Play more games, though so near the bound it may take very many."
    games = math.ceil(run.games * max((_TELLING_ROOM / room) ** 2, 4))
    step = 10 ** (len(str(games)) - 1)
    return f"Play more games: if this estimate holds, about {math.ceil(games / step) * step:,} would tell."


def _verdict_on(study: Study, target: Target, run: RunRecord) -> str:
    """It agrees with `Study.verdict`: where a search was stricter, the tightest target is too close to call."""
    verdict = target.verdict(run.figures, study.stretch if run.met is None else 1)
    is_tightest = target == min(study.targets, key=lambda each: each.room(run.figures))
    return CLOSE if verdict == MET and run.met is False and is_tightest else verdict


def unmet(study: Study, run: RunRecord) -> list[Target]:
    """The targets that a run does not meet, the farthest miss first."""
    found = (target for target in study.targets if _verdict_on(study, target, run) != MET)
    return sorted(found, key=lambda target: -target.shortfall(run.figures))


def target_clause(study: Study, target: Target, run: RunRecord) -> str:
    """As in "a game takes 49 minutes, against a target of at most 30"."""
    shown = tightest(study, run, target, run.players)
    text = f"{listed(each.clause(run) for each in shown)}, against a target of {target.bounds}"
    if target.has_too_many_unfinished(run.figures) and not target.is_undefined(run.figures):
        text += " with nearly all games finishing"
    return text


def _verdict_clause(study: Study, target: Target, run: RunRecord, where: str) -> str:
    verdict = _verdict_on(study, target, run)
    return f"{'not met' if verdict == UNDEFINED else verdict}{where}: {target_clause(study, target, run)}"


def on_targets(study: Study, run: RunRecord, where: str = "") -> str:
    """How a run stands to the targets, in one clause: its farthest miss, or else that it meets them."""
    missed = unmet(study, run)
    if missed or len(study.targets) == len(study.runs) == 1:
        return _verdict_clause(study, (missed or study.targets)[0], run, where)
    return f"met: {goal_clause(study)}"


def target_finding(study: Study, target: Target, run: RunRecord, where: str = "") -> str:
    """How a run stands to one target. If that is too close to call, it says how many games would tell."""
    text = sentence(_verdict_clause(study, target, run, where))
    return f"{text} {_games_to_tell(target, run)}" if _verdict_on(study, target, run) == CLOSE else text
