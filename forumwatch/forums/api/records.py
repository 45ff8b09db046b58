"""JSON answers, checked against the shape that is expected of them."""

import json
import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import msgspec

from forumwatch.forums.html import encoding
from forumwatch.model.post import Post

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Record(Protocol):
    """A post as an API lists it."""

    @property
    def id(self) -> int | str: ...

    @property
    def thread(self) -> int | str: ...

    @property
    def position(self) -> int:
        """From 1, as the forum's links count it."""

    @property
    def visible(self) -> bool:
        """To ordinary members, whatever the bot's account may see."""


R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Listing(NamedTuple, Generic[R]):
    records: Sequence[R]
    number: int
    last: int  # the number of the last page


def decode(body: bytes, shape: type[T]) -> T | None:
    """None for anything but JSON of that shape. A file may have been saved in any encoding that Notepad offers."""
    try:
        return msgspec.convert(json.loads(encoding.decode(body).text), shape, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None


def make_post(post_id: int | str, author_id: int | str | None, author: str, text: str) -> Post:
    """User 0 is a guest. JSON can spell half a character, which no database would then store."""
    author, text = (_HALF_CHARACTER.sub("\ufffd", words) for words in (author, text))
    return Post(str(post_id), str(author_id) if author_id else None, author, text)
