"""Plays a game through the real service, and keeps what a user of this version would have on disk.

    python -m tests.stored.make VERSION

Run it once for each release that changes a stored format. Never make an older folder again.
"""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from forumwatch.ledger.backup import write_backup
from tests.support.exports import exported, lose_the_key, play_campaign
from tests.support.games import MemoryGame
from tests.support.memory_forum import BOB


def make(target):
    target.mkdir()
    with TemporaryDirectory() as name, closing(MemoryGame(Path(name), threads=2, private=["2"])) as game:
        folder = game.settings.data_dir
        play_campaign(game)
        lose_the_key(game)
        game.edit(game.play(BOB, "[tirar 3D vs 30]"), "[tirar 3D vs 3]")

        (target / "export.jsonl").write_bytes(b"\n".join(exported(game)) + b"\n")
        write_backup(game.ledger, folder, target / "backup.zip")
        shutil.copytree(folder / "keys", target / "keys")
        with closing(sqlite3.connect(folder / "ledger.db")) as database:
            database.execute("VACUUM INTO ?", [str(target / "ledger.db")])
        (target / "threads.json").write_bytes(msgspec.json.format(msgspec.json.encode(game.forum.threads), indent=1))


if __name__ == "__main__":
    make(Path(__file__).parent / f"v{sys.argv[1]}")
