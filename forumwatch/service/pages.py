"""Reads stretches of a thread."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from forumwatch.forums.base import ForumError, Page
from forumwatch.model.post import Post
from forumwatch.service.watch import Watch

# Each poll rereads at least this many of the posts that it has seen before.
RECENT_POSTS = 10
# How far back the bot looks for earlier posts of its own when it first meets a public thread. The sweep does the rest.
FIRST_PAGES = 50

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Stretch(NamedTuple):
    """Every post that the thread showed with an id above `after` and up to `through`."""

    thread: str
    posts: list[Post]
    after: int
    through: int | None  # None: to the end of the thread
    revision: int  # the game's, before the first request: whatever was written since is newer than this reading

    @property
    def newest(self) -> int:
        return max((int(post.id) for post in self.posts), default=self.after)


def revision(watch: Watch) -> int:
    with watch.read() as book:
        return book.game.revision


def storable(post: Post) -> Post:
    if not (post.id.isascii() and post.id.isdecimal() and int(post.id) < 2**63):
        raise ForumError("not_a_thread", f"The post id {post.id!r} is not a number. See `forumwatch peek`.")
    return replace(post, author=_UNSTORABLE.sub("\ufffd", post.author), text=_UNSTORABLE.sub("\ufffd", post.text))


def recent(watch: Watch, thread: str, last_post: int | None, overlap: int = RECENT_POSTS) -> Stretch:
    """From the end back to `last_post`, and a little further. None for a thread that is new to the bot.

    Going backwards, a deletion between two requests can repeat a post but cannot hide one.
    """
    before = revision(watch)
    posts: dict[int, Post] = {}
    page = _last_page(watch, thread)
    cursors: set[str] = set()
    while True:
        posts = {int(post.id): post for post in map(storable, page.posts)} | posts
        if last_post is None:
            enough = len(cursors) + 1 >= FIRST_PAGES and not watch.threads[thread]
        else:
            enough = sum(post_id <= last_post for post_id in posts) >= overlap
        if page.previous is None or enough:
            after = 0 if page.previous is None else min(posts, default=1) - 1
            return Stretch(thread, [posts[post_id] for post_id in sorted(posts)], after, None, before)
        page = _turn(watch, thread, page.previous, cursors)


def _last_page(watch: Watch, thread: str) -> Page:
    """A post may start a new page between the request that finds the last one and the request that reads it."""
    page = watch.forum.read_last_page(thread)
    cursors: set[str] = set()
    while page.next is not None:
        page = _turn(watch, thread, page.next, cursors)
    return page


def onwards(watch: Watch, thread: str, cursor: str | None = None, after: int = 0) -> Iterator[tuple[Stretch, Page]]:
    """A page at a time, from the first or from a cursor. Together the stretches leave no id out."""
    cursors: set[str] = set()
    while True:
        before = revision(watch)
        page = watch.forum.read_page(thread) if cursor is None else _turn(watch, thread, cursor, cursors)
        stretch = Stretch(thread, list(map(storable, page.posts)), after, None, before)
        after = max(after, stretch.newest)
        yield (stretch if page.next is None else stretch._replace(through=after)), page
        if (cursor := page.next) is None:
            return


def _turn(watch: Watch, thread: str, cursor: str, visited: set[str]) -> Page:
    watch.clock.check()
    if cursor in visited:
        raise ForumError("not_a_thread", "The thread's pages link to each other in a circle. See `forumwatch peek`.")
    visited.add(cursor)
    return watch.forum.read_page(thread, cursor)
