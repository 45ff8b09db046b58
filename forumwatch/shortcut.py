"""`forumwatch.roll` for a lone roll of bare dice, at about half the cost.

With no table to read and no entry to keep, it goes straight from the grammar to the throw. Anything unusual is left to
the referee, and a property test holds the two to the same results.
"""

import re

from forumwatch.dice.cup import Cup, FaceSource
from forumwatch.model import limits
from forumwatch.model.entry import Entry
from forumwatch.model.errors import Mistake
from forumwatch.model.outcome import Outcome
from forumwatch.referee.memory import MemoryBooks
from forumwatch.referee.resolving import refusal
from forumwatch.rules.game import Game
from forumwatch.rules.pools import Pool
from forumwatch.rules.table import Table
from forumwatch.rules.throws import check_target, decide
from forumwatch.rules.turn import Seat, Turn
from forumwatch.tags.assembling import assemble
from forumwatch.tags.command import Command
from forumwatch.tags.notation import bare_clauses

# Too short to pass the limit on terms, with no word but "vs", and against nothing but a number.
_BARE_ROLL = re.compile(r"\[tirar ([-+*/!()0-9dDfFkhlro% ]{1,60}+(?:(?:vs |[<>]=?)[0-9]+)?)\]")
_SEAT = Seat("1", "1", False, "player", False, "es")
_NO_BOOKS = MemoryBooks()


def roll_bare_dice(text: str, game: Game, faces: FaceSource) -> Entry | None:
    """None, with no face drawn, for whatever needs the referee."""
    bare = _BARE_ROLL.fullmatch(text)
    if bare is None or text.count("(") > limits.NESTED_PARENTHESES:
        return None
    turn = Turn(game, _SEAT, Table(_NO_BOOKS, game.operations), Cup(faces), game.default_options, lambda name: None)
    command = turn.command = Command("roll")
    try:
        assemble(command, bare_clauses(bare[1].lower()), game.actions["roll"], _SEAT.language)
    except (KeyError, Mistake):
        return None
    if command.dice is None or command.bonus:
        return None
    outcome = _outcome(turn, Pool([(1, command.dice)]))
    return Entry("tag", tag=text, number=1, rules=game.name, outcomes=(outcome,)) if outcome.draws else None


def _outcome(turn: Turn, pool: Pool) -> Outcome:
    story, draws = turn.story, turn.cup.draws
    try:
        thrown = decide(turn, None, pool, check_target(turn, None, pool) if turn.command.versus else None)
    except Mistake as mistake:
        return refusal(mistake, "roll", tuple(draws))[0]
    total, needed, fumble = (thrown.total, thrown.needed, thrown.fumble) if thrown else (None, None, None)
    return Outcome(None, None, None, None, tuple(draws), total, needed, story.success, fumble, {}, tuple(story.lines))
