"""Serves one forum, for as long as it holds that forum's lock."""

from forumwatch.forums.base import Forum
from forumwatch.forums.registry import open_forum
from forumwatch.ledger.database import Ledger
from forumwatch.ledger.locks import forum_lock
from forumwatch.ledger.tables import ForumRow
from forumwatch.model.settings import Settings
from forumwatch.service.clock import Clock, Stopping
from forumwatch.service.keys import checked_key
from forumwatch.service.poll import Poll
from forumwatch.service.preview import preview
from forumwatch.service.troubles import Troubles, log
from forumwatch.service.watch import Watch


class Worker:
    """Everything it knows is in the ledger, so a new one goes on wherever another was killed."""

    def __init__(
        self,
        settings: Settings,
        forum_name: str,
        ledger: Ledger,
        forum: Forum | None = None,
        clock: Clock | None = None,
        *,
        dry_run: bool = False,
    ) -> None:
        self.settings = settings  # may be replaced at any time; the next poll uses it
        self._name, self._ledger, self._dry_run = forum_name, ledger, dry_run
        self._forum, self._forum_settings = forum, settings.forums[forum_name]
        self._clock = clock or Clock()
        self._lock = forum_lock(ledger, forum_name)
        self._troubles = Troubles()
        self._serving: bool | None = None

    def poll(self) -> bool:
        """One pass: poll, answer, sweep. Every failure is logged and makes it False; none is raised."""
        try:
            with self._troubles.contained(self._name):
                self._pass(self.settings)
        except Stopping:
            pass
        return self._troubles.end_pass()

    def close(self) -> None:
        self._lock.release()

    def _pass(self, settings: Settings) -> None:
        games = [game for game in settings.games.values() if game.forum == self._name]
        if not games:
            return
        forum = self._open(settings)
        watches = [Watch(settings, game, self._ledger, forum, self._clock, self._troubles) for game in games]
        if self._dry_run:
            for watch in watches:
                preview(watch)
            return
        was_serving = self._serving
        if not self._take_lock():
            return
        owners: dict[str, str] = {}
        ready = []
        for watch in watches:
            with self._troubles.contained(watch.game.name):
                watch.bind(owners)
                watch.key = checked_key(watch)
                ready.append(watch)
        Poll(self._lock, eager=not was_serving).run(ready)

    def _open(self, settings: Settings) -> Forum:
        wanted = settings.forums[self._name]
        if self._forum is None or wanted != self._forum_settings:
            self._forum, self._forum_settings = open_forum(wanted), wanted
        return self._forum

    def _take_lock(self) -> bool:
        held = self._lock.hold()
        if held and not self._serving:
            with self._ledger.session(writes=True) as session:
                if session.get(ForumRow, self._name) is None:
                    session.add(ForumRow(name=self._name))
            if self._serving is not None:
                log.info("%s: the other process has gone, so this one serves the forum now", self._name)
        elif not held and self._serving is not False:
            log.warning("%s: another forumwatch is serving this forum, so this one leaves it alone", self._name)
        self._serving = held
        return held
