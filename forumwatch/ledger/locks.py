"""The right to serve a forum: one process has it at a time, and loses it by dying."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from forumwatch.ledger.database import Ledger

# Without these, the server takes hours to notice that the holder's machine has gone.
_KEEPALIVES = "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"


class ForumLock(Protocol):
    def hold(self) -> bool:
        """Take the lock, or make sure that it is still ours. False, at once, if another process has it."""

    def release(self) -> None: ...


def forum_lock(ledger: Ledger, forum: str) -> ForumLock:
    name = hashlib.sha256(f"forumwatch/{forum}".encode()).digest()[:8]
    if ledger.is_sqlite:
        return _FileLock(Path(f"{Path(ledger.engine.url.database or '').resolve()}.{name.hex()}.lock"))
    return _AdvisoryLock(ledger, int.from_bytes(name, "big", signed=True))


class _FileLock:
    """The operating system's lock on the file counts, not the file itself."""

    def __init__(self, path: Path) -> None:
        self._lock = FileLock(path, thread_local=False)

    def hold(self) -> bool:
        if not self._lock.is_locked:
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()


class _AdvisoryLock:
    """PostgreSQL's, which lasts as long as the connection that took it."""

    def __init__(self, ledger: Ledger, key: int) -> None:
        self._ledger = ledger
        self._key = key
        self._connection: Connection | None = None

    def hold(self) -> bool:
        return self._still_held() or self._take()

    def _still_held(self) -> bool:
        if self._connection is not None:
            try:
                self._connection.execute(text("SELECT 1"))
            except DBAPIError:
                self.release()
        return self._connection is not None

    def _take(self) -> bool:
        with self._ledger.explained():
            connection = self._ledger.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            if not connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": self._key}):
                connection.close()
                return False
            self._connection = connection
            connection.exec_driver_sql(_KEEPALIVES)
        return True

    def release(self) -> None:
        if connection := self._connection:
            self._connection = None
            if not connection.invalidated:
                with suppress(DBAPIError):
                    connection.execute(text("SELECT pg_advisory_unlock_all()"))
                connection.invalidate()
            connection.close()
