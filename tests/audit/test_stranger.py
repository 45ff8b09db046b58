"""The formats page is exact enough: a verifier that shares no code with ours agrees with it."""

import json
import re

import pytest

from tests.audit import stranger
from tests.support.exports import exported, key_of, lose_the_key, play_campaign, signed, verified
from tests.support.games import MemoryGame
from tests.support.memory_forum import BOB, MASTER
from tests.support.needs import ROOT


@pytest.fixture
def game(tmp_path):
    game = MemoryGame(tmp_path, threads=2, private=["2"])
    play_campaign(game)
    yield game
    game.close()


def test_it_accepts_a_real_game_and_its_markers(game):
    lose_the_key(game)
    game.play(BOB, "[tirar Fuerza]")
    game.play(MASTER, "[revelar T6]")
    rolls, closings = stranger.check_export(exported(game))
    assert len(rolls) == verified(exported(game)).rolls > 10

    thread = "\n".join(post.text for post in game.forum.replies("1"))
    markers = re.findall(r"(?m)^fw1 (\d+)\.(\d+) ([a-z2-7]{77}) ([a-z2-7]{8})$", thread)
    assert {(post_id, int(slot), proof, stranger.binary(tag)) for post_id, slot, proof, tag in markers} == {
        (roll["post_id"], roll["slot"], roll["proof"], stranger.fingerprint(roll["tag"])) for roll in rolls
    }
    closed = re.findall(r"(?m)^fw1 n (\d+) T(\d+) ([a-z2-7]{26})$", thread)
    assert len(closed) == len(game.forum.replies("1"))
    assert {(int(length), int(number), stranger.binary(head)) for length, number, head in closed} <= closings


def test_it_refuses_a_changed_face(game):
    entries = [json.loads(line) for line in exported(game)[1:-1]]
    next(entry for entry in entries if "draws" in entry)["draws"][0][1] += 1
    with pytest.raises(AssertionError, match="faces"):
        stranger.check_export(signed(entries, key_of(game)))


def test_the_pages_worked_example():
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    key = stranger.binary(re.search(r"fw1 key ([a-z2-7]{154})", page)[1])
    post_id, slot, proof, tag = re.search(r"fw1 (\d+)\.(\d+) ([a-z2-7]{77}) ([a-z2-7]{8})", page).groups()
    faces = stranger.faces(key, post_id, int(slot), stranger.binary(proof), [6] * 6)
    assert ", ".join(map(str, faces)) in page
    assert stranger.binary(tag) == stranger.fingerprint("[tirar 3D+1 vs 15]")
