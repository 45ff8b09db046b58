"""The checks that read what the bot has stored."""

import os
import time
from collections.abc import Iterator

from forumwatch.cli.checkup.check import Check
from forumwatch.ledger import outbox, threads
from forumwatch.ledger.database import open_ledger
from forumwatch.ledger.tables import ReplyRow, ThreadRow
from forumwatch.model.settings import GameSettings, Settings, ThreadSettings
from forumwatch.proofs.keys import GameKey, key_path
from forumwatch.service.health import patience_with

_UNITS = (("days", 86_400), ("hours", 3600), ("min", 60))


def storage_checks(settings: Settings) -> Iterator[Check]:
    yield Check("ok", "file", f"Forums: {len(settings.forums)}. Games: {len(settings.games)}.")
    if not settings.games:
        yield Check("warn", "games", "There are none. Add one with `forumwatch init URL`.")
    existing = next(folder for folder in (settings.data_dir, *settings.data_dir.parents) if folder.exists())
    if existing.is_dir() and os.access(existing, os.W_OK):
        yield Check("ok", "data_dir", str(settings.data_dir))
    else:
        yield Check("FAIL", "data_dir", f"This user cannot write in {existing}. Change its owner, or data_dir.")
    with open_ledger(settings.database, create=False) as ledger:
        yield Check("ok", "database", ledger.engine.dialect.name)


def game_checks(settings: Settings, game: GameSettings) -> Iterator[Check]:
    with open_ledger(settings.database, create=False) as ledger, ledger.read(game.name) as book:
        row = book.game
    if row.pause_message:
        yield Check("FAIL", "paused", row.pause_message)
    elif row.public_key is None:
        yield Check("note", "ledger", "The game has not started. `forumwatch run` makes its key.")
    else:
        yield Check("ok", "ledger", f"Rolls: {row.last_number}.")
        yield _key(settings, game, row.public_key)


def _key(settings: Settings, game: GameSettings, expected: bytes) -> Check:
    path = key_path(settings.data_dir, game.name)
    if GameKey.load(path).public != expected:
        return Check("FAIL", "key", f"{path} is not this game's key. Put the right one back from a backup.")
    if os.name == "posix" and path.stat().st_mode & 0o044:
        return Check(
            "warn", "key", f"Other users of this computer can read it, and foresee rolls. Run: chmod 600 {path}"
        )
    return Check("ok", "key", str(path))


def poll_checks(
    settings: Settings, game: GameSettings, thread: ThreadSettings, known_id: str | None
) -> Iterator[Check]:
    with open_ledger(settings.database, create=False) as ledger, ledger.read(game.name) as book:
        row = next((row for row in threads.of_game(book) if row.id == known_id or row.address == thread.address), None)
        replies = [reply for reply in outbox.on_their_way(book) if row and reply.thread == row.id]
    patience = patience_with(settings.forums[game.forum])
    yield _last_poll(row, patience)
    if row:
        yield _replies(replies, patience)


def _last_poll(row: ThreadRow | None, patience: float) -> Check:
    if row and row.error:
        return Check("warn", "last poll", f"It has been failing for {_age(row.failing_since)}. {row.error}")
    if not (row and row.polled_at):
        return Check("warn", "last poll", "Never. Start the bot with `forumwatch run`.")
    if time.time() - row.polled_at > patience:
        return Check("warn", "last poll", f"{_age(row.polled_at)} ago. Check that `forumwatch run` is running.")
    return Check("ok", "last poll", f"{_age(row.polled_at)} ago.")


def _replies(replies: list[ReplyRow], patience: float) -> Check:
    stuck = [reply for reply in replies if reply.error or time.time() - reply.created_at > patience]
    if not stuck:
        return Check("ok", "replies", "None is stuck.")
    waiting = f"Stuck: {len(stuck)}, the oldest for {_age(stuck[0].created_at)}."
    if unsent := [reply for reply in stuck if reply.state != "accepted"]:
        cause = unsent[0].error or "Check that `forumwatch run` is running."
        return Check("FAIL", "replies", f"{waiting} {cause}")
    advice = "The forum took them but does not show them. Approve them, and exempt the bot from moderation."
    return Check("FAIL", "replies", f"{waiting} {advice}")


def _age(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= 2 * size), ("s", 1))
    return f"{seconds // size:.0f} {unit}"
