"""Fills in the workbench's templates."""

from pathlib import Path
from typing import Any

import jinja2

from ..base.text import printable
from ..measure.wording import capital, spaced

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"capital": capital, "spaced": spaced}


def render(template: str, **values: Any) -> str:
    """One of the files in `templates/`, as HTML."""
    return printable(_TEMPLATES.get_template(template).render(**values))
