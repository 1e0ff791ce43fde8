"""Sets text as HTML or Markdown. Whatever comes from a user stays text in both.

The designer's summary is the one text that is itself Markdown. Each of its blocks stays as typed if a git host would
show it as the page does. Any other is written as the page's HTML, so nothing can stay open or reach what follows.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ...base.text import printable
from ..words import TEMPLATES

# It leaves raw HTML as text. A picture would be fetched from elsewhere.
_PARSER = MarkdownIt("js-default").disable("image")
_GIT_HOST = MarkdownIt("js-default", {"html": True})
_TOP_HEADING = 3  # of a summary, which stands under one of the report's own
_INLINE_MARK = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d+(?=[.)](\s|$))|(?=[-+=]))", re.M)


def render(template: str, **values: Any) -> str:
    """Fill in one of the files in `templates/`."""
    return printable(_templates().get_template(template).render(**values))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "text": markdown_text,
        "fenced": _fenced,
        "prose_html": prose_html,
        "prose_markdown": prose_markdown,
    }
    return templates


def markdown_text(text: object) -> str:
    """Plain text as one line of Markdown."""
    line = escape(" ".join(str(text).split()), quote=False)
    line = _INLINE_MARK.sub(r"\\\g<0>", line)
    return _LIST_MARK.sub(r"\1\\", line)


def _fenced(code: str, language: str = "text") -> str:
    """A block of code, in a fence that nothing in it can close."""
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(longest_run + 1, 3)
    return f"{fence}{language}\n{code}\n{fence}"


def prose_html(markdown: str) -> Markup:
    """A designer's Markdown as part of a page."""
    return _as_html(_parse(markdown))


def prose_markdown(markdown: str) -> str:
    """A designer's Markdown as part of a Markdown file."""
    lines = re.split(r"\r\n?|\n", markdown)
    parts = []
    for block in _blocks(_parse(markdown)):
        first = block[0]
        if first.type == "heading_open":
            text = f"{'#' * int(first.tag[1])} {block[1].content}"
        elif first.tag == "code":
            text = _fenced(first.content.removesuffix("\n"), first.info)
        else:
            text = "\n".join(lines[slice(*first.map or ())]).rstrip()
        html = _as_html(block)
        if not _is_shown_as(text, html):
            text = str(html).strip().replace("\n", "&#10;")  # a blank line would end the HTML
        parts.append(text)
    return "\n\n".join(parts)


def _is_shown_as(markdown: str, html: str) -> bool:
    """Whether a git host would show just this HTML, and leave what follows alone."""
    definitions: dict[str, Any] = {}
    shown = _GIT_HOST.render(f"{markdown}\n\n# next", definitions)
    return shown == f"{html}<h1>next</h1>\n" and not definitions


def _parse(markdown: str) -> list[Token]:
    """The tokens, with the headings moved down below the report's own."""
    tokens = _PARSER.parse(markdown + "\n")
    levels = [(token, int(token.tag[1])) for token in tokens if token.type.startswith("heading")]
    top = min([_TOP_HEADING, *(level for _, level in levels)])
    for token, level in levels:
        token.tag = f"h{min(level - top + _TOP_HEADING, 6)}"
    return tokens


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each paragraph, list or other block at the top level."""
    block = []
    for token in tokens:
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            yield block
            block = []


def _as_html(tokens: list[Token]) -> Markup:
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))
