"""The designer's own summary, with its figures filled in."""

import re
import textwrap

from ...analysis.quotes import quoted_row, quoted_run
from ...experiment.references import Reference, pieces_of
from ...measure.metrics import SHARE
from ...measure.wording import UNDEFINED
from ...store.records import Study
from ..phrases.amounts import figure_and_doubt, left_out_phrase, metric_words, undefined_phrase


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
    focus = reference.focus
    left_out = ""
    if study.entrants:
        estimate = quoted_row(study, reference).figure.estimate
        if estimate.value is None:
            return UNDEFINED + text
    else:
        run = quoted_run(study, reference)
        estimate = run.figures.get(focus.metric.name, focus.seat)
        if estimate.value is None:
            return f"({undefined_phrase(run, focus)}){text}"
        left_out = left_out_phrase(focus, run)

    unit = _unit_at_start(text, metric_words(study, focus).unit)
    text = text.removeprefix(unit)
    if not unit and focus.metric.unit == SHARE:
        unit = "%"
    figure, doubt = figure_and_doubt(study, focus, estimate, unit=not unit)
    return figure + unit + doubt + left_out + text


def _unit_at_start(text: str, unit: str) -> str:
    """The start of the text up to the end of the unit, if it begins with the unit or with a way to write a share."""
    stem = re.escape(unit.split(" ")[0].removesuffix("(s)")[:3])
    found = re.match(rf"[*_\s-]*(%|per ?cent|(\S+ )?(in|of) (every )?100|{stem or '%'}[^\W_]*)", text, re.I)
    return found[0] if found else ""
