"""Guesses at what a refused tag was meant to be. They are only ever offered as a hint, never rolled."""

import re
from collections.abc import Callable, Iterator

from forumwatch.model.errors import Mistake
from forumwatch.tags.folding import one_line

_NUMBERS = {"un": "1", "uno": "1", "dos": "2", "tres": "3", "one": "1", "two": "2", "three": "3"}
_DICE = r"(?:[0-9]+d|d[0-9])"

# The mistakes that a slip leads to, how it looks, and what to put in its place. The likeliest come first.
_SLIPS: tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...] = (
    # Dice
    ("count_or_difficulty", r"\b(dif|dificultad|vs)\s*=\s*", r"\1 "),  # dif=15
    ("count_or_difficulty", r"\s*(?:=|([<>]=?|[≥≤]))", r" vs \1"),  # 2d6>=7
    ("times_or_repeat", r"(?<=\S)x(?=[0-9])", "×"),  # 1d6x10
    ("digit_in_reason", r"\sx\s(?=[0-9])", "×"),  # 1d6 x 10
    ("stray_words", r"(?<=[0-9])\sx\s", "x "),  # 2 x 3D
    ("stray_number", r"(?<=[0-9])\s+(?=0d|d[0-9])", ""),  # 1 0D
    ("stray_number", r"(?<=[0-9]d)\s+(?=[0-9]+(?:\s|$))", "+"),  # 3D 6
    ("digit_in_reason stray_words", r"(?<=[0-9]) ?(?:d|dados de) (?=[0-9])", "d"),  # 1 d 20
    ("no_dice stray_words", r"(?<=[0-9]) ?(?:d|dados?|dice)\b", "D"),  # 3 dados
    ("digit_in_reason", r"(?<=[0-9!])\s+(?=(?:k[hl]?|d[hl]|ro?)[0-9])", ""),  # 4d6 kh3
    ("two_rolls", r"(?<=[0-9d])[\s,]+(?=[0-9]*d)", "+"),  # 3D 2D
    ("trait_and_dice", r"(?<=[^\W0-9])[\s,]+[0-9]*d[0-9]*(?:\s?[+-]\s?[0-9]+)?(?!\w)", ""),  # Agilidad 3D
    # Keywords
    ("missing_value", r"\s*\+\s*(?=[0-9] ?[pc]p\b)", ", "),  # 3D+2pp
    ("missing_value", r"\bapuntando(?= al?\b)", ""),  # apuntando a la cabeza
    (
        "missing_value keyword_in_prose",
        rf"\b({'|'.join(_NUMBERS)})(?= (?:pp|cp|puntos? de|character)\b)",
        lambda found: _NUMBERS[found[1].lower()],
    ),
    ("which_kind", r"\b(media|ligera|pesada) (cobertura)\b", r"\2 \1"),
    ("digit_in_reason misspelt_keyword", r"\b(?:defensa|esquiva) (?=[0-9]+\b)", "vs "),
    ("stray_number", r"\bhorda (?:de )?([0-9]+)\b", r"horda, enemigos \1"),
    # Punctuation
    ("missing_value", r"\b(vs|dif|dificultad|daño|resistencia|armadura|defensa):", r"\1"),  # vs: 15
    ("no_dice empty_correction", rf":\s*(?={_DICE}|[+-][0-9]|vs\b)", " "),  # pedir bob: 3D
    ("unknown_name", rf"^(\w+) ([^:]+):\s*({_DICE}.*)", r"\1 \3; \2"),  # tirada de sigilo: 3D
    ("unknown_name misspelt_name", r"\s[-–—]\s(?=[^\W0-9])", "; "),  # vs 15 - saltar la valla
    ("unexpected", r"[!?]+\s*$", ""),  # vs 15!
    # Sheets
    ("bad_name", rf"^((?:arma|weapon) .+?) (?={_DICE})", r"\1: "),  # arma rifle 5D
    ("bad_name", r"( x[0-9]+) ", r"\1: "),  # pnj zombi x2 Fuerza 2D
    ("unknown_player", r"^(?!.*:)(ficha .*? de \S+) (?=.*[0-9])", r"\1: "),  # ficha Luis de eva Fuerza 4D
    ("unknown_character", rf"^pon\w* (?:a )?(\S+) (?=.*{_DICE})", r"ficha \1: "),  # poner Marta Fuerza 4D
)


class Rewrite(Mistake):
    """A mistake that is mended by putting `replacement` in place of a span of the tag."""

    def __init__(self, code: str, span: tuple[int, int], replacement: str, **values: object) -> None:
        super().__init__(code, **values)
        self.edits = [(span, replacement)]

    def or_else(self, span: tuple[int, int], replacement: str) -> "Rewrite":
        """Another way to mend it, should the earlier ones not give a tag."""
        self.edits.append((span, replacement))
        return self


class MistakeInPart(Mistake):
    """A mistake in a `part` of the tag that was read on its own, such as the roll of a request."""

    def __init__(self, mistake: Mistake, part: str, mended: str | None) -> None:
        super().__init__(mistake.code, **mistake.values)
        self.part, self.mended = part, mended


def mendings(text: str, mistake: Mistake) -> Iterator[str]:
    """Copies of a tag's text that may be free of its mistake, the likeliest first."""
    for guess in _guesses(text, mistake):
        head, separator, reason = one_line(guess).partition(";")
        yield head.rstrip(" ,") + separator + reason


def _guesses(text: str, mistake: Mistake) -> Iterator[str]:
    line = one_line(text)
    if isinstance(mistake, MistakeInPart):
        if mistake.mended and mistake.part in line:
            yield line.replace(mistake.part, mistake.mended, 1)
        return
    for codes, pattern, replacement in _SLIPS:
        if mistake.code.removeprefix("mistake.") in codes.split():
            mended = re.sub(pattern, replacement, line, flags=re.IGNORECASE)
            if mended != line:
                yield mended
    if isinstance(mistake, Rewrite):
        for (start, end), replacement in mistake.edits:
            yield text[:start] + replacement + text[end:]
