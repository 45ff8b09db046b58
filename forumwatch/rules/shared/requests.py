"""`[pedir bob 3D vs 15]`, and the `[tirar]` that answers it.

A request is kept as text, and read again for whoever answers, since a trait means different dice to each.
A later post's request to the same people replaces an earlier one; those of one post queue up.
"""

import re
from collections.abc import Iterator
from typing import Any

from forumwatch.dice.expression import Code, Dice, Expression, Trait, leaves, names_trait, notation
from forumwatch.dice.merging import merge
from forumwatch.model.books import Books
from forumwatch.model.entry import Fact
from forumwatch.model.errors import Mistake
from forumwatch.model.outcome import term
from forumwatch.rules.roster import ANYONE
from forumwatch.rules.table import NOTHING
from forumwatch.rules.turn import Turn
from forumwatch.tags.command import Command
from forumwatch.tags.scanner import key_of

_EVERYONE = {"todos", "todas", "all", "everyone"}
_LONGEST_NAME = 4  # words
_ROLL_VERB = re.compile(r"^(?:(?:una )?tirada(?: de)?|tirar|(?:to )?roll) ", re.IGNORECASE)  # [pedir bob tirar 3D]


def request(turn: Turn) -> None:
    failure = None
    for whom, name, owner, rest in _addressees(turn, turn.command.text.split()):
        text = _ROLL_VERB.sub("", rest)
        try:
            asked = turn.parse_clauses("roll", text, owner)
        except Mistake as mistake:
            failure = failure or mistake
            continue
        if asked.dice is None and failure:  # the rest of a longer name was more likely an unknown trait
            break
        if asked.dice is None and asked.versus is None:
            raise Mistake("no_dice")
        _store(turn, whom, text, asked)
        turn.say("table.request" if asked.dice else "table.request_own_dice", name=name, roll=text)
        return
    raise failure or Mistake("unknown_player", name=turn.command.text.partition(" ")[0])


def _addressees(turn: Turn, words: list[str]) -> Iterator[tuple[str, Any, str, str]]:
    """Each way to read the first words as a name: (key, name, whose traits, the rest), the likeliest first."""
    if not words:
        raise Mistake("no_dice")
    if not key_of(words[0]) and len(words) > 1:  # [pedir a bob ...]
        words = words[1:]
    if key_of(words[0]).strip(" ,") in _EVERYONE:
        yield "all", term("table.everyone"), ANYONE, " ".join(words[1:])
        return
    splits = [
        (" ".join(words[:n]).rstrip(","), " ".join(words[n:])) for n in range(1, _LONGEST_NAME + 1) if words[n - 1 :]
    ]
    matches = [(turn.names.find("CHARACTER", key.split()), key, rest) for name, rest in splits if (key := key_of(name))]
    whole = [(match, rest) for match, key, rest in matches if match and match.length == len(key.split())]
    characters = [
        (match.exact, (f"character/{match.keys[0]}", match.displays[0], match.keys[0], rest))
        for match, rest in whole
        if len(match.keys) == 1
    ]
    yield from (reading for exact, reading in characters if exact)
    for position, (name, rest) in enumerate(splits):
        if "," in name or (position and any(character.isdigit() for character in words[position])):
            break
        if member := turn.member(name.removeprefix("@")):
            yield f"player/{member.id}", member.name, ANYONE, rest
    yield from (reading for exact, reading in characters if not exact)


def _store(turn: Turn, whom: str, text: str, asked: Command) -> None:
    key, post = f"request/{whom}", turn.seat.post_id

    def queued(books: Books) -> Fact:
        earlier = (books.fact(key) or NOTHING).value
        return Fact(earlier["rolls"] if earlier and earlier["post"] == post else [])

    roll = {"text": text, "reason": turn.command.reason, "dice": _written(asked), "kinds": _kinds(asked.dice)}
    turn.table.put(key, {"post": post, "rolls": [*turn.table.ask(f"?queued/{whom}", queued), roll]}, "telling")


