"""The text of a file that a person wrote, however their editor saved it."""

import codecs
from contextlib import suppress

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decoded(content: bytes) -> str | None:
    """None if it is not text in a known encoding."""
    for encoding in _likely_encodings(content):
        with suppress(UnicodeDecodeError):
            return content.decode(encoding).lstrip("\ufeff")
    return None


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    if b"\0" in content[:2]:  # half of an ASCII character in UTF-16
        return ("utf-16-le" if content[0] else "utf-16-be",)
    return ("utf-8", "cp1252")
