"""Sets text as HTML or Markdown. Whatever comes from a user stays text in both."""

import re
from functools import cache
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from ..base.text import printable


def markdown_text(text: object) -> str:
    words = " ".join(str(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    words = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", words)
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", words)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _prose_html(markdown: str) -> Markup:
    """Raw HTML stays text, and a picture would be fetched from elsewhere."""
    return Markup(MarkdownIt("js-default").disable("image").render(markdown))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"text": markdown_text, "fenced": _fenced, "prose_html": _prose_html}
    return templates


def render(template: str, **values: Any) -> str:
    return printable(_templates().get_template(template).render(**values))
