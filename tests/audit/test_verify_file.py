"""An export that anyone but the key's holder has touched, and files that are no export at all."""

import json
import tracemalloc

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import forumwatch as api
from forumwatch.audit.verdict import MAX_PROBLEMS
from forumwatch.model.entry import Entry
from forumwatch.model.limits import EXPORT_LINE_BYTES
from forumwatch.proofs.encoding import to_base32
from forumwatch.proofs.keys import PRACTICE_KEY
from tests.support.cli import forumwatch
from tests.support.exports import encoded, exported, lose_the_key, play_campaign, signed, verified
from tests.support.games import MemoryGame
from tests.support.memory_forum import BOB, MASTER


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """A game's export, and its export after it lost its key and went on."""
    game = MemoryGame(tmp_path_factory.mktemp("game"), threads=2, private=["2"])
    play_campaign(game)
    before = exported(game)
    lose_the_key(game)
    game.play(BOB, "[tirar Fuerza vs 10]")
    game.play(MASTER, "[revelar T6] [corregir T1 +2]")
    yield before, exported(game)
    game.close()


@pytest.fixture
def lines(exports):
    return list(exports[0])


def key_in(header):
    return json.loads(header)["public_key"]


def run(tmp_path, content, *options):
    (tmp_path / "export.jsonl").write_bytes(content if isinstance(content, bytes) else b"\n".join(content) + b"\n")
    return forumwatch("verify", tmp_path / "export.jsonl", *options)


def test_a_real_game_verifies_and_the_verdict_says_what_is_sealed(tmp_path, lines):
    ran = run(tmp_path, lines)
    verdict, key = ran.out.splitlines()
    assert ran.status == 0
    assert verdict.startswith("OK") and "sealed" in verdict
    assert key == f"Key: {key_in(lines[0])}"
    result = api.verify(tmp_path / "export.jsonl")
    assert (bool(result), result.ok, result.key, result.problems) == (True, True, key_in(lines[0]), ())
    # Those in the open, and the two that were revealed.
    assert result.rolls == sum("proof" in json.loads(line) for line in lines) + 2


def test_the_json_names_the_entry_at_fault(tmp_path, lines):
    first, second = [index for index, line in enumerate(lines) if "proof" in json.loads(line)][:2]
    lines[second] = encoded(json.loads(lines[second]) | {"proof": json.loads(lines[first])["proof"]})
    ran = run(tmp_path, lines, "--json")
    assert (ran.status, ran.json["ok"], set(ran.json)) == (1, False, {"ok", "key", "rolls", "problems", "unchecked"})
    (bad,) = (problem for problem in ran.json["problems"] if problem["kind"] == "bad_proof")
    assert (bad["line"], bad["roll"], bad["post_id"]) == (second + 1, 2, json.loads(lines[second])["post_id"])
    assert not api.verify(tmp_path / "export.jsonl")


def test_a_key_can_be_insisted_on(tmp_path, lines):
    assert run(tmp_path, lines, "--key", f" fw1 key {key_in(lines[0]).upper()}\n").status == 0
    other = run(tmp_path, lines, "--key", to_base32(PRACTICE_KEY.public))
    assert other.status == 1 and "another key" in other.out
    assert run(tmp_path, lines, "--key", key_in(lines[0])[:-1]).status == 2


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.decode().encode("utf-16"),
        lambda text: text.rstrip(),
        lambda text: text + b"\n\n",
    ],
)
def test_what_editors_do_makes_no_difference(tmp_path, lines, saved):
    assert run(tmp_path, saved(b"\n".join(lines) + b"\n")).status == 0


