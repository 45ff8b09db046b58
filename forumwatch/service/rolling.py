"""Hands a post's new tags to the referee, and follows up each entry that it makes."""

from collections.abc import Mapping

from forumwatch.audit import conduct
from forumwatch.ledger import outbox, reading, threads
from forumwatch.ledger.book import Book, whole
from forumwatch.ledger.tables import EntryRow, PostRow, TextRow
from forumwatch.model.entry import Entry
from forumwatch.model.post import Member, Post
from forumwatch.proofs.keys import GameKey
from forumwatch.referee.play import Referee
from forumwatch.service import errands
from forumwatch.service.record import report, tell
from forumwatch.service.watch import Watch

# How many of a player's earlier rolls of the same dice a new one is compared with.
EARLIER_ROLLS = 20


class LookUp(BaseException):
    """The forum must be asked for a member. That cannot be done inside a transaction, so the post starts again."""

    def __init__(self, name: str) -> None:
        self.name = name


def play(
    watch: Watch,
    book: Book,
    key: GameKey,
    row: PostRow,
    post: Post,
    tags: list[str],
    members: Mapping[str, Member | None],
) -> list[EntryRow]:
    """The rows of the tags' entries, in order. Each is queued for the thread in the same transaction."""

    def find_member(name: str) -> Member | None:
        if member := threads.poster_named(book, name):
            return member
        if name not in members:
            raise LookUp(name)
        return members[name]

    by_edit, before = bool(row.digest), book.game.last_seq
    Referee(watch.game, book, key, find_member).play(
        post,
        tags,
        thread=row.thread,
        private=watch.threads[row.thread],
        time=watch.clock.stamp(),
        added_by_edit=by_edit,
    )
    made = list(book.rows(after=before))
    if made:
        book.session.add(TextRow(game=book.name, post_id=post.id, seq=made[0].seq, text=post.text))
    # An edit has no place of its own in the thread, so it counts as coming after the master's latest post.
    place = max(row.id, threads.last_masters_post(book)) if by_edit else row.id
    for each in made:
        entry = whole(each)
        _queue(watch, book, row.thread, each)
        for note in conduct.notes_on(entry):
            report(watch, book, str(each.seq), note)
        if entry.attempt and entry.slot is not None and not (entry.master or entry.revises):
            each.attempt, each.place = f"{entry.author_id or ''} {entry.attempt.dice}"[:500], place
            _check_repeat(watch, book, each, entry, before)
        errands.carry_out(watch, book, row.thread, entry)
    return made


def _queue(watch: Watch, book: Book, thread: str, row: EntryRow) -> None:
    outbox.say(book, row, thread)
    if row.hidden and not row.private and (masters_thread := watch.first_thread(private=True)):
        tell(watch, book, masters_thread, "hidden_entry", seq=row.seq)


def _check_repeat(watch: Watch, book: Book, row: EntryRow, entry: Entry, before: int) -> None:
    """Tags written together repeat nothing: their author had seen no result."""
    earlier = []
    for first in reading.same_attempt(book, row, EARLIER_ROLLS):
        if first.seq <= before:
            post = threads.post(book, int(first.post_id or 0))
            earlier.append(conduct.Earlier(whole(first), deleted=post is None or post.gone or post.role == "bot"))
    if finding := conduct.repeated(entry, earlier):
        report(watch, book, str(row.seq), finding, say_in=row.thread if finding.level == "alert" else None)
