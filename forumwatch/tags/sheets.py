"""Reads the body of a sheet, whose traits are whatever the master calls them."""

import re

from forumwatch.model import limits
from forumwatch.model.errors import Mistake
from forumwatch.model.outcome import term
from forumwatch.tags.clauses import ClauseReader
from forumwatch.tags.folding import CONJUNCTIONS, one_line
from forumwatch.tags.names import LONGEST_NAME, Names
from forumwatch.tags.scanner import Token
from forumwatch.tags.vocabulary import Keyword

_LINE_START = re.compile(r"\n[^\S\n]*+(?:[-*•·>+]++(?![0-9])|[0-9]{1,2}[.)] )?")
_DASH_BEFORE_VALUE = re.compile(r"(?<=[^\W0-9]{2} )-(?= ?[0-9]*d)")
_OPENS_VALUE = re.compile(r"\((?=\+?[0-9]|d[0-9])")
_PUNCTUATION = str.maketrans({";": ",", "|": ",", "(": ",", ")": ",", "=": ":", "_": " ", "…": " "})
_HEADINGS = {"atributos", "caracteristicas", "habilidades", "armas", "equipo", "attributes", "skills", "weapons"}
_VALUE = ("CODE", "DICE", "NUMBER", "SIGN")


def as_one_list(body: str) -> str:
    """A pasted sheet with commas for its line breaks, bullets and other separators, and of the same length."""
    body = _LINE_START.sub(lambda match: ",".ljust(len(match[0])), body)
    body = _OPENS_VALUE.sub(" ", _DASH_BEFORE_VALUE.sub(" ", body))  # "Fuerza - 2D", "Buscar (3D)"
    return body.translate(_PUNCTUATION)


def read_sheet(reader: ClauseReader, text: str, names: Names) -> None:
    """Feed labels with their values, and weapons. The reader's own tokens do the rest."""
    tokens = reader.tokens
    while reader.position < len(tokens):
        if tokens[reader.position].kind != "WORD":
            if not reader.feed_symbol():
                return
        elif reader.complete and tokens[reader.position].text in CONJUNCTIONS:
            reader.feed("_COMMA", None)
        elif reader.complete:
            _read_label(reader, text, names)
        else:
            return


def _read_label(reader: ClauseReader, text: str, names: Names) -> None:
    rest = reader.tokens[reader.position :]
    words = next((count for count, token in enumerate(rest) if token.kind != "WORD"), len(rest))
    has_colon = _is(rest, words, ":")
    label_length = words + has_colon
    has_value = label_length < len(rest) and rest[label_length].kind in _VALUE
    label = one_line(text[rest[0].start : rest[words - 1].end])
    weapon = names.find("WEAPON", [token.text for token in rest[:LONGEST_NAME]])
    keywords = reader.keywords.by_key.get(" ".join(token.text for token in rest[:words]))
    if weapon and weapon.exact and weapon.length > words:  # "AK-47"
        reader.feed_name("WEAPON", weapon)
    elif has_value and keywords:
        if keywords[0].kind == "COUNTED":
            label_length += _is(rest, label_length, "+")
        reader.feed(keywords[0].kind, keywords[0], label_length)
    elif not has_value and (has_colon or (words == 1 and rest[0].text in _HEADINGS)):
        reader.position += label_length
    elif weapon and (
        not has_value or (weapon.exact and weapon.length < words and _comma_left_out(rest, weapon.length))
    ):
        reader.feed_name("WEAPON", weapon)
    elif not has_value:
        raise Mistake("no_value_or_weapon", term("example:weapon"), name=label)
    elif len(label) > limits.NAME_CHARACTERS or words > LONGEST_NAME:
        raise Mistake("bad_name", name=label[: limits.NAME_CHARACTERS])
    else:
        reader.feed("VALUED", Keyword("trait", label, label, kind="VALUED"), label_length)


def _comma_left_out(tokens: list[Token], position: int) -> bool:
    """ "pistola Fuerza 3D" is a weapon and a trait, while "Pistola de clavos 3D" is one trait."""
    return tokens[position].start - tokens[position - 1].end <= 2


def _is(tokens: list[Token], position: int, text: str) -> bool:
    return position < len(tokens) and tokens[position].text == text
