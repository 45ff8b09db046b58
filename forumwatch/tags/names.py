"""Names of characters, weapons and traits match whole or on a unique prefix, never on a guess."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from rapidfuzz.distance import OSA

NameKind = Literal["CHARACTER", "WEAPON", "TRAIT"]
LONGEST_NAME = 8  # words


class Name(NamedTuple):
    spelling: str  # see `scanner.key_of`
    key: str
    display: str
    exact_only: bool = False  # a secret name, which a prefix must not give away


class Match(NamedTuple):
    length: int  # how many words it took
    exact: bool
    keys: list[str]  # several if it is ambiguous
    displays: list[str]


class Names(Protocol):
    def find(self, kind: NameKind, words: Sequence[str], owner: str | None = None) -> Match | None:
        """The name at the start of `words`. A trait is `owner`'s, or else one of the author's own character."""

    def resembling(self, kind: NameKind, word: str, owner: str | None = None) -> str | None:
        """A name that is no secret, of which `word` looks like a misspelling."""


def longest_match(words: Sequence[str], names: Iterable[Name]) -> Match | None:
    candidates = [name for name in names if name.spelling.startswith(words[0])]
    for length in range(min(len(words), LONGEST_NAME), 0, -1):
        phrase = " ".join(words[:length])
        exact = [name for name in candidates if name.spelling == phrase]
        found = exact or [name for name in candidates if not name.exact_only and _is_prefix(phrase, name.spelling)]
        if found:
            displays = {name.key: name.display for name in sorted(found, key=lambda name: name.display)}
            return Match(length, bool(exact), list(displays), list(displays.values()))
    return None


def _is_prefix(phrase: str, spelling: str) -> bool:
    # Z1 is not short for Z10.
    return spelling.startswith(phrase) and not (phrase[-1].isdigit() and spelling[len(phrase)].isdigit())


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word of which this one looks like a misspelling: one slip, or two in a long word."""
    slips = [(OSA.distance(word, other, score_cutoff=2), other) for other in known if len(other) > 3]
    return min(((n, other) for n, other in slips if n <= (2 if len(other) > 8 else 1)), default=(0, None))[1]
