"""The derivation against our own vectors, and the signature scheme against published ones."""

import hashlib
import json
from pathlib import Path

import pytest

from forumwatch.proofs import markers
from forumwatch.proofs.bls import DOMAIN, PublicKey, hash_to_curve
from forumwatch.proofs.chain import next_head
from forumwatch.proofs.encoding import from_base32, u64
from forumwatch.proofs.keys import PRACTICE_KEY, GameKey
from forumwatch.proofs.stream import deal, roll_message
from tests.support.needs import shared_dir

OURS = json.loads((Path(__file__).parent / "forumwatch-v1.json").read_text(encoding="utf-8"))
unhex = bytes.fromhex


def published(name):
    return json.loads((shared_dir() / "vectors" / name).read_text(encoding="utf-8"))


def test_the_practice_key_is_the_vectors_key():
    assert PRACTICE_KEY.public == GameKey(int(OURS["secret_key"], 16)).public == unhex(OURS["public_key"])
    assert PRACTICE_KEY.game == unhex(OURS["game"])
    assert markers.key_line(PRACTICE_KEY.public) == OURS["key_marker"]


@pytest.mark.parametrize("roll", OURS["rolls"], ids=lambda roll: f"{roll['post_id']}.{roll['slot']}")
def test_derivation(roll):
    post_id, slot = roll["post_id"], roll["slot"]
    proof, stream = deal(PRACTICE_KEY, post_id, slot)
    assert roll_message(PRACTICE_KEY.game, post_id, slot) == unhex(roll["message"])
    assert from_base32(proof) == unhex(roll["proof"])
    assert stream.seed == unhex(roll["seed"])
    assert markers.roll_line(post_id, slot, proof, roll["tag"]) == roll["marker"]
    for sides, faces in roll["faces"].items():
        _, stream = deal(PRACTICE_KEY, post_id, slot)
        assert [stream.face(int(sides)) for _ in faces] == faces


def test_chain():
    head = PRACTICE_KEY.game
    for link in OURS["chain"]:
        head = next_head(head, link["entry"].encode())
        assert head == unhex(link["head"])


def accepted(case):
    """Whether the case passes alone, and whether it does in a batch."""
    try:
        key = PublicKey(unhex(case["pk"]))
    except ValueError:
        return False, False
    signed = unhex(case["msg"]), unhex(case["signature"])
    return key.verifies(*signed), sorted(key.failures([signed])) == []


def test_a_good_signature_verifies():
    assert accepted(OURS["must_verify"]) == (True, True)


@pytest.mark.parametrize("case", OURS["must_not_verify"], ids=lambda case: case["why"])
def test_a_bad_signature_does_not(case):
    assert accepted(case) == (False, False)


def test_published_signatures():
    source = published("bls12381-g1-signatures.json")
    assert source["dst"].encode() == DOMAIN
    assert source["vectors"]
    for case in source["vectors"]:
        key = GameKey(int(case["sk"], 16))
        assert key.sign(unhex(case["msg"])) == unhex(case["signature"])
        assert accepted({**case, "pk": key.public.hex()}) == (True, True)


def test_drand_beacons_verify():
    source = published("drand-quicknet.json")
    key = PublicKey(unhex(source["public_key"]))
    signed = [(hashlib.sha256(u64(b["round"])).digest(), unhex(b["signature"])) for b in source["beacons"]]
    assert [key.verifies(*pair) for pair in signed] == [True] * 6
    assert sorted(key.failures(signed)) == []


def test_hash_to_curve_follows_rfc_9380():
    source = published("rfc9380-bls12381g1-hash-to-curve.json")
    points = [hash_to_curve(case["msg"].encode(), source["dst"].encode()) for case in source["vectors"]]
    assert len(points) == 5
    assert [point.to_xy_bytes_be().hex() for point in points] == [case["x"] + case["y"] for case in source["vectors"]]
