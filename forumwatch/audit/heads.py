"""An export against the heads that the bot printed in a thread, which its key cannot take back."""

from collections.abc import Iterable, Iterator

from forumwatch.audit.transcript import Transcript
from forumwatch.audit.verdict import Problem, counted
from forumwatch.model.post import Post
from forumwatch.proofs.markers import ClosingMarker, KeyMarker, short_head


class PrintedHeads:
    """Give it every head of the export, and then ask what is left."""

    def __init__(self, posts: Iterable[Post]) -> None:
        self._transcript = Transcript.of(posts)
        markers = (said.marker for said in self._transcript.said)
        self._unseen = {(marker.length, marker.head) for marker in markers if isinstance(marker, ClosingMarker)}

    def see(self, length: int, head: bytes) -> None:
        self._unseen.discard((length, short_head(head)))

    def remarks(self, key: str | None, length: int, gaps: bool) -> Iterator[Problem | str]:
        """Problems, and what could not be checked. `key` and `length` are those of the export's last chain."""
        bot = self._transcript.bot(key)
        if isinstance(bot, Problem):
            yield Problem(bot.kind, "The thread does not announce the export's key.")
            return
        said = [each for each in self._transcript.said if each.author_id == bot]
        # Only before the latest announcement can a reply be from a stretch of the ledger that was lost.
        announced = max(index for index, each in enumerate(said) if isinstance(each.marker, KeyMarker))
        later = lost = 0
        for index, each in enumerate(said):
            marker = each.marker
            if not isinstance(marker, ClosingMarker) or (marker.length, marker.head) not in self._unseen:
                continue
            if gaps and index < announced:
                lost += 1
            elif marker.length > length:
                later += 1
            else:
                detail = "This reply was made from another ledger than the export's: one of them was rewritten."
                yield Problem("chain_broken", detail, post_id=each.reply_id)
                return
        if lost:
            yield f"{counted(lost, 'reply', 'replies')} from before a gap"
        if later:
            yield f"{counted(later, 'reply', 'replies')} later than the export"
