"""The designer's own summary, with its figures filled in."""

import re
import textwrap

from ...analysis.quotes import quoted_row, quoted_run
from ...experiment.references import Reference, pieces_of
from ...measure.metrics import SHARE
from ...measure.rounding import plainly
from ...measure.wording import UNDEFINED, display_scale, rounded
from ...play.runs import why_undefined
from ...store.study import Study
from ..words import say


def filled_summary(study: Study) -> str:
    """The summary in Markdown. Indentation that all its lines share is no part of it."""
    summary = textwrap.dedent(study.experiment.get("summary", ""))
    # Texts, which may be empty, alternate with references and braces.
    first, *pieces = pieces_of(study.game, summary)
    filled = str(first)
    for piece, text in zip(pieces[::2], map(str, pieces[1::2]), strict=True):
        if isinstance(piece, Reference):
            filled += _figure_and_text(study, piece, text)
        else:
            filled += piece + text
    return filled.lstrip("\n").rstrip()


def _figure_and_text(study: Study, reference: Reference, text: str) -> str:
    """A reference's figure and the text that follows it. A unit that the text begins with is not written twice."""
    metric, seat = reference.quantity
    left_out = None
    if study.entrants:
        estimate = quoted_row(study, reference).figure.estimate
    else:
        figures = quoted_run(study, reference).figures
        estimate = figures.get(metric.name, seat)
        if estimate.value is None:
            return f"({UNDEFINED}, as {why_undefined(figures, metric.name, seat)}){text}"
        if reference.quantity.leaves_out_unfinished:
            left_out = figures.get("unfinished").value

    digits, is_loose, leeway = plainly(
        estimate.scaled(display_scale(metric.unit)), bounds=[100] * (metric.unit == SHARE)
    )
    written = _unit_at_start(text, "games" if metric.unit == SHARE else metric.unit)
    figure = digits + (written or ("%" if metric.unit == SHARE else f" {metric.unit}".rstrip()))
    if leeway:
        figure = say("amounts.leeway", amount=figure, leeway=leeway)
    elif is_loose:
        figure = say("amounts.about", number=figure)
    if left_out:
        figure = say("amounts.leaving_out", amount=figure, share=rounded(left_out, SHARE, 2))
    return figure + text.removeprefix(written)


def _unit_at_start(text: str, unit: str) -> str:
    """The start of the text up to the end of the unit, if it begins with the unit or with a way to write a share."""
    stem = re.escape(unit.split(" ")[0][:3])
    found = re.match(rf"[*_\s-]*(%|per ?cent|(\S+ )?(in|of) (every )?100|{stem or '%'}[^\W_]*)", text, re.I)
    return found[0] if found else ""
