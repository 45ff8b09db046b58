"""The machine that the bot runs on: it can die at any step, and its disk can fill up."""

import sqlite3
from contextlib import closing, contextmanager

from sqlalchemy import event

from forumwatch.ledger.database import Ledger, open_ledger
from forumwatch.model.errors import ForumwatchError

# With pages this small, a disk that cannot grow fails most writes, and at many different places.
PAGE_BYTES = 512
NO_LIMIT = 2**30


class Crash(BaseException):
    """No Exception, so that the service cannot contain it."""


class Machine(Ledger):
    """The real ledger on a real SQLite file. A step is either side of a commit, or of a request to the forum."""

    def __init__(self, folder):
        self.folder, path = folder, folder / "ledger.db"
        with closing(sqlite3.connect(path)) as first:
            first.executescript(f"PRAGMA page_size = {PAGE_BYTES}; VACUUM")
        self.url = f"sqlite:///{path}"
        super().__init__(open_ledger(self.url).engine)
        self._empty = sqlite3.connect(":memory:")
        with closing(self.engine.raw_connection()) as connection:
            connection.driver_connection.backup(self._empty)
        self.engine.dispose()
        self._connections = []
        event.listen(self.engine, "connect", self._connected)
        self._most_pages = NO_LIMIT
        self.wipe()

    def _connected(self, connection, _):
        connection.execute("PRAGMA synchronous = OFF")  # the process dies here, not the power
        connection.execute(f"PRAGMA max_page_count = {self._most_pages}")
        self._connections.append(connection)

    def wipe(self):
        """Each schedule starts afresh. The engine is kept, since compiling its queries takes longer than a schedule."""
        self.free_the_disk()
        with closing(self.engine.raw_connection()) as connection:
            self._empty.backup(connection.driver_connection)
        self.steps = self.crashes = self.failed_writes = 0
        self.crash_at = None

    def close(self):
        self._empty.close()
        super().close()

    def fill_the_disk(self, spare_pages):
        self._limit(self._connections[0].execute("PRAGMA page_count").fetchone()[0] + spare_pages)

    def free_the_disk(self):
        self._limit(NO_LIMIT)

    def _limit(self, pages):
        self._most_pages = pages
        for connection in self._connections:
            connection.execute(f"PRAGMA max_page_count = {pages}")

    def step(self):
        """Once dead it stays dead, so that no `finally` can do what a killed process could not."""
        self.steps += 1
        if self.crash_at is not None and self.steps >= self.crash_at:
            self.crashes += self.steps == self.crash_at
            raise Crash

    @contextmanager
    def session(self, *, writes=False):
        try:
            with super().session(writes=writes) as session:
                yield session
                if writes:
                    self.step()
        except ForumwatchError as error:
            self.failed_writes += "disk is full" in str(error)
            raise
        if writes:
            self.step()
