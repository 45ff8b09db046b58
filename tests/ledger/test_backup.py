"""`backup`, `restore` and `export`, through the command line."""

import json
import os
import threading
import zipfile

import pytest
from sqlalchemy import update

from forumwatch.audit.verification import verify_file
from forumwatch.ledger.database import open_ledger
from forumwatch.ledger.tables import Base, EntryRow
from forumwatch.proofs.keys import GameKey, key_path
from tests.support.cli import forumwatch, forumwatch_process
from tests.support.exports import exported, key_of
from tests.support.games import LiveGame, MemoryGame
from tests.support.memory_forum import BOB, MASTER


class Machine:
    """A folder with a configuration for the game "g", whose forum is never asked for anything."""

    def __init__(self, folder, database=None):
        folder.mkdir(exist_ok=True)
        self.folder, self.config = folder, folder / "config.yaml"
        self.database = database or f"sqlite:///{folder / 'ledger.db'}"
        forum = {"software": "phpbb", "url": "https://foro.invalid/", "username": "dados", "password_env": "UNSET"}
        games = {"g": {"forum": "foro", "masters": [2], "threads": [1]}}
        config = {"data_dir": ".", "database": self.database, "forums": {"foro": forum}, "games": games}
        self.config.write_text(json.dumps(config))

    def __call__(self, *arguments):
        return forumwatch("--config", self.config, *arguments)

    def rows(self):
        with open_ledger(self.database) as ledger, ledger.session() as session:
            return {
                name: session.execute(table.select().order_by(*table.primary_key)).all()
                for name, table in Base.metadata.tables.items()
            }

    def export(self):
        assert self("export", "g", "-o", self.folder / "export.jsonl").status == 0
        return self.folder / "export.jsonl"


def started(machine):
    game = MemoryGame(machine.folder, machine.database)
    game.poll()
    game.play(BOB, "[tirar 3D vs 10; ñandú]")
    game.play(MASTER, "[tirar 1d100 oculta] [pnj Ogro: Fuerza 5D]")
    return game


@pytest.fixture
def old(tmp_path):
    return Machine(tmp_path / "old")


@pytest.fixture
def game(old):
    game = started(old)
    yield game
    game.close()


@pytest.fixture
def backup(tmp_path, old, game):
    assert old("backup", tmp_path / "backup.zip").status == 0
    return tmp_path / "backup.zip"


def test_a_game_moves_to_another_machine_and_goes_on(tmp_path, old, game, backup, database):
    new = Machine(tmp_path / "new", database)
    assert new("restore", backup).status == 0
    assert new.rows() == old.rows()
    assert new.export().read_bytes().splitlines() == exported(game)

    moved = MemoryGame(new.folder, database)
    moved.forum.threads, moved.forum.ids, moved.clock.time = game.forum.threads, game.forum.ids, game.clock.time
    moved.play(MASTER, "[revelar T2] [Ogro: tirar Fuerza]")
    moved.close()
    assert len(moved.replies()) == 3
    result = verify_file(new.export())
    assert (result.ok, result.rolls, result.unchecked) == (True, 3, ())


def test_a_backup_is_consistent_while_the_bot_writes(tmp_path, database):
    source = Machine(tmp_path / "source", database)
    game, stop = started(source), threading.Event()

    def keep_playing():
        while not stop.is_set():
            game.play(MASTER, "[tirar 3D]")

    bot = threading.Thread(target=keep_playing)
    bot.start()
    try:
        statuses = [source("backup", tmp_path / f"{number}.zip").status for number in range(3)]
    finally:
        stop.set()
        bot.join()
        game.close()
    assert statuses == [0, 0, 0]
    rolls = []
    for number in range(3):
        copy = Machine(tmp_path / f"copy{number}")
        assert copy("restore", tmp_path / f"{number}.zip").status == 0
        result = verify_file(copy.export())
        assert result.problems == ()
        rolls.append(result.rolls)
    assert rolls[0] < rolls[-1]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_the_backup_and_the_restored_key_are_private(tmp_path, backup):
    new = Machine(tmp_path / "new")
    new("restore", backup)
    assert backup.stat().st_mode & 0o777 == key_path(new.folder, "g").stat().st_mode & 0o777 == 0o600


def test_restore_overwrites_nothing_unasked_and_keeps_what_it_replaces(tmp_path, old, backup, database):
    other = Machine(tmp_path / "other", database)
    started(other).close()
    rows, key = other.rows(), key_path(other.folder, "g").read_bytes()
    refused = other("restore", backup)
    assert refused.status == 1 and "--force" in refused.err
    assert (other.rows(), key_path(other.folder, "g").read_bytes()) == (rows, key)

    assert other("restore", backup, "--force").status == 0
    assert other.rows() == old.rows()
    (kept,) = other.folder.glob("before-restore-*.zip")
    assert other("restore", kept, "--force").status == 0
    assert (other.rows(), key_path(other.folder, "g").read_bytes()) == (rows, key)


def test_another_key_is_at_stake_but_the_same_one_is_not(tmp_path, game, backup):
    same, other = Machine(tmp_path / "same"), Machine(tmp_path / "other")
    key_of(game).save(key_path(same.folder, "g"))
    GameKey.generate().save(key_path(other.folder, "g"))
    assert (same("restore", backup).status, other("restore", backup).status) == (0, 1)


