"""What a thread's posts hold for a verifier: the tags, the markers, and who the bot is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from forumwatch.audit.verdict import Problem
from forumwatch.model.post import Post
from forumwatch.proofs.markers import KeyMarker, Marker, RollMarker, looks_like_marker, parse_line
from forumwatch.replies.words import catalogue
from forumwatch.tags.brackets import brackets

_HEADING = re.compile(r"(?:^| · )T([0-9]{1,15})(?: · |$)")


class Said(NamedTuple):
    """A line that looks like a marker, with the roll that stands above it."""

    author_id: str | None
    reply_id: str
    marker: Marker | None  # None if it is not well formed
    roll: int | None
    lines: list[str]  # from the roll's heading on
    revealed: bool
    shortened: bool


@dataclass
class Transcript:
    tags: dict[str, list[str]] = field(default_factory=dict)  # by post, in the thread's order
    authors: dict[str, str | None] = field(default_factory=dict)
    said: list[Said] = field(default_factory=list)

    @classmethod
    def of(cls, posts: Iterable[Post]) -> "Transcript":
        """Prose is dropped as it is read. A post that comes twice, because the pages shifted, counts once."""
        transcript = cls()
        for post in posts:
            if post.id not in transcript.tags:
                transcript.tags[post.id] = brackets(post.text)
                transcript.authors[post.id] = post.author_id
                transcript.said += _said_in(post)
        return transcript

    def bot(self, key: str | None) -> str | Problem:
        """The member who announced the key, or why there is no telling."""
        keys = [(said.author_id, said.marker.key) for said in self.said if isinstance(said.marker, KeyMarker)]
        announcers = {author_id: None for author_id, announced in keys if author_id and key in (None, announced)}
        if not announcers and keys and key:
            return Problem("wrong_key", "The thread announces another key than the one given.")
        if not announcers:
            return Problem("no_key", "No post announces a key: no bot watches this thread, or its post is gone.")
        if len(announcers) > 1 and key is None:
            return Problem("two_keys", "Key lines come from more than one author. Give the game's real key with --key.")
        # Anyone can copy the real key's line, but only the bot has rolls to show for it.
        rolls = Counter(said.author_id for said in self.said if isinstance(said.marker, RollMarker))
        return max(announcers, key=lambda author_id: rolls[author_id])


def _said_in(post: Post) -> Iterator[Said]:
    lines: list[str] = []
    for line in filter(None, map(str.strip, post.text.replace("\u200b", "").splitlines())):
        # A heading starts with its player's name, which they may choose to look like a marker.
        if " · " in line or not looks_like_marker(line):
            lines.append(line)
            continue
        # Tags that drew no dice have no marker, so what they say may stand between the last marker and the heading.
        headings = [(index, int(match[1])) for index, each in enumerate(lines) if (match := _HEADING.search(each))]
        start, roll = headings[-1] if headings else (0, None)
        revealed, shortened = _says(lines, "revealed"), _says(lines[start:], "shortened")
        yield Said(post.author_id, post.id, parse_line(line), roll, lines[start:], revealed, shortened)
        lines = []


def _says(lines: list[str], notice: str) -> bool:
    """Threads keep these two notices for ever, so their wording is as fixed as a marker's."""
    return not set(catalogue("notice")[notice].values()).isdisjoint(lines)
