"""Reads back an expression that `dice.expression.notation` wrote, as sheets store them."""

from functools import lru_cache

from forumwatch.dice.expression import Expression
from forumwatch.tags.folding import fold
from forumwatch.tags.grammar import Lexeme, new_parse
from forumwatch.tags.scanner import read_atom, scan


@lru_cache(maxsize=512)
def read_notation(text: str) -> Expression:
    state = new_parse()
    for token in scan(fold(text)):
        state.feed_token(Lexeme(token.kind, read_atom(token) or token.text))
    expression: Expression = state.feed_token(Lexeme("$END"), True)[0].value
    return expression
