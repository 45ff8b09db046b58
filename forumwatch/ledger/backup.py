"""A backup is a ZIP archive: a manifest, the keys, and the whole ledger as an SQLite file, whatever database it is in.

An old backup is therefore brought up to date by the same migrations as an old database.
"""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from sqlalchemy import URL, select, update
from sqlalchemy.orm import Session

from forumwatch.ledger.database import Ledger, open_ledger
from forumwatch.ledger.tables import Base, GameRow, ReplyRow
from forumwatch.model.errors import ForumwatchError, UsageError
from forumwatch.proofs.files import whole_file
from forumwatch.proofs.keys import GameKey, key_folder, key_path

FORMAT = "forumwatch-backup"
VERSION = 1
_MANIFEST, _LEDGER, _KEYS = "manifest.json", "ledger.sqlite", "keys/"
_SMALL_BYTES = 4096  # more than a manifest or a key file ever takes
_SQLITE_MAGIC = b"SQLite format 3\0"
_ROWS_AT_ONCE = 500


class _Manifest(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class Backup:
    """An opened backup, which has been read whole and found sound."""

    ledger: Ledger
    keys: dict[str, GameKey]  # by game


def started_games(ledger: Ledger) -> list[GameRow]:
    with ledger.session() as session:
        return list(session.scalars(select(GameRow).where(GameRow.last_seq > 0).order_by(GameRow.name)))


def stored_keys(data_dir: Path) -> dict[str, GameKey]:
    """By game. A file that holds no key is left out: there is nothing in it to keep."""
    keys = {}
    for path in sorted(key_folder(data_dir).glob("*.key")):
        try:
            keys[unquote(path.stem)] = GameKey.from_file_bytes(path.read_bytes())
        except ValueError:
            continue
    return keys


def write_backup(ledger: Ledger, data_dir: Path, path: Path) -> None:
    """Save the ledger as it was at one moment, whoever is writing to it."""
    with TemporaryDirectory(prefix="forumwatch-") as folder:
        snapshot = Path(folder) / _LEDGER
        with _open_file(snapshot) as copy, ledger.session() as source, copy.session(writes=True) as target:
            _replace_rows(source, target)
        # After the ledger: a key is on disk before its first entry is, so none can be missed.
        keys = stored_keys(data_dir)
        with whole_file(path, private=True) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, VERSION)))
            archive.write(snapshot, _LEDGER)
            for game, key in keys.items():
                archive.writestr(_KEYS + key_path(data_dir, game).name, key.to_file_bytes())


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    if not path.is_file():
        raise UsageError("no_file", f"There is no file {path}.")
    with TemporaryDirectory(prefix="forumwatch-") as folder:
        snapshot = Path(folder) / _LEDGER
        try:
            keys = _unpack(path, snapshot)
        except (BadZipFile, KeyError, ValueError, EOFError, RuntimeError, zlib.error):
            message = f"{path} is not a forumwatch backup, or is damaged or cut short. Nothing was changed."
            raise ForumwatchError("bad_backup", message) from None
        with _open_file(snapshot) as ledger:
            with ledger.session(writes=True) as session:
                # A reply that was waiting then may have been sent since: its thread must be read before it is sent.
                session.execute(update(ReplyRow).where(ReplyRow.state == "waiting").values(state="unknown"))
            yield Backup(ledger, keys)


def _unpack(path: Path, snapshot: Path) -> dict[str, GameKey]:
    with ZipFile(path) as archive:
        manifest = msgspec.json.decode(_read_small(archive, _MANIFEST), type=_Manifest)
        if manifest.format != FORMAT:
            raise ValueError("another program's archive")
        if manifest.version > VERSION:
            message = f"{path} was made by a newer forumwatch (backup format {manifest.version}). Upgrade forumwatch."
            raise ForumwatchError("newer_backup", message)
        with archive.open(_LEDGER) as packed, snapshot.open("wb") as file:
            if packed.read(len(_SQLITE_MAGIC)) != _SQLITE_MAGIC:
                raise ValueError("not a database")
            file.write(_SQLITE_MAGIC)
            shutil.copyfileobj(packed, file)
        return {
            unquote(Path(name).stem): GameKey.from_file_bytes(_read_small(archive, name))
            for name in archive.namelist()
            if name.startswith(_KEYS) and name.endswith(".key")
        }


def _read_small(archive: ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(_SMALL_BYTES)


def at_stake(backup: Backup, ledger: Ledger, data_dir: Path) -> list[str]:
    """What a restore would overwrite, in words."""
    present = stored_keys(data_dir)
    return [
        *(f"the game {game.name} (up to T{game.last_number})" for game in started_games(ledger)),
        *(
            f"the key {key_path(data_dir, game)}"
            for game, key in backup.keys.items()
            if game in present and present[game].public != key.public
        ),
    ]


def restore(backup: Backup, ledger: Ledger, data_dir: Path) -> None:
    """Put the backup in place of the whole ledger, in one transaction, and of its games' keys."""
    key_folder(data_dir).mkdir(mode=0o700, parents=True, exist_ok=True)
    with ledger.session(writes=True) as target, backup.ledger.session() as source:
        _replace_rows(source, target)
        for game, key in backup.keys.items():
            with whole_file(key_path(data_dir, game), private=True) as file:
                file.write(key.to_file_bytes())


def _open_file(path: Path) -> Ledger:
    return open_ledger(URL.create("sqlite", database=str(path)).render_as_string())


def _replace_rows(source: Session, target: Session) -> None:
    for table in reversed(Base.metadata.sorted_tables):
        target.execute(table.delete())
    for table in Base.metadata.sorted_tables:
        rows = source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE))
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in batch])
