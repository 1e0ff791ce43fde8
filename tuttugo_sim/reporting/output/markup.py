"""Sets text as HTML or Markdown. Whatever comes from a user stays text in both.

The designer's summary is the one text that is itself Markdown. It is parsed, and written out again from the parse, so
that nothing in it can stay open or reach the rest of the report.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from ...base.text import printable

# It leaves raw HTML as text. A picture would be fetched from elsewhere.
_PARSER = MarkdownIt("js-default").disable("image")
_TOP_HEADING = 3  # of a summary, which stands under one of the report's own
_INLINE_MARK = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d+(?=[.)](\s|$))|(?=[-+=]))", re.M)
_ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


def render(template: str, **values: Any) -> str:
    """Fill in one of the files in `templates/`."""
    return printable(_templates().get_template(template).render(**values))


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
    templates.filters |= {
        "text": markdown_text,
        "fenced": _fenced,
        "prose_html": prose_html,
        "prose_markdown": prose_markdown,
    }
    return templates


def markdown_text(text: object) -> str:
    """Plain text as one line of Markdown."""
    line = " ".join(str(text).split())
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = _INLINE_MARK.sub(r"\\\g<0>", line).replace("#", r"\#").replace("$", r"\$")
    return _LIST_MARK.sub(r"\1\\", line)


def _fenced(code: str, language: str = "text") -> str:
    """A block of code, in a fence that nothing in it can close."""
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(longest_run + 1, 3)
    return f"{fence}{language}\n{code}\n{fence}"


def prose_html(markdown: str) -> Markup:
    """A designer's Markdown as part of a page."""
    return Markup(_PARSER.renderer.render(_parse(markdown), _PARSER.options, {}))


def prose_markdown(markdown: str, headings: Iterable[str] = ()) -> str:
    """A designer's Markdown as part of a Markdown file that has these `headings` of its own."""
    tokens = _parse(markdown)
    taken = set(map(_letters, headings))
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and _letters(inline.content) in taken:
            token.type = "paragraph_open"  # as a heading, it would draw the link from the report's contents
    return _blocks(iter(tokens))


def _parse(markdown: str) -> list[Token]:
    """The tokens, with the headings moved down below the report's own."""
    tokens = _PARSER.parse(markdown + "\n")
    levels = [(token, int(token.tag[1])) for token in tokens if token.type.startswith("heading")]
    top = min([_TOP_HEADING, *(level for _, level in levels)])
    for token, level in levels:
        token.tag = f"h{min(level - top + _TOP_HEADING, 6)}"
    return tokens


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def _children(tokens: Iterator[Token]) -> Iterator[Token]:
    """The first token of each child of the element that was just opened. The caller uses up each child in turn."""
    for token in tokens:
        if token.nesting < 0:
            return
        yield token


def _blocks(tokens: Iterator[Token]) -> str:
    """The Markdown of the blocks up to the end of their parent."""
    text = ""
    for token in _children(tokens):
        text += _block(token, tokens)
        text += "\n" if token.hidden else "\n\n"  # a hidden paragraph is that of a tight list
    return text.rstrip("\n")


def _block(token: Token, tokens: Iterator[Token]) -> str:
    match token.type:
        case "inline":
            return _inline(token)
        case "fence" | "code_block":
            return _fenced(token.content.removesuffix("\n"), token.info.replace("`", ""))
        case "hr":
            return "___"
        case "heading_open":
            heading = _blocks(tokens).replace("\n", " ")
            return f"{'#' * int(token.tag[1])} {heading}"
        case "blockquote_open":
            return "> " + _blocks(tokens).replace("\n", "\n> ")
        case "bullet_list_open" | "ordered_list_open":
            return _list(tokens)
        case "table_open":
            return _table(tokens)
    return _blocks(tokens)


def _list(tokens: Iterator[Token]) -> str:
    items = []
    for item in _children(tokens):
        marker = f"{item.info}{item.markup} "
        body = textwrap.indent(_blocks(tokens), " " * len(marker), lambda line: line != "\n")
        items.append(marker + body[len(marker) :])
    return "\n".join(items)


def _table(tokens: Iterator[Token]) -> str:
    rows = []
    alignments = []
    for _section in _children(tokens):
        for _row in _children(tokens):
            cells = []
            for cell in _children(tokens):
                cells.append(re.sub(r"\\?\|", r"\\|", _blocks(tokens)))  # in a table, code needs that escape too
                alignments.append(_ALIGNMENTS.get(str(cell.attrs.get("style")), "---"))
            rows.append(cells)
    rows.insert(1, alignments[: len(rows[0])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(inline: Token) -> str:
    text = ""
    target = ""
    for token in inline.children or ():
        match token.type:
            case "text":
                text += _escaped(token.content)
            case "code_inline":
                text += _code_span(token)
            case "softbreak":
                text += "\n"
            case "hardbreak":
                text += "\\\n"
            case "link_open":
                text += "["
                target = _link_target(token)
            case "link_close":
                text += f"]({target})"
            case _:
                text += token.markup
    text = re.sub(r"^(?=[ \t]|~~~)", "&#32;", text, flags=re.M)  # such a line would begin a block of code
    return _LIST_MARK.sub(r"\1\\", text)


def _escaped(text: str) -> str:
    """It escapes no more than it must, since a git host makes links of bare addresses."""
    text = _INLINE_MARK.sub(r"\\\g<0>", re.sub(r"[\r\n]", " ", text))
    text = re.sub(r"(?<!\S)[#>]|&(?=#?\w+;)", r"\\\g<0>", text)
    return text.replace("<", "&lt;")


def _code_span(token: Token) -> str:
    code = token.content
    is_padded = code.startswith(" ") and code.endswith(" ") and code.strip(" ")
    if is_padded or code.startswith("`") or code.endswith("`"):
        code = f" {code} "  # a parser takes one such pair of spaces off
    return token.markup + code + token.markup


def _link_target(token: Token) -> str:
    address = re.sub(r"[()]", r"\\\g<0>", str(token.attrs["href"]))
    if "title" not in token.attrs:
        return address
    title = _escaped(str(token.attrs["title"])).replace('"', r"\"")
    return f'{address} "{title}"'
