"""Whether a run meets its targets, in words."""

import math

from ...experiment.goals.targets import CLOSE, MET, Focus, Target
from ...measure.wording import UNDEFINED, listed
from ...store.records import RunRecord, Study
from ..phrases.amounts import clause, range_phrase
from ..phrases.grammar import sentence
from .focuses import tightest

_TELLING_ROOM = 2  # with this much expected, another run is likely to decide
_MOST_TIMES = 100


def targets_on(study: Study, focus: Focus) -> list[Target]:
    """A target on every seat is one on each."""
    return [each for each in study.targets if each.focus in (focus, focus._replace(seat=None))]


def _games_to_tell(target: Target, run: RunRecord) -> str:
    room = abs(target.room(run.figures))
    if not run.games or room < _TELLING_ROOM / math.sqrt(_MOST_TIMES):
        return "Play more games, though so near the bound it may take very many."
    games = math.ceil(run.games * max((_TELLING_ROOM / room) ** 2, 4))
    step = 10 ** (len(str(games)) - 1)
    return f"Play more games: if this estimate holds, about {-(-games // step) * step:,} would tell."


def _verdict_on(study: Study, target: Target, run: RunRecord) -> str:
    """It agrees with `Study.verdict`: where a search was stricter, the tightest target is too close to call."""
    verdict = target.verdict(run.figures, study.stretch if run.met is None else 1)
    is_tightest = target == min(study.targets, key=lambda each: each.room(run.figures))
    return CLOSE if verdict == MET and run.met is False and is_tightest else verdict


def unmet(study: Study, run: RunRecord) -> list[Target]:
    """The farthest miss comes first."""
    found = (target for target in study.targets if _verdict_on(study, target, run) != MET)
    return sorted(found, key=lambda target: -target.shortfall(run.figures))


def target_clause(study: Study, target: Target, run: RunRecord) -> str:
    """As in "a game takes 49 minutes, against a target of at most 30"."""
    found = listed(clause(study, focus, run) for focus in tightest(run, target, run.players))
    is_partial = target.has_too_many_unfinished(run.figures) and not target.is_undefined(run.figures)
    too_many = " with nearly all games finishing" if is_partial else ""
    return f"{found}, against a target of {range_phrase(study, target, unit=False)}{too_many}"


def target_finding(study: Study, target: Target, run: RunRecord, advises: bool = True, where: str = "") -> str:
    verdict = _verdict_on(study, target, run)
    advice = f" {_games_to_tell(target, run)}" if verdict == CLOSE and advises else ""
    opening = "not met" if verdict == UNDEFINED else verdict
    return sentence(f"{opening}{where}: {target_clause(study, target, run)}") + advice
