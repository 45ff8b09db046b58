"""Exporting a game from its book."""

from pathlib import Path
from typing import BinaryIO

from forumwatch.ledger.book import Book
from forumwatch.ledger.reading import chains
from forumwatch.model.errors import ForumwatchError
from forumwatch.proofs.export import write_export
from forumwatch.proofs.keys import GameKey, key_path


def export_game(book: Book, data_dir: Path, file: BinaryIO) -> bool:
    """Returns False if the stored entries were altered. The export is still written, and will not verify."""
    if book.game.public_key is None:
        raise ForumwatchError("not_started", f"{book.name} has no entries yet. `forumwatch run` starts the game.")
    path = key_path(data_dir, book.name)
    key = GameKey.load(path)
    if key.public != book.game.public_key:
        raise ForumwatchError("wrong_key", f"{path} is not the key of {book.name}. Put the right one back.")
    return write_export(file, chains(book), key, book.game.head)
