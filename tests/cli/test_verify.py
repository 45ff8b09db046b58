from forumwatch.demo import accounts
from tests.support.cli import forumwatch


def test_a_private_thread_answers_for_posts_in_the_games_other_threads(machina, topic, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secret = machina.new_topic(accounts.MASTERS)
    as_guest = forumwatch("verify", secret.url)
    assert (as_guest.status, as_guest.out) == (1, "")
    assert "--username" in as_guest.err

    machina.write_config(tmp_path, topic, private=[secret])
    forumwatch("run", "--once")
    post_id = machina.master.post(topic, "[tirar 3D oculta]")
    forumwatch("run", "--once")
    verdict = forumwatch("verify", secret.url, "--json").json
    assert (verdict["ok"], verdict["rolls"]) == (True, 1)

    machina.master.delete(topic, post_id)
    assert [problem["kind"] for problem in forumwatch("verify", secret.url, "--json").json["problems"]] == [
        "post_deleted"
    ]
