"""The designer's own summary, with its figures filled in."""

import re
import textwrap

from ...analysis.quotes import quoted_row, quoted_run
from ...experiment.references import Reference, pieces_of
from ...measure.metrics import SHARE
from ...measure.wording import UNDEFINED
from ...store.records import Study
from ..phrases.quantities import StudyQuantity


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
    quantity = StudyQuantity.of(study, reference.quantity)
    written = _unit_at_start(text, quantity.unit_words)
    unit = written or ("%" if quantity.unit == SHARE else True)
    if study.entrants:
        estimate = quoted_row(study, reference).figure.estimate
        if estimate.value is None:
            return UNDEFINED + text
        return quantity.phrase(estimate, unit=unit) + text.removeprefix(written)
    run = quoted_run(study, reference)
    if not quantity.is_defined(run):
        return f"({quantity.why_undefined(run)}){text}"
    return quantity.amount(run, unit=unit) + text.removeprefix(written)


def _unit_at_start(text: str, unit: str) -> str:
    """The start of the text up to the end of the unit, if it begins with the unit or with a way to write a share."""
    stem = re.escape(unit.split(" ")[0].removesuffix("(s)")[:3])
    found = re.match(rf"[*_\s-]*(%|per ?cent|(\S+ )?(in|of) (every )?100|{stem or '%'}[^\W_]*)", text, re.I)
    return found[0] if found else ""
