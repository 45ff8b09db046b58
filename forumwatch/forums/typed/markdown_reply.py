"""Replies in Markdown, for NodeBB and Discourse."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from forumwatch.forums.typed.transcript import BREAKER
from forumwatch.replies.markup import Block, Line, Markup, Span

# Forums look for these after Markdown has been read, when a backslash no longer protects them.
_LIVE = re.compile(
    r"""  @ | \#(?=\w)                          # mentions and hashtags
        | [:;](?=\S) | (?<=\b\w): | (?<=\W):    # :emoji:, smilies and the scheme of a link
        | \b[8B](?=-?\)) | <(?=/?3) | \^(?=_) | =(?=[^\s\d])
        | (?<=\S)\.(?=[^\W\d]) | /(?=/)         # example.org
        | \[(?=\[|$|.\]) | \](?=\])             # NodeBB's [[translated:words]] and [x] tick boxes
    """,
    re.VERBOSE,
)
_SYNTAX = re.compile(r"[\\`*_\[\]<>&~|$#]|!$|-(?=-)")
_BLOCK_START = re.compile(r"(?=\s|$|[-+=]|\d+[.)])")


def _escape(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", _LIVE.sub(rf"\g<0>{BREAKER}", text))


class _Markdown(Markup):
    """Whether an asterisk is a style depends on the characters around it, so spans cannot be written one by one."""

    def render(self, blocks: Iterable[Block]) -> str:
        return self.paragraph_break.join(self.line_break.join(map(self._line, block)) for block in blocks)

    def _line(self, line: Line) -> str:
        written = ""
        for span in line:
            text = self._span(self._padded(span)) if span.text else ""
            touching = written.endswith("*") or (text.startswith("*") and written[-1:].strip())
            written += (BREAKER if touching and text[:1].strip() else "") + text
        return (BREAKER if _BLOCK_START.match(written) else "") + written

    def _padded(self, span: Span) -> Span:
        text = span.text
        if span.style in self.styles:
            text = (BREAKER * (not text[0].isalnum())) + text + (BREAKER * (not text[-1].isalnum()))
        return Span(text, span.style, span.link and quote(span.link, safe="%/:?=&#"))


def _markdown(small: str) -> Markup:
    bold = "**{}**"
    return _Markdown(
        escape=_escape,
        styles={"bold": bold, "success": bold, "failure": bold, "small": small},
        link="[{text}]({url})",
        line_break="  \n",  # a line break whatever the forum's settings
    )


NODEBB_MARKDOWN = _markdown(small="*{}*")  # it takes no HTML, and so has no small print
DISCOURSE_MARKDOWN = _markdown(small="<small>{}</small>")
