import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forumwatch.proofs import markers
from forumwatch.proofs.encoding import from_base32, to_base32
from forumwatch.proofs.keys import PRACTICE_KEY
from forumwatch.proofs.stream import deal

PROOF, _ = deal(PRACTICE_KEY, "7", 1)
ROLL = markers.roll_line("7", 1, PROOF, "[tirar 3D]")


def test_every_marker_reads_back():
    lines = [
        "bob · T12",
        markers.key_line(PRACTICE_KEY.public),
        ROLL,
        markers.sealed_line("7", 2),
        markers.closing_line(57, 12, bytes(32)),
    ]
    found = markers.markers_in("\r\n".join(lines))
    assert [(type(marker), *marker) for marker in found] == [
        (markers.KeyMarker, to_base32(PRACTICE_KEY.public)),
        (markers.RollMarker, "7", 1, PROOF, markers.fingerprint("[ Tirar 3 d ]")),
        (markers.SealedMarker, "7", 2),
        (markers.ClosingMarker, 57, 12, "a" * 26),
    ]
    assert [markers.looks_like_marker(line) for line in lines] == [False, True, True, True, True]


def test_what_forums_do_to_long_lines_makes_no_difference():
    wrapped = "  " + ROLL.replace(" ", "\u00a0").replace(PROOF, PROOF[:40] + "\u200b" + PROOF[40:])
    assert markers.parse_line(wrapped) == markers.parse_line(ROLL) is not None


@pytest.mark.parametrize("line", [f"mira: {ROLL}", "fw1 es el formato", "fw1 key"])
def test_prose_is_no_marker(line):
    assert markers.parse_line(line) is None
    assert not markers.looks_like_marker(line)


@pytest.mark.parametrize("line", [ROLL[:-1], ROLL + " x", ROLL.upper(), "fw1 7.0 abcdef… abc", "fw1 n 5 T2 abc"])
def test_a_careless_forgery_only_looks_like_one(line):
    assert markers.parse_line(line) is None
    assert markers.looks_like_marker(line)


@settings(derandomize=True, deadline=None)
@given(st.binary(min_size=1, max_size=100))
def test_base32_reads_back(data):
    assert from_base32(to_base32(data)) == data


@pytest.mark.parametrize("text", ["ab", "AA", "aa======", "a", "aaa", "ñ", "a1", "aa\n", "a_a", ""])
def test_base32_has_one_spelling(text):
    assert from_base32("aa") == b"\0"
    with pytest.raises(ValueError):
        from_base32(text)
