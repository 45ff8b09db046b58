"""Markups that more than one forum writes its replies in."""

import re

from forumwatch.replies.markup import Markup

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&~|]|^[-+#=]|(?<=^[0-9])\.|(?<=[0-9])\.(?= |$)|!$|^\s|\s$")
_BBCODE_SIGNS = re.compile(r"\[|:(?=\S)|@(?=\S)")
_ESCAPES = re.compile(r"(?<=[\[:@])\u200b|\u200b(?=```|~~~)")


def without_escapes(text: str) -> str:
    """Takes out the zero-width spaces that these markups put in, so that a reply reads back as it was worded."""
    return _ESCAPES.sub("", text) if "\u200b" in text else text


def _inert_markdown(text: str) -> str:
    """Entities, because dialects disagree on what a backslash escapes. A space at an edge would undo bold."""
    if text.startswith(("```", "~~~")):
        text = f"\u200b{text}"  # even escaped, it would be read back as the start of a block of code
    return _MARKDOWN_SIGNS.sub(lambda sign: f"&#{ord(sign[0])};", text)


def _inert_bbcode(text: str) -> str:
    """A zero-width space breaks up codes, smilies, addresses and mentions, and a tag that is copied still works."""
    return _BBCODE_SIGNS.sub("\\g<0>\u200b", text)


MARKDOWN = Markup(
    escape=_inert_markdown,
    styles={"bold": "**{}**", "success": "**{}**", "failure": "**{}**"},
    link="[{text}]({url})",
    line_break="  \n",
)
BBCODE = Markup(
    escape=_inert_bbcode,
    styles={
        "bold": "[b]{}[/b]",
        "success": "[b][color=#1B7F3B]{}[/color][/b]",
        "failure": "[b][color=#C62828]{}[/color][/b]",
    },
    link="[url={url}]{text}[/url]",
)
