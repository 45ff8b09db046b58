"""A dice referee for role-playing games played by forum post.

`roll` and `verify` are the public interface. Everything else in the package is internal.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forumwatch.audit.verdict import Verification
    from forumwatch.replies.results import Result

__all__ = ["roll", "verify"]

# Both import what they need when called, so that the command line starts quickly.


def roll(
    text: str,
    *,
    rules: str = "d6",
    options: Mapping[str, Any] | None = None,
    post_id: int | str | None = None,
    dice: Iterable[int] | None = None,
) -> "list[Result]":
    """Try `text` as one post by a player, and give a result for each tag or repetition.

    `post_id` rolls with the practice key, `dice` gives the faces in draw order, and with neither the dice are random.
    A mistake in a tag is a result with an `error`. A mistake in the other arguments raises ValueError.
    """
    from forumwatch.practice import roll_text

    return roll_text(text, rules, options, post_id, dice)


def verify(path: str | PathLike[str]) -> "Verification":
    """Check an export, with no secret key and no database."""
    from forumwatch.audit.verification import verify_file

    return verify_file(path)
