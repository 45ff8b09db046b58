from msgspec.structs import replace

from forumwatch.model.entry import Effect, Entry, decode_entry
from forumwatch.model.outcome import Outcome
from forumwatch.proofs import chain

HIDDEN = Entry(
    "tag",
    time="2026-01-01T00:00:00Z",
    thread="2",
    post_id="40",
    author_id="58",
    author="ana",
    tag="[tirar 1d100 oculta; emboscada]",
    number=8,
    slot=0,
    proof="theproof",
    draws=((100, 77),),
    outcomes=(Outcome(reason="emboscada", total=77),),
    effects=(Effect("wound/Z1", "stunned"), Effect("sheet/Z1", "emboscada", secret=True)),
    hidden=True,
)
SALT = bytes(range(32))


def test_a_stub_tells_who_rolled_but_not_what():
    stub = chain.seal(HIDDEN, SALT)
    assert (stub.kind, stub.number, stub.post_id, stub.slot, stub.author) == ("sealed", 8, "40", 0, "ana")
    assert (stub.tag, stub.proof, stub.draws, stub.outcomes, stub.effects) == (None, None, (), (), ())


def test_a_stub_from_a_private_thread_holds_the_least():
    stub = chain.seal(replace(HIDDEN, private=True), SALT)
    assert replace(stub, detail={}) == Entry("sealed", post_id="40", number=8, slot=0)


def test_a_public_action_that_read_a_secret_shows_its_public_part():
    stub = chain.seal(replace(HIDDEN, public=(Outcome(success=True),)), SALT)
    assert (stub.outcomes, stub.effects) == ((Outcome(success=True),), HIDDEN.effects[:1])


def test_the_salt_stops_guessing():
    assert chain.seal(HIDDEN, chain.new_salt()) != chain.seal(HIDDEN, chain.new_salt())


def test_a_reveal_publishes_the_very_bytes():
    published = decode_entry(chain.reveal(HIDDEN.encode(), SALT).encode())
    assert chain.revealed(published) == (HIDDEN.encode(), SALT)
