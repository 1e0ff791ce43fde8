"""Whether a run meets its targets, in words."""

import math

from ..experiment.targets import CLOSE, MET, Focus, Target, overall
from ..measure.metrics import SHARE
from ..measure.statistics import ONE_SIDED_RISK, stretch_for
from ..measure.wording import UNDEFINED, capital, estimate_text, listed
from ..play.runs import why_undefined
from ..store.records import RunRecord, Study

_TELLING_ROOM = 2  # with this much expected, another run is likely to decide
_MOST_TIMES = 100


def stretch_over(study: Study) -> float:
    """Among many settings some are lucky, so all share the risk of one interval (Bonferroni)."""
    return stretch_for(ONE_SIDED_RISK / len(study.runs))


def verdict_of(study: Study, run: RunRecord) -> str:
    """On all the targets, for one of the study's settings."""
    verdict = overall(study.targets, list(run.figures), stretch_over(study) if run.met is None else 1)
    return CLOSE if verdict == MET and run.met is False else verdict


def undefined_text(run: RunRecord, focus: Focus) -> str:
    return f"{UNDEFINED}, as {why_undefined(run.figures, focus.metric.name, focus.seat)}"


def _games_to_tell(target: Target, run: RunRecord) -> str:
    room = abs(target.room(run.figures))
    if not run.games or room < _TELLING_ROOM / math.sqrt(_MOST_TIMES):
        return "Play more games, though so near the bound it may take very many."
    games = math.ceil(run.games * max((_TELLING_ROOM / room) ** 2, 4))
    step = 10 ** (len(str(games)) - 1)
    return f"Play more games: if this estimate holds, about {-(-games // step) * step:,} would tell."


def target_finding(study: Study, target: Target, run: RunRecord) -> str:
    if (verdict := target.verdict(run.figures)) == UNDEFINED:
        return f"Not met: {target.text}. It is {undefined_text(run, target.focus)}."
    is_tightest = target == min(study.targets, key=lambda each: each.room(run.figures))
    verdict = CLOSE if verdict == MET and run.met is False and is_tightest else verdict
    unit, found = target.focus.metric.unit, target.focus.among(run.figures)
    figures = listed((estimate_text(figure.estimate, unit) for figure in found), 12)
    if unfinished := target.left_out(run.figures):
        figures += f", but that leaves out the {estimate_text(unfinished.estimate, SHARE)} of games that never finished"
    advice = f" {_games_to_tell(target, run)}" if verdict == CLOSE else ""
    return f"{capital(verdict)}: {target.text}. It is {figures}.{advice}"


def target_findings(study: Study, run: RunRecord) -> list[str]:
    return [target_finding(study, target, run) for target in study.targets]
