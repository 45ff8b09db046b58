"""Chooses the tag to copy that ends a refusal."""

from forumwatch.model.errors import Mistake
from forumwatch.model.outcome import term
from forumwatch.rules.game import Action
from forumwatch.rules.turn import Turn
from forumwatch.tags.parsing import TagParser


def tag_to_copy(turn: Turn, parser: TagParser, mistake: Mistake) -> object:
    """The author's own tag mended, or else the rule's choice or the verb's example, if they may write it."""
    if mended := parser.mended(mistake):
        return mended
    own = turn.game.actions[parser.verb.name if parser.verb else "help"]
    fix = mistake.fix or term(f"example:{own.name}")
    shown = _example_of(turn, fix)
    if shown is None or turn.seat.master or not (shown.master or shown.shape == "sheet"):
        return fix
    return term(f"example:{own.name if own.dice and not own.master else 'help'}")


def _example_of(turn: Turn, fix: object) -> Action | None:
    source, _, name = fix["code"].partition(":") if isinstance(fix, dict) else ("", "", "")
    return turn.game.actions[name] if source == "example" else None
