"""Several real processes that share one real PostgreSQL."""

import json
import subprocess
import time
from contextlib import ExitStack

import pytest
from sqlalchemy import NullPool, create_engine

from tests.support.cli import COMMAND
from tests.support.games import LiveGame
from tests.support.machina import Machina
from tests.support.waiting import wait_for

POLL = 4


class Bot:
    def __init__(self, config, name, *arguments):
        self._log = config.with_name(f"{name}.log")
        with self._log.open("w") as log:
            self.process = subprocess.Popen([*COMMAND, "--config", config, "run", *arguments], stderr=log)

    def said(self, words):
        return self._log.read_text(encoding="utf-8").count(words)

    def close(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def start_bot():
    with ExitStack() as bots:

        def start(*arguments):
            bots.callback((bot := Bot(*arguments)).close)
            return bot

        yield start


def add_a_game(config, forum, topic):
    """The game "otra", on the forum "otro"."""
    settings = json.loads(config.read_text(encoding="utf-8"))
    settings["forums"]["otro"] = {**settings["forums"]["foro"], "url": forum.url}
    settings["games"]["otra"] = {**settings["games"]["partida"], "forum": "otro", "threads": [topic.url]}
    config.write_text(json.dumps(settings), encoding="utf-8")


def test_forums_are_split_between_processes_and_a_spare_takes_over_from_one_that_dies(
    machina, topic, tmp_path, tmp_path_factory, postgres, start_bot
):
    live = LiveGame(machina, tmp_path, topic, forum={"poll": f"{POLL}s"}, top={"database": postgres})
    with Machina(tmp_path_factory.mktemp("other")) as other:
        add_a_game(live.config, other, other_topic := other.new_topic())
        first = start_bot(live.config, "first", "--forum", "foro")
        wait_for(lambda: machina.replies(topic))
        second = start_bot(live.config, "second", "--forum", "otro")
        wait_for(lambda: other.replies(other_topic))
        spare = start_bot(live.config, "spare")
        wait_for(lambda: spare.said("another forumwatch is serving") == 2)
        posts = [machina.bob.post(topic, "[tirar 3D]")]
        other.bob.post(other_topic, "[tirar 3D]")
        wait_for(lambda: first.said("replied") == second.said("replied") == 2)
        assert (first.said("otra,"), second.said("partida,"), spare.said("replied")) == (0, 0, 0)

        first.process.kill()
        died = time.monotonic()
        wait_for(lambda: spare.said("foro: the other process has gone"))
        assert time.monotonic() - died < 2 * POLL

        posts.append(machina.bob.post(topic, "[tirar 2D]"))
        other.bob.post(other_topic, "[tirar 2D]")
        wait_for(lambda: (spare.said("replied"), second.said("replied")) == (1, 3))
        assert (len(live.replies()), len(other.replies(other_topic)), spare.said("otra,")) == (2, 3, 0)
    assert [roll["post_id"] for roll in live.rolls()] == posts
    assert live.kinds("alert") == []
    assert live.verifies()


def test_two_processes_that_keep_losing_the_database_still_say_each_roll_once(
    machina, topic, tmp_path, postgres, start_bot
):
    """A lock ends with its connection, so each cut may hand the forum over while its holder is still at work."""
    live = LiveGame(machina, tmp_path, topic, forum={"poll": "1s"}, top={"database": postgres})
    live.run()
    bots = [start_bot(live.config, name) for name in ("first", "second")]
    wait_for(lambda: any(bot.said("another forumwatch is serving") for bot in bots))
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    posts = []
    with create_engine(postgres, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as administrator:
        for sides in range(10, 20):
            posts.append(machina.bob.post(topic, f"[tirar 1d{sides}]"))
            time.sleep(0.4)
            administrator.exec_driver_sql(f"SELECT pg_terminate_backend(pid) {others}")

    def told():
        replies = "".join(reply.text for reply in live.replies())
        return [replies.count(f"fw1 {post_id}.0 ") for post_id in posts]

    wait_for(lambda: all(told()))
    for bot in bots:
        bot.close()
    live.run()
    assert told() == [1] * len(posts)
    assert [roll["post_id"] for roll in live.rolls()] == posts
    assert not any(bot.said("Traceback") or bot.said("has a fault") for bot in bots)
    assert live.kinds("alert") == []
