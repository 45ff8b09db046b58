"""Finds what might be a tag in a post, whatever the game. Every pattern here runs in linear time."""

import re

from forumwatch.model.post import CUT
from forumwatch.tags.folding import clean

_OPEN, _CLOSE = r"[\[［]", r"[\]］]"
_INSIDE = rf"[^\[\]［］{CUT}]"
_IN_LINE = rf"[^\[\]［］{CUT}\n]"
_ROLL = r"[\s\u200b]{0,9}(?:tira[r]?|tiro|tirada|roll)\b"
_BRACKET = re.compile(
    rf"""{_OPEN}(?:
        {_INSIDE}*+{_CLOSE}
      | (?:(?={_ROLL})[^\[\]［］{CUT}\n;:\#]*+[;:\#]|[^\[\]［］{CUT}\n;]*+;)   # a reason may hold brackets
        (?:{_IN_LINE}++|{_OPEN}{_IN_LINE}*+{_CLOSE})*+{_CLOSE}
      | {_ROLL}{_IN_LINE}*+                                                  # a roll left open still gets a hint
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP_NAME = re.compile(r"\[(\w+)[\]=]")
_MARKUP_END = re.compile(r"\[/(\w+)\]")


def brackets(text: str) -> list[str]:
    """Every bracket as typed, but for the forum's own paired markup, such as `[roll]…[/roll]`."""
    found: list[str] = _BRACKET.findall(text)
    if "[/" not in text:
        return found
    paired = {name.lower() for name in _MARKUP_END.findall(text)} - {"tirar"}
    return [
        bracket
        for bracket in found
        if not bracket.startswith("[/") and not ((name := _MARKUP_NAME.match(bracket)) and name[1].lower() in paired)
    ]


def is_closed(bracket: str) -> bool:
    return bracket[-1] in "]］"


def same_tag(first: str, second: str) -> bool:
    """Whether two tags differ at most in letter case and spacing."""
    return "".join(clean(first).lower().split()) == "".join(clean(second).lower().split())
