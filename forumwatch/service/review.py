"""Takes other people's posts in the order they were written, each in a transaction of its own."""

from collections.abc import Iterable

from forumwatch.audit.conduct import forges_a_reply
from forumwatch.audit.verdict import counted
from forumwatch.forums.base import ForumError
from forumwatch.ledger import threads
from forumwatch.ledger.book import Book
from forumwatch.ledger.tables import EntryRow
from forumwatch.model.errors import ForumwatchError
from forumwatch.model.post import Member, Post
from forumwatch.referee.edits import Bracket
from forumwatch.service import own_posts, players_posts
from forumwatch.service.deletions import deleted
from forumwatch.service.rolling import LookUp
from forumwatch.service.survey import Sighting, survey_vanished
from forumwatch.service.troubles import explain, log
from forumwatch.service.watch import Watch
from forumwatch.tags.brackets import brackets

# Failures that are not the post's own, so that going on to the next would only take posts out of their order.
_NOT_THE_POSTS_FAULT = ("database", "paused")


def review(watch: Watch, sightings: Iterable[Sighting]) -> None:
    others = {sighting.post_id: sighting for sighting in sightings if not sighting.own}
    if not others:
        return
    with watch.write() as book:
        left = [sighting for sighting in others.values() if _needs_judging(watch, book, sighting)]
    # Deletions come first, so that a roll posted again is known to repeat a deleted one.
    for sighting in sorted(left, key=lambda sighting: (sighting.post is not None, sighting.post_id)):
        watch.clock.check()
        try:
            _judge(watch, sighting)
        except Exception as error:
            if isinstance(error, ForumwatchError) and error.code in _NOT_THE_POSTS_FAULT:
                raise
            _set_aside(watch, sighting, error)


def review_if_vanished(watch: Watch, thread: str, error: Exception) -> None:
    """Whoever starts a thread can often delete it whole, rolls and all."""
    if isinstance(error, ForumError) and error.code == "no_thread":
        sightings = survey_vanished(watch, thread)
        own_posts.check(watch, sightings)
        review(watch, sightings)


def _needs_judging(watch: Watch, book: Book, sighting: Sighting) -> bool:
    """Every new post is noted before any is judged: a sheet may name its author, and a master's starts a turn."""
    post, row = sighting.post, threads.post(book, sighting.post_id)
    if post is None or (row is not None and (row.digest or row.game != book.name)):
        return True
    if sighting.thread not in watch.threads:
        return row is not None
    row = threads.add_post(book, sighting.thread, post, _role(watch, sighting.thread, post)) if row is None else row
    found = brackets(post.text)
    if row.id > (threads.thread(book, sighting.thread).start or 0) and (found or forges_a_reply(post) or row.overdue):
        return True
    players_posts.settle(row, post, [Bracket(text) for text in found])
    row.revision = book.game.revision
    return False


def _role(watch: Watch, thread: str, post: Post) -> str:
    if post.author_id not in watch.game.masters:
        return "player"
    return "aside" if watch.threads[thread] else "master"


def _judge(watch: Watch, sighting: Sighting) -> None:
    members: dict[str, Member | None] = {}
    while True:
        try:
            with watch.write() as book:
                made = _apply(watch, book, sighting, members)
            break
        except LookUp as wanted:
            members[wanted.name] = _find_member(watch, wanted.name)
    if made:
        rolls = ", ".join(f"T{row.number}" for row in made if row.number) or "no roll"
        log.info(
            "%s: post %s has %s (%s)",
            watch.place(sighting.thread),
            sighting.post_id,
            counted(len(made), "new tag"),
            rolls,
        )


def _apply(watch: Watch, book: Book, sighting: Sighting, members: dict[str, Member | None]) -> list[EntryRow]:
    row = threads.post(book, sighting.post_id)
    if row is None or sighting.is_stale(row, book):
        return []
    if sighting.post is None:
        made: list[EntryRow] = []
        deleted(watch, book, row)
    else:
        made = players_posts.changed(watch, book, row, sighting.thread, sighting.post, members)
    # A post that an audit leaves to the service must not make the service's own reading of it look stale.
    if row.game == book.name and not row.overdue:
        row.revision = book.game.revision
    return made


def _find_member(watch: Watch, name: str) -> Member | None:
    """If the forum cannot say, the referee asks for the player to post once."""
    try:
        return watch.forum.find_member(name)
    except ForumError as error:
        log.warning("%s: could not look up a member (%s)", watch.game.name, error.code)
        return None


def _set_aside(watch: Watch, sighting: Sighting, error: Exception) -> None:
    """The post is tried again at each poll, and the audit shows it until then."""
    watch.troubles.report(f"{watch.place(sighting.thread)}, post {sighting.post_id}", explain(error))
    with watch.write() as book:
        row = threads.post(book, sighting.post_id)
        if row is not None and row.game == book.name:
            row.overdue = True
            players_posts.unanswered(watch, book, row)
