"""Reads dice that need no vocabulary, as `dice.expression.notation` writes them and sheets store them."""

from functools import lru_cache

from forumwatch.dice.expression import Expression
from forumwatch.tags.folding import fold
from forumwatch.tags.grammar import Clause
from forumwatch.tags.machine import Machine
from forumwatch.tags.scanner import read_atom, scan


def bare_clauses(folded: str) -> list[Clause]:
    """The clauses of dice, arithmetic and "vs". Raises KeyError at anything else."""
    machine = Machine()
    for token in scan(folded):
        machine.feed("_VERSUS" if token.text == "vs" else token.kind, read_atom(token) or token.text)
    return machine.finish()


@lru_cache(maxsize=512)
def read_notation(text: str) -> Expression:
    expression: Expression = bare_clauses(fold(text))[0].value
    return expression
