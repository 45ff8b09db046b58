"""A game's secret key, and the file that keeps it."""

import re
import secrets
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import quote

from py_arkworks_bls12381 import G2Point, Scalar

from forumwatch.model.errors import ForumwatchError
from forumwatch.proofs.bls import hash_to_curve
from forumwatch.proofs.encoding import game_id, to_base32
from forumwatch.proofs.files import whole_file

GROUP_ORDER = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001

_FILE_LABEL = b"forumwatch-secret-key-v1"
_FILE = re.compile(rb"(?:\xef\xbb\xbf)?" + _FILE_LABEL + rb" ([0-9a-f]{64})\s*")


def key_folder(data_dir: Path) -> Path:
    return data_dir / "keys"


def key_path(data_dir: Path, game: str) -> Path:
    return key_folder(data_dir) / f"{quote(game, safe='')}.key"


class GameKey:
    """Printing a key shows only its public half."""

    def __init__(self, secret: int) -> None:
        if not 0 < secret < GROUP_ORDER:
            raise ValueError("a secret key lies between 0 and the group's order")
        self._secret = secret

    @classmethod
    def generate(cls) -> Self:
        return cls(1 + secrets.randbelow(GROUP_ORDER - 1))

    @cached_property
    def public(self) -> bytes:
        return (G2Point() * Scalar(self._secret)).to_compressed_bytes()

    @cached_property
    def game(self) -> bytes:
        return game_id(self.public)

    def sign(self, message: bytes) -> bytes:
        return (hash_to_curve(message) * Scalar(self._secret)).to_compressed_bytes()

    def __repr__(self) -> str:
        return f"GameKey(public={to_base32(self.public)})"

    @classmethod
    def load(cls, path: Path) -> Self:
        """Raises ForumwatchError: "key_missing" if there is no such file, else "key_unreadable"."""
        try:
            return cls.from_file_bytes(path.read_bytes())
        except FileNotFoundError:
            raise ForumwatchError(
                "key_missing", f"The key file {path} is missing. Put it back from a backup."
            ) from None
        except OSError as error:
            raise ForumwatchError("key_unreadable", f"Cannot read the key file {path}: {error.strerror}.") from None
        except ValueError:
            message = f"{path} is damaged, or is not a forumwatch key. Put it back from a backup."
            raise ForumwatchError("key_unreadable", message) from None

    @classmethod
    def from_file_bytes(cls, content: bytes) -> Self:
        if not (match := _FILE.fullmatch(content)):
            raise ValueError("not a key file")
        return cls(int(match[1], 16))

    def to_file_bytes(self) -> bytes:
        return b"%s %064x\n" % (_FILE_LABEL, self._secret)

    def save(self, path: Path) -> None:
        """Write a file that only its owner can read: whole or not at all, and never over another."""
        if path.exists():
            raise ForumwatchError("key_exists", f"There is already a key in {path}. It was left as it is.")
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with whole_file(path, private=True) as file:
                file.write(self.to_file_bytes())
        except OSError as error:
            raise ForumwatchError("key_unwritable", f"Cannot write the key file {path}: {error.strerror}.") from None


# A published test key: `roll --post-id` uses it, so that anyone can repeat a practice roll.
PRACTICE_KEY = GameKey(0x25D8CEF413BA263E8D5732D3FCA51FD369DB74712655A5FD7B0B3A58D8095BE8)