def test_restore_waits_for_the_bot_to_stop(old, backup):
    ran = old("restore", backup, "--force")
    assert ran.status == 1 and "Stop it first" in ran.err


def with_member(backup, name, content):
    with zipfile.ZipFile(backup) as archive:
        members = {each: archive.read(each) for each in archive.namelist()} | {name: content}
    with zipfile.ZipFile(backup, "w") as archive:
        for each, data in members.items():
            archive.writestr(each, data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "not a forumwatch backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:900] + bytes(9) + path.read_bytes()[909:]), "damaged"),
        (lambda path: with_member(path, "keys/g.key", b"x"), "damaged"),
        (lambda path: with_member(path, "ledger.sqlite", b"x" * 5000), "damaged"),
        (lambda path: with_member(path, "manifest.json", b'{"format":"forumwatch-backup","version":2}'), "newer"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_made(tmp_path, backup, spoil, cause):
    spoil(backup)
    new = Machine(tmp_path / "new")
    ran = new("restore", backup)
    assert ran.status == 1 and cause in ran.err
    assert list(new.folder.iterdir()) == [new.config]


def test_names_in_an_archive_cannot_place_files(tmp_path, game, backup):
    with_member(backup, "keys/..%2F..%2Fout.key", key_of(game).to_file_bytes())
    new = Machine(tmp_path / "new")
    assert new("restore", backup).status == 0
    assert [path.parent for path in tmp_path.rglob("*out.key")] == [new.folder / "keys"]


def test_a_lost_database_does_not_cost_the_last_backup(tmp_path, backup):
    content = backup.read_bytes()
    assert Machine(tmp_path / "new")("backup", backup).status == 1
    assert backup.read_bytes() == content


def test_a_lost_key_does_not_cost_the_backup_that_holds_it(tmp_path, old, backup):
    content = backup.read_bytes()
    key_path(old.folder, "g").unlink()
    assert (old("backup", backup).status, backup.read_bytes()) == (1, content)
    ran = old("backup", tmp_path / "keyless.zip")
    assert ran.status == 1 and "lacks the key" in ran.err
    assert zipfile.is_zipfile(tmp_path / "keyless.zip")


@pytest.mark.parametrize("name", ["config.yaml", "ledger.db", "keys/g.key", "keys", "nowhere/file"])
def test_nothing_is_written_over_the_bots_own_files(old, game, name):
    assert old("backup", old.folder / name).status == old("export", "g", "-o", old.folder / name).status == 2


def test_export_can_write_to_a_pipe(old, game):
    ran = forumwatch_process("--config", old.config, "export", "g", "-o", "-")
    assert (ran.status, ran.out.encode().splitlines()) == (0, exported(game))


def test_export_needs_a_started_game_and_its_key(tmp_path, old, game):
    assert "no entries yet" in Machine(tmp_path / "new")("export", "g", "-o", tmp_path / "export").err
    key_path(old.folder, "g").write_bytes(GameKey.generate().to_file_bytes())
    assert "not the key" in old("export", "g", "-o", tmp_path / "export").err
    assert not (tmp_path / "export").exists()


def test_export_does_not_vouch_for_an_altered_ledger(tmp_path, old, game):
    with game.ledger.write("g") as book:
        row = book.roll(1)
        altered = row.body.replace(b'"bob"', b'"ana"')
        book.session.execute(update(EntryRow).where(EntryRow.seq == row.seq).values(body=altered))
    assert old("export", "g", "-o", tmp_path / "export").status == 1
    assert [problem.kind for problem in verify_file(tmp_path / "export").problems] == ["chain_broken"]


def test_a_reply_that_was_waiting_in_the_backup_is_not_said_twice(tmp_path, old, game):
    game.forum.fates = ["locked"]
    game.forum.post("1", BOB, "[tirar 2d6]")
    game.poll()
    old("backup", tmp_path / "backup.zip")
    assert len(game.replies()) == 2
    assert game.poll(after=7200) and len(game.replies()) == 3
    game.worker.close()
    assert old("restore", tmp_path / "backup.zip", "--force").status == 0
    game.restart()
    assert game.poll(after=7200) and len(game.replies()) == 3


def test_an_old_backup_in_a_live_game_pauses_it_and_rolls_nothing_again(tmp_path, machina, topic):
    game = LiveGame(machina, tmp_path, topic)
    game.run()
    game.play(machina.bob, "[tirar 3D vs 10]")
    assert game.command("backup", tmp_path / "backup.zip").status == 0
    game.play(machina.ana, "[tirar 4D vs 10]")
    assert game.command("restore", tmp_path / "backup.zip", "--force").status == 0

    assert "resume" in game.run(status=1).err
    assert (len(game.replies()), len(game.rolls())) == (2, 1)
    assert game.command("resume", "partida").status == 0
    game.play(machina.jose, "[tirar 5D vs 10]")
    assert [roll["number"] for roll in game.rolls()] == [1, 3]
    assert game.verifies()
    assert forumwatch("verify", topic.url, "--json").json["rolls"] == 3
