"""What earlier versions stored must keep opening. Each folder vX was made by `make.py` of version X."""

import itertools
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import forumwatch
from forumwatch.audit.thread import verify_thread
from forumwatch.ledger.backup import open_backup, restore
from forumwatch.ledger.database import open_ledger
from forumwatch.model.errors import ForumwatchError
from forumwatch.model.post import Post
from tests.audit import stranger
from tests.stored.make import make
from tests.support.exports import exported, verified
from tests.support.games import MemoryGame
from tests.support.memory_forum import BOB, MASTER

RELEASES = sorted(path.name for path in Path(__file__).parent.glob("v*"))


@pytest.fixture(scope="module", params=[*RELEASES, "today"])
def stored(request, tmp_path_factory):
    if request.param in RELEASES:
        return Path(__file__).parent / request.param
    make(folder := tmp_path_factory.mktemp("stored") / "today")
    return folder


def threads_of(stored):
    return msgspec.json.decode((stored / "threads.json").read_bytes(), type=dict[str, dict[int, Post]])


def goes_on(stored, folder, database=None):
    with closing(MemoryGame(folder, database, threads=2, private=["2"])) as game:
        lines = (stored / "export.jsonl").read_bytes().splitlines()
        assert exported(game) == lines
        game.forum.threads, game.forum.ids = threads_of(stored), itertools.count(1000)
        said = len(game.replies())
        game.play(BOB, "[tirar Armas de fuego]")
        game.play(MASTER, "[revelar T6] [corregir T1 +1]")
        assert len(game.replies()) == said + 2
        assert not any(entry.refused for entry in game.entries()[-3:])
        assert [alert.kind for alert in game.audit().alerts] == ["tag_edited"]
        result = verified(exported(game))
        assert (result.problems, result.rolls) == ((), verified(lines).rolls + 2)


def test_the_export_verifies(stored):
    result = forumwatch.verify(stored / "export.jsonl")
    assert result.problems == ()
    assert result.rolls == len(stranger.check_export((stored / "export.jsonl").read_bytes().splitlines())[0]) > 10


def test_the_thread_verifies_but_for_its_edited_tag(stored):
    result = verify_thread(threads_of(stored)["1"].values(), lambda post_id: None)
    assert [problem.kind for problem in result.problems] == ["tag_edited"]


def test_the_database_opens_and_its_game_goes_on(stored, tmp_path):
    goes_on(stored, shutil.copytree(stored, tmp_path / "data"))


def test_the_backup_restores_and_its_game_goes_on(stored, tmp_path, database):
    with open_backup(stored / "backup.zip") as backup, open_ledger(database) as ledger:
        restore(backup, ledger, tmp_path)
    goes_on(stored, tmp_path, database)


def test_a_database_from_a_newer_version_is_refused_untouched(stored, tmp_path):
    path = shutil.copy(stored / "ledger.db", tmp_path / "ledger.db")
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    content = path.read_bytes()
    with pytest.raises(ForumwatchError, match="newer"):
        open_ledger(f"sqlite:///{path}")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"ledger.db": content}
