"""An export that agrees with itself, held against the thread."""

import json

import pytest

from forumwatch.audit.heads import PrintedHeads
from forumwatch.ledger.backup import open_backup, restore, write_backup
from tests.support.exports import exported, key_of, lose_the_key, signed, verified
from tests.support.games import MemoryGame
from tests.support.memory_forum import ANA, BOB


@pytest.fixture
def game(tmp_path):
    game = MemoryGame(tmp_path)
    game.poll()
    game.play(BOB, "[tirar 3D]")
    yield game
    game.close()


def compared(lines, game):
    return verified(lines, heads=PrintedHeads(game.forum.posts("1")))


def test_an_export_matches_its_thread_and_an_older_one_says_that_it_is(game):
    older = exported(game)
    game.play(ANA, "[tirar 2d6]")
    game.forum.post("1", ANA, "fw1 n 1 T0 " + "a" * 26)
    assert str(compared(exported(game), game)) == "OK: 2 rolls verified."
    assert str(compared(older, game)) == "OK: 1 roll verified. Could not check: 1 reply later than the export."


def test_a_rewritten_past_passes_alone_but_not_against_the_thread(game):
    entries = [json.loads(line) for line in exported(game)[1:-1]]
    entries[1]["author"] = "ana"
    lines = signed(entries, key_of(game))
    assert verified(lines)
    (problem,) = compared(lines, game).problems
    assert (problem.kind, problem.post_id) == ("chain_broken", game.forum.replies("1")[-1].id)


def test_a_gap_in_the_export_excuses_nothing_unless_the_thread_was_told(game):
    assert not compared(signed([{"kind": "gap"}, {"kind": "notice"}], key_of(game)), game)


def test_replies_lost_at_a_real_gap_are_pointed_out(game, tmp_path):
    write_backup(game.ledger, tmp_path, tmp_path / "backup.zip")
    game.play(ANA, "[tirar 2d6]")
    with open_backup(tmp_path / "backup.zip") as backup:
        restore(backup, game.ledger, tmp_path)
    lose_the_key(game)
    game.play(ANA, "[tirar 1d20]")
    result = compared(exported(game), game)
    assert result and "1 reply from before a gap" in result.unchecked
