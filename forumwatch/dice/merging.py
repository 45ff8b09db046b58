"""Brings an expression to the form in which it is rolled: one pool of D codes, and one number at the end."""

from collections.abc import Iterable

from msgspec.structs import replace

from forumwatch.dice.expression import Code, Dice, Expression, Number, Points, Product, Sum, Term, leaves
from forumwatch.model import limits
from forumwatch.model.errors import Mistake


def merge(terms: Iterable[Term]) -> Sum:
    """Add terms up. D codes become one pool where the first of them stood, so that there is one wild die."""
    merged: list[Term] = []
    pips = pool = 0
    pool_at, pool_sign = None, -1
    for sign, node in _flatten(terms, 1, []):
        if isinstance(node, Number):
            pips += sign * node.value
        elif isinstance(node, Code):
            pool += sign * node.dice
            pool_sign = max(pool_sign, sign)  # "10-2D" subtracts a roll, while "3D-2D" takes dice away
            if pool_at is None:
                pool_at = len(merged)
        else:
            merged.append((sign, _merge_within(node) if isinstance(node, Product) else node))
    if pool_at is not None:
        merged.insert(pool_at, (pool_sign, Code(pool * pool_sign)))
    if pips or not merged:
        merged.append((-1 if pips < 0 else 1, Number(abs(pips))))
    return Sum(tuple(merged))


def _flatten(terms: Iterable[Term], outer: int, flat: list[Term]) -> list[Term]:
    for sign, node in terms:
        if isinstance(node, Sum):
            _flatten(node.terms, sign * outer, flat)
        else:
            flat.append((sign * outer, node))
    return flat


def _merge_within(node: Expression) -> Expression:
    if isinstance(node, Product):
        return Product(_merge_within(node.left), node.operator, _merge_within(node.right))
    if isinstance(node, Sum):
        merged = merge(node.terms)
        return merged.terms[0][1] if len(merged.terms) == 1 and merged.terms[0][0] > 0 else merged
    return node


def resized(terms: Iterable[Term], changes: Iterable[Term]) -> list[Term]:
    """Add terms to a roll that was already made. Plain dice go on or come off the last handful of their kind."""
    result = _flatten(terms, 1, [])
    for sign, node in _flatten(changes, 1, []):
        if not (isinstance(node, Dice) and node == Dice(node.count, node.sides) and _resize(result, sign, node)):
            result.append((sign, node))
    return result


def _resize(terms: list[Term], sign: int, change: Dice) -> bool:
    for position, (own_sign, node) in reversed(list(enumerate(terms))):
        if own_sign > 0 and isinstance(node, Dice) and node.sides == change.sides and not (node.select or node.fate):
            count = node.count + sign * change.count
            if count >= 0:
                terms[position : position + 1] = [(1, replace(node, count=count))] if count else []
                return True
    return False


def pool_of(merged: Sum) -> int | None:
    """The number of dice in the pool of D codes, if there is one."""
    for _, node in merged.terms:
        if isinstance(node, Code):
            return node.dice
    return None


def least_draws(merged: Sum) -> int:
    """How many dice are drawn before any explosion or reroll. Refuses what cannot be rolled."""
    draws = pools = 0
    for leaf in leaves(merged):
        if isinstance(leaf, Dice):
            draws += leaf.count
        elif isinstance(leaf, (Code, Points)):
            draws += max(leaf.dice, 0)
            pools += isinstance(leaf, Code)
    if pools > 1:
        raise Mistake("split_pool")
    if draws > limits.DRAWS_PER_TAG:
        raise Mistake("too_many_dice", limit=limits.DRAWS_PER_TAG)
    return draws
