"""Proofs waiting to be checked together, each with the problem to report if it fails."""

from itertools import islice

from forumwatch.audit.verdict import MAX_PROBLEMS, Problem
from forumwatch.proofs.bls import PublicKey
from forumwatch.proofs.encoding import from_base32, game_id
from forumwatch.proofs.stream import Stream, roll_message

# Past this size a batch gets little cheaper for each proof, and only takes more memory.
BATCH = 2_000
BAD_PROOF = "The proof is not the key's signature of this post and slot."


class ProofBatch:
    """The proofs made with one key. Failures go to `problems`, at the latest on `flush`."""

    def __init__(self, public_key: bytes, problems: list[Problem]) -> None:
        """Raises ValueError if the key is not a valid one."""
        self._key = PublicKey(public_key)
        self.game = game_id(public_key)
        self._problems = problems
        self._signed: list[tuple[bytes, bytes]] = []
        self._blame: list[Problem] = []

    def add(self, post_id: str, slot: int, proof: str, blame: Problem) -> Stream | None:
        """The dice that the proof gives if it holds, or None if it cannot even be read."""
        try:
            signed = roll_message(self.game, post_id, slot), from_base32(proof)
        except (ValueError, OverflowError):
            self._problems.append(blame)
            return None
        self._signed.append(signed)
        self._blame.append(blame)
        if len(self._signed) >= BATCH:
            self.flush()
        return Stream(*signed)

    def signs(self, message: bytes, signature: str) -> bool:
        """One signature, in base32, checked at once."""
        try:
            return self._key.verifies(message, from_base32(signature))
        except ValueError:
            return False

    def flush(self) -> None:
        # Finding each bad proof costs several pairings, so the search stops once enough is known to be wrong.
        wanted = max(1, MAX_PROBLEMS - len(self._problems))
        self._problems.extend(self._blame[position] for position in islice(self._key.failures(self._signed), wanted))
        self._signed, self._blame = [], []
