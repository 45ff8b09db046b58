"""Whether one of the bot's posts still says what was sent.

Forums tidy, censor and merge what they are given. So a reply is compared with the way the forum first showed it.
"""

import re
from typing import NamedTuple

from forumwatch.model.post import LOST
from forumwatch.proofs.markers import ClosingMarker, parse_line

_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?!\w)")
_MASK = re.compile(r"[*#]{3,}")


class Shown(NamedTuple):
    """One reply, as it stands in a post."""

    closing: ClosingMarker
    text: str  # up to its closing line
    tail: str = ""  # whatever follows the post's last closing line

    @property
    def whole(self) -> str:
        return f"{self.text}\n{self.tail}".strip()


def replies_in(text: str) -> list[Shown]:
    """Several, where the forum has merged consecutive posts."""
    found, lines = [], []
    for line in text.splitlines():
        lines.append(line)
        if isinstance(marker := parse_line(line), ClosingMarker):
            found.append(Shown(marker, "\n".join(lines)))
            lines = []
    if found:
        found[-1] = found[-1]._replace(tail="\n".join(lines))
    return found


def unaltered(first: str, now: Shown, *, merged: bool = False) -> bool:
    """`merged`: it has just been joined to another post, which may have put a divider before it."""
    before = replies_in(first)[0]
    old, new = before.text.split(), now.text.split()
    if merged:
        new = new[-len(old) :]
    return _same_words(old, new) and (not now.tail.strip() or _same_words(before.tail.split(), now.tail.split()))


def _same_words(old: list[str], new: list[str]) -> bool:
    """Some forums censor when they show a post, so a word may be masked long after it was written."""
    if "".join(old) == "".join(new):
        return True
    return len(old) == len(new) and all(
        a == b or _MASK.search(a) or _MASK.search(b) for a, b in zip(old, new, strict=True)
    )


def keeps_its_numbers(sent: str, now: Shown) -> bool:
    """For a reply first seen some time after it was sent. A censor may have changed its words, but not its numbers."""
    shown = iter(_NUMBER.findall(now.text))
    return LOST in now.text or all(number in shown for number in _NUMBER.findall(sent))
