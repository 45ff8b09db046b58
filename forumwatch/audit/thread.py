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
from forumwatch.proofs.stream import Stream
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
    announcers = transcript.announcers(key)
    if not announcers and key is not None and transcript.announcers(None):
        problem = Problem("wrong_key", "The thread announces another key than the one given.")
    elif not announcers:
        problem = Problem("no_key", "No post announces a key: the bot does not watch this thread, or its post is gone.")
    elif len(announcers) > 1 and key is None:
        problem = Problem("two_keys", "Key lines come from more than one author. Give the game's real key with --key.")
    else:
        return _ThreadCheck(transcript, announcers[0], find_post).run(key)
    return Verification(key, 0, (problem,))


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

    def run(self, expected: str | None) -> Verification:
        said = [each for each in self._transcript.said if each.author_id == self._bot]
        keys = [each.marker.key for each in said if isinstance(each.marker, KeyMarker)]
        # 1. The key is a valid one, and the one expected.
        try:
            batches = {key: ProofBatch(from_base32(key), self._problems) for key in keys}
        except ValueError:
            return Verification(None, 0, (Problem("damaged", "The announced key is not a valid key."),))
        if expected not in (None, keys[-1]):
            self._problems.append(Problem("wrong_key", "The bot has since announced another key than the one given."))
        # 2. Each proof holds under the key that was announced before it.
        proofs = batches[keys[0]]
        for each in said:
            if isinstance(each.marker, KeyMarker):
                proofs = batches[each.marker.key]
            else:
                self._take(each, proofs)
        for batch in batches.values():
            batch.flush()
        # 3. A post's slots have no gap, it still holds their tags, and the replies show the faces that they give.
        for post_id, slots in self._slots.items():
            self._check_post(post_id, slots)

        others = {each.reply_id for each in self._transcript.said if each.author_id != self._bot}
        self._tally.update(keys=len(batches) - 1, imitations=len(others), unanswered=self._unanswered(said[0].reply_id))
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
        elif isinstance(marker, RollMarker):
            blame = Problem("bad_proof", BAD_PROOF, roll=said.roll, post_id=marker.post_id)
            stream = proofs.add(marker.post_id, marker.slot, marker.proof, blame)
            self._slots[marker.post_id][marker.slot].append(_Roll(said, marker, stream))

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
