"""Decides whether the words left over at the end of a tag are its reason, or a mistake."""

from itertools import pairwise

from forumwatch.model.errors import Mistake
from forumwatch.tags.clauses import ClauseReader
from forumwatch.tags.folding import CONJUNCTIONS, one_line
from forumwatch.tags.mending import Rewrite
from forumwatch.tags.names import nearest
from forumwatch.tags.scanner import Token, key_of
from forumwatch.tags.vocabulary import Keyword

_SHORT_VERSUS = {"v", "vss", "vz", "bs", "sv", "vd", "va", "diff"}  # too short for a distance to mean anything


def prose_start(reader: ClauseReader, start: int, position: int | None = None) -> int:
    """Where the text after the first `position` tokens begins, filler words included."""
    position = reader.position if position is None else position
    return reader.tokens[position - 1].end if position else start


def is_narration(reader: ClauseReader, prose: str, *, capitalised: bool) -> bool:
    """Whether nothing after the verb looks like part of a tag, as in `[Fin del flashback]`.

    One word alone is taken for a name, unless the bracket is written like a sentence: `[Salto temporal]`.
    """
    verb, tokens = reader.verb, reader.tokens
    if reader.position or any(map(reader.is_keyword, range(len(tokens)))):
        return False
    if not (verb.dice or verb.characters):
        return True
    like_a_list = any(token.kind == "_COMMA" or (token.kind == "WORD" and not token.text.isalpha()) for token in tokens)
    return (len(prose.split()) > 1 or (capitalised and prose.islower())) and not like_a_list


def refuse_unfinished(reader: ClauseReader, text: str, language: str) -> Mistake:
    """Why a tag stopped in the middle of a clause."""
    if reader.position == len(reader.tokens):
        last = reader.tokens[-1]
        if "_CLOSE" in reader.expected and "$END" in reader.expected:
            return Rewrite("unclosed_parenthesis", (last.end, last.end), ")")
        return _missing_value(reader, last, text).or_else((last.start, last.end), "")
    token, before = reader.tokens[reader.position], reader.tokens[reader.position - 1]
    word = text[token.start : token.end]
    if token.kind != "WORD":
        return Mistake("unexpected", word=word)
    if "LEVEL" in reader.expected and (level := _misspelt(reader, token, _known(reader, levels=True), language)):
        return level
    if "TRAIT" not in reader.expected:
        missing = _missing_value(reader, before, text).or_else((before.start, before.start), "; ")
        if not reader.is_keyword(reader.position):  # "preparado para todo" is more likely the reason
            missing.edits.reverse()
        return missing
    unknown = "unknown_difficulty" if "LEVEL" in reader.expected else "unknown_name"
    return reader.misspelt_name(text) or Mistake(unknown, name=word)


def _missing_value(reader: ClauseReader, token: Token, text: str) -> Rewrite:
    """Offer the least number that the keyword takes. Any other value is not ours to make up."""
    counted = [keyword for keyword in reader.keywords.by_key.get(token.text, ()) if keyword.kind == "COUNTED"]
    least = f" {min(counted[0].among, default=1)}" if counted and (counted[0].among or counted[0].unit) else ""
    return Rewrite("missing_value", (token.end, token.end), least, word=text[token.start : token.end])


def check_prose(reader: ClauseReader, text: str, start: int, end: int, language: str) -> None:
    """Refuse leftover words that hold a digit, or that may have been meant as a keyword."""
    left = reader.tokens[reader.position :]
    begins = prose_start(reader, start)
    if misspelt := _near_miss(reader, left, language):
        raise misspelt.or_else((begins, begins), ";")
    first = left[0]
    if (first.start == begins and reader.tokens[reader.position - 1].kind != "_COMMA") or (
        first.kind not in ("WORD", "OTHER", "_OPEN")
    ):
        raise Mistake("unexpected", word=text[first.start : first.end])
    if any(character.isnumeric() for character in text[begins:end]):
        raise _digit_in_prose(reader, text, begins, end)
    _refuse_keywords(reader, text, begins, end, language)
    if reader.fragile_from is not None:
        keyword_start, token = prose_start(reader, start, reader.fragile_from), reader.tokens[reader.fragile_from]
        raise Rewrite("keyword_in_prose", (keyword_start, keyword_start), ";", word=text[token.start : begins])


def _refuse_keywords(reader: ClauseReader, text: str, begins: int, end: int, language: str) -> None:
    left = reader.tokens[reader.position :]
    texts = [token.text for token in left]
    for position, token in enumerate(left):
        word = text[token.start : token.end]
        for length, keyword in reader.keywords.starting(texts, position):
            if keyword.kind == "LEVEL":
                if length == len(left):
                    raise Rewrite("level_without_vs", (token.start, token.start), "vs ", word=text[token.start : end])
            elif keyword.kind != "_VERSUS" or token.text == "vs" or _difficulty_follows(reader, token):
                raise Rewrite("keyword_in_prose", (begins, begins), ";", word=word)  # but not "contra el viento"
        if options := _kinds_of(reader, token.text, language):
            raise Rewrite("which_kind", (token.start, end), options[len(options) // 2], word=word, options=options)


def _kinds_of(reader: ClauseReader, word: str, language: str) -> list[str]:
    """The flags that have a word in common, such as the kinds of "cobertura"."""
    options = {
        keyword.spellings(language)[0]: None
        for key, keywords in reader.keywords.by_key.items()
        if word in key.split() and word not in CONJUNCTIONS
        for keyword in keywords
        if keyword.kind == "FLAG"
    }
    return list(options) if len(options) > 1 else []


def _near_miss(reader: ClauseReader, left: list[Token], language: str) -> Rewrite | None:
    """A misspelt keyword: the first or the last word, or any two together, as in "cobertura lijera"."""
    words = [token for token in left if token.kind == "WORD"]
    pairs = [Token("WORD", f"{one.text} {two.text}", one.start, two.end) for one, two in pairwise(words)]
    known = _known(reader, levels=False)
    phrases = {key: keyword for key, keyword in known.items() if " " in key}
    suspects = [(pair, phrases) for pair in pairs] + [(word, known) for word in words[:1] + words[-1:]]
    return next(filter(None, (_misspelt(reader, token, among, language) for token, among in suspects)), None)


def _known(reader: ClauseReader, *, levels: bool) -> dict[str, Keyword]:
    return {
        key: keyword
        for key, keywords in reader.keywords.by_key.items()
        for keyword in keywords
        if (keyword.kind == "LEVEL") == levels
    }


def _misspelt(reader: ClauseReader, token: Token, known: dict[str, Keyword], language: str) -> Rewrite | None:
    if token.text in reader.keywords.by_key:
        return None
    near = "vs" if token.text in _SHORT_VERSUS and "vs" in known else nearest(token.text, known)
    if near is None:
        return None
    keyword = known[near]
    if keyword.kind == "_VERSUS" and not _difficulty_follows(reader, token):
        return None  # "contar una historia"
    meant = next((spelling for spelling in keyword.spellings(language) if key_of(spelling) == near), near)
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
    for position, token in enumerate(left):
        if token.kind in ("CODE", "DICE") or (position and reader.is_keyword(reader.position + position)):
            belongs = position > 1 and left[position - 1].kind in ("_OPEN", "NUMBER")  # "(3D)", "2 pp"
            split = left[position - belongs].start
            stray = one_line(text[begins:split])
            return Rewrite("stray_words", (begins, end), f" {text[split:end]}; {stray}", words=stray)
    return Rewrite("digit_in_reason", (begins, begins), ";", words=one_line(text[begins:end]))
