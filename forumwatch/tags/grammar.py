"""The Lark parser, and the values that it builds as it reduces."""

from importlib.resources import files
from typing import Any

from lark import Lark, Transformer
from msgspec import Struct
from msgspec.structs import replace

from forumwatch.dice.expression import Comparison, Dice, Expression, Number, Product, Sum, meets
from forumwatch.dice.rolling import FATE_OFFSET
from forumwatch.model.errors import Mistake
from forumwatch.tags.command import Versus

_COMPARISONS: dict[str, Comparison] = {">=": ">=", "≥": ">=", "<=": "<=", "≤": "<=", ">": ">", "<": "<", "=": "="}


class Lexeme(Struct):
    """What the parser is fed: a terminal's name, and its meaning."""

    type: str
    value: Any = None


class Compared(Struct):
    """A roll with its difficulty attached: `1d20+5>=15`."""

    dice: Expression
    versus: Versus


class Signed(Sum, frozen=True):
    """A sum that was typed with a sign in front, which makes it a bonus."""


class Clauses(Transformer[Any, list[Lexeme]]):
    def start(self, clauses: list[Lexeme]) -> list[Lexeme]:
        return clauses

    def leaf(self, children: list[Lexeme]) -> Any:
        return children[0].value

    def group(self, children: list[Expression | Compared]) -> Expression:
        return Sum(((1, _value(children[0])),))

    def signed(self, children: list[Any]) -> Expression:
        return Signed(((_sign(children[0]), children[1]),))

    def multiply(self, children: list[Any]) -> Expression:
        left, operator, right = children
        return Product(left, operator.value, right)

    def add(self, children: list[Any]) -> Expression:
        left, sign, right = children
        if isinstance(left, Sum):
            return type(left)((*left.terms, (_sign(sign), right)))
        return Sum(((1, left), (_sign(sign), right)))

    def compare(self, children: list[Any]) -> Expression | Compared:
        left, right = children[0], children[2]
        comparison = _COMPARISONS[children[1].value]
        if _is_several_dice(left):
            return _count_successes(left, comparison, right)
        if _ends_in_several_dice(left):
            raise Mistake("count_or_difficulty")
        return Compared(left, _bound(comparison, right))

    def operand(self, children: list[Expression | Compared]) -> Lexeme:
        return Lexeme("OPERAND", children[0])

    def versus_value(self, children: list[Expression | Compared]) -> Lexeme:
        return Lexeme("VERSUS", Versus(_value(children[0])))

    def versus_bound(self, children: list[Any]) -> Lexeme:
        return Lexeme("VERSUS", _bound(_COMPARISONS[children[0].value], children[1]))

    def versus_level(self, children: list[Lexeme]) -> Lexeme:
        return Lexeme("VERSUS", Versus(level=children[0].value.value))

    def versus_rival(self, children: list[Lexeme]) -> Lexeme:
        return Lexeme("VERSUS", Versus(children[1].value if children[1:] else None, rival=children[0].value))

    def valued(self, children: list[Any]) -> Lexeme:
        return Lexeme("MEASURE", (children[0].value, children[1]))

    def counted(self, children: list[Lexeme]) -> Lexeme:
        return Lexeme("MEASURE", (children[0].value, children[1].value.value))


def _sign(lexeme: Lexeme) -> int:
    return 1 if lexeme.value == "+" else -1


def _value(node: Expression | Compared) -> Expression:
    if isinstance(node, Compared):
        raise Mistake("count_or_difficulty")
    return node


def _bound(comparison: Comparison, value: Expression) -> Versus:
    if comparison == "=":
        raise Mistake("count_or_difficulty")
    return Versus(value, comparison)


def _is_several_dice(node: Expression) -> bool:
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


PARSER = Lark(
    (files("forumwatch.grammar") / "tag.lark").read_text(encoding="utf-8"),
    parser="lalr",
    lexer="basic",
    transformer=Clauses(),
)
_START = PARSER.parse_interactive("").parser_state


def new_parse() -> Any:
    """A parser state, to be fed lexemes: it takes anything with a `type`, and Lark's own tokens are slow to make."""
    return type(_START)(_START.parse_conf, _START.lexer)
