"""Finds the posts that are not as the ledger last saw them."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from forumwatch.forums.base import ForumError
from forumwatch.ledger import threads
from forumwatch.ledger.book import Book
from forumwatch.ledger.tables import PostRow
from forumwatch.model.post import Post
from forumwatch.service.pages import Stretch, revision, storable
from forumwatch.service.players_posts import digest
from forumwatch.service.watch import Watch

_IDS_A_QUERY = 500


class Sighting(NamedTuple):
    post_id: int
    thread: str
    post: Post | None  # None if the forum showed that it is gone
    own: bool  # the bot wrote it
    revision: int  # the game's, before the forum was asked

    def is_stale(self, row: PostRow | None, book: Book) -> bool:
        """An audit and the service read side by side, and neither may undo what the other saw later."""
        return row is not None and row.game == book.name and row.revision > self.revision


def survey(watch: Watch, stretch: Stretch, wanted: Iterable[int] = ()) -> list[Sighting]:
    """A post that is missing from its stretch may have moved or shifted, so it is looked up by id, as are `wanted`."""
    sightings = differences(watch, stretch.thread, stretch.posts, stretch.revision)
    with watch.read() as book:
        missing = {*threads.posts_that_matter(book, stretch.thread, stretch.after, stretch.through), *wanted}
    for post_id in sorted(missing - {int(post.id) for post in stretch.posts}):
        with watch.troubles.contained(f"{watch.place(stretch.thread)}, post {post_id}"):
            sightings += look_up(watch, stretch.thread, post_id)
    return sightings


def survey_vanished(watch: Watch, thread: str) -> list[Sighting]:
    """The posts of a thread that the forum says it no longer has: deleted with it, or merged into another.

    A server that is down may answer "not found" to everything, so the forum must first show that it works.
    """
    with watch.read() as book:
        missing = threads.posts_that_matter(book, thread, 0, None)
    try:
        if missing and (activity := watch.forum.recent_activity()) and thread not in {row.thread for row in activity}:
            return [sighting for post_id in missing for sighting in look_up(watch, thread, post_id)]
    except ForumError:
        pass  # the thread's own error is reported
    return []


def look_up(watch: Watch, thread: str, post_id: int) -> list[Sighting]:
    watch.clock.check()
    before = revision(watch)
    located = watch.forum.find_post(thread, str(post_id))
    if located is None:
        return [Sighting(post_id, thread, None, False, before)]
    return differences(watch, located.thread, [storable(located.post)], before)


def differences(watch: Watch, thread: str, posts: Iterable[Post], before: int) -> list[Sighting]:
    bot = watch.forum.account().id
    sightings, remaining = [], iter(posts)
    with watch.read() as book:
        while batch := list(islice(remaining, _IDS_A_QUERY)):
            rows = threads.posts(book, [int(post.id) for post in batch])
            for post in batch:
                row = rows.get(int(post.id))
                if row is None or _differs(book, row, thread, post):
                    # What an earlier account of the bot's wrote is still its own.
                    own = post.author_id == bot or bool(row and row.role == "bot" and row.author_id == post.author_id)
                    sightings.append(Sighting(int(post.id), thread, post, own, before))
    return sightings


def _differs(book: Book, row: PostRow, thread: str, post: Post) -> bool:
    now = digest(post)
    if now == row.stranger:
        return False
    return row.gone or row.overdue or (now, book.name, thread) != (row.digest, row.game, row.thread)
