"""Drives the parser over a tag's tokens, choosing for each word the longest meaning that can come next."""

from typing import Any

from forumwatch.dice.expression import Number, Trait
from forumwatch.model import limits
from forumwatch.model.errors import Mistake
from forumwatch.tags.folding import CONJUNCTIONS
from forumwatch.tags.grammar import Clause
from forumwatch.tags.machine import Machine
from forumwatch.tags.mending import Rewrite
from forumwatch.tags.names import LONGEST_NAME, Match, NameKind, Names
from forumwatch.tags.scanner import Token, read_atom, read_number
from forumwatch.tags.vocabulary import Keyword, Phrases, Verb

_TERMS = {"NUMBER", "CODE", "DICE", "TRAIT"}
_IN_PARENTHESES = _TERMS | {"SIGN", "TIMES", "COMPARE", "_OPEN", "_CLOSE"}
_SHORTEST_SAFE_PREFIX = 3  # "me" begins Melé, and also "me tiro al suelo"
_BETWEEN_NAMES = {*CONJUNCTIONS, "vs", "contra", "against"}


class ClauseReader:
    """Feeds tokens until one fits nowhere. `position` is then where the prose, or the mistake, begins."""

    def __init__(
        self, tokens: list[Token], verb: Verb, keywords: Phrases[Keyword], names: Names, actor: str | None
    ) -> None:
        self.tokens, self.verb, self.keywords = tokens, verb, keywords
        self.position = 0
        self.fragile_from: int | None = None  # where the last word read began, if prose could have swallowed it
        self._words = [token.text for token in tokens]
        self._names, self._actor = names, actor
        self._machine = Machine()
        self._last = ""  # the kind of the last terminal
        self._named: list[str] = []
        self._cut_short: tuple[int, str] | None = None  # where a name of several words began, if only some were typed
        self._theirs = self._has_dice = self._has_weapon = False
        self._depth = self._terms = 0

    @property
    def expected(self) -> dict[str, Any]:
        """The terminals that the parser can take next."""
        return self._machine.expected

    @property
    def complete(self) -> bool:
        return "$END" in self.expected and not self._depth

    def advance(self) -> None:
        while self.position < len(self.tokens):
            if not (self._word() if self.tokens[self.position].kind == "WORD" else self.feed_symbol()):
                return

    def finish(self) -> list[Clause]:
        return self._machine.finish()

    def feed(self, kind: str, value: Any, length: int = 1) -> bool:
        if kind not in self.expected or (self._depth and kind not in _IN_PARENTHESES):
            return False
        if kind in _TERMS:
            self._terms += 1
            if self._terms > limits.TERMS:
                raise Mistake("too_many_terms", limit=limits.TERMS)
            if kind != "NUMBER" and "FLAG" in self.expected:
                self._has_dice = True
        elif kind == "VALUED":
            self._theirs = value.theirs
        elif kind not in _IN_PARENTHESES:
            self._theirs = kind == "_VERSUS"
        try:
            self._machine.feed(kind, value)
        except KeyError:  # an LALR state may offer a terminal, and then find no use for it
            raise Mistake("unexpected", word=self.tokens[self.position].text) from None
        self.fragile_from = self.position if kind == "FLAG" else None
        self._cut_short = None
        self.position += length
        self._last = kind
        return True

    def is_keyword(self, position: int) -> bool:
        return position < len(self._words) and any(self.keywords.starting(self._words, position))

    def names_character(self, tokens: list[Token]) -> bool:
        return self._names.find("CHARACTER", [token.text for token in tokens[:LONGEST_NAME]]) is not None

    def misspelt_name(self, text: str) -> Mistake | None:
        """If the word that fits nowhere is one slip from a name that would, or goes on with a name in another way."""
        token = self.tokens[self.position]
        if token.kind != "WORD":
            return None
        if self._cut_short:  # "Armas de fuego" is not "Armas blancas" and a reason
            start, name = self._cut_short
            return Rewrite("misspelt_name", (start, token.end), name, word=text[start : token.end], meant=name)
        for kind in self._wanted_names():
            if meant := self._names.resembling(kind, token.text, self._owner(kind)):
                typed = text[token.start : token.end]
                return Rewrite("misspelt_name", (token.start, token.end), meant, word=typed, meant=meant)
        return None

    def second_trait(self, text: str) -> Mistake | None:
        """`[tirar Fuerza y Melé vs 7]`, which would otherwise roll the first alone."""
        if self._last != "TRAIT":
            return None
        at = self.position + (self._words[self.position] in CONJUNCTIONS)
        words = self._words[at : at + LONGEST_NAME]
        match = self._names.find("TRAIT", words, self._owner("TRAIT")) if words else None
        if not (match and match.exact):
            return None
        after = at + match.length
        if after < len(self.tokens) and self.tokens[after].kind == "WORD" and not self.is_keyword(after):
            return None  # [tirar Agilidad esquivar el golpe]
        start, end = self.tokens[at].start, self.tokens[after - 1].end
        return Rewrite("two_traits", (self.tokens[self.position - 1].end, start), "+", word=text[start:end])

    def feed_symbol(self) -> bool:
        token = self.tokens[self.position]
        kind = token.kind
        if token.text[0] in "dx" and self._numbered_character():
            return True
        if atom := read_atom(token):
            return (isinstance(atom, Number) and self._measure(atom.value)) or self.feed(kind, atom)
        if kind == "REPEAT":
            return self._repeat(token)
        if kind in ("_OPEN", "_CLOSE"):
            return self._parenthesis(kind)
        return self.feed(kind, token.text)

    def _parenthesis(self, kind: str) -> bool:
        if kind == "_CLOSE":
            fed = self._depth > 0 and self.feed(kind, None)
            self._depth -= fed
            return fed
        if self.complete and self._has_dice:
            return False  # a reason in parentheses
        if self._depth == limits.NESTED_PARENTHESES:
            raise Mistake("too_deep", limit=limits.NESTED_PARENTHESES)
        fed = self.feed(kind, None)
        self._depth += fed
        return fed

    def _repeat(self, token: Token) -> bool:
        attached = self.position > 0 and self.tokens[self.position - 1].end == token.start
        if attached and self._last in _TERMS | {"_CLOSE"}:
            raise Mistake("times_or_repeat")
        return self.verb.repeats and self.feed("REPEAT", read_number(token.text.strip("x")))

    def _measure(self, number: int) -> bool:
        if self.position + 1 < len(self.tokens) and "MEASURE" in self.expected:
            for length, keyword in self.keywords.starting(self._words, self.position + 1):
                if keyword.unit:
                    return self.feed("MEASURE", (keyword, number), 1 + length)
        return False

    def _numbered_character(self) -> bool:
        """Demons are D1 and D2, which also look like dice."""
        following = self.tokens[self.position + 1 : self.position + 2]
        if not self._wants_character() or any(token.kind in ("SIGN", "TIMES") for token in following):
            return False
        match = self._find("CHARACTER")
        return match is not None and match.exact and self.feed_name("CHARACTER", match)

    def _word(self) -> bool:
        if self._joins_clauses():
            return self.feed("_COMMA", None)
        length, keyword = 0, None
        for phrase_length, candidate in self.keywords.starting(self._words, self.position):
            if candidate.kind in self.expected and self._has_value(candidate, self.position + phrase_length):
                length, keyword = phrase_length, candidate
                break
            if candidate.kind == self._last == "_VERSUS":  # "contra dificultad 15"
                self.position += phrase_length
                return True
        if keyword is not None and keyword.kind == "_VERSUS":
            return self.feed(keyword.kind, keyword, length)
        if self._last == "_VERSUS" and keyword is None and self._trait_of_rival():
            return True
        best: tuple[NameKind, Match] | None = None
        for kind in self._wanted_names():
            match = self._find(kind)
            if match and (best is None or (match.length, match.exact) > (best[1].length, best[1].exact)):
                best = kind, match
        if best and (best[1].length > length or (best[1].length == length and best[1].exact and best[0] != "TRAIT")):
            return self.feed_name(*best)
        return keyword is not None and self.feed(keyword.kind, keyword, length)

    def _joins_clauses(self) -> bool:
        """Whether a word stands for a comma: `[escena niebla y humo]`, `[combate Marta e Iván contra Z1]`."""
        word, after = self._words[self.position], self.position + 1
        if word not in _BETWEEN_NAMES or not 0 < self.position < len(self.tokens) - 1:
            return False
        if self.verb.characters > 1 and self._named and self.names_character(self.tokens[after:]):
            return True
        is_measure = self.tokens[after].kind == "NUMBER" and self.is_keyword(after + 1)
        return word in CONJUNCTIONS and not self.is_keyword(self.position) and (is_measure or self.is_keyword(after))

    def _has_value(self, keyword: Keyword, position: int) -> bool:
        """A keyword whose dice are optional gives way to the flag of the same spelling if none follow."""
        return not keyword.optional or any(token.kind == "CODE" for token in self.tokens[position : position + 1])

    def _wants_character(self) -> bool:
        return self._last == "_VERSUS" or (len(self._named) < self.verb.characters and self.complete)

    def _wanted_names(self) -> list[NameKind]:
        kinds: list[NameKind] = ["CHARACTER"] if self._wants_character() else []
        if self.verb.weapon and not self._has_weapon and self.complete:
            kinds.append("WEAPON")
        if self.verb.dice and (not self.complete or not self._has_dice or self._after_rival()):
            kinds.append("TRAIT")
        return kinds

    def _after_rival(self) -> bool:
        return self._theirs and self._last == "CHARACTER"

    def _find(self, kind: NameKind) -> Match | None:
        return self._names.find(kind, self._words[self.position : self.position + LONGEST_NAME], self._owner(kind))

    def _owner(self, kind: NameKind) -> str | None:
        if kind != "TRAIT":
            return None
        is_theirs = self._after_rival() or (self._theirs and not self.complete)
        return self._named[-1] if is_theirs and self._named else self._actor

    def feed_name(self, kind: NameKind, match: Match) -> bool:
        start, is_rival = self.position, self._last == "_VERSUS"
        key = self._only(match)
        if not self.feed(kind, Trait(key, match.displays[0]) if kind == "TRAIT" else key, match.length):
            return False
        if kind == "CHARACTER":
            self._named.append(key)
            self._theirs = is_rival
        self._has_weapon |= kind == "WEAPON"
        if not match.exact and len(self._words[self.position - 1]) < _SHORTEST_SAFE_PREFIX:
            self.fragile_from = start
        if kind != "CHARACTER" and len(key.split()) > match.length:
            self._cut_short = self.tokens[start].start, match.displays[0]
        return True

    def _trait_of_rival(self) -> bool:
        """`vs Percepción de Iván`: the trait comes first, but only its owner can say what it means."""
        start = self.position
        for split in range(start + 1, min(start + LONGEST_NAME, len(self.tokens))):
            if self.tokens[split].kind != "WORD":
                break
            rival = self._names.find("CHARACTER", self._words[split : split + LONGEST_NAME])
            trait = rival and self._names.find("TRAIT", self._words[start:split], rival.keys[0])
            if rival and trait and trait.length == split - start:
                self.feed("CHARACTER", self._only(rival), 0)
                return self.feed("TRAIT", Trait(self._only(trait), trait.displays[0]), trait.length + rival.length)
        return False

    def _only(self, match: Match) -> str:
        if len(match.keys) > 1:
            span = (self.tokens[self.position].start, self.tokens[self.position + match.length - 1].end)
            raise Rewrite("ambiguous_name", span, match.displays[0], names=match.displays)
        return match.keys[0]
