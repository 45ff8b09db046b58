"""Dodging and parrying, in full or as part of another action."""

from typing import Any, NamedTuple

from forumwatch.model.outcome import Say
from forumwatch.rules.d6 import modifiers
from forumwatch.rules.d6.actions import act, check_not_reeling
from forumwatch.rules.game import word
from forumwatch.rules.pools import Pool, Skill
from forumwatch.rules.roster import Character
from forumwatch.rules.shared import weapons
from forumwatch.rules.shared.skills import AGILITY, BRAWLING, DODGE, MELEE
from forumwatch.rules.shared.weapons import Weapon
from forumwatch.rules.throws import check_target, decide, show, skill_pool
from forumwatch.rules.turn import Turn

PASSIVE = 10
PARTIAL_DICE_LOST = 1


class Defence(NamedTuple):
    kind: str  # "dodge" or "parry"
    total: int
    weapon: str | None  # of an armed parry


class Partial(NamedTuple):
    """A partial defence, ready to be rolled after the action that it goes with."""

    kind: str
    pool: Pool
    weapon: Weapon | None


def combat_skill(skill: Skill) -> Skill:
    return skill._replace(fallback=AGILITY)


def _skill(kind: str, weapon: Weapon | None) -> Skill:
    return combat_skill(DODGE if kind == "dodge" else MELEE if weapon else BRAWLING)


def defence_against(turn: Turn, target: Character | None, *, melee: bool) -> Defence | None:
    stored: list[Any] | None = turn.table.get(target.key("defence")) if target else None
    defence = Defence(*stored) if stored else None
    return defence if defence and (melee or defence.kind == "dodge") else None


def _raise_guard(turn: Turn, actor: Character, kind: str, total: int, weapon: Weapon | None) -> None:
    turn.table.put(actor.key("defence"), [kind, total, weapon.key if weapon else None], "telling")
    turn.say(f"d6.{kind}_holds", name=actor.name, total=total)


def full_defence(turn: Turn) -> None:
    """The roll replaces the passive 10, even when it is lower."""
    actor, kind = turn.able_actor(), turn.command.verb
    weapon = weapons.choose_weapon(turn, actor, fires=False) if kind == "parry" else None
    pool = modifiers.action_pool(turn, actor, _skill(kind, weapon))
    pool.add("d6.full_defence", points=turn.option("full_defence_bonus"))
    act(turn, actor, "defence")
    thrown = decide(turn, actor, pool, check_target(turn, actor, pool))
    if actor and thrown:
        _raise_guard(turn, actor, kind, thrown.total, weapon)


def prepare_partial(
    turn: Turn, actor: Character | None, action: Pool | None, wielded: Weapon | None = None
) -> Partial | None:
    """Take a die from the action that declares "y esquivar" or "y parar", and gather the defence's own."""
    kind = turn.command.words.get("partial")
    if kind is None:
        return None
    check_not_reeling(turn, actor, "defence")
    if action is not None:
        action.add(word("partial", kind), dice=-PARTIAL_DICE_LOST)
    if actor is None:
        turn.say("d6.partial_without_sheet")
        return None
    weapon = None
    if kind == "parry":
        at_hand = [wielded] if wielded and not wielded.fires else weapons.carried(turn.table, actor)
        weapon = next((each for each in at_hand if not each.fires), None)
    pool = skill_pool(turn, actor, _skill(kind, weapon))
    modifiers.penalise(turn, actor, pool)
    pool.add("d6.partial", dice=-PARTIAL_DICE_LOST)
    return Partial(kind, pool, weapon)


def roll_partial(turn: Turn, actor: Character | None, partial: Partial | None) -> None:
    if actor is None or partial is None:
        return
    total = show(turn, partial.pool, "partial", Say(f"d6.partial_{partial.kind}")).total
    if total > PASSIVE:
        _raise_guard(turn, actor, partial.kind, total, partial.weapon)
    else:
        turn.say("d6.partial_too_low", passive=PASSIVE)
