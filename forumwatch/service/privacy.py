"""That a thread is private is the admin's word. These are the two signs against it that the bot can see."""

from forumwatch.ledger import threads
from forumwatch.model.errors import ForumwatchError
from forumwatch.service.review import review
from forumwatch.service.survey import look_up
from forumwatch.service.watch import Watch


def check_private(watch: Watch, thread: str) -> None:
    """Raises unless secrets may be sent to the thread."""
    if not watch.threads[thread]:
        raise ForumwatchError(
            "refused",
            "It holds secrets, and the thread is no longer marked `private: true`. Mark it again, or unwatch it: "
            "`forumwatch log` has the hidden rolls.",
        )
    if watch.forum.guest_can_read(thread):
        raise _exposed("a guest can read it. Move it where only the masters and the bot can, or remove `private: true`")
    insiders, looked_up = {*watch.game.masters, watch.forum.account().id}, set()
    while True:
        with watch.read() as book:
            row = threads.outsiders_post(book, thread, insiders)
        if row is None:
            return
        if row.id in looked_up:
            raise _exposed(
                f"post {row.id} in it is not a master's. Close the thread to the players and remove the post"
            )
        # The post may have been removed since.
        looked_up.add(row.id)
        review(watch, look_up(watch, thread, row.id))


def _exposed(reason: str) -> ForumwatchError:
    return ForumwatchError("exposed", f"Nothing is sent to this private thread, because {reason}.")
