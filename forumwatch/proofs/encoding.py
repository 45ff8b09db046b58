"""The byte-level pieces that every hash and signature is built from (docs/formats.md, "Notation")."""

import hashlib
import re
from base64 import b32encode

_BASE32 = re.compile("[a-z2-7]+")
_AS_DIGITS = str.maketrans("abcdefghijklmnopqrstuvwxyz234567", "0123456789abcdefghijklmnopqrstuv")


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
    size, spare_bits = divmod(5 * len(text), 8)
    if _BASE32.fullmatch(text) and spare_bits < 5:
        # Many times quicker than `b32decode`, which would take a tenth of the time of `verify`.
        value, spare = divmod(int(text.translate(_AS_DIGITS), 32), 1 << spare_bits)
        if not spare:
            return value.to_bytes(size, "big")
    raise ValueError("not canonical base32")


def game_id(public_key: bytes) -> bytes:
    return digest(b"forumwatch/v1/game", public_key)