def _written(command: Command) -> str | None:
    return notation(merge((1, part) for part in (command.dice, *command.bonus))) if command.dice else None


def _kinds(dice: Expression | None) -> list[str]:
    """What sorts of dice an expression has, or the keys of its traits."""
    kinds = {
        f"d{leaf.sides}" if isinstance(leaf, Dice) else "D" if isinstance(leaf, Code) else f"={leaf.key}"
        for leaf in (leaves(dice) if dice else ())
        if isinstance(leaf, Dice | Code | Trait)
    }
    return sorted(kinds)


def _answers(turn: Turn, roll: dict[str, Any], secret: bool) -> bool:
    """Whether a tag is the answer to a request, and not some other roll."""
    typed = turn.command
    if typed.dice is not None and typed.repeat:
        return False
    if typed.dice is None or roll["dice"] == _written(typed):
        return True
    kinds = _kinds(typed.dice)
    if any(kind.startswith("=") for kind in kinds):
        return kinds == roll["kinds"] or (not roll["kinds"] and typed.versus is None)
    if typed.versus and typed.reason:
        return False
    if not roll["kinds"] or any(kind.startswith("=") for kind in roll["kinds"]):
        return turn.game.is_trait(typed.dice) and not (secret and roll["kinds"])
    return kinds == roll["kinds"] and not secret


def answer_request(turn: Turn) -> None:
    """If the tag answers a request, lay its command over the one that was asked for."""
    typed, author = turn.command, turn.seat.author_id
    characters = [typed.actor] if typed.actor else [character.id for character in turn.own_characters()]
    player = turn.character(typed.actor).player if typed.actor else author
    addressed = [f"character/{id}" for id in characters] + [f"player/{player}"] * (player is not None)
    answerer = f"character/{characters[0]}" if len(characters) == 1 else f"player/{author}"
    if characters or not turn.seat.master:
        addressed.append("all")

    def pending(books: Books) -> Fact:
        found = [(whom, fact) for whom in addressed if (fact := books.fact(f"request/{whom}"))]
        if turn.is_forecast and not turn.seat.private:  # or asking for odds would tell that there is a secret one
            found = [(whom, fact) for whom, fact in found if not fact.secret]
        for whom, fact in sorted(found, key=lambda each: -int(each[1].value["post"])):
            key = f"answered/{whom}/{answerer}" if whom == "all" else f"answered/{whom}"
            post, done = (books.fact(key) or NOTHING).value or (None, 0)
            done = done if post == fact.value["post"] else 0
            for roll in fact.value["rolls"][done : done + 1]:
                if _answers(turn, roll, fact.secret):
                    return Fact({**roll, "whom": whom, "key": key, "done": [fact.value["post"], done + 1]}, fact.secret)
        return NOTHING

    if roll := turn.table.ask("?request", pending):
        turn.table.put(roll["key"], roll["done"])
        turn.exempt = True
        actor = roll["whom"].removeprefix("character/") if roll["whom"].startswith("character/") else typed.actor
        turn.command = _combined(turn, roll, actor)


def _combined(turn: Turn, roll: dict[str, Any], actor: str | None) -> Command:
    typed = turn.command
    has_own_dice = typed.dice is not None and not names_trait(typed.dice)
    asked = turn.parse_clauses("roll", roll["text"], ANYONE if has_own_dice else actor)
    asked.actor, asked.reason, asked.repeat = actor, asked.reason or roll["reason"], typed.repeat
    replaced = typed.versus is not None and asked.versus not in (None, typed.versus)
    if has_own_dice:
        # Typed dice are the whole roll, so that anyone can check its faces from the tag alone.
        kept = {name: value for name, value in asked.words.items() if name == "hidden"}
        replaced |= (
            roll["dice"] not in (None, _written(typed)) or not asked.words.items() <= (kept | typed.words).items()
        )
        asked.bonus, asked.words = (), kept
    if replaced:
        turn.override("request_value", roll["text"])
    else:
        turn.say("table.answer", roll=roll["text"])
    return asked.overlaid(typed)
