"""The doctor's checks. They are made as they are printed, since a slow forum takes a while."""

from collections.abc import Iterator
from pathlib import Path

from forumwatch.cli.checkup.check import Check, guarded
from forumwatch.cli.checkup.forums import Visit
from forumwatch.cli.checkup.storage import game_checks, poll_checks, storage_checks
from forumwatch.model.settings import GameSettings, Settings, ThreadSettings


def sections(settings: Settings, path: Path) -> Iterator[tuple[str, Iterator[Check]]]:
    """Each title with its checks, which must be taken before the next title."""
    yield f"Configuration {path}", guarded("database", storage_checks(settings))
    for name, forum in settings.forums.items():
        visit = Visit(forum)
        yield f"Forum {name} ({forum.software}, {forum.url})", guarded("login", visit.account_checks())
        for game in settings.games.values():
            if game.forum == name:
                yield f"Game {game.name}", _game(settings, game, visit)
                for thread in game.threads:
                    yield f"Thread {thread.address}", _thread(settings, game, thread, visit)


def _game(settings: Settings, game: GameSettings, visit: Visit) -> Iterator[Check]:
    if not game.threads:
        yield Check("warn", "threads", "It has none. Add one with `forumwatch watch URL`.")
    if not game.masters:
        yield Check("warn", "masters", "It has none, so nobody can correct a roll. Add their user ids to masters.")
    elif visit.bot and visit.bot.id in game.masters:
        yield Check(
            "warn", "masters", "The bot's own posts never count. Give the bot an account apart from the master's."
        )
    else:
        yield Check("ok", "masters", ", ".join(f"user {master}" for master in sorted(game.masters)))
    if settings.web:
        yield from guarded("pages", _pages(game))
    yield from guarded("ledger", game_checks(settings, game))


def _pages(game: GameSettings) -> Iterator[Check]:
    if game.web_token:
        game.web_token.read()
        yield Check("ok", "pages", "The master's token is set.")
    elif not game.public:
        yield Check("warn", "pages", "Nobody can open them. Add web_token_env, or set public: true.")


def _thread(settings: Settings, game: GameSettings, thread: ThreadSettings, visit: Visit) -> Iterator[Check]:
    yield from guarded("reading", visit.thread_checks(game, thread))
    yield from guarded("last poll", poll_checks(settings, game, thread, visit.thread_id(thread)))
