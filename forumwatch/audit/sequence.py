"""Roll numbers and slots must run on without a gap or a repeat. Either would be a roll dropped or taken twice."""

import re
from collections.abc import Iterator

from forumwatch.model.entry import Entry
from forumwatch.proofs.chain import Gap

# "07" names the same post as "7" but would seed other dice.
POST_ID = re.compile("0|[1-9][0-9]{0,18}")


class Sequence:
    """Follows a game through all its chains. It keeps one number for each post that drew dice."""

    def __init__(self) -> None:
        self._last_number = 0
        self._next_slot: dict[int, int] = {}

    def bridge(self, gap: Gap) -> None:
        self._last_number = max(self._last_number, gap.last_number)

    def faults(self, entry: Entry) -> Iterator[str]:
        """Of a tag's entry or a stub."""
        if entry.number is not None:
            due, self._last_number = self._last_number + 1, max(self._last_number, entry.number)
            if entry.number != due:
                yield f"T{due} was due here: a roll is missing, repeated or out of order."
        if entry.slot is None:
            return
        if entry.post_id is None or not POST_ID.fullmatch(entry.post_id):
            yield "The post id is not a plain decimal number."
            return
        post = int(entry.post_id)
        due = self._next_slot.get(post, 0)
        self._next_slot[post] = max(due, entry.slot + 1)
        if entry.slot < due:
            yield f"Slot {entry.slot} of this post was already used."
        elif entry.slot > due:
            yield f"Slot {due} of this post was skipped."
