"""Runs Lark's LALR table, one terminal at a time.

Lark's own interactive parser does the same at a third of the speed: it wraps every value in a token or a tree, and
calls back for every reduction, though most of ours only rename a value.
"""

from collections.abc import Callable
from typing import Any

from lark.grammar import Rule

from forumwatch.tags.grammar import BUILDERS, PARSER, Clause

Reduction = tuple[int, str, Callable[..., Any] | None]  # how many values, into what, and how


def _action(action: Any) -> int | Reduction:
    if not isinstance(action, Rule):
        return int(action)
    return len(action.expansion), str(action.origin.name), BUILDERS.get(action.alias or action.origin.name)


_LARK = PARSER.parse_interactive("").parser_state.parse_conf
_TABLE: list[dict[str, Any]] = [
    {str(symbol): _action(action) for symbol, (_, action) in _LARK.states[state].items()}
    for state in range(len(_LARK.states))
]
_START = _TABLE[_LARK.start_state]


class Machine:
    __slots__ = ("_below", "_values", "expected")

    def __init__(self) -> None:
        self.expected: dict[str, Any] = _START  # the present state, whose keys are what can come next
        self._below: list[dict[str, Any]] = []  # the state before each value
        self._values: list[Any] = []

    def feed(self, terminal: str, value: Any) -> None:
        """Raises KeyError for a terminal that cannot come next."""
        below, values, state = self._below, self._values, self.expected
        action = state[terminal]
        while type(action) is tuple:
            size, origin, build = action
            if build is not None:
                start = len(values) - size
                values[start:] = [build(*values[start:])]
                if origin == "start":
                    return
                del below[start + 1 :]
            state = _TABLE[below[-1][origin]]
            action = state[terminal]
        below.append(state)
        values.append(value)
        self.expected = _TABLE[action]

    def finish(self) -> list[Clause]:
        self.feed("$END", None)
        clauses: list[Clause] = self._values[0]
        return clauses
