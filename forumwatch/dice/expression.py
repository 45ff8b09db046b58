"""The syntax tree of a dice expression, and its written form."""

from typing import Literal

from msgspec import Struct

Comparison = Literal[">=", "<=", ">", "<", "="]
Selection = Literal["kh", "kl", "dh", "dl", "middle"]


class Number(Struct, frozen=True):
    value: int


class Code(Struct, frozen=True):
    """A D code: six-sided dice, one of them wild."""

    dice: int


class Points(Struct, frozen=True):
    """Six-sided dice bought with points: each explodes, and none fumbles."""

    dice: int


class Dice(Struct, frozen=True):
    count: int
    sides: int
    fate: bool = False
    reroll: tuple[int, ...] = ()
    reroll_once: tuple[int, ...] = ()
    explode: Literal["", "!", "!!"] = ""
    select: tuple[Selection, int] | None = None
    successes: tuple[Comparison, int] | None = None


class Trait(Struct, frozen=True):
    """A name on a sheet. The rules put its dice in its place before anything is rolled."""

    key: str
    name: str


class Sum(Struct, frozen=True):
    terms: tuple[tuple[int, "Expression"], ...]  # each with its sign, 1 or -1


class Product(Struct, frozen=True):
    left: "Expression"
    operator: Literal["*", "/"]
    right: "Expression"


Expression = Number | Code | Points | Dice | Trait | Sum | Product
Term = tuple[int, Expression]


def leaves(node: Expression) -> list[Expression]:
    if not isinstance(node, Sum):
        return leaves(node.left) + leaves(node.right) if isinstance(node, Product) else [node]
    found: list[Expression] = []
    for _, term in node.terms:
        found += leaves(term) if isinstance(term, (Sum, Product)) else (term,)
    return found


def is_constant(node: Expression) -> bool:
    return isinstance(node, Number) or all(isinstance(leaf, Number) for leaf in leaves(node))


def names_trait(node: Expression) -> bool:
    return any(isinstance(leaf, Trait) for leaf in leaves(node))


def meets(value: int, comparison: Comparison, bound: int) -> bool:
    return "=" in comparison if value == bound else (">" if value > bound else "<") in comparison


def notation(node: Expression) -> str:
    """The expression as it would be typed."""
    if isinstance(node, Sum):
        if len(node.terms) == 1 and node.terms[0][0] > 0:
            return notation(node.terms[0][1])
        return "".join([("+" if sign > 0 else "-") + _inner(term) for sign, term in node.terms]).removeprefix("+")
    if isinstance(node, Dice):
        return _dice_notation(node)
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Code):
        return f"{node.dice}D"
    if isinstance(node, Product):
        right = f"({notation(node.right)})" if isinstance(node.right, Product) else _inner(node.right)
        return f"{_inner(node.left)}{'×' if node.operator == '*' else '/'}{right}"
    return f"{node.dice}pp" if isinstance(node, Points) else node.key


def _inner(node: Expression) -> str:
    if isinstance(node, Dice):
        return f"({_dice_notation(node)})" if node.successes else _dice_notation(node)
    if isinstance(node, Number):
        return str(node.value)
    return f"({notation(node)})" if isinstance(node, Sum) else notation(node)


def _dice_notation(dice: Dice) -> str:
    count, select = str(dice.count), ""
    if dice.select:
        count, select = ("1o3", "") if dice.select[0] == "middle" else (count, "{}{}".format(*dice.select))
    text = f"{count}d{'F' if dice.fate else dice.sides}"
    if dice.reroll or dice.reroll_once:
        text += "".join([f"r{face}" for face in dice.reroll] + [f"ro{face}" for face in dice.reroll_once])
    return text + dice.explode + select + ("{}{}".format(*dice.successes) if dice.successes else "")
