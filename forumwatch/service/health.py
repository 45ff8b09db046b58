"""Whether the bot is doing its job, for `doctor`, /healthz and the verdict on a game's page."""

from typing import Literal

from forumwatch.ledger import outbox, threads
from forumwatch.ledger.book import Book
from forumwatch.model.settings import ForumSettings, GameSettings

Problem = Literal["paused", "polls_late", "replies_stuck"]

# A poll or a reply is late after this many polls, and this many seconds more for the forum's own waits.
LATE_POLLS = 3
LATE_SECONDS = 300


def patience_with(forum: ForumSettings) -> float:
    return LATE_POLLS * forum.poll + LATE_SECONDS


def problems(book: Book, game: GameSettings, forum: ForumSettings, *, started: float, now: float) -> list[Problem]:
    """One failed poll is no problem, and a bot that has just `started` is given time to catch up."""
    if book.game.pause:
        return ["paused"]
    overdue = now - patience_with(forum)
    if started > overdue:
        return []
    addresses = {thread.address for thread in game.threads}
    polled = {row.id: row.polled_at for row in threads.of_game(book) if row.address in addresses}
    found: list[Problem] = []
    if len(polled) < len(addresses) or any(time < overdue for time in polled.values()):
        found.append("polls_late")
    if any(reply.thread in polled and reply.created_at < overdue for reply in outbox.on_their_way(book)):
        found.append("replies_stuck")
    return found
