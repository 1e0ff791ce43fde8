"""The designer's own summary, with its figures filled in."""

import re

from ..analysis.quotes import quoted_row, quoted_run
from ..experiment.references import Reference, pieces_of
from ..measure.metrics import SHARE
from ..measure.wording import UNDEFINED
from ..store.records import Study
from .phrases.amounts import figure_and_doubt, left_out_phrase, metric_words, undefined_phrase


def _written_unit(unit: str, following: str) -> str:
    """What the designer has written after the reference, if it is the unit."""
    stem = re.escape(unit.split(" ")[0].removesuffix("(s)")[:3])
    found = re.match(rf"[*_\s-]*(%|per ?cent|(\S+ )?(in|of) (every )?100|{stem or '%'}[^\W_]*)", following, re.I)
    return found[0] if found else ""


def _filled(study: Study, reference: Reference, following: str) -> str:
    """The figure, and the text that follows it."""
    focus, run = reference.focus, None if study.question.ranks_policies else quoted_run(study, reference)
    estimate = run.figures.get(focus.metric.name, focus.seat) if run else quoted_row(study, reference).figure.estimate
    if estimate.value is None:
        return (f"({undefined_phrase(run, focus)})" if run else UNDEFINED) + following
    unit, is_share = _written_unit(metric_words(study, focus).unit, following), focus.metric.unit == SHARE
    figure, doubt = figure_and_doubt(study, focus, estimate, unit=not (unit or is_share))
    left_out = left_out_phrase(focus, run) if run else ""
    return figure + (unit or "%" * is_share) + doubt + left_out + following.removeprefix(unit)


def filled_summary(study: Study) -> str:
    """In Markdown. Texts, which may be empty, alternate with references and braces."""
    pieces = pieces_of(study.game, study.experiment.get("summary", ""))
    pairs = zip(pieces[1::2], map(str, pieces[2::2]), strict=True)
    filled = (each + text if isinstance(each, str) else _filled(study, each, text) for each, text in pairs)
    return "".join([str(pieces[0]), *filled]).strip()
