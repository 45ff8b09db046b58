"""Checks that each thread is on its game's forum, and is listed once."""

from collections.abc import Mapping

from forumwatch.config.complaints import Keys
from forumwatch.config.document import Document
from forumwatch.config.values import checked_address, host_of
from forumwatch.forums.base import Forum, ForumError
from forumwatch.model.settings import GameSettings


def check_threads(document: Document, games: Mapping[str, GameSettings], forums: Mapping[str, Forum]) -> None:
    seen: dict[tuple[str, str], Keys] = {}
    for game in games.values():
        forum = forums[game.forum]
        for index, thread in enumerate(game.threads):
            here = ("games", game.name, "threads", index)
            try:
                first = seen.setdefault((forum.settings.url, _identity(forum, thread.address)), here)
            except (ValueError, ForumError) as error:
                raise document.error(here, str(error)) from None
            if first != here:
                raise document.error(
                    here,
                    f"This thread is already in the game {first[1]}, on line {document.line_of(first)}. "
                    "A thread belongs to one game, once: remove one of the two lines.",
                )


def _identity(forum: Forum, address: str) -> str:
    """The thread's id. Only the forum knows it for a link to a post, so that stands for itself."""
    if "://" in address and host_of(checked_address(address)) != host_of(forum.settings.url):
        raise ValueError(
            f"This thread is not on the game's forum, {forum.settings.name}, which is at {forum.settings.url}. "
            "Correct the address, or the game's forum."
        )
    if thread := forum.thread_in(address):
        return thread
    if "://" not in address:
        raise ValueError("This must be a thread's whole address, as copied from the browser, or its id.")
    return address
