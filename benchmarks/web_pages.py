"""The web pages of a game of 100,000 rolls, beside those of a game of 2,000.

An evening is played through the service, and its rows are copied under new numbers, so the long game does not verify.
Times are CPU time, on SQLite, for the players' view. The luck page is timed with nothing remembered of the game.
"""

import logging
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select

from benchmarks.report import row
from forumwatch.ledger.tables import EntryRow
from forumwatch.web.routes import PAGE_SIZE
from tests.support.pages import PagedGame, play_an_evening

SMALL, LARGE = 2_000, 100_000
TARGET_MS = 250


def grow(game: PagedGame, rolls: int) -> None:
    with game.ledger.write("g") as book:
        played = select(EntryRow.__table__).where(EntryRow.number <= 8)
        samples, state = cycle(book.session.execute(played).mappings().all()), book.game
        copies = [
            {**next(samples), "seq": state.last_seq + n, "number": state.last_number + n, "slot": None}
            for n in range(1, rolls - state.last_number + 1)
        ]
        book.session.execute(insert(EntryRow), copies)
        state.last_seq, state.last_number = state.last_seq + len(copies), rolls


def milliseconds(game: PagedGame, path: str) -> float:
    times = []
    for _ in range(3):
        with game.ledger.write("g") as book:
            book.game.head += b"+"  # as after a new roll
        start = time.process_time()
        assert game.get(path).status_code == 200
        times.append(time.process_time() - start)
    return 1000 * min(times)


def measure(game: PagedGame, rolls: int) -> dict[str, float]:
    grow(game, rolls)
    paths = {
        "front page": "",
        "last page": f"?page={rolls // PAGE_SIZE}",
        "one player's rolls": "?player=bob",
        "a filter that matches nothing": "?character=nadie",
        "two filters with no roll in common": "?player=bob&thread=3",
        "a roll's page": "t/2",
        "the table": "table",
        "luck": "luck",
    }
    return {name: milliseconds(game, path) for name, path in paths.items()}


def main() -> None:
    logging.getLogger("forumwatch").addHandler(logging.NullHandler())
    with TemporaryDirectory() as folder, closing(PagedGame(Path(folder))) as game:
        play_an_evening(game)
        small, large = measure(game, SMALL), measure(game, LARGE)
    for name, took in large.items():
        baseline = f"{small[name]:.0f} ms at {SMALL:,}"
        row(f"pages, {name}, {LARGE:,} rolls", f"{took:.0f} ms", baseline, f"under {TARGET_MS} ms", took < TARGET_MS)


if __name__ == "__main__":
    main()
