"""A page's bytes as text. Older boards declare no encoding, or the wrong one, so the bytes decide."""

import codecs
import re
from typing import NamedTuple

_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w-]{1,30})""", re.IGNORECASE)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")
_AS_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


class Decoded(NamedTuple):
    text: str
    encoding: str  # the one in which to send this page's forms


def decode(body: bytes, content_type: str = "") -> Decoded:
    for mark, encoding in _MARKS:
        if body.startswith(mark):
            return Decoded(body.decode(encoding, "replace"), "utf-8")
    if body.isascii():
        return Decoded(body.decode(), _declared(body, content_type) or "utf-8")
    try:
        return Decoded(body.decode(), "utf-8")
    except UnicodeDecodeError:
        text = body.decode(errors="surrogateescape")
    if 2 * len(_STRAY_BYTE.findall(text)) <= len(_NOT_ASCII.findall(text)):
        # UTF-8, but for a banner or an old post that was never converted.
        return Decoded(text.translate(_AS_WINDOWS), "utf-8")
    declared = _declared(body, content_type)
    encoding = declared if declared and declared != "utf-8" else "cp1252"
    return Decoded(body.decode(encoding, "replace"), encoding)


def _declared(body: bytes, content_type: str) -> str | None:
    for label in _CHARSET.findall(f"{content_type} {body[:4096].decode('latin-1')}"):
        try:
            if "<a>".encode(label) != b"<a>":  # it was just read as ASCII, so it cannot be UTF-16
                continue
            name = codecs.lookup(label).name
            b"\xff".decode(name, "replace")
        except (LookupError, UnicodeError):
            continue
        # As in browsers: pages that claim these hold curly quotes and the euro sign.
        return "cp1252" if name in ("ascii", "iso8859-1") else name
    return None
