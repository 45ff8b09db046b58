"""The byte-level pieces that every hash and signature is built from (docs/formats.md, "Notation")."""

import hashlib
from base64 import b32decode, b32encode


def enc(*parts: bytes) -> bytes:
    """Each part after its length, so that no two lists of parts give the same bytes."""
    return b"".join([len(part).to_bytes(4, "big") + part for part in parts])


def u64(number: int) -> bytes:
    return number.to_bytes(8, "big")


def digest(*parts: bytes) -> bytes:
    return hashlib.sha256(enc(*parts)).digest()


def to_base32(data: bytes) -> str:
    return b32encode(data).decode().rstrip("=").lower()


def from_base32(text: str) -> bytes:
    """Raises ValueError unless `text` is the one way to write those bytes."""
    data = b32decode(text + "=" * (-len(text) % 8), casefold=True)
    if to_base32(data) != text:
        raise ValueError("not canonical base32")
    return data


def game_id(public_key: bytes) -> bytes:
    return digest(b"forumwatch/v1/game", public_key)
