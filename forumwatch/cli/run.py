"""`forumwatch run`."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forumwatch.cli.common import config_path, printable, settings
from forumwatch.model.errors import ForumwatchError, UsageError
from forumwatch.model.settings import Settings

if TYPE_CHECKING:
    from forumwatch.service.runner import Runner

RELOAD_SECONDS = 1.0
# How long a stop waits for a forum that does not answer. Leaving in the middle of any step is safe.
STOP_SECONDS = 8.0

log = logging.getLogger("forumwatch")


def command(
    ctx: typer.Context,
    once: Annotated[bool, typer.Option("--once", help="Poll every thread, send what is due, and exit.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be answered; store and post nothing.")
    ] = False,
    forum: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Serve only this forum. Repeatable.")] = None,
) -> None:
    """Watch the threads and answer their tags, until stopped."""
    from forumwatch.service.clock import Clock
    from forumwatch.service.runner import Runner, run_once

    path = config_path(ctx)
    saved = _content(path)
    current, forums = settings(ctx), forum or []
    _check(current, forums)
    clock = Clock()
    with logging_to_stderr(), _on_signal(clock.stop) as signalled:
        if not once:
            _serve(Runner(current, forums, dry_run=dry_run), _Configuration(path, saved), signalled, pages=not dry_run)
        elif not run_once(current, forums, dry_run=dry_run, clock=clock):
            raise typer.Exit(1)


def _check(current: Settings, forums: list[str]) -> None:
    from forumwatch.service.runner import served

    for name in forums:
        if name not in current.forums:
            known = ", ".join(current.forums)
            raise UsageError("unknown_forum", f"The configuration has no forum {name!r}. The forums are: {known}.")
    for name in served(current, forums):
        if secret := current.forums[name].secret:
            secret.read()


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None


class _Configuration:
    """Notices that the file has changed by its content, since editors and file systems keep times loosely."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self._path, self._content = path, content

    def changed(self, current: Settings) -> Settings | None:
        from forumwatch.config import load
        from forumwatch.service.troubles import explain

        if (content := _content(self._path)) == self._content:
            return None
        self._content = content
        try:
            new = load(self._path)
        except Exception as error:
            log.error("The configuration changed, but the last good one stays in force. %s", explain(error))
            return None
        if (new.data_dir, new.database) != (current.data_dir, current.database):
            log.warning("A new `data_dir` or `database` takes effect at the next start.")
        log.info("The configuration changed, and the new one is in force.")
        return replace(new, data_dir=current.data_dir, database=current.database)


def _serve(runner: "Runner", configuration: _Configuration, signalled: Callable[[], bool], *, pages: bool) -> None:
    stop_pages = _start_pages(runner) if pages else None
    runner.start()
    log.info("Running. Games: %s. Stop with Ctrl-C.", ", ".join(runner.games) or "none yet")
    try:
        while not signalled():
            time.sleep(RELOAD_SECONDS)
            before = runner.settings
            if new := configuration.changed(before):
                runner.configure(new)
                if pages and new.web != before.web:
                    stop_pages = _restart_pages(runner, stop_pages)
    finally:
        runner.stop()
        if stop_pages:
            stop_pages()
    log.info("Stopped.")


def _start_pages(runner: "Runner") -> Callable[[], None] | None:
    if runner.settings.web is None:
        return None
    from forumwatch.web.server import start

    return start(lambda: runner.settings)


def _restart_pages(runner: "Runner", stop: Callable[[], None] | None) -> Callable[[], None] | None:
    """An address that is in use must not stop the dice."""
    if stop:
        stop()
    try:
        return _start_pages(runner)
    except (ForumwatchError, OSError) as error:
        log.error("The pages are not being served. %s", error)
        return None


@contextmanager
def _on_signal(stop: Callable[[], None]) -> Iterator[Callable[[], bool]]:
    """Ctrl-C and SIGTERM ask for a stop. Yields a function that says whether one has."""
    deadline = threading.Timer(STOP_SECONDS, _leave_at_once)
    deadline.daemon = True
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            stop()
            deadline.start()

    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM) if in_main_thread}
    try:
        yield lambda: bool(received)
    finally:
        deadline.cancel()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _leave_at_once() -> None:
    log.warning("Stopped without waiting any longer for a forum. The next start goes on from here.")
    os._exit(0)


class _OneLine(logging.Formatter):
    """A forum's words may be in a message, and must not be able to add a line or steer the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(" ".join(super().format(record).split()))


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
