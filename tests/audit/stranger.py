"""A verifier written from docs/formats.md alone. It imports nothing of forumwatch, and raises AssertionError."""

import base64
import hashlib
import itertools
import json

from py_arkworks_bls12381 import GT, G1Point, G2Point


def enc(*parts):
    parts = [part.encode() if isinstance(part, str) else part for part in parts]
    return b"".join(len(part).to_bytes(4, "big") + part for part in parts)


def sha(data):
    return hashlib.sha256(data).digest()


def u64(number):
    return number.to_bytes(8, "big")


def binary(text):
    return base64.b32decode(text.upper() + "=" * (-len(text) % 8))


def point(group, data):
    decoded = group.from_compressed_bytes(data)
    assert decoded != group.identity() and decoded.to_compressed_bytes() == data, "point"
    return decoded


def check_signature(key, message, signature):
    hashed = G1Point.hash_to_curve(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
    assert GT.pairing(point(G1Point, signature), G2Point()) == GT.pairing(hashed, point(G2Point, key)), "signature"


def game_of(key):
    return sha(enc("forumwatch/v1/game", key))


def faces(key, post_id, slot, proof, dice):
    message = enc("forumwatch/v1/roll", game_of(key), post_id, u64(slot))
    check_signature(key, message, proof)
    seed = sha(enc("forumwatch/v1/seed", message, proof))
    blocks = (sha(seed + u64(index)) for index in itertools.count())
    words = (int.from_bytes(block[start : start + 4], "big") for block in blocks for start in range(0, 32, 4))
    for sides in dice:
        share = 2**32 // sides
        yield next(word for word in words if word < share * sides) // share + 1


def check_draws(key, entry):
    sides, shown = zip(*entry["draws"], strict=True)
    assert tuple(faces(key, entry["post_id"], entry["slot"], binary(entry["proof"]), sides)) == shown, "faces"


def check_export(lines):
    """Returns the entries whose dice were checked, and the closing marker that each head would give."""
    rolls, closings, slots, sealed = [], set(), {}, {}
    last_number, before, signature = 0, None, None
    for line in lines:
        item = json.loads(line)
        if "format" in item:
            assert (item["format"], item["version"], signature) == ("forumwatch-export", 1, None), "header"
            key_text, key = item["public_key"], binary(item["public_key"])
            head, length = game_of(key), 0
            continue
        if "kind" not in item:
            assert (item["length"], binary(item["head"])) == (length, head), "head"
            before, signature = (key_text, item["head"]), item["signature"]
            continue
        head, length = sha(enc("forumwatch/v1/log", head, line)), length + 1
        detail = item.get("detail", {})
        if length == 1 and (before or "previous_head" in detail):
            assert (item["kind"], (detail["key"], detail["previous_head"])) == ("gap", before), "link"
        if item["kind"] == "gap":
            last_number = max(last_number, detail.get("last_number", 0))
        if "number" in item:
            last_number += 1
            assert item["number"] == last_number, "number"
        if "slot" in item:
            assert item["slot"] == next(slots.setdefault(int(item["post_id"]), itertools.count())), "slot"
        closings.add((length, last_number, head[:16]))
        signer = key
        if item["kind"] == "sealed":
            sealed[binary(detail["digest"])] = key
        elif item["kind"] == "reveal":
            signer = sealed[sha(enc("forumwatch/v1/sealed", binary(detail["salt"]), detail["entry"]))]
            item = json.loads(detail["entry"])
        if "draws" in item:
            check_draws(signer, item)
            rolls.append(item)
    check_signature(key, enc("forumwatch/v1/head", game_of(key), u64(length), head), binary(signature))
    return rolls, closings


def fingerprint(tag):
    return sha(enc("forumwatch/v1/tag", "".join(c for c in tag.lower() if not c.isspace() and c != "\u200b")))[:5]
