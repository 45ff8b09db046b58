"""One line of the doctor's report."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from forumwatch.model.errors import ForumwatchError


class Check(NamedTuple):
    level: Literal["ok", "note", "warn", "FAIL"]  # a note is a fact of life; only a failure keeps the bot from working
    subject: str
    text: str  # for a warning or a failure, with its fix


def guarded(subject: str, checks: Iterator[Check]) -> Iterator[Check]:
    """An error ends these checks as a failure, and the others go on."""
    try:
        yield from checks
    except ForumwatchError as error:
        yield Check("FAIL", subject, str(error))
