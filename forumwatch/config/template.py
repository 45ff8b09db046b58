"""The YAML that `init` and `watch` write, with a comment on each key."""

import json
import re
from typing import Any

NEW_FILE = """\
# forumwatch's configuration. A running bot picks up changes by itself, and `forumwatch doctor` checks them.
# Relative paths start at this file's folder.

data_dir: data                      # the keys and the ledger: back it up with `forumwatch backup FILE`

# Remove the # from the next two lines, and `forumwatch run` also serves the games' web pages.
# web:
#   listen: 127.0.0.1:8080

forums:

games:
"""

_COMMENT_COLUMN = 34
_COMMENTS = {
    "username": "the bot's own account",
    "password_env": "the environment variable that holds its password",
    "password_file": "the file that holds its password",
    "token_env": "the environment variable that holds its API token",
    "token_file": "the file that holds its API token",
    "poll": "how often each thread is read",
    "request_gap": "the least time between two requests to this forum",
    "rules": "which game's rules apply",
    "language": "of the bot's replies",
    "masters": "user ids",
    "threads": "`forumwatch watch URL` adds one, and `unwatch` removes it",
    "public": "true lets anyone see the game's web pages",
}
_NEEDS_NO_QUOTES = re.compile(r"(?!(?i:true|false|null)$)[^\W\d][\w.-]*|[1-9]\d*s|[a-z]+:?/[\w/.:?&=%~+-]*[\w/]")


def block_lines(value: dict[str, Any] | list[Any], indent: int) -> list[str]:
    margin = " " * indent
    if isinstance(value, list):
        return [f"{margin}- {_scalar(item)}" for item in value]
    lines = []
    for key, inner in value.items():
        nested = isinstance(inner, dict) or key == "threads"
        line = f"{margin}{_scalar(key)}:" + ("" if nested else f" {_scalar(inner)}")
        comment = None if isinstance(inner, dict) else _COMMENTS.get(key)
        lines.append(f"{line:{_COMMENT_COLUMN}}  # {comment}" if comment else line)
        if nested:
            lines += block_lines(inner, indent + 2)
    return lines


def inline(value: Any) -> str:
    """JSON is YAML too, and safe inside brackets and braces."""
    return json.dumps(value, ensure_ascii=False)


def _scalar(value: Any) -> str:
    return value if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value) else inline(value)
