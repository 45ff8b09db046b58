"""What the bot does about a post by anyone else, when it is new, edited, moved, deleted or back again."""

import hashlib
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from forumwatch.audit import conduct
from forumwatch.ledger import findings, threads
from forumwatch.ledger.book import Book, whole
from forumwatch.ledger.tables import EntryRow, PostRow
from forumwatch.model.finding import Finding, FindingKind
from forumwatch.model.limits import POST_CHARACTERS
from forumwatch.model.post import Member, Post
from forumwatch.referee.edits import Bracket, Edit, compare
from forumwatch.referee.peek import tags_in
from forumwatch.service import rolling
from forumwatch.service.deletions import deleted, took_effect
from forumwatch.service.record import on_post, report, tell
from forumwatch.service.watch import Watch
from forumwatch.tags.brackets import brackets

_decode_brackets = msgspec.json.Decoder(list[Bracket]).decode


def digest(post: Post) -> bytes:
    return hashlib.blake2b(f"{post.author_id}\n{post.text}".encode(), digest_size=16).digest()


def settle(row: PostRow, post: Post, judged: list[Bracket]) -> None:
    """The post, as it now stands, has been dealt with."""
    row.digest, row.brackets, row.overdue = digest(post), msgspec.json.encode(judged), False
    row.text = post.text if row.text is not None or any(bracket.entry for bracket in judged) else None


def unjudged_brackets(row: PostRow | None, post: Post) -> list[str]:
    """Those that a poll would hand to the referee."""
    edit = compare(_decode_brackets(row.brackets) if row else [], brackets(post.text))
    return [] if edit.lost or (row and row.closed) else [edit.brackets[position].text for position in edit.added]


def changed(
    watch: Watch, book: Book, row: PostRow, thread: str, post: Post, members: Mapping[str, Member | None]
) -> list[EntryRow]:
    """Deal with a post that is not as it was last seen. Gives the entries of the tags that it played."""
    fresh = thread in watch.threads and row.id > (threads.thread(book, thread).start or 0)
    if fresh and conduct.forges_a_reply(post):
        forgery = on_post(watch, Finding("forged_reply", "alert"), thread, post.id, post.author)
        report(watch, book, post.id, forgery, say_in=thread)
    if _is_another_post(book, row, post):
        _reused(watch, book, row, thread, post, fresh)
        return []
    _came_back_or_moved(watch, book, row, thread)
    edit = compare(_decode_brackets(row.brackets), brackets(post.text))
    if edit.lost:
        _tags_lost(watch, book, row, post, edit.lost)
    added = [edit.brackets[position].text for position in edit.added] if fresh and not row.closed else []
    made = []
    if added and watch.key is None:
        # An audit rolls nothing. The post keeps its old digest, so the service will still see it as changed.
        row.overdue = bool(tags_in("\n".join(added)))
        return []
    if added and watch.key and len(post.text) <= POST_CHARACTERS:
        made = rolling.play(watch, book, watch.key, row, post, added, members)
    elif tags_in("\n".join(added)):
        tell(watch, book, thread, "too_long", post, limit=POST_CHARACTERS)
    if not edit.lost:
        _note_prose(watch, book, row, post)
    settle(row, post, _with_entries(edit, made))
    findings.clear(book, "unanswered", post.id)
    return made


def _with_entries(edit: Edit, made: list[EntryRow]) -> list[Bracket]:
    """Brackets that are no tags gave no entry, so the rest are matched up by their text."""
    judged, positions = list(edit.brackets), iter(edit.added)
    for row in made:
        entry = whole(row)
        if not entry.refused:
            position = next(position for position in positions if judged[position].text == entry.tag)
            judged[position] = Bracket(judged[position].text, row.seq)
    return judged


def _is_another_post(book: Book, row: PostRow, post: Post) -> bool:
    # A deleted account's posts turn into a guest's, and are still the same posts.
    if post.author_id is None and digest(replace(post, author_id=row.author_id)) == row.digest:
        row.author_id = None
    return row.game != book.name or row.author_id != post.author_id


def _reused(watch: Watch, book: Book, row: PostRow, thread: str, post: Post, fresh: bool) -> None:
    """A known id under another author or game. Its dice may have been seen, so it never rolls again."""
    if row.game == book.name and not row.gone:
        deleted(watch, book, row)
    row.stranger = digest(post)
    if fresh and tags_in(post.text):
        tell(watch, book, thread, "reused_id", post)


def _came_back_or_moved(watch: Watch, book: Book, row: PostRow, thread: str) -> None:
    kinds: list[FindingKind] = ["restored"] if row.gone else []
    if row.thread != thread:
        kinds.append("moved")
    row.gone, row.thread = False, thread
    if kinds and (entries := took_effect(book, row)):
        for kind in kinds:
            note = on_post(watch, conduct.about(kind, "note", *entries), thread, row.id, row.author)
            report(watch, book, f"{row.id} {book.game.revision}", note)


def _tags_lost(watch: Watch, book: Book, row: PostRow, post: Post, lost: list[int]) -> None:
    row.closed = True
    finding = conduct.tampered("tag_edited", [whole(book.row(seq)) for seq in lost])
    report(watch, book, str(lost[0]), _with_diff(finding, book, row, post), say_in=row.thread)


def _note_prose(watch: Watch, book: Book, row: PostRow, post: Post) -> None:
    """This comes after the post's new tags are played, since one of them may be hidden."""
    if row.text is not None and conduct.prose_changed(row.text, post.text):
        finding = conduct.about("prose_edited", "note", *took_effect(book, row))
        report(watch, book, f"{post.id} {digest(post).hex()}", _with_diff(finding, book, row, post))


def _with_diff(finding: Finding, book: Book, row: PostRow, post: Post) -> Finding:
    """The text around a hidden entry would show what that entry was."""
    if any(entry.hidden for entry in book.of_post(post.id)):
        return finding
    return replace(finding, diff=conduct.diff(row.text or "", post.text))


def unanswered(watch: Watch, book: Book, row: PostRow) -> None:
    finding = on_post(watch, Finding("unanswered", "alert"), row.thread, row.id, row.author)
    report(watch, book, str(row.id), finding)
