"""`verify`: check an export or a live thread."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forumwatch.cli.common import JsonFlag, configured_forums, print_json, printable
from forumwatch.model.errors import ForumwatchError, UsageError
from forumwatch.model.post import Post
from forumwatch.model.settings import ForumSettings, Secret

if TYPE_CHECKING:
    from forumwatch.forums.base import Forum


def command(
    ctx: typer.Context,
    source: Annotated[str, typer.Argument(metavar="FILE|URL", help="An export, or any link into a thread.")],
    key: Annotated[str | None, typer.Option("--key", metavar="KEY", help="The public key to insist on.")] = None,
    against: Annotated[
        str | None, typer.Option("--thread", metavar="URL", help="Compare the export with this thread's markers.")
    ] = None,
    software: Annotated[str | None, typer.Option(metavar="NAME", help="The forum software, if not detected.")] = None,
    username: Annotated[str | None, typer.Option(metavar="NAME", help="Your login, if the forum needs one.")] = None,
    secret_env: Annotated[
        str | None,
        typer.Option("--password-env", "--token-env", metavar="VARIABLE", help="Where your password or API token is."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check an export or a live thread, with no secret key and no database."""
    from forumwatch.audit.heads import PrintedHeads
    from forumwatch.audit.thread import verify_thread
    from forumwatch.audit.verification import typed_key, verify_file

    key = None if key is None else typed_key(key)
    live = "://" in source
    if live and against:
        raise UsageError("usage", "--thread goes with an export: forumwatch verify FILE --thread URL.")
    if address := source if live else against:
        with _reading(*_forum_at(ctx, address, software, username, secret_env)) as (forum, thread):
            if live:
                result = verify_thread(_posts(forum, thread), partial(_find_post, forum, thread), key)
            else:
                result = verify_file(Path(source).expanduser(), key, PrintedHeads(_posts(forum, thread)))
    else:
        result = verify_file(Path(source).expanduser(), key)
    if as_json:
        print_json({"ok": result.ok, **asdict(result)})
    else:
        print(printable("\n".join([str(result), *(f"  {problem}" for problem in result.problems)])))
        if result.key:
            print(f"Key: {result.key}")
    if not result.ok:
        raise typer.Exit(1)


def _forum_at(
    ctx: typer.Context, address: str, software: str | None, username: str | None, secret_env: str | None
) -> tuple["Forum", str]:
    """A configured forum is read with its own login, unless another is given or its secret is not at hand."""
    from forumwatch.config.addresses import as_on, discovered, forums_at, pasted
    from forumwatch.forums.registry import open_forum

    address = pasted(address)
    known = forums_at(address, configured_forums(ctx))
    forum = known[0] if known else discovered(address, software)
    if username or secret_env:
        if not (username and secret_env):
            raise UsageError("usage", "A login needs both --username and --password-env (or --token-env).")
        forum = replace(forum, username=username, secret=Secret(secret_env), cookie_file=None)
    elif not _has_secret(forum):
        forum = replace(forum, username=None, secret=None, cookie_file=None)
    return open_forum(forum), as_on(forum, address)


def _has_secret(forum: ForumSettings) -> bool:
    try:
        return bool(forum.secret and forum.secret.read())
    except UsageError:
        return False


@contextmanager
def _reading(forum: "Forum", address: str) -> Iterator[tuple["Forum", str]]:
    """The forum and the thread's id. A forum's failure inside the block is no verdict on the thread."""
    from forumwatch.forums.base import ForumError

    try:
        yield forum, forum.resolve(address)
    except ForumError as error:
        closed = error.code in ("forbidden", "no_thread") and forum.settings.secret is None
        hint = " If only members can read it, add --username and --password-env." if closed else ""
        raise ForumwatchError(error.code, f"Could not check the thread. {error}{hint}") from None


def _find_post(forum: "Forum", thread: str, post_id: str) -> Post | None:
    found = forum.find_post(thread, post_id)
    return found.post if found else None


def _posts(forum: "Forum", thread: str) -> Iterator[Post]:
    cursor: str | None = None
    visited: set[str | None] = set()
    while cursor not in visited:
        visited.add(cursor)
        if sys.stderr.isatty():
            print(f"Reading page {len(visited)}", end="\r", file=sys.stderr, flush=True)
        page = forum.read_page(thread, cursor)
        yield from page.posts
        if (cursor := page.next) is None:
            return
    raise ForumwatchError("not_a_thread", "Its pages link to each other in a circle. See `forumwatch peek`.")
