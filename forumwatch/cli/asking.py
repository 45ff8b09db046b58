"""Questions for a person at a terminal. Without one, the flag that answers each is needed instead."""

import sys
from collections.abc import Callable

import typer

from forumwatch.model.errors import UsageError


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str, flag: str, default: str | None = None, *, hidden: bool = False) -> str:
    if at_terminal():
        answer: str = typer.prompt(question, default=default, hide_input=hidden)
        return answer if hidden else answer.strip()
    if default is None:
        raise UsageError("usage", f"{question}? There is no terminal to ask on, so give {flag}.")
    return default


def checked_answer(given: str | None, question: str, flag: str, default: str, check: Callable[[str], str]) -> str:
    """A person who mistypes is asked again."""
    while True:
        answer = given or ask(question, flag, default)
        try:
            return check(answer)
        except ValueError as error:
            if given:
                raise UsageError("usage", f"{flag}: {error}") from None
            print(error)