BAD_FILES = {
    "empty": (lambda lines: b"", "empty"),
    "blank": (lambda lines: b"\xef\xbb\xbf\r\n", "empty"),
    "text": (lambda lines: b"hola", "not a forumwatch export"),
    "other JSON": (lambda lines: b'{"kind": "note", "format": "csv"}\n', "not a forumwatch export"),
    "binary": (lambda lines: bytes(range(256)), "not a forumwatch export"),
    "nested": (lambda lines: b'{"kind":' + b"[" * 100_000 + b"\n", "not a forumwatch export"),
    "no ending": (lambda lines: lines[:-1], "truncated"),
    "half a line": (lambda lines: b"\n".join(lines)[:-400], "truncated"),
    "half a header": (lambda lines: lines[0][:60], "truncated"),
    "reversed": (lambda lines: lines[::-1], "reordered"),
    "swapped": (lambda lines: [lines[0], lines[2], lines[1], *lines[3:]], "reordered"),
    "twice": (lambda lines: lines + lines, "follow the signed head"),
    "dropped line": (lambda lines: [lines[0], *lines[2:]], "dropped"),
    "reformatted": (lambda lines: [json.dumps(json.loads(line)).encode() for line in lines], "reformatted"),
    "not UTF-8": (lambda lines: [line.decode().encode("cp1252", "replace") for line in lines], "changed"),
    "newer": (lambda lines: [encoded(json.loads(lines[0]) | {"version": 2, "new": 1}), b"?"], "newer version"),
    "bad key": (lambda lines: [encoded(json.loads(lines[0]) | {"public_key": "aa"}), *lines[1:]], "not a valid key"),
    "long line": (lambda lines: [lines[0], b" " * EXPORT_LINE_BYTES + b"x"], "limit"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_fails_with_its_cause(tmp_path, lines, name):
    spoil, cause = BAD_FILES[name]
    ran = run(tmp_path, spoil(lines))
    assert ran.status == 1
    assert ran.out.startswith("FAILED") and cause in ran.out


def test_a_missing_file_or_a_folder_is_wrong_usage(tmp_path):
    assert forumwatch("verify", tmp_path / "nothing").status == forumwatch("verify", tmp_path).status == 2


def test_a_game_that_lost_its_key_verifies_through_both_chains(exports):
    before, after = exports
    old, new = (key_in(line) for line in after if line.startswith(b'{"format"'))
    result = verified(after, new)
    assert (result.problems, result.key, old) == ((), new, key_in(before[0]))
    assert result.rolls == verified(before).rolls + 2
    assert any("gap" in note for note in result.unchecked)
    # The old key signs nothing in this file, so it cannot vouch for it.
    assert [problem.kind for problem in verified(after, old).problems] == ["wrong_key"]


def test_neither_chain_passes_without_the_other(exports):
    after = exports[1]
    second = max(index for index, line in enumerate(after) if line.startswith(b'{"format"'))
    assert "truncated" in str(verified(after[:second]).problems[0])
    assert "chain before this one is missing" in str(verified(after[second:]).problems[0])
    assert "not the one that this entry names" in str(
        verified([*after[:second], *signed([Entry("notice").encode()], PRACTICE_KEY)]).problems[0]
    )
    assert not verified([*after[:second], *signed([], PRACTICE_KEY)])


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path


def change_a_value(lines, index, data):
    holder = whole = json.loads(lines[index])
    *parents, last = data.draw(st.sampled_from(list(leaves(whole))))
    for key in parents:
        holder = holder[key]
    old = holder[last]
    holder[last] = old + 1 if isinstance(old, int) else old[::-1] + "a" if isinstance(old, str) else 1
    lines[index] = encoded(whole)


def change_a_bit(lines, index, data):
    line = bytearray(lines[index])
    line[data.draw(st.integers(0, len(line) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    lines[index] = bytes(line)


def move_a_line(lines, index, data):
    lines.insert(data.draw(st.integers(0, len(lines) - 1)), lines.pop(index))


def repeat_a_line(lines, index, data):
    lines.insert(index, lines[index])


def drop_a_line(lines, index, data):
    del lines[index]


def drop_the_tail(lines, index, data):
    del lines[index:]


def drop_the_tail_but_for_the_ending(lines, index, data):
    del lines[index:-1]


@pytest.mark.parametrize(
    "change",
    [
        change_a_value,
        change_a_bit,
        move_a_line,
        repeat_a_line,
        drop_a_line,
        drop_the_tail,
        drop_the_tail_but_for_the_ending,
    ],
)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_one_change_fails(exports, change, data):
    original = exports[data.draw(st.integers(0, 1))]
    lines = list(original)
    change(lines, data.draw(st.integers(0, len(lines) - 1)), data)
    assume(lines != original)
    assert not verified(lines)


def test_a_file_that_is_wrong_throughout_is_given_up_on():
    result = verified(signed([b'{"kind":"tag","slot":"x"}'] * 1000, PRACTICE_KEY))
    assert len(result.problems) == MAX_PROBLEMS
    assert "past the first" in str(result)


def test_a_long_export_is_not_held_in_memory(tmp_path):
    entry = Entry("notice", detail={"text": "x" * 10_000}).encode()
    (tmp_path / "export.jsonl").write_bytes(b"\n".join(signed([entry] * 1000, PRACTICE_KEY)))
    tracemalloc.start()
    try:
        assert api.verify(tmp_path / "export.jsonl")
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
