"""Decides whether the words left over at the end of a tag are its reason, or a mistake."""

from forumwatch.model.errors import Mistake
from forumwatch.tags.clauses import ClauseReader, Rewrite
from forumwatch.tags.folding import fold, one_line
from forumwatch.tags.names import nearest
from forumwatch.tags.scanner import Token
from forumwatch.tags.vocabulary import Keyword

_SHORT_VERSUS = {"v", "vss", "vz", "bs", "sv", "vd", "va", "diff"}  # too short for a distance to mean anything


def prose_start(reader: ClauseReader, start: int, position: int | None = None) -> int:
    """Where the text after the first `position` tokens begins, filler words included."""
    position = reader.position if position is None else position
    return reader.tokens[position - 1].end if position else start


def is_narration(reader: ClauseReader, prose: str) -> bool:
    """Whether nothing after the verb looks like part of a tag, as in `[Fin del flashback]`."""
    verb, tokens = reader.verb, reader.tokens
    words = [token.text for token in tokens]
    if reader.position or any(any(reader.keywords.starting(words, at)) for at in range(len(words))):
        return False
    if not (verb.dice or verb.characters):
        return True
    like_a_list = any(token.kind == "_COMMA" or (token.kind == "WORD" and not token.text.isalpha()) for token in tokens)
    return len(prose.split()) > 1 and not like_a_list


def refuse_unfinished(reader: ClauseReader, text: str, language: str) -> Mistake:
    """Why a tag stopped in the middle of a clause."""
    if reader.position == len(reader.tokens):
        last = reader.tokens[-1]
        if "_CLOSE" in reader.expected and "$END" in reader.expected:
            return Rewrite("unclosed_parenthesis", (last.end, last.end), ")")
        return Rewrite("missing_value", (last.start, last.end), "", word=text[last.start : last.end])
    token, before = reader.tokens[reader.position], reader.tokens[reader.position - 1]
    word = text[token.start : token.end]
    if token.kind != "WORD":
        return Mistake("unexpected", word=word)
    if "LEVEL" in reader.expected and (level := _misspelt(reader, token, language, levels=True)):
        return level
    if "TRAIT" not in reader.expected:
        return Rewrite("missing_value", (before.start, before.start), "; ", word=text[before.start : before.end])
    return reader.misspelt_name(text) or Mistake("unknown_name", name=word)


def check_prose(reader: ClauseReader, text: str, start: int, end: int, language: str) -> None:
    """Refuse leftover words that hold a digit, or that may have been meant as a keyword."""
    left = reader.tokens[reader.position :]
    begins = prose_start(reader, start)
    words = [token for token in left if token.kind == "WORD"]
    for token in words[:1] + words[-1:]:
        if misspelt := _misspelt(reader, token, language, levels=False):
            raise misspelt
    first = left[0]
    if (first.start == begins and reader.tokens[reader.position - 1].kind != "_COMMA") or (
        first.kind not in ("WORD", "OTHER", "_OPEN")
    ):
        raise Mistake("unexpected", word=text[first.start : first.end])
    if any(character.isnumeric() for character in text[begins:end]):
        raise _digit_in_prose(reader, text, begins, end)
    texts = [token.text for token in left]
    for position, token in enumerate(left):
        for length, keyword in reader.keywords.starting(texts, position):
            if keyword.kind != "LEVEL":
                raise Rewrite("keyword_in_prose", (begins, begins), ";", word=text[token.start : token.end])
            if length == len(left):
                raise Rewrite("level_without_vs", (token.start, token.start), "vs ", word=text[token.start : end])
    if reader.fragile_from is not None:
        keyword_start, token = prose_start(reader, start, reader.fragile_from), reader.tokens[reader.fragile_from]
        raise Rewrite("keyword_in_prose", (keyword_start, keyword_start), ";", word=text[token.start : begins])


def _misspelt(reader: ClauseReader, token: Token, language: str, *, levels: bool) -> Rewrite | None:
    known: dict[str, Keyword] = {
        key: keyword
        for key, keywords in reader.keywords.by_key.items()
        for keyword in keywords
        if (keyword.kind == "LEVEL") == levels
    }
    if token.text in reader.keywords.by_key:
        return None
    near = "vs" if token.text in _SHORT_VERSUS and "vs" in known else nearest(token.text, known)
    if near is None:
        return None
    keyword = known[near]
    if keyword.kind == "_VERSUS" and not _difficulty_follows(reader, token):
        return None  # "contar una historia"
    meant = next((spelling for spelling in keyword.spellings(language) if fold(spelling) == near), near)
    return Rewrite("misspelt_keyword", (token.start, token.end), meant, word=token.text, meant=meant)


def _difficulty_follows(reader: ClauseReader, token: Token) -> bool:
    after = reader.tokens[reader.tokens.index(token) + 1 :]
    if not after:
        return False
    is_level = any(keyword.kind == "LEVEL" for _, keyword in reader.keywords.starting([t.text for t in after], 0))
    return is_level or after[0].kind != "WORD" or reader.names_character(after)


def _digit_in_prose(reader: ClauseReader, text: str, begins: int, end: int) -> Mistake:
    """Offer the tag with its stray words moved into the reason: `[tirar Sigilo 3D]` gives `[tirar 3D; Sigilo]`."""
    left = reader.tokens[reader.position :]
    texts = [token.text for token in left]
    for position, token in enumerate(left):
        if token.kind in ("CODE", "DICE") or (position and any(reader.keywords.starting(texts, position))):
            stray = one_line(text[begins : token.start])
            return Rewrite("stray_words", (begins, end), f" {text[token.start : end]}; {stray}", words=stray)
    return Rewrite("digit_in_reason", (begins, begins), ";", words=one_line(text[begins:end]))
