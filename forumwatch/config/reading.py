"""The text of a file, however an editor saved it."""

import codecs
from pathlib import Path

from forumwatch.model import limits
from forumwatch.model.errors import UsageError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UsageError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit:
        raise UsageError("too_large", f"{path} is larger than {limit >> 20} MB, which is the limit.")
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path, limits.YAML_BYTES)
    for encoding in _likely_encodings(content):
        try:
            return content.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
    raise UsageError("unreadable_file", f"{path} is not text in a known encoding. Save it as UTF-8.")


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    if b"\0" in content[:2]:  # half of an ASCII character in UTF-16
        return ("utf-16-le" if content[0] else "utf-16-be",)
    return ("utf-8", "cp1252")
