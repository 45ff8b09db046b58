"""A player writes a tag on the real django-machina, and the bot answers it once."""

import csv
import io

from forumwatch.proofs.bls import PublicKey
from forumwatch.proofs.encoding import from_base32, game_id
from forumwatch.proofs.markers import ClosingMarker, markers_in
from forumwatch.proofs.stream import Stream, roll_message
from forumwatch.replies.faces import shown_faces
from tests.support.games import LiveGame


def test_a_tag_gets_one_reply_whose_marker_gives_the_faces_shown(live, machina):
    post_id = live.play(machina.bob, "Corro hacia la valla. [tirar 3D+1 vs 15; saltar la valla]")
    live.run()
    live.run()
    announcement, reply = machina.replies(live.topic)
    key = from_base32(markers_in(announcement.text)[0].key)
    marker, closing = markers_in(reply.text)
    assert (marker.post_id, marker.slot, closing.last_number) == (post_id, 0, 1)
    message, proof = roll_message(game_id(key), post_id, 0), from_base32(marker.proof)
    assert PublicKey(key).verifies(message, proof)
    stream, faces = Stream(message, proof), shown_faces(reply.text.splitlines())
    assert len(faces) >= 3
    assert faces == [stream.face(6) for _ in faces]
    assert "saltar la valla" in reply.text
    assert live.findings() == []
    assert live.verifies()


def test_quotes_the_bots_own_posts_and_posts_from_before_the_start_roll_nothing(machina, topic, tmp_path):
    early = machina.bob.post(topic, "[tirar 3D]")
    live = LiveGame(machina, tmp_path, topic)
    assert f"Tags up to post {early} are not rolled" in live.run().err
    machina.bob.edit(topic, early, "[tirar 3D] [tirar 4D]")
    machina.bot.post(topic, "[tirar 5D]")
    live.play(machina.ana, "> [tirar 3D]\n\nEso dijo, y `[tirar 2D]` también. [Fin del flashback]")
    assert live.entries() == []
    assert len(live.replies()) == 1
    assert live.findings() == []


def test_one_reply_answers_all_that_waits_over_several_pages(live, machina):
    posts = [machina.bob.post(live.topic, f"[tirar 1d{n + 2}]" if n % 8 == 0 else "Hablo.") for n in range(33)]
    machina.jose.post(live.topic, "[tirar 3D vss 15] y [tirar 2d6]")
    live.run()
    (reply,) = live.replies()
    assert [entry["post_id"] for entry in live.rolls()][:5] == posts[::8]
    assert [entry["number"] for entry in live.entries()] == [1, 2, 3, 4, 5, None, 6]
    assert sum(isinstance(marker, ClosingMarker) for marker in markers_in(reply.text)) == 1
    assert live.findings("alert") == []


def test_a_locked_thread_keeps_its_reply_until_it_is_open(live, machina):
    machina.bob.post(live.topic, "[tirar 3D]")
    machina.master.lock(live.topic)
    for _ in range(3):
        assert "locked" in live.run(status=1).err
    assert live.kinds("alert") == ["undelivered"]
    machina.master.unlock(live.topic)
    live.run()
    assert len(live.replies()) == len(live.rolls()) == 1
    assert live.findings() == []


def test_a_wrong_password_is_explained_and_loses_nothing(live, machina, tmp_path):
    machina.bob.post(live.topic, "[tirar 3D]")
    (tmp_path / "wrong").write_text("no-es-esta")
    machina.write_config(tmp_path, live.topic, forum={"password_file": str(tmp_path / "wrong")})
    machina.end_sessions()
    for _ in range(2):
        ran = live.run(status=1)
        assert "foro" in ran.err
        assert "password" in ran.err
    assert "no-es-esta" not in live.logged
    machina.write_config(tmp_path, live.topic)
    live.run()
    assert len(live.replies()) == 1


def test_a_deleted_thread_stops_no_other_and_its_rolls_are_reported(machina, topic, tmp_path):
    doomed = machina.new_topic()
    live = LiveGame(machina, tmp_path, doomed, topic)
    live.run()
    live.play(machina.ana, "[tirar 2D]")
    machina.master.delete_topic(doomed)
    machina.bob.post(topic, "[tirar 3D]")
    assert f"thread {doomed.id}" in live.run(status=1).err
    assert len(live.replies(topic)) == 1
    report = live.command("audit", "partida", "--json").json
    assert {finding["kind"] for finding in report["findings"]} == {"post_deleted", "reply_deleted"}
    assert report["unchecked"][0].startswith("Could not check")


def test_a_dry_run_stores_and_posts_nothing(machina, topic, tmp_path):
    live = LiveGame(machina, tmp_path, topic)
    assert "would announce" in live.command("run", "--once", "--dry-run").err
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["cookies"]
    assert machina.replies(topic) == []
    live.run()
    post_id = machina.bob.post(topic, "[tirar 3D]")
    ran = live.command("run", "--once", "--dry-run")
    assert (ran.status, live.entries(), live.replies()) == (0, [], [])
    assert f"would answer post {post_id}" in ran.err


def test_wrong_usage_exits_2(live, machina, tmp_path):
    assert "The forums are: foro" in live.command("run", "--once", "--forum", "faro").err
    assert live.command("log", "partida", "--csv", "--json").json["error"] == "usage"
    assert live.command("audit", "otra", "--json").json["error"] == "unknown_game"
    machina.write_config(tmp_path, live.topic, forum={"password_file": str(tmp_path / "absent")})
    assert live.command("run", "--once").status == 2
    assert live.command("log", "partida").out.endswith("No entries.\n")


def test_the_log_filters_and_opens_in_a_spanish_spreadsheet(live, machina):
    first = machina.bob.post(live.topic, "[tirar 1d6-10; =1+1]")
    live.play(machina.jose, '[tirar 2x 2d6 vs 1; @a "b"; cañón]')
    assert [entry["post_id"] for entry in live.entries("--post", first)] == [first]
    assert [entry["author_id"] for entry in live.entries("--player", "jose ñu")] == [machina.jose.id] * 2
    assert f"post {first} bob: [tirar 1d6-10; =1+1]" in live.command("log", "partida").out
    text = live.command("log", "partida", "--csv").out
    assert text.startswith("\ufeffnumber;")
    rows = list(csv.DictReader(io.StringIO(text[1:]), delimiter=";"))
    assert [row["reason"] for row in rows] == ["'=1+1", *['\'@a "b"; cañón'] * 2]
    assert int(rows[0]["total"]) < 0
    assert (rows[1]["author"], rows[1]["success"]) == ("José Ñu", "1")
