"""`verify` beside checking each proof on its own, and `audit`, `export` and `verify` at ten times the size.

The games are played through the real service, on SQLite and a forum in memory. Their tags all differ, and half of them
read a sheet. Times are CPU time, the best of several. The baseline only decodes, hashes and pairs each proof, while
`verify` also checks the chain and the dice, and plays every tag again. Memory is Python's peak allocation, in a run of
its own.
"""

import logging
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import forumwatch
from benchmarks.report import row
from forumwatch.ledger.export import export_game
from forumwatch.proofs.bls import PublicKey
from forumwatch.proofs.encoding import from_base32
from forumwatch.proofs.stream import roll_message
from tests.support.exports import key_of
from tests.support.games import MemoryGame
from tests.support.memory_forum import BOB, MASTER

SMALL, LARGE = 500, 5_000
ROLLS_A_POLL = 100
DICE = ["3D+1", "Agilidad", "1d20+5", "Armas de fuego"]


def play(game: MemoryGame, rolls: range) -> None:
    """Each of the player's posts rolls all of `DICE`, and follows one by the master."""
    for number in rolls[:: len(DICE)]:
        game.forum.post("1", MASTER, "Seguís adelante.")
        game.forum.post("1", BOB, " ".join(f"[tirar {dice} vs {5 + number % 19}; intento {number}]" for dice in DICE))
        if (number + len(DICE)) % ROLLS_A_POLL == 0:
            assert game.poll()


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    best = float("inf")
    for _ in range(runs):
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    return best


def megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def commands(game: MemoryGame, path: Path, rolls: int) -> dict[str, Callable[[], None]]:
    def audit() -> None:
        assert not game.audit().alerts

    def export() -> None:
        with game.ledger.read("g") as book, path.open("wb") as file:
            assert export_game(book, game.settings.data_dir, file)

    def verify() -> None:
        result = forumwatch.verify(path)
        assert result.ok and result.rolls == rolls and not result.unchecked

    return {"audit": audit, "export": export, "verify": verify}


def one_by_one(game: MemoryGame) -> Callable[[], None]:
    key, rolls = key_of(game), [entry for entry in game.entries() if entry.proof]
    signed = [(roll_message(key.game, entry.post_id, entry.slot), from_base32(entry.proof)) for entry in rolls]
    public = PublicKey(key.public)

    def check() -> None:
        assert all(public.verifies(message, proof) for message, proof in signed)

    return check


def main() -> None:
    logging.disable(logging.INFO)
    times, memory = {}, {}
    with TemporaryDirectory() as folder, closing(MemoryGame(Path(folder))) as game:
        game.poll()
        game.play(MASTER, "[ficha Marta de bob: Agilidad 3D, Fuerza 3D, Armas de fuego 5D]")
        for done, size in ((0, SMALL), (SMALL, LARGE)):
            play(game, range(done, size))
            for name, work in commands(game, Path(folder) / "export.jsonl", size).items():
                times[name, size] = seconds(work)
                if name != "audit":
                    memory[name, size] = megabytes(work)
        # In turns, so that a busy moment of the machine does not fall on one side alone.
        rivals = one_by_one(game), commands(game, Path(folder) / "export.jsonl", LARGE)["verify"]
        turns = [[seconds(work, runs=1) for work in rivals] for _ in range(5)]
        baseline, batched = map(min, zip(*turns, strict=True))
        exported = (Path(folder) / "export.jsonl").stat().st_size / 1e6

    ratio = baseline / batched
    measured = f"{batched:.2f} s, {ratio:.2f} times as fast"
    row(f"verify {LARGE:,} rolls", measured, f"{baseline:.2f} s, one by one", "3 times", ratio >= 3)
    for name in ("audit", "export", "verify"):
        small, large = times[name, SMALL], times[name, LARGE]
        measured, before = f"{large:.3f} s, {large / small:.1f} times the time", f"{small:.3f} s for {SMALL}"
        if (name, LARGE) in memory:
            measured += f", {memory[name, LARGE]:.1f} MB of memory for a file of {exported:.1f} MB"
            before += f", {memory[name, SMALL]:.1f} MB"
        row(f"{name} at {LARGE:,} rolls", measured, before, "at most 12 times", large <= 12 * small)


if __name__ == "__main__":
    main()
