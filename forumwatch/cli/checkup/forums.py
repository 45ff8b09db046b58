"""The checks that ask the forum."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from forumwatch.cli.checkup.check import Check, guarded
from forumwatch.forums.base import Page
from forumwatch.forums.registry import open_forum
from forumwatch.model.post import Member
from forumwatch.model.settings import ForumSettings, GameSettings, ThreadSettings

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Visit:
    """One forum's checks. A login that failed is not tried again for each thread."""

    def __init__(self, settings: ForumSettings) -> None:
        self.bot: Member | None = None
        self._forum = open_forum(settings)
        self._resolved: dict[str, str] = {}
        self._owners: dict[str, str] = {}
        self._weaknesses: set[str] = set()

    def account_checks(self) -> Iterator[Check]:
        settings = self._forum.settings
        if self._forum.experimental:
            text = f"{settings.software} is experimental: it was written from documentation. Try it in a spare thread."
            yield Check("warn", "support", text)
        address = urlsplit(settings.url)
        if address.scheme == "http" and address.hostname not in LOOPBACK:
            yield Check("warn", "address", "The login travels unencrypted. Use https in url, if the forum has it.")
        if settings.secret is None:
            keys = "token_env" if self._forum.uses_token else "username and password_env"
            yield Check("FAIL", "login", f"The bot has no account here, so it cannot reply. Add {keys}.")
            return
        settings.secret.read()
        if (file := settings.secret.file) and os.name == "posix" and file.stat().st_mode & 0o044:
            yield Check("warn", "secret", f"Other users of this computer can read it. Run: chmod 600 {file}")
        self.bot = self._forum.account()
        yield Check("ok", "login", f"{self.bot.name} (user {self.bot.id})")

    def thread_id(self, thread: ThreadSettings) -> str | None:
        """As far as it is known without asking."""
        return self._forum.thread_in(thread.address) or self._resolved.get(thread.address)

    def thread_checks(self, game: GameSettings, thread: ThreadSettings) -> Iterator[Check]:
        if self.bot is None:
            yield Check("note", "reading", "Not checked until the login works.")
            return
        thread_id = self.thread_id(thread) or self._forum.resolve(thread.address)
        self._resolved[thread.address] = thread_id
        if thread_id in self._owners:
            yield Check(
                "FAIL", "thread", f"It is also listed in {self._owners[thread_id]}. Remove one of the two lines."
            )
        self._owners.setdefault(thread_id, game.name)
        page = self._forum.read_last_page(thread_id)
        yield Check("ok", "reading", f"Posts on the last page: {len(page.posts)}.")
        yield from guarded("posting", self._posting(thread_id))
        if thread.private:
            yield from guarded("privacy", self._privacy(thread_id, page, game.masters | {self.bot.id}))
        yield from guarded("audit", self._audit(thread_id))

    def _posting(self, thread: str) -> Iterator[Check]:
        self._forum.check_reply(thread)
        yield Check("ok", "posting", "The bot may reply. Nothing was posted.")

    def _privacy(self, thread: str, last_page: Page, insiders: frozenset[str]) -> Iterator[Check]:
        posts = last_page.posts + (self._forum.read_page(thread).posts if last_page.previous else ())
        outsider = next((post for post in posts if post.author_id not in insiders), None)
        silence = "so the bot sends nothing there. Use a thread that only the masters and the bot can read."
        if self._forum.guest_can_read(thread):
            yield Check("FAIL", "privacy", f"A guest can read this private thread, {silence}")
        elif outsider:
            yield Check("FAIL", "privacy", f"{outsider.author}, who is no master, wrote post {outsider.id}, {silence}")
        else:
            yield Check("ok", "privacy", "A guest cannot read it.")
        yield Check(
            "note", "privacy", "The bot cannot tell whether players can read it. Try it with a player's account."
        )

    def _audit(self, thread: str) -> Iterator[Check]:
        for weakness in self._forum.audit_weaknesses(thread):
            if weakness not in self._weaknesses:
                self._weaknesses.add(weakness)
                yield Check("note", "audit", weakness)
