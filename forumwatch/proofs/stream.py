"""From a post id and a slot to a proof, and from the proof to dice (docs/formats.md, "Dice")."""

import hashlib
import struct
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from forumwatch.proofs.encoding import digest, enc, to_base32, u64

if TYPE_CHECKING:
    from forumwatch.proofs.keys import GameKey

WORDS = 2**32


def roll_message(game: bytes, post_id: str, slot: int) -> bytes:
    return enc(b"forumwatch/v1/roll", game, post_id.encode(), u64(slot))


class Stream:
    """The endless dice of one slot."""

    def __init__(self, message: bytes, proof: bytes) -> None:
        self.seed = digest(b"forumwatch/v1/seed", message, proof)
        self._words = _words(self.seed)

    def face(self, sides: int) -> int:
        if not 1 <= sides <= WORDS:
            raise ValueError(f"a die has from 1 to {WORDS} sides")
        share = WORDS // sides
        # Words past the last whole share are skipped, or the low faces would come up more often.
        while (word := next(self._words)) >= share * sides:
            pass
        return word // share + 1


def _words(seed: bytes) -> Iterator[int]:
    for block in count():
        yield from struct.unpack(">8I", hashlib.sha256(seed + u64(block)).digest())


def deal(key: "GameKey", post_id: str, slot: int) -> tuple[str, Stream]:
    """A slot's proof, in base32, and its dice."""
    message = roll_message(key.game, post_id, slot)
    proof = key.sign(message)
    return to_base32(proof), Stream(message, proof)
