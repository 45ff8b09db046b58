"""What follows once the forum has shown that a post is gone."""

from forumwatch.audit import conduct
from forumwatch.ledger import findings, outbox
from forumwatch.ledger.book import Book
from forumwatch.ledger.tables import PostRow
from forumwatch.model.entry import Entry
from forumwatch.service.record import about_replies, report
from forumwatch.service.watch import Watch


def deleted(watch: Watch, book: Book, row: PostRow) -> None:
    row.gone, row.overdue = True, False
    findings.clear(book, "unanswered", str(row.id))
    if row.role == "bot":
        # The bot keeps quiet about this: its notice would only be the next thing that a moderator deletes.
        if replies := outbox.in_post(book, row.id):
            report(watch, book, str(replies[0].seq), about_replies(watch, book, "reply_deleted", replies))
    elif entries := took_effect(book, row):
        report(watch, book, f"{row.id} {len(entries)}", conduct.tampered("post_deleted", entries), say_in=row.thread)


def took_effect(book: Book, row: PostRow) -> list[Entry]:
    return [entry for entry in book.of_post(str(row.id)) if not entry.refused]
