"""The other tests trust this forum to behave as described."""

import pytest
import requests

from forumwatch.demo import accounts


def texts(member, topic):
    return [post.text for post in member.read(topic)][1:]


def test_posts_are_written_edited_and_deleted_across_pages(machina, topic):
    ids = [machina.jose.post(topic, f"mensaje {number}") for number in range(16)]
    machina.jose.edit(topic, ids[0], "cambiado")
    machina.master.edit(topic, ids[1], "moderado")
    machina.jose.delete(topic, ids[2])
    assert texts(machina.bob, topic) == ["cambiado", "moderado", *(f"mensaje {number}" for number in range(3, 16))]
    assert machina.bob.read(topic)[-1].author == "José Ñu"


def test_a_locked_topic_refuses_replies(machina, topic):
    machina.master.lock(topic)
    with pytest.raises(requests.HTTPError, match="403"):
        machina.bob.post(topic, "antes")
    machina.master.unlock(topic)
    machina.bob.post(topic, "después")
    assert texts(machina.bob, topic) == ["después"]


def test_each_forum_has_its_readers(machina, topic):
    assert requests.get(topic.url, allow_redirects=False, timeout=60).status_code == 200
    machina.master.move(topic, accounts.MEMBERS)
    assert requests.get(topic.url, allow_redirects=False, timeout=60).status_code == 302
    assert machina.bob.read(topic)
    secret = machina.new_topic(accounts.MASTERS)
    machina.bot.post(secret, "hola")
    assert [post.text for post in machina.replies(secret)] == ["hola"]
    with pytest.raises(requests.HTTPError, match="403"):
        machina.bob.read(secret)


def test_a_newcomers_post_waits_for_approval(machina, topic):
    post_id = machina.post_for_approval(topic, "soy nuevo")
    assert texts(machina.bob, topic) == []
    machina.master.approve(post_id)
    assert texts(machina.bob, topic) == ["soy nuevo"]


def test_posts_and_logins_outlast_an_outage(machina, topic):
    with machina.outage(), pytest.raises(requests.ConnectionError):
        machina.bob.read(topic)
    machina.end_sessions()
    machina.bob.post(topic, "sigo aquí")
    assert texts(machina.bob, topic) == ["sigo aquí"]
