"""Adds threads to a configuration and takes them out, whatever form the pasted link has."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from forumwatch.config.addresses import as_on, forums_at, pasted
from forumwatch.forums.base import Forum, ForumError
from forumwatch.forums.registry import open_forum
from forumwatch.model.errors import ForumwatchError, UsageError
from forumwatch.model.settings import GameSettings, Settings


def games_at(settings: Settings, address: str) -> list[GameSettings]:
    """The games on the forum that holds an address. A bare id may be on any."""
    address = pasted(address, or_id=True)
    forums = forums_at(address, settings.forums.values()) if "://" in address else settings.forums.values()
    names = {forum.name for forum in forums}
    games = [game for game in settings.games.values() if game.forum in names]
    if not games:
        raise UsageError(
            "unknown_forum", "No game is on the forum at that address. Add one with `forumwatch init URL`."
        )
    return games


def thread_behind(forum: Forum, address: str) -> str:
    """Asks the forum only for a link to a post, so that a thread can be unwatched while its forum is down."""
    address = as_on(forum.settings, address.strip())
    return forum.thread_in(address) or forum.resolve(address)


def listings(settings: Settings, forum: Forum, thread: str) -> Iterator[tuple[GameSettings, int]]:
    """Each game that lists a thread of this forum, with its place in the list."""
    for game in settings.games.values():
        if settings.forums[game.forum].url != forum.settings.url:
            continue
        reader = forum if game.forum == forum.settings.name else open_forum(settings.forums[game.forum])
        for index, listed in enumerate(game.threads):
            with suppress(ForumError):  # another thread's dead link should not stand in the way
                if thread_behind(reader, listed.address) == thread:
                    yield game, index


def places_of(settings: Settings, address: str) -> list[tuple[GameSettings, int]]:
    """Where the thread behind an address is listed."""
    games = games_at(settings, address)
    # As written in the file, which works even for a link to a post that is gone.
    if same := [(game, n) for game in games for n, listed in enumerate(game.threads) if listed.address == address]:
        return same
    forums = {settings.forums[game.forum].url: open_forum(settings.forums[game.forum]) for game in games}
    return [place for forum in forums.values() for place in listings(settings, forum, thread_behind(forum, address))]


def new_listing(forum: Forum, thread: str, *, private: bool) -> str | dict[str, Any]:
    """The item for `threads:`, once the forum has shown the thread. It holds no page number and no session id."""
    forum.read_page(thread)
    url = forum.thread_url(thread)
    if private and forum.guest_can_read(thread):
        raise ForumwatchError(
            "not_private",
            f"A guest can read {url}, so it cannot be private. Move it to where only the masters and the bot can.",
        )
    return {"url": url, "private": True} if private else url
