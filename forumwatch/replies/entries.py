"""A tag's entry as the lines of a reply: who and what, the verdict and the dice, and the marker."""

from collections.abc import Iterable

from forumwatch.model.entry import Entry
from forumwatch.model.outcome import Outcome, Say, Throw
from forumwatch.proofs.markers import roll_line, sealed_line
from forumwatch.replies.faces import ARROW, working
from forumwatch.replies.markup import Block, Line, Span, Style
from forumwatch.replies.phrasing import Phrasing, inert

_DOT = " · "
_MOST_ECHOED = 80  # characters of a tag or a name


def describe(entry: Entry, language: str, *, post_url: str | None = None, roll_url: str | None = None) -> Block:
    """A "tag" entry or its stub. A hidden entry given whole shows its dice and proof, so it is for private eyes."""
    say = Phrasing(entry.rules, language)
    outcomes = entry.outcomes or (Outcome(),)
    block = outcome_lines(entry, outcomes[0], say, post_url, roll_url)
    for outcome in outcomes[1:]:
        block += _story(entry, outcome, say)
    if entry.slot is not None and entry.post_id is not None:
        if entry.kind == "sealed":
            block.append([Span(sealed_line(entry.post_id, entry.slot), "small")])
        elif entry.proof is not None:
            block.append([Span(roll_line(entry.post_id, entry.slot, entry.proof, entry.tag or ""), "small")])
    return block


def outcome_lines(
    entry: Entry, outcome: Outcome, say: Phrasing, post_url: str | None = None, roll_url: str | None = None
) -> Block:
    story = _story(entry, outcome, say)
    if outcome.error and entry.number is None:  # a mistake is one line
        line = _who(entry, outcome, post_url)
        _extend(line, f"{inert(entry.tag, _MOST_ECHOED)}: " if entry.tag else "")
        return [line + story[0]]
    if not (entry.number or outcome.title or outcome.reason or entry.kind == "sealed"):
        return story
    heading = _who(entry, outcome, post_url)
    if entry.number:
        _extend(heading, f"T{entry.number}", roll_url)
    if outcome.title:
        _extend(heading, say.text(outcome.title.code, **outcome.title.values))
    elif outcome.error and entry.tag:
        _extend(heading, inert(entry.tag, _MOST_ECHOED))
    if outcome.reason:
        _extend(heading, inert(outcome.reason))
    if entry.added_by_edit:
        _extend(heading, say.text("table.added_by_edit"))
    return [heading, *story]


def _extend(line: Line, text: str, link: str | None = None) -> None:
    if line:
        line.append(Span(_DOT))
    line.append(Span(text, "plain", link))


def _who(entry: Entry, outcome: Outcome, post_url: str | None) -> Line:
    author = inert(entry.author, _MOST_ECHOED) if entry.author else ""
    if outcome.actor and outcome.actor != author:
        return [Span(inert(outcome.actor), "bold", post_url), *([Span(f" ({author})")] if author else [])]
    return [Span(author, "bold", post_url)] if author else []


def _story(entry: Entry, outcome: Outcome, say: Phrasing) -> Block:
    lines: Block = []
    if entry.kind == "sealed" and not outcome.error:
        note = (
            "table.sealed_note" if entry.slot is None else "table.sealed" if not entry.outcomes else "table.sealed_dice"
        )
        lines.append([*_verdict(outcome.success, say), Span(say.text(note))])
    for line in outcome.lines:
        lines += [say.line(line)] if isinstance(line, Say) else _throw(line, say)
    if outcome.success is not None and entry.kind != "sealed" and isinstance(outcome.lines[0], Say):
        lines[0][:0] = _verdict(outcome.success, say)
    return lines


def _verdict(success: bool | None, say: Phrasing) -> Line:
    if success is None:
        return []
    style: Style = "success" if success else "failure"
    return [Span(say.text(f"table.{style}"), style), Span("  ")]


def _throw(throw: Throw, say: Phrasing) -> Block:
    label = f"{say.text(throw.label.code, **throw.label.values)}: " if throw.label else ""
    shown = working(throw)
    worked = "" if shown == str(throw.total) else f"{shown} = "
    line = [
        *_verdict(throw.success, say),
        Span(f"{label}{throw.notation}{ARROW}{worked}"),
        Span(str(throw.total), "bold"),
    ]
    if throw.needed is not None:
        line.append(Span(say.text("table.needed_under" if throw.under else "table.needed", needed=throw.needed)))
    if "…" in shown:
        line.append(Span(say.text("table.abbreviated", count=len(throw.dice))))
    if not (throw.modifiers or throw.difficulty):
        return [line]
    groups = [", ".join(map(say.modifier, group)) for group in (throw.modifiers, throw.difficulty) if group]
    return [line, [Span(_DOT.join(groups))]]


def still_to_act(entries: Iterable[Entry], language: str) -> Block:
    """The line that ends a reply in a fight, as of its last tag."""
    tags = [entry for entry in entries if entry.kind in ("tag", "sealed") and entry.rules]
    if not tags or (waiting := tags[-1].waiting) is None:
        return []
    return [
        Phrasing(tags[-1].rules, language).line(
            Say("table.waiting" if waiting else "table.round_over", {"names": waiting})
        )
    ]
