"""Cuts folded text into tokens, and reads the ones that are dice or numbers."""

import re

from msgspec import Struct

from forumwatch.dice.expression import Code, Dice, Expression, Number, Selection
from forumwatch.model import limits
from forumwatch.model.errors import Mistake
from forumwatch.tags.folding import FILLERS, clean, fold
from forumwatch.tags.grammar import PARSER


def _terminal(name: str, followed_by: str = "") -> str:
    return f"(?P<{name}>{PARSER.get_terminal(name).pattern.to_regexp()}){followed_by}"


_WORD_ENDS = r"(?=vs|x[0-9]|[^\w%]|$)"
_TOKEN = re.compile(
    "|".join(
        [
            _terminal("DICE", _WORD_ENDS),
            _terminal("CODE", _WORD_ENDS),
            _terminal("REPEAT", r"(?=[0-9]*d|\W|$)"),
            _terminal("NUMBER", "%?"),
            r"(?P<WORD>(?:vs|dif|tirar)(?=[0-9])|[^\W0-9_]\w*)",
            *map(_terminal, ["SIGN", "TIMES", "COMPARE", "_OPEN", "_CLOSE", "_COMMA"]),
            r"(?P<OTHER>[^\s.]|(?<=[0-9])\.(?=[0-9]))",  # any other full stop is only punctuation: "vs."
        ]
    )
)
_DICE = re.compile(r"(1o3|[0-9]*)d([0-9]+|%|f)(.*)")
_DICE_MODIFIER = re.compile(r"(!!?|ro?|k[hl]?|d[hl])([0-9]*)")
_DIGITS = len(str(limits.NUMBER)) - 1


class Token(Struct):
    kind: str
    text: str
    start: int
    end: int


def scan(folded: str, start: int = 0, end: int = limits.POST_CHARACTERS) -> list[Token]:
    return [
        Token(kind, text, match.start(), match.end())
        for match in _TOKEN.finditer(folded, start, end)
        if (text := match[kind := match.lastgroup or ""]) not in FILLERS
    ]


def key_of(name: str) -> str:
    """What is left of a name or keyword when its spelling is ignored: "Armas de Fuego" gives "armas fuego"."""
    return " ".join(token.text for token in scan(fold(clean(name))))


def read_number(digits: str) -> int:
    if len(digits) > _DIGITS:
        raise Mistake("number_too_large")
    return int(digits)


def read_atom(token: Token) -> Expression | None:
    if token.kind == "NUMBER":
        return Number(read_number(token.text))
    if token.kind == "CODE":
        return Code(read_number(token.text[:-1]))
    return _read_dice(token.text) if token.kind == "DICE" else None


def _read_dice(text: str) -> Dice:
    count_text, sides_text, modifiers = _DICE.findall(text)[0]
    middle, fate = count_text == "1o3", sides_text == "f"
    count = 3 if middle else read_number(count_text or "1")
    sides = 3 if fate else 100 if sides_text == "%" else read_number(sides_text)
    if sides > limits.SIDES:
        raise Mistake("too_many_sides", limit=limits.SIDES)
    if not count or not sides:
        raise Mistake("impossible_dice", dice=text)
    if not modifiers and not middle:
        return Dice(count, sides, fate)
    rerolls: dict[str, set[int]] = {"r": set(), "ro": set()}
    explosions: list[str] = []
    selections: list[tuple[Selection, int]] = [("middle", 1)] if middle else []
    for name, digits in _DICE_MODIFIER.findall(modifiers):
        if name in rerolls:
            rerolls[name].add(read_number(digits))
        elif name[0] == "!":
            explosions.append(name)
        else:
            selections.append(("kh" if name == "k" else name, read_number(digits or "1")))
    dice = Dice(
        count,
        sides,
        fate,
        tuple(sorted(rerolls["r"])),
        tuple(sorted(rerolls["ro"])),
        "!!" if "!!" in explosions else "!" if explosions else "",
        selections[0] if selections else None,
    )
    if len(explosions) > 1 or len(selections) > 1 or not _is_possible(dice):
        raise Mistake("impossible_dice", dice=text)
    stopping_faces = sides - len({*dice.reroll, sides} if dice.explode else dice.reroll)
    if not stopping_faces:
        raise Mistake("endless_dice", dice=text)
    return dice


def _is_possible(dice: Dice) -> bool:
    if dice.fate and (dice.explode or dice.reroll or dice.reroll_once):
        return False
    if not all(1 <= face <= dice.sides for face in dice.reroll + dice.reroll_once):
        return False
    if dice.select is None:
        return True
    how, count = dice.select
    if dice.explode == "!":  # the number of dice is not known yet
        return count > 0 and how != "middle"
    return 0 < count <= dice.count - how.startswith("d")
