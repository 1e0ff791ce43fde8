"""Each target, with its figure and interval."""

from ..experiment.targets import CLOSE, MET, Focus, Target
from ..measure.metrics import SHARE
from ..measure.wording import UNDEFINED, capital, estimate_text, listed
from ..play.runs import why_undefined
from ..store.records import RunRecord, Study
from .verdicts import games_to_tell


def undefined_text(run: RunRecord, focus: Focus) -> str:
    return f"{UNDEFINED}, as {why_undefined(run.figures, focus.metric.name, focus.seat)}"


def target_finding(study: Study, target: Target, run: RunRecord) -> str:
    if (verdict := target.verdict(run.figures)) == UNDEFINED:
        return f"Not met: {target.text}. It is {undefined_text(run, target.focus)}."
    is_tightest = target == min(study.targets, key=lambda each: each.room(run.figures))
    verdict = CLOSE if verdict == MET and run.met is False and is_tightest else verdict
    unit, found = target.focus.metric.unit, target.focus.among(run.figures)
    figures = listed((estimate_text(figure.estimate, unit) for figure in found), 12)
    if unfinished := target.left_out(run.figures):
        figures += f", but that leaves out the {estimate_text(unfinished.estimate, SHARE)} of games that never finished"
    advice = f" {games_to_tell(target, run)}" if verdict == CLOSE else ""
    return f"{capital(verdict)}: {target.text}. It is {figures}.{advice}"


def target_findings(study: Study, run: RunRecord) -> list[str]:
    return [target_finding(study, target, run) for target in study.targets]
