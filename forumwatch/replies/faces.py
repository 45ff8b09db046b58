"""How a reply writes a throw's faces, and how a verifier reads them back."""

import re

from forumwatch.model.outcome import Die, Throw

ARROW = " → "
_MOST_SHOWN = 60  # faces in one throw
_SHOWN_IF_MORE = 12
_WORKING = re.compile(r" → (.*?) = ")
_GROUP = re.compile(r"\[([^\]]*)\]")
_PIPS = re.compile(r" [+-][0-9]+$")


def _die(die: Die) -> str:
    face = f"★{die.face}" if die.role == "wild" else str(die.face)
    return f"({face})" if die.dropped else face


def working(throw: Throw) -> str:
    """`★4, 2, (5) +1`. Anything more than one handful and a number has its faces in brackets: `[3] + [★6, ★2] × 2`."""
    parts = throw.parts
    abbreviate = sum([len(part) for part in parts if not isinstance(part, str)]) > _MOST_SHOWN

    def faces(dice: tuple[Die, ...]) -> str:
        if abbreviate and len(dice) > _SHOWN_IF_MORE:
            return ", ".join(map(_die, dice[:_SHOWN_IF_MORE])) + ", …"
        return ", ".join(map(_die, dice))

    first = parts[0]
    if not isinstance(first, str):
        if len(parts) == 1:
            return faces(first)
        if len(parts) == 3 and parts[1] in ("+", "-") and isinstance(parts[2], str):
            return f"{faces(first)} {parts[1]}{parts[2]}"
    text = " ".join([part if isinstance(part, str) else f"[{faces(part)}]" for part in parts])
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
