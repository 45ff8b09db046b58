"""BLS signatures on BLS12-381: the signature in G1, the public key in G2, hashed to the curve as in RFC 9380."""

import secrets
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar

DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
WEIGHT_BITS = 128

Point = TypeVar("Point", G1Point, G2Point)


class _Claim(NamedTuple):
    position: int
    hashed: G1Point
    signature: G1Point


def hash_to_curve(message: bytes, domain: bytes = DOMAIN) -> G1Point:
    return G1Point.hash_to_curve(message, domain)


def _decode(group: type[Point], data: bytes) -> Point:
    """A second spelling of a proof would be a second seed, so only the canonical one is accepted."""
    point = group.from_compressed_bytes(data)  # refuses points off the curve or outside the subgroup
    if point == group.identity() or point.to_compressed_bytes() != data:
        raise ValueError("not the canonical encoding of a point other than the identity")
    return point


class PublicKey:
    def __init__(self, data: bytes) -> None:
        """Raises ValueError if `data` is no valid key."""
        self._point = _decode(G2Point, data)

    def verifies(self, message: bytes, signature: bytes) -> bool:
        try:
            return self._pairs(hash_to_curve(message), _decode(G1Point, signature))
        except ValueError:
            return False

    def failures(self, signed: Sequence[tuple[bytes, bytes]]) -> Iterator[int]:
        """The positions of the (message, signature) pairs that do not verify. One pairing if all do."""
        claims = []
        for position, (message, signature) in enumerate(signed):
            try:
                claims.append(_Claim(position, hash_to_curve(message), _decode(G1Point, signature)))
            except ValueError:
                yield position
        yield from self._bisect(claims)

    def _bisect(self, claims: list[_Claim]) -> Iterator[int]:
        if not claims or self._all_hold(claims):
            return
        if len(claims) == 1:
            yield claims[0].position
            return
        middle = len(claims) // 2
        yield from self._bisect(claims[:middle])
        yield from self._bisect(claims[middle:])

    def _all_hold(self, claims: list[_Claim]) -> bool:
        # In a plain sum, two swapped proofs would cancel out. Weights that nobody can foresee prevent that.
        weights = [Scalar(secrets.randbits(WEIGHT_BITS) + 1) for _ in claims]
        return self._pairs(
            G1Point.multiexp_unchecked([claim.hashed for claim in claims], weights),
            G1Point.multiexp_unchecked([claim.signature for claim in claims], weights),
        )

    def _pairs(self, hashed: G1Point, signature: G1Point) -> bool:
        return GT.pairing_check([signature, -hashed], [G2Point(), self._point])
