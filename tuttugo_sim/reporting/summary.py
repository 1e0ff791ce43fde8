"""The designer's own summary, with its figures filled in."""

import re

from ..analysis.quotes import quoted_row, quoted_run
from ..experiment.references import Reference, pieces_of
from ..measure.metrics import SHARE
from ..measure.wording import UNDEFINED
from ..store.records import Study
from .phrases.amounts import estimate_phrase, left_out_phrase, metric_words, undefined_phrase


def _has_unit(unit: str, following: str) -> bool:
    """Whether the designer has written it after the reference."""
    stem = re.escape(unit.split(" ")[0].removesuffix("(s)")[:3])
    return bool(re.match(rf"[*_\s-]*(%|per ?cent|(\S+ )?(in|of) (every )?100|{stem or '%'})", following, re.I))


def _figure(study: Study, reference: Reference, following: str) -> str:
    focus, run = reference.focus, None if study.question.ranks_policies else quoted_run(study, reference)
    estimate = run.figures.get(focus.metric.name, focus.seat) if run else quoted_row(study, reference).figure.estimate
    if estimate.value is None:
        return f"({undefined_phrase(run, focus)})" if run else UNDEFINED
    has_unit = _has_unit(metric_words(study, focus).unit, following)
    text = estimate_phrase(study, focus, estimate, unit=not has_unit and focus.metric.unit != SHARE)
    text = re.sub(r"\d[\d,.]*", r"\g<0>%", text, count=1) if focus.metric.unit == SHARE and not has_unit else text
    return text + (left_out_phrase(focus, run) if run else "")


def filled_summary(study: Study) -> str:
    """In Markdown. A text always follows a reference, though it may be empty."""
    pieces = pieces_of(study.game, study.experiment.get("summary", ""))
    return "".join(
        _figure(study, piece, str(pieces[place + 1])) if isinstance(piece, Reference) else piece
        for place, piece in enumerate(pieces)
    ).strip()
