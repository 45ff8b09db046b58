"""The Lark parser, and the values that it builds as it reduces."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, Literal, TypeGuard

from lark import Lark
from msgspec import Struct
from msgspec.structs import replace

from forumwatch.dice.expression import Comparison, Dice, Expression, Number, Product, Sum, meets
from forumwatch.dice.rolling import FATE_OFFSET
from forumwatch.model.errors import Mistake
from forumwatch.tags.command import Versus

_COMPARISONS: dict[str, Comparison] = {">=": ">=", "≥": ">=", "<=": "<=", "≤": "<=", ">": ">", "<": "<", "=": "="}
_SIGNS = {"+": 1, "-": -1}


class Clause(Struct):
    kind: Literal["OPERAND", "VERSUS", "WORD", "CHARACTER", "WEAPON", "REPEAT", "COMMA"]
    value: Any = None


class Compared(Struct):
    """A roll with its difficulty attached: `1d20+5>=15`."""

    dice: Expression
    versus: Versus


class Signed(Sum, frozen=True):
    """A sum that was typed with a sign in front, which makes it a bonus."""


def _group(_open: None, inner: Expression | Compared, _close: None) -> Expression:
    return Sum(((1, _value(inner)),))


def _add(left: Expression, sign: str, right: Expression) -> Expression:
    if isinstance(left, Sum):
        return type(left)((*left.terms, (_SIGNS[sign], right)))
    return Sum(((1, left), (_SIGNS[sign], right)))


def _compare(left: Expression, sign: str, right: Expression) -> Expression | Compared:
    if _is_several_dice(left):
        return _count_successes(left, _COMPARISONS[sign], right)
    if _ends_in_several_dice(left):
        raise Mistake("count_or_difficulty")
    return Compared(left, _bound(_COMPARISONS[sign], right))


# What each rule of the grammar builds from its symbols' values. One that is not here passes its only value on.
BUILDERS: dict[str, Callable[..., Any]] = {
    "start": lambda clauses=(): list(clauses),
    "first": lambda clause: [clause],
    "next": lambda clauses, clause: [*clauses, clause],
    "operand": lambda value: Clause("OPERAND", value),
    "versus_value": lambda _, value: Clause("VERSUS", Versus(_value(value))),
    "versus_bound": lambda _, sign, value: Clause("VERSUS", _bound(_COMPARISONS[sign], value)),
    "versus_level": lambda _, level: Clause("VERSUS", Versus(level=level.value)),
    "versus_rival": lambda _, rival, trait=None: Clause("VERSUS", Versus(trait, rival=rival)),
    "valued": lambda keyword, value: Clause("WORD", (keyword, value)),
    "counted": lambda keyword, number: Clause("WORD", (keyword, number.value)),
    "measure": lambda keyword_and_number: Clause("WORD", keyword_and_number),
    "flag": lambda keyword: Clause("WORD", (keyword, keyword.value)),
    "character": lambda key: Clause("CHARACTER", key),
    "weapon": lambda key: Clause("WEAPON", key),
    "repeat": lambda count: Clause("REPEAT", count),
    "comma": lambda _: Clause("COMMA"),
    "compare": _compare,
    "add": _add,
    "multiply": Product,
    "signed": lambda sign, value: Signed(((_SIGNS[sign], value),)),
    "group": _group,
}


def _value(node: Expression | Compared) -> Expression:
    if isinstance(node, Compared):
        raise Mistake("count_or_difficulty")
    return node


def _bound(comparison: Comparison, value: Expression) -> Versus:
    if comparison == "=":
        raise Mistake("count_or_difficulty")
    return Versus(value, comparison)


def _is_several_dice(node: Expression) -> TypeGuard[Dice]:
    return isinstance(node, Dice) and node.count > 1 and node.select != ("middle", 1)


def _ends_in_several_dice(node: Expression) -> bool:
    if isinstance(node, Sum) and (len(node.terms) > 1 or isinstance(node, Signed)):
        return _ends_in_several_dice(node.terms[-1][1])
    return _ends_in_several_dice(node.right) if isinstance(node, Product) else _is_several_dice(node)


def _count_successes(dice: Dice, comparison: Comparison, bound: Expression) -> Dice:
    if not isinstance(bound, Number):
        raise Mistake("count_or_difficulty")
    offset = FATE_OFFSET if dice.fate else 0
    lowest, highest = 1 - offset, (bound.value + dice.sides if dice.explode == "!!" else dice.sides) - offset
    # A bound that no die can meet, or that lies past what a die can show, was meant for the total.
    can_meet = any(meets(value, comparison, bound.value) for value in (lowest, bound.value, highest))
    if not (can_meet and lowest <= bound.value <= highest):
        raise Mistake("count_or_difficulty")
    return replace(dice, successes=(comparison, bound.value))


PARSER = Lark((files("forumwatch.grammar") / "tag.lark").read_text(encoding="utf-8"), parser="lalr", lexer="basic")
