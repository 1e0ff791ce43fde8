"""A designer's summary reads the same in README.md as on the page, and cannot touch what follows it."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import tuttugo_sim as ts
from tuttugo_sim.reporting.output.markup import markdown_text, prose_html, prose_markdown

GIT_HOST = MarkdownIt("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])  # it obeys raw HTML
REST = "\n\n## The next section\n\n- [x] and `code`\n"
BLOCK_MARKS = ["\n", "\n\n", "    ", "\t", "```", "~~~", "> ", "- ", "1. ", "# ", "===", "---", "a|b\n-|-\n", "[x]: /u"]
INLINE_MARKS = ["a", " ", "`", "*", "_", "~~", "[x]", "](/u)", "|", "\\", "&", "&#10;", "<!--", "<pre>", "<a ", ">"]
any_markdown = st.lists(st.sampled_from(BLOCK_MARKS + INLINE_MARKS), max_size=12).map("".join)


@pytest.mark.parametrize(
    "summary",
    [
        "Where `a<b` holds, and ``a`&b`` too.",
        "```python\nif a < b & c:\n\n    print('<b>')\n```",
        '*Short*, **bold**, ~~gone~~ and\n[a link](https://example.org/a_b?c=1&d=2#e "A title").',
        "- one\n- two\n  1. `<i>`\n  2. more\n\n> quoted",
        "| a | b |\n| :-- | --: |\n| `x\\|y` | 2 |",
        "### A heading\n\nSee https://example.org/?a=1&b=2#c for $5.",
    ],
)
def test_markdown_that_is_closed_stays_as_typed(summary):
    assert prose_markdown(summary) == summary
    assert GIT_HOST.render(summary) == prose_html(summary)


@pytest.mark.parametrize(
    ("summary", "written"),
    [
        ("```\na<b", "```\na<b\n```"),
        ("~~~\n```\na<b", "````\n```\na<b\n````"),
        ("- ```\n  b", "<ul>&#10;<li>&#10;<pre><code>b&#10;</code></pre>&#10;</li>&#10;</ul>"),
        ("Text\n\n    a<b", "Text\n\n```\na<b\n```"),
        ("<!-- a\n\n<details>", "<p>&lt;!-- a</p>\n\n<p>&lt;details&gt;</p>"),
        ("[x]\n\n[x]: /u", '<p><a href="/u">x</a></p>'),
        ("`a<b`\n\n![c](/u)", '`a<b`\n\n<p>!<a href="/u">c</a></p>'),
        ("Title\n===\n## Part", "### Title\n\n#### Part"),
    ],
)
def test_what_would_reach_the_rest_is_closed(summary, written):
    assert prose_markdown(summary) == written


@settings(max_examples=300)
@given(any_markdown)
def test_no_summary_alters_what_follows_or_becomes_html(summary):
    written = prose_markdown(summary)
    assert GIT_HOST.render(written + REST).endswith(GIT_HOST.render(REST))
    assert not re.search("<!--|<a (?!href)|<pre>(?!<code)|<h[12]", GIT_HOST.render(written) + str(prose_html(summary)))


@given(any_markdown)
def test_plain_text_stays_text(text):
    (inline,) = GIT_HOST.parseInline(markdown_text(text))
    assert "".join(token.content for token in inline.children) == " ".join(text.split())
    assert {token.type for token in GIT_HOST.parse(markdown_text(text))} <= {
        "paragraph_open",
        "inline",
        "paragraph_close",
    }


def test_a_report_keeps_its_sections_after_an_open_fence(no_drawing):
    ts.run("tuttugo", summary="    a<b\n\nWhere `c<d`.\n```\ne<f", games=100, metrics="core", out="out")
    page = Path("out/report.html").read_text("utf-8")
    readme = GIT_HOST.render(Path("out/README.md").read_text("utf-8"))
    assert readme.count("<details>") == page.count("<details>") > 3
    for html in (page, readme):
        assert re.findall(r"<code>(\w&lt;\w)", html) == ["a&lt;b", "c&lt;d", "e&lt;f"]
