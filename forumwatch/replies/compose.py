"""Puts everything that waits in a thread into as few replies as the forum's length limit allows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from forumwatch.model.entry import Entry
from forumwatch.proofs.markers import parse_line
from forumwatch.replies.entries import still_to_act
from forumwatch.replies.faces import ARROW
from forumwatch.replies.markup import PLAIN, Block, Markup, Span
from forumwatch.replies.words import words


class Told(NamedTuple):
    """One entry, in words."""

    entry: Entry  # as this thread may know it
    block: Block
    closing: str  # the marker line for a reply that ends with this entry


class Reply(NamedTuple):
    entries: int  # how many it tells
    text: str
    plain: str


def compose(told: Sequence[Told], language: str, markup: Markup, limit: int) -> Iterator[Reply]:
    """A reply ends between entries. `limit` is in bytes of markup."""

    def size(blocks: list[Block]) -> int:
        return sum(len((markup.render([block]) + markup.paragraph_break).encode()) for block in blocks if block)

    group: list[Told] = []
    used = 0
    for each in told:
        if size([each.block, *_ending([each], language)]) > limit:
            each = each._replace(block=_shortened(each, language))
        if group and used + size([each.block, *_ending([*group, each], language)]) > limit:
            yield _reply(group, language, markup)
            group, used = [], 0
        group.append(each)
        used += size([each.block])
    if group:
        yield _reply(group, language, markup)


def _reply(group: list[Told], language: str, markup: Markup) -> Reply:
    blocks = [block for block in (*(each.block for each in group), *_ending(group, language)) if block]
    return Reply(len(group), markup.render(blocks), PLAIN.render(blocks))


def _ending(group: list[Told], language: str) -> list[Block]:
    return [still_to_act([each.entry for each in group], language), [[Span(group[-1].closing, "small")]]]


def _shortened(told: Told, language: str) -> Block:
    """The heading, the totals and the markers. The line of totals reads as a throw whose faces are abbreviated."""
    totals = ", ".join(str(outcome.total) for outcome in told.entry.outcomes if outcome.total is not None)
    summary = words(language, "notice.shortened") + (f"{ARROW}… = {totals or '…'}" if told.entry.draws else "")
    markers = [line for line in told.block[1:] if parse_line(PLAIN.render([[line]]))]
    return [*told.block[:1], [Span(summary)], *markers]
