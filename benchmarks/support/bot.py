"""`forumwatch run`, as a process of its own."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.support.mock_phpbb import MASTER, MockPhpBB
from tests.support.cli import COMMAND

THREADS_A_GAME = 5


def write_config(folder: Path, boards: Sequence[MockPhpBB], poll: int) -> Path:
    (folder / "password").write_text("secreto")
    account = {"software": "phpbb", "username": "dados", "password_file": "password", "request_gap": "0s"}
    forums, games = {}, {}
    for number, board in enumerate(boards):
        forums[forum := f"foro{number}"] = {**account, "url": board.url, "poll": f"{poll}s"}
        topics = list(board.topics)
        for first in range(0, len(topics), THREADS_A_GAME):
            threads = topics[first : first + THREADS_A_GAME]
            games[f"partida{len(games)}"] = {"forum": forum, "masters": [MASTER], "threads": threads}
    (path := folder / "config.yaml").write_text(json.dumps({"forums": forums, "games": games}, indent=1))
    return path


@contextmanager
def running(config: Path) -> Iterator[subprocess.Popen]:
    """On one core, where the system lets that be chosen."""
    with config.with_name("log").open("w") as log:
        process = subprocess.Popen([*COMMAND, "--config", config, "run"], stderr=log)
    try:
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(process.pid, [max(os.sched_getaffinity(0))])
        yield process
    finally:
        process.kill()
        process.wait()
