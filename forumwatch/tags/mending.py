"""Guesses at what a refused tag was meant to be. They are only ever offered as a hint, never rolled."""

import re
from collections.abc import Callable, Iterator

from forumwatch.model.errors import Mistake
from forumwatch.tags.clauses import Rewrite

_NUMBERS = {"un": "1", "uno": "1", "dos": "2", "tres": "3", "one": "1", "two": "2", "three": "3"}

# The mistakes that a slip leads to, how it looks, and what to put in its place. The likeliest come first.
_SLIPS: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    ("count_or_difficulty", r"\s*(?:=|([<>]=?|[≥≤]))", r" vs \1"),  # 2d6>=7
    ("times_or_repeat", r"(?<=\S)x(?=[0-9])", "×"),  # 1d6x10
    ("digit_in_reason", r"\sx\s(?=[0-9])", "×"),  # 1d6 x 10
    ("stray_words", r"(?<=[0-9])\sx\s", "x "),  # 2 x 3D
    ("stray_number", r"(?<=[0-9])\s+(?=[0-9]*d\b|d[0-9])", ""),  # 1 0D
    ("stray_number", r"(?<=[0-9]d)\s+(?=[0-9]+(?:\s|$))", "+"),  # 3D 6
    ("two_rolls", r"(?<=[0-9d])[\s,]+(?=[0-9]*d)", "+"),  # 3D 2D
    ("trait_and_dice", r"(?<=[^\W0-9])[\s,]+[0-9]*d[0-9]*(?:\s?[+-]\s?[0-9]+)?(?!\w)", ""),  # Agilidad 3D
    ("missing_value", r"\b(vs|dif|dificultad|daño|resistencia|armadura|defensa):", r"\1"),  # vs: 15
    ("missing_value", r"\s*\+\s*(?=[0-9] ?[pc]p\b)", ", "),  # 3D+2pp
    ("missing_value", r"\bapuntando(?= al?\b)", ""),  # apuntando a la cabeza
    (
        "missing_value keyword_in_prose",
        rf"\b({'|'.join(_NUMBERS)})(?= (?:pp|cp|puntos? de|character)\b)",
        lambda found: _NUMBERS[found[1].lower()],
    ),
    ("unknown_name misspelt_name", r"\s[-–—]\s(?=[^\W0-9])", "; "),  # vs 15 - saltar la valla
    ("unexpected", r"[!?]+\s*$", ""),  # vs 15!
)


def mendings(text: str, mistake: Mistake) -> Iterator[str]:
    """Copies of a tag's text that may be free of its mistake, the likeliest first."""
    for codes, pattern, replacement in _SLIPS:
        if mistake.code.removeprefix("mistake.") in codes.split():
            mended, slips = re.subn(pattern, replacement, text, flags=re.IGNORECASE)
            if slips:
                yield mended
    if isinstance(mistake, Rewrite):
        for (start, end), replacement in mistake.edits:
            yield text[:start] + replacement + text[end:]
