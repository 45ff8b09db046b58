"""Coincidences of timing that a long campaign is bound to meet."""

from unittest import mock

import pytest

from forumwatch.forums.base import ForumError
from forumwatch.service.delivery import SETTLING
from tests.simulation.machine import Crash
from tests.support.memory_forum import ANA, BOB, BOT

HOUR, DAY = 3_600, 86_400


def bury(game, posts=45):
    for _ in range(posts):
        game.forum.post("1", ANA, "Hablo.")
    game.poll()


def test_a_post_still_on_its_way_when_the_bot_dies_is_waited_for_however_long_the_send_had_taken(game):
    on_its_way = []

    def slow_send(thread, text):
        game.clock.time += 3 * SETTLING
        on_its_way.append(text)
        raise Crash

    def land(seconds):
        if seconds >= SETTLING:
            game.forum.post("1", BOT, on_its_way.pop())

    game.forum.post("1", BOB, "[tirar 3D]")
    with mock.patch.object(game.forum, "reply", slow_send), pytest.raises(Crash):
        game.poll()
    game.restart()
    with mock.patch.object(game.clock, "sleep", land):
        game.poll(after=0)
    assert (len(game.replies()), on_its_way) == (1, [])


def test_a_reply_approved_far_back_in_the_thread_is_not_called_undelivered(game):
    game.forum.fates = ["queued"]
    game.play(BOB, "[tirar 3D]")
    bury(game)
    game.forum.approve()
    game.poll(after=2 * DAY)
    assert len(game.replies()) == 1
    with game.ledger.read("g") as book:
        assert book.game.last_alert == 0


def test_a_reply_in_doubt_is_looked_for_as_far_back_as_it_could_be(game):
    def queue_silently(thread, text):
        game.forum.queue.append((thread, BOT, text, str(next(game.forum.ids))))
        raise ForumError("unconfirmed", "The forum did not answer.")

    game.forum.post("1", BOB, "[tirar 3D]")
    with mock.patch.object(game.forum, "reply", queue_silently):
        game.poll()
    with mock.patch.object(game.forum, "reply", side_effect=ForumError("unconfirmed", "Nor this time.")):
        bury(game)
    game.forum.approve()
    game.poll()
    assert len(game.replies()) == 1


def test_the_sweep_of_a_long_thread_gets_to_its_end_on_a_forum_that_often_fails(game):
    bury(game, 100)
    edited = game.play(BOB, "[tirar 1d6]")
    bury(game)
    game.forum.edit(edited, "[tirar 1d20]")
    for _ in range(8):
        read_page, failures = game.forum.read_page, iter([False, False, False, True] * 9)

        def flaky(thread, cursor=None, read_page=read_page, failures=failures):
            if int(cursor or 0) < 120 and next(failures):
                raise ForumError("unreachable", "Error 503.")
            return read_page(thread, cursor)

        with mock.patch.object(game.forum, "read_page", flaky):
            game.poll(after=HOUR)
    assert game.stored("alert") == ["tag_edited"]


def test_an_old_page_that_always_fails_does_not_keep_the_sweep_from_those_before_it(game):
    edited, read_page = game.play(BOB, "[tirar 1d6]"), game.forum.read_page
    bury(game)

    def broken(thread, cursor=None):
        if cursor == "10":
            raise ForumError("unreachable", "Error 500.")
        return read_page(thread, cursor)

    with mock.patch.object(game.forum, "read_page", broken):
        game.poll(after=HOUR)
        game.forum.edit(edited, "[tirar 1d20]")
        for _ in range(4):
            game.poll(after=HOUR)
    assert game.stored("alert") == ["tag_edited"]
