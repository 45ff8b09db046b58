"""Puts a tag's clauses together into a command, refusing what was said twice or is too much."""

from typing import Any

from forumwatch.dice.expression import Expression, Trait, is_constant
from forumwatch.model import limits
from forumwatch.model.errors import Mistake
from forumwatch.tags.command import Command, Versus
from forumwatch.tags.grammar import Clause, Compared, Signed
from forumwatch.tags.vocabulary import Keyword, Verb


def assemble(command: Command, clauses: list[Clause], verb: Verb, language: str) -> None:
    for clause in clauses:
        value = clause.value
        match clause.kind:
            case "OPERAND":
                _add_operand(command, value, verb)
            case "VERSUS":
                _add_versus(command, value)
            case "WORD":
                _add_word(command, value[0], value[1], language)
            case "CHARACTER":
                command.characters += () if value in command.characters else (value,)
            case "WEAPON":
                command.weapons += (value,)
            case "REPEAT":
                command.repeat = checked_repeat(value, command.repeat)


def checked_repeat(count: int, earlier: int | None = None) -> int:
    if earlier is not None:
        raise Mistake("said_twice", word="x")
    if not 1 <= count <= limits.REPETITIONS:
        raise Mistake("too_many_repetitions", limit=limits.REPETITIONS)
    return count


def _add_operand(command: Command, operand: Expression | Compared, verb: Verb) -> None:
    if not verb.dice:
        raise Mistake("stray_number")
    if isinstance(operand, Compared):
        _add_versus(command, operand.versus)
        operand = operand.dice
    if isinstance(operand, Signed):
        command.bonus += (operand,)
    elif command.dice is None:
        command.dice = operand
    elif isinstance(command.dice, Trait) and not is_constant(operand) and not isinstance(operand, Trait):
        raise Mistake("trait_and_dice")
    else:
        raise Mistake("stray_number" if is_constant(operand) or is_constant(command.dice) else "two_rolls")


def _add_versus(command: Command, versus: Versus) -> None:
    if command.versus is not None:
        raise Mistake("said_twice", word="vs")
    command.versus = versus


def _add_word(command: Command, keyword: Keyword, value: Any, language: str) -> None:
    spelling, words = keyword.spellings(language)[0], command.words
    if keyword.name == "trait":
        if keyword.es in command.traits:
            raise Mistake("said_twice", word=keyword.es)
        command.traits[keyword.es] = value
    elif keyword.among and value not in keyword.among:
        raise Mistake("not_among", word=spelling, values=list(keyword.among))
    elif isinstance(value, Signed) and not keyword.signed:  # it would replace the very value that it was to add to
        raise Mistake("whole_value", word=spelling)
    elif keyword.several:
        words[keyword.name] = sorted({*words.get(keyword.name, ()), value})
    elif keyword.name in words and (keyword.kind != "FLAG" or words[keyword.name] != value):
        raise Mistake("same_kind" if keyword.kind == "FLAG" else "said_twice", word=spelling)
    else:
        words[keyword.name] = value
