"""A real `kill -9` at random moments, against the real django-machina."""

import random
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest
from sqlalchemy import create_engine

from forumwatch import config
from forumwatch.ledger.database import Ledger
from forumwatch.ledger.locks import forum_lock
from forumwatch.proofs.markers import RollMarker, markers_in
from tests.support.games import LiveGame
from tests.support.needs import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor SIGKILL")
KILLS = 100


def where_it_died(live, database):
    """Read from a copy, so that it is the next bot which meets whatever the last one left half written."""
    live.copy_data("data", "copy")
    with closing(sqlite3.connect(live.folder / "copy" / database.rpartition("/")[2])) as copy:
        if copy.execute("SELECT 1 FROM replies WHERE state = 'unknown' AND NOT arrived").fetchone():
            return "sending"
        unfinished = copy.execute("SELECT 1 FROM unsaid UNION SELECT 1 FROM replies WHERE NOT arrived").fetchone()
        return "answering" if unfinished else "reading"


def test_a_hundred_kills_reroll_nothing_repeat_nothing_and_leave_no_lock(machina, topic, tmp_path):
    live, chance = LiveGame(machina, tmp_path, topic), random.Random(9)
    live.run()
    database = config.load(live.config).database
    lock = forum_lock(Ledger(create_engine(database)), "foro")
    edited, deleted = (live.play(machina.ana, f"[tirar 1d{sides}]") for sides in (4, 6))
    posts, deaths, longest = [edited, deleted], Counter(), 0.5
    command, log = [sys.executable, "-m", "tests.simulation.killer", live.config], tmp_path / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, cwd=ROOT) as killer,
    ):
        for kill in range(KILLS):
            posts.append(machina.bob.post(topic, f"[tirar 1d{kill + 10}]"))
            if kill == 3:
                machina.ana.edit(topic, edited, "[tirar 1d4+9]")
                machina.master.delete(topic, deleted)
            killer.stdin.write(b"%f\n" % chance.uniform(0, longest))
            killer.stdin.flush()
            finished = killer.stdout.readline()
            assert finished, log.read_text()
            # Whatever the machine's speed, about one bot in eight lives to the end of its poll.
            longest *= 0.75 if int(finished) else 1.04
            assert lock.hold(), "the dead process left its lock behind"
            lock.release()
            deaths[where_it_died(live, database)] += 1
    live.run()

    print(deaths)
    assert deaths.keys() == {"reading", "answering", "sending"}
    assert [line for line in log.read_text().splitlines() if " ERROR " in line or "another forumwatch" in line] == []
    assert [(roll["post_id"], roll["slot"]) for roll in live.rolls()] == [(post_id, 0) for post_id in posts]
    markers = Counter(marker for reply in live.replies() for marker in markers_in(reply.text))
    assert set(markers.values()) == {1}
    assert [marker.post_id for marker in markers if isinstance(marker, RollMarker)] == posts
    assert sorted(live.kinds("alert")) == ["post_deleted", "tag_edited"]
    assert live.verifies()
