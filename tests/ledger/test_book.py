from functools import reduce

import pytest

from forumwatch.ledger import findings, reading
from forumwatch.ledger.book import public, whole
from forumwatch.ledger.database import open_ledger
from forumwatch.model.entry import Effect, Entry, Fact
from forumwatch.model.errors import ForumwatchError
from forumwatch.model.finding import Finding
from forumwatch.model.outcome import Outcome
from forumwatch.proofs.chain import next_head
from forumwatch.proofs.keys import PRACTICE_KEY, GameKey


@pytest.fixture
def ledger(database):
    with open_ledger(database) as ledger:
        for game in ("g", "other"):
            ledger.add_game(game, "foro")
            with ledger.write(game) as book:
                book.open_chain(PRACTICE_KEY.public)
        yield ledger


def roll(number, **fields):
    return Entry("tag", **{"post_id": str(number), "number": number, "slot": 0, "author": "bob", **fields})


def test_a_slot_is_rolled_once_on_a_forum_whatever_the_game(ledger):
    with ledger.write("g") as book:
        book.append(roll(1))
    with pytest.raises(ForumwatchError, match=r"(?i)unique"), ledger.write("other") as book:
        book.append(Entry("notice"))
        book.append(roll(1))
    with ledger.read("other") as book:
        assert book.game.length == 0
        assert list(book.rows()) == []


def test_facts_are_the_fold_of_the_effects(ledger):
    with ledger.write("g") as book:
        book.append(roll(1, effects=(Effect("pc/ana", {"pp": 1}), Effect("pc/Ñu", [1], True), Effect("pc_x", 1))))
        assert book.fact("pc/ana") == Fact({"pp": 1})
        book.append(roll(2, effects=(Effect("pc/ana"), Effect("pc_x"), Effect("pc_x", 0))))
        assert book.fact("pc/ana") is None
        book.append(roll(3, effects=(Effect("pc/ana", 3),)))
    with ledger.read("g") as book:
        assert book.facts("pc/") == {"pc/ana": Fact(3), "pc/Ñu": Fact([1], secret=True)}
        assert book.fact("pc_x") == Fact(0)
        assert [entry.number for entry in book.writers("pc/ana")] == [3, 2, 1]
    with ledger.read("other") as book:
        assert book.facts("") == {}


def test_entries_come_back_in_order_across_batches(ledger):
    with ledger.write("g") as book:
        for number in range(1, 61):
            book.append(roll(number))
            book.append(Entry("notice", post_id=str(number)))
    with ledger.read("g") as book:
        assert [entry.number for entry in book.since(7)] == list(range(7, 61))
        assert list(book.since(61)) == list(book.since(10**30)) == []
        assert book.of_post("9") == [roll(9)]
        page = reading.latest_rolls(book, reading.Filter(master=False), limit=3, offset=3)
        assert [row.number for row in page] == [57, 56, 55]


def test_each_chain_holds_the_bytes_that_were_hashed(ledger):
    second = GameKey.generate()
    with ledger.write("g") as book:
        book.append(roll(1))
        book.open_chain(second.public)
        book.append(Entry("gap"))
        book.append(roll(2))
    with ledger.read("g") as book:
        old, new = reading.chains(book)
        assert (old.public_key, list(old.entries)) == (PRACTICE_KEY.public, [roll(1).encode()])
        assert reduce(next_head, new.entries, second.game) == book.game.head
        assert book.game.length == 2


def test_a_hidden_entry_is_a_stub_in_the_chain_and_in_public_searches(ledger):
    secret = roll(1, hidden=True, author="José Ñu", outcomes=(Outcome(actor="Marta", reason="veneno"),))
    with ledger.write("g") as book:
        book.append(secret)
    with ledger.read("g") as book:
        assert (whole(book.roll(1)), public(book.roll(1)).kind) == (secret, "sealed")
        assert b"veneno" not in b"".join(reading.chains(book)[0].entries)
        assert list(reading.tags(book, reading.Filter(master=True, character="marta")))
        assert not list(reading.tags(book, reading.Filter(master=False, character="marta")))
        assert list(reading.tags(book, reading.Filter(master=False, player="jose nu")))


def test_an_alert_keeps_its_number_when_accepted_cleared_or_seen_again(ledger):
    alert = Finding("unanswered", "alert")
    with ledger.write("g") as book:
        assert findings.add(book, "7", alert).id == "A1"
        assert findings.add(book, "7", Finding("moved", "note")).id == "N1"
        assert findings.add(book, "7", alert) is None
        findings.clear(book, "unanswered", "7")
        assert findings.add(book, "8", alert).id == "A2"
        assert findings.count(book, "alert") == 1
        assert findings.add(book, "7", alert) is None
        findings.accept(book, 2)
    with ledger.read("g") as book:
        assert [each.id for each in findings.standing(book, "alert")] == ["A1"]
        assert [(each.id, each.accepted) for each in findings.standing(book, "note")] == [("A2", True), ("N1", False)]


def test_a_damaged_entry_is_named_with_what_to_do(ledger):
    with ledger.write("g") as book:
        row = book.record(Entry("notice"))
    row.body = b"{"
    for read in (whole, public):
        with pytest.raises(ForumwatchError, match=r"Entry 1 .* damaged.*forumwatch audit g"):
            read(row)
