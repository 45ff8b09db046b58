from hypothesis import given, settings
from hypothesis import strategies as st
from py_arkworks_bls12381 import G1Point

from forumwatch.proofs.bls import PublicKey
from forumwatch.proofs.keys import PRACTICE_KEY, GameKey

KEY = PublicKey(PRACTICE_KEY.public)
SIGNED = [(message, PRACTICE_KEY.sign(message)) for message in (b"%d" % n for n in range(13))]


def test_an_empty_batch_has_no_failures():
    assert sorted(KEY.failures([])) == []


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, len(SIGNED) - 1), st.sampled_from([b"", bytes(48), GameKey(7).sign(b"0")])))
def test_a_batch_names_exactly_the_bad_signatures(spoiled):
    batch = [(message, spoiled.get(n, signature)) for n, (message, signature) in enumerate(SIGNED)]
    assert sorted(KEY.failures(batch)) == sorted(spoiled)


def test_swapped_signatures_do_not_cancel_out():
    (first, one), (second, other) = SIGNED[:2]
    assert sorted(KEY.failures([(first, other), (second, one), *SIGNED[2:]])) == [0, 1]


def test_errors_made_to_cancel_out_do_not():
    (first, one), (second, other) = SIGNED[:2]
    more = (G1Point.from_compressed_bytes(one) + G1Point()).to_compressed_bytes()
    less = (G1Point.from_compressed_bytes(other) - G1Point()).to_compressed_bytes()
    assert sorted(KEY.failures([(first, more), (second, less)])) == [0, 1]
