"""How a reply writes a throw's faces, and how a verifier reads them back."""

import re

from forumwatch.model.outcome import Die, Throw

ARROW = " → "
_MOST_SHOWN = 60  # faces in one throw
_SHOWN_IF_MORE = 12
_WORKING = re.compile(r" → (.*?(?= = )|[0-9]+)")  # a lone die is its own total
_GROUP = re.compile(r"\[([^\]]*)\]")
_PIPS = re.compile(r" [+-][0-9]+$")


def _faces(dice: tuple[Die, ...], abbreviate: bool) -> str:
    if abbreviate and len(dice) > _SHOWN_IF_MORE:
        return _faces(dice[:_SHOWN_IF_MORE], False) + ", …"
    shown = []
    for die in dice:
        face = f"★{die.face}" if die.role == "wild" else str(die.face)
        shown.append(f"({face})" if die.dropped else face)
    return ", ".join(shown)


def working(throw: Throw) -> str:
    """`★4, 2, (5) +1`. Anything more than one handful and a number has its faces in brackets: `[3] + [★6, ★2] × 2`."""
    parts = throw.parts
    abbreviate = sum(map(len, parts)) > _MOST_SHOWN and len(throw.dice) > _MOST_SHOWN
    first = parts[0]
    if first and not isinstance(first, str):
        if len(parts) == 1:
            return _faces(first, abbreviate)
        if len(parts) == 3 and parts[1] in ("+", "-") and isinstance(parts[2], str):
            return f"{_faces(first, abbreviate)} {parts[1]}{parts[2]}"
    text = " ".join([part if isinstance(part, str) else f"[{_faces(part, abbreviate)}]" for part in parts])
    return text.replace("( ", "(").replace(" )", ")")


def shown_faces(lines: list[str]) -> list[int] | None:
    """The faces that these lines of a reply show, in order. None if they are abbreviated."""
    faces: list[int] = []
    for line in lines:
        if found := _WORKING.search(" ".join(line.replace("\u200b", "").split())):
            if "…" in found[1] or "..." in found[1]:
                return None
            groups = _GROUP.findall(found[1]) or [_PIPS.sub("", found[1])]
            faces += [int(face) for group in groups for face in re.findall(r"[0-9]{1,7}", group)]
    return faces
