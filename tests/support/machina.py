"""The real django-machina, with the things that players, moderators and bad luck do to a forum."""

import contextlib
import json
import re
import sqlite3

from forumwatch.demo import accounts
from forumwatch.demo.forum import LocalForum
from forumwatch.demo.player import Player
from forumwatch.model.settings import ForumSettings, Secret


class Member(Player):
    def delete(self, topic, post_id):
        self.submit(f"{topic.url}{post_id}/post/delete/")

    def lock(self, topic):
        self.submit(f"moderation/topic/x-{topic.id}/lock/")

    def unlock(self, topic):
        self.submit(f"moderation/topic/x-{topic.id}/unlock/")

    def move(self, topic, forum):
        self.submit(f"moderation/topic/x-{topic.id}/move/", forum=str(forum))

    def delete_topic(self, topic):
        self.submit(f"moderation/topic/x-{topic.id}/delete/")

    def approve(self, post_id):
        self.submit(f"moderation/queue/{post_id}/approve/")


class Machina(LocalForum):
    """`master`, `bob`, `jose`, `ana` and `bot` are logged in."""

    def __enter__(self):
        super().__enter__()
        self.password_file = self.folder / "password"
        self.password_file.write_text(accounts.PASSWORD)
        self.master, self.bob, self.jose, self.ana, self.bot, self._newcomer = (
            Member(self.url, name)
            for name in (accounts.MASTER, "bob", "José Ñu", "ana", accounts.BOT, accounts.NEWCOMER)
        )
        return self

    def new_topic(self, forum=accounts.PUBLIC, text="Empieza la partida."):
        return self.master.start_topic("Partida", text, forum)

    def replies(self, topic):
        """The bot's posts, its announcement included."""
        return [post for post in self.master.read(topic) if post.author == accounts.BOT]

    def post_for_approval(self, topic, text):
        """Post in a public topic as the newcomer. Nobody sees it before `master.approve(post_id)`."""
        self._newcomer.submit(f"{topic.url}post/create/", content=text)
        return str(max(map(int, re.findall(r"/queue/(\d+)/", str(self.master.open("moderation/queue/"))))))

    def end_sessions(self):
        """Log out everyone but this class's own members."""
        members = (self.master, self.bob, self.jose, self.ana, self.bot, self._newcomer)
        kept = json.dumps([member._session.cookies["sessionid"] for member in members])
        with contextlib.closing(sqlite3.connect(self.folder / "forum.sqlite")) as database, database:
            database.execute(
                "DELETE FROM django_session WHERE session_key NOT IN (SELECT value FROM json_each(?))", [kept]
            )

    @contextlib.contextmanager
    def outage(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def settings(self, **changes):
        """The bot's account."""
        account = {"software": "machina", "username": accounts.BOT, "secret": Secret(file=self.password_file)}
        return ForumSettings(**{"name": "foro", "url": self.url, "request_gap": 0.0, **account, **changes})

    def write_config(self, folder, *topics, private=(), forum=None, top=None, **game):
        """Write config.yaml with the forum "foro" and the game "partida". `forum`, `top` and `game` add keys."""
        account = {"username": accounts.BOT, "password_file": str(self.password_file), "request_gap": "0s"}
        threads = [topic.url for topic in topics] + [{"url": topic.url, "private": True} for topic in private]
        config = {
            "forums": {"foro": {"software": "machina", "url": self.url, **account, **(forum or {})}},
            "games": {"partida": {"forum": "foro", "masters": [self.master.id], "threads": threads, **game}},
            **(top or {}),
        }
        path = folder / "config.yaml"
        path.write_text(json.dumps(config, indent=2), encoding="utf-8")
        return path
