"""Verifying a thread from its posts alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from forumwatch.audit.batches import BAD_PROOF, ProofBatch
from forumwatch.audit.transcript import Said, Transcript
from forumwatch.audit.verdict import Problem, Verification, counted
from forumwatch.model.errors import ForumwatchError
from forumwatch.model.limits import TAGS_PER_POST
from forumwatch.model.post import Post
from forumwatch.proofs.encoding import from_base32
from forumwatch.proofs.markers import KeyMarker, RollMarker, SealedMarker, fingerprint
from forumwatch.proofs.stream import Stream, roll_message
from forumwatch.referee.replay import self_contained_faces
from forumwatch.replies.faces import shown_faces
from forumwatch.tags.brackets import brackets

FindPost = Callable[[str], Post | None]

# What could not be checked: the thing to count, and the words around the count.
_UNCHECKED = {
    "sealed": ("sealed roll", "{}"),
    "sheets": ("roll", "the faces of {} that only the ledger can explain"),
    "requested": ("roll", "the further throws of {} whose tag does not call for them"),
    "abbreviated": ("abbreviated roll", "the faces of {}"),
    "elsewhere": ("post", "the tags of {} that cannot be read"),
    "order": ("post", "whether an edit explains {} with tags rolled out of order"),
    "unanswered": ("tag", "{} with no roll in the thread"),
    "keys": ("earlier key", "why the bot replaced {}"),
    "imitations": ("post", "{} with markers by someone other than the bot (ignored)"),
}
_ALWAYS_UNCHECKED = "totals and outcomes, which need an export"


def verify_thread(posts: Iterable[Post], find_post: FindPost, key: str | None = None) -> Verification:
    """`find_post` looks up a post that the thread lacks, and gives None if it was deleted."""
    transcript = Transcript.of(posts)
    bot = transcript.bot(key)
    if isinstance(bot, Problem):
        return Verification(key, 0, (bot,))
    return _ThreadCheck(transcript, bot, find_post).run(key)


class _Roll(NamedTuple):
    said: Said
    marker: RollMarker
    stream: Stream | None


class _ThreadCheck:
    def __init__(self, transcript: Transcript, bot: str, find_post: FindPost) -> None:
        self._transcript = transcript
        self._bot = bot
        self._find_post = find_post
        self._problems: list[Problem] = []
        self._tally: Counter[str] = Counter()
        # By post and slot. A slot may be shown again, and a sealed one is not shown at all.
        self._slots: dict[str, dict[int, list[_Roll]]] = defaultdict(lambda: defaultdict(list))
        self._keys: dict[str, ProofBatch] = {}
        self._sealed_under: dict[tuple[str, int], ProofBatch] = {}

    def run(self, expected: str | None) -> Verification:
        said = [each for each in self._transcript.said if each.author_id == self._bot]
        keys = [each.marker.key for each in said if isinstance(each.marker, KeyMarker)]
        # 1. The key is a valid one, and the one expected.
        try:
            self._keys = {key: ProofBatch(from_base32(key), self._problems) for key in keys}
        except ValueError:
            return Verification(None, 0, (Problem("damaged", "The announced key is not a valid key."),))
        if expected not in (None, keys[-1]):
            self._problems.append(Problem("wrong_key", "The bot has since announced another key than the one given."))
        # 2. Each proof holds under the key that was announced before it.
        proofs = self._keys[keys[0]]
        for each in said:
            if isinstance(each.marker, KeyMarker):
                proofs = self._keys[each.marker.key]
            else:
                self._take(each, proofs)
        for batch in self._keys.values():
            batch.flush()
        # 3. A post's slots have no gap, it still holds their tags, and the replies show the faces that they give.
        for post_id, slots in self._slots.items():
            self._check_post(post_id, slots)

        others = {each.reply_id for each in self._transcript.said if each.author_id != self._bot}
        self._tally.update(
            keys=len(self._keys) - 1, imitations=len(others), unanswered=self._unanswered(said[0].reply_id)
        )
        unchecked = tuple(
            template.format(counted(self._tally[code], thing))
            for code, (thing, template) in _UNCHECKED.items()
            if self._tally[code]
        )
        return Verification(keys[-1], self._tally["proofs"], tuple(self._problems), (*unchecked, _ALWAYS_UNCHECKED))

    def _take(self, said: Said, proofs: ProofBatch) -> None:
        marker = said.marker
        if marker is None:
            self._problems.append(Problem("damaged", "A marker in this reply is damaged.", post_id=said.reply_id))
        elif isinstance(marker, SealedMarker):
            self._slots[marker.post_id].setdefault(marker.slot, [])
            self._sealed_under.setdefault((marker.post_id, marker.slot), proofs)
        elif isinstance(marker, RollMarker):
            if said.revealed and len(self._keys) > 1:
                proofs = self._key_when_hidden(marker) or proofs
            blame = Problem("bad_proof", BAD_PROOF, roll=said.roll, post_id=marker.post_id)
            stream = proofs.add(marker.post_id, marker.slot, marker.proof, blame)
            self._slots[marker.post_id][marker.slot].append(_Roll(said, marker, stream))

    def _key_when_hidden(self, marker: RollMarker) -> ProofBatch | None:
        """A roll may be revealed after its key was lost. One from a private thread left no mark of when it was made."""
        place = marker.post_id, marker.slot
        fitting = (each for each in self._keys.values() if each.signs(roll_message(each.game, *place), marker.proof))
        return self._sealed_under.get(place) or next(fitting, None)

    def _check_post(self, post_id: str, slots: dict[int, list[_Roll]]) -> None:
        shown = [slots[slot] for slot in sorted(slots) if slots[slot]]
        self._tally.update(proofs=len(shown), sealed=len(slots) - len(shown))
        # A revealed roll may come from a private thread, with its post and the post's other slots.
        revealed = len(shown) == len(slots) and all(rolls[0].said.revealed for rolls in shown)
        if max(slots) >= len(slots) and not revealed:
            self._problems.append(Problem("chain_broken", "A roll of this post is missing.", post_id=post_id))
        for first, *repeats in shown:
            if any(repeat.marker != first.marker for repeat in repeats):
                self._report("chain_broken", "This slot was rolled twice.", first)
        if (tags := self._tags_of(post_id, [rolls[0] for rolls in shown], revealed)) is None:
            return
        unused: list[str | None] = [fingerprint(tag) for tag in tags]
        places = []
        for rolls in shown:
            if rolls[0].marker.tag not in unused:
                self._report("tag_edited", "The post no longer holds the tag that was rolled.", rolls[0])
                continue
            places.append(place := unused.index(rolls[0].marker.tag))
            unused[place] = None  # or one tag could be rolled in two slots, and the better kept
            for roll in rolls:
                self._check_faces(roll, tags[place])
        self._tally["order"] += places != sorted(places)

    def _tags_of(self, post_id: str, rolls: list[_Roll], revealed: bool) -> list[str] | None:
        if post_id in self._transcript.tags:
            return self._transcript.tags[post_id]
        try:
            post = self._find_post(post_id)
        except ForumwatchError:
            self._tally["elsewhere"] += 1
            return None
        if post is not None and post.id == post_id:
            return brackets(post.text)
        if revealed:
            self._tally["elsewhere"] += 1
        else:
            roll = rolls[0].said.roll if rolls else None
            self._problems.append(Problem("post_deleted", "The post that was rolled is gone.", None, roll, post_id))
        return None

    def _check_faces(self, roll: _Roll, tag: str) -> None:
        if roll.stream is None:
            return
        due = self_contained_faces(tag, roll.stream.face)
        throws = [shown_faces([line]) for line in roll.said.lines]
        if due is None:
            self._tally["sheets"] += 1
        elif None in throws or roll.said.shortened:
            self._tally["abbreviated"] += 1
        elif due not in (so_far := list(accumulate(faces for faces in throws if faces))):
            self._report("wrong_result", "The reply does not show the faces that the proof gives.", roll)
        elif due != so_far[-1]:
            # A master's request can add an opponent's throw, which the tag does not mention.
            self._tally["requested"] += 1

    def _unanswered(self, start: str) -> int:
        """Plain rolls after the announcement that took no slot: refused, still waiting, or withheld."""
        count, started = 0, False
        for post_id, tags in self._transcript.tags.items():
            taken = len(self._slots.get(post_id, ()))
            if started and len(tags) > taken and self._transcript.authors[post_id] != self._bot:
                rolling = sum(
                    self_contained_faces(tag, Stream(b"", b"").face) is not None for tag in tags[:TAGS_PER_POST]
                )
                count += max(0, rolling - taken)
            started = started or post_id == start
        return count

    def _report(self, kind: str, detail: str, roll: _Roll) -> None:
        self._problems.append(Problem(kind, detail, roll=roll.said.roll, post_id=roll.marker.post_id))
