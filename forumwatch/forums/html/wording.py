"""Causes that some forums give only in prose: in English, Spanish and their neighbours. Others get a general error."""

import re

# One short sentence, so that the reason given for a ban or a closure is not taken for it.
MISSING = re.compile(
    r"[^.]{0,70}\b(?:does not exist|n[ãa]?o existe|n['’]existe pas|non esiste|existiert nicht)\b[^.]{0,30}\.?$",
    re.IGNORECASE,
)
LOCKED = re.compile(r"\b(?:closed|locked|cerrado|bloqueado|fechado|ferm[ée]|verrouill[ée]|chius[oa])\b", re.IGNORECASE)
ALREADY_POSTED = re.compile(r"\balready posted\b|\bya (?:has?|se ha) (?:enviado|publicado|escrito)\b", re.IGNORECASE)
_SECONDS = re.compile(r"\b([0-9]{1,6}|un) (?:more )?(?:second[sei]?|secondes|segundos?|sekunden?)\b", re.IGNORECASE)


def seconds_in(text: str) -> int | None:
    """The wait that flood control asks for, and a second to spare."""
    found = _SECONDS.search(text)
    return None if found is None else 1 + (int(found[1]) if found[1].isdecimal() else 1)
