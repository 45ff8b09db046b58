"""What an edit did to a post's tags. Only the text counts: forums hide edits, so their markers are never trusted."""

import re
from collections import Counter
from typing import NamedTuple

from msgspec import Struct

from forumwatch.tags.brackets import same_tag

_TOKEN = re.compile(r"\w+|[^\w\s\u200b]")


class Bracket(Struct, frozen=True, array_like=True):
    """A bracket that has been judged, and so is never judged again."""

    text: str
    entry: int | None = None  # its place in the ledger, if it took effect


class Edit(NamedTuple):
    brackets: list[Bracket]  # the post's, as it now stands
    added: list[int]  # the positions of those that have not been judged
    lost: list[int]  # the entries of the tags that took effect, and have changed or gone


def compare(before: list[Bracket], after: list[str]) -> Edit:
    """A post that is new has no brackets `before`."""
    kept = _still_in_order(before, after)
    idle = Counter(_tokens(bracket.text) for bracket in before if bracket.entry is None)
    added = []
    for position, text in enumerate(after):
        if position in kept:
            continue
        if idle[tokens := _tokens(text)]:
            idle[tokens] -= 1
        else:
            added.append(position)
    lost = [bracket.entry for bracket in before if bracket.entry is not None and bracket.entry not in kept.values()]
    return Edit([Bracket(text, kept.get(position)) for position, text in enumerate(after)], added, lost)


def _still_in_order(before: list[Bracket], after: list[str]) -> dict[int, int]:
    """The entry behind each position of `after` that holds a tag which took effect."""
    effective = [(index, bracket.text, bracket.entry) for index, bracket in enumerate(before) if bracket.entry]
    # Of two equal tags, only their places tell which one was changed.
    in_place = {index: entry for index, text, entry in effective if index < len(after) and same_tag(text, after[index])}
    in_order, start = {}, 0
    for _, text, entry in effective:
        position = next((index for index in range(start, len(after)) if same_tag(text, after[index])), None)
        if position is not None:
            in_order[position], start = entry, position + 1
    return max(in_place, in_order, key=len)


def _tokens(text: str) -> tuple[str, ...]:
    """Stricter than `same_tag`: taking the space out of a refused `1 0D` mends it, and makes it a new tag."""
    return tuple(_TOKEN.findall(text.casefold()))
