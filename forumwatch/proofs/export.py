"""The export: each chain of a game as a header, its entries and an ending, one to a line (docs/formats.md)."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader, RawIOBase, TextIOWrapper
from typing import BinaryIO, NamedTuple, cast

import msgspec
from msgspec import Struct

from forumwatch.model.errors import ForumwatchError
from forumwatch.model.limits import EXPORT_LINE_BYTES
from forumwatch.proofs.chain import head_message, next_head
from forumwatch.proofs.encoding import game_id, to_base32
from forumwatch.proofs.keys import GameKey

FORMAT = "forumwatch-export"
VERSION = 1


class Chain(NamedTuple):
    public_key: bytes
    entries: Iterable[bytes]  # as they were hashed, oldest first


# Nothing signs the header or the ending, so they hold no field that is not checked.
class Header(Struct, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    public_key: str


class Ending(Struct, frozen=True, forbid_unknown_fields=True):
    length: int
    head: str
    signature: str | None  # None but for the last chain: an earlier key is lost, and the next chain names this head


def write_export(file: BinaryIO, chains: Sequence[Chain], key: GameKey, recorded_head: bytes) -> bool:
    """Write a game's chains, oldest first. Returns whether the last one's entries lead to the head on record.

    That head is the one signed, so that exporting cannot make an altered entry look genuine.
    """
    intact = False
    for position, chain in enumerate(chains, 1):
        file.write(msgspec.json.encode(Header(FORMAT, VERSION, to_base32(chain.public_key))) + b"\n")
        head, length, signature = game_id(chain.public_key), 0, None
        for entry in chain.entries:
            file.write(entry + b"\n")
            head, length = next_head(head, entry), length + 1
        if position == len(chains):
            intact, head = head == recorded_head, recorded_head
            signature = to_base32(key.sign(head_message(key.game, length, head)))
        file.write(msgspec.json.encode(Ending(length, to_base32(head), signature)) + b"\n")
    return intact


class MalformedExport(ForumwatchError):
    def __init__(self, code: str, message: str, line: int | None = None) -> None:
        super().__init__(code, message)
        self.line = line


class _Shape(Struct):
    """Just enough of a line to tell which of the three kinds it is."""

    kind: object = None
    format: object = None
    version: object = None
    head: object = None


_decode_shape = msgspec.json.Decoder(_Shape).decode
_FOREIGN = "This is not a forumwatch export: it does not start with an export's header."
_CUT_SHORT = "The file is truncated: it stops before the signed head that ends an export. Ask for it again."


def read_export(file: BinaryIO) -> Iterator[tuple[int, Header | bytes | Ending]]:
    """Each line's number and content, in a well-formed order: a header, entries, an ending, and so on again."""
    in_chain = started = False
    for number, line, whole in _lines(file):
        item = _parse(number, line, whole, started)
        if isinstance(item, Header) == in_chain:
            if not started:
                raise MalformedExport(
                    "foreign",
                    "This is not a forumwatch export, or its header is missing or reordered.",
                    number,
                )
            where = "a header in the middle of a chain" if in_chain else "after the head that ends its chain"
            raise MalformedExport("reordered", f"The lines are out of order: this one is {where}.", number)
        started, in_chain = True, not isinstance(item, Ending)
        yield number, item
    if not started:
        raise MalformedExport("empty", "The file is empty. Make an export with `forumwatch export GAME -o FILE`.")
    if in_chain:
        raise MalformedExport("truncated", _CUT_SHORT)


def _lines(file: BinaryIO) -> Iterator[tuple[int, bytes, bool]]:
    """Lines that are not blank, as UTF-8 and without what editors add, and whether each had its line end."""
    buffered = BufferedReader(cast(RawIOBase, file))
    # PowerShell's ">" writes UTF-16. In UTF-8, even a byte that is not valid reaches the hash as it is.
    wide = buffered.peek(2).startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    with TextIOWrapper(buffered, *(("utf-16", "replace") if wide else ("utf-8-sig", "surrogateescape"))) as text:
        for number, raw in enumerate(iter(lambda: text.readline(EXPORT_LINE_BYTES + 1), ""), 1):
            line = raw.encode(errors="surrogateescape")
            if len(line) > EXPORT_LINE_BYTES:
                message = f"The line is longer than an export's limit of {EXPORT_LINE_BYTES:,} bytes."
                raise MalformedExport("line_too_long", message, number)
            if line := line.strip(b" \t\n"):
                yield number, line, raw.endswith("\n")


def _parse(number: int, line: bytes, whole: bool, started: bool) -> Header | bytes | Ending:
    expected = started or FORMAT.encode() in line
    try:
        shape = _decode_shape(line)
        if shape.kind is not None:
            return line
        if shape.format == FORMAT:
            _refuse_newer(shape.version, number)
            if (header := msgspec.json.decode(line, type=Header)).version == VERSION:
                return header
        elif shape.head is not None:
            return msgspec.json.decode(line, type=Ending)
    except (ValueError, RecursionError):
        if not whole and expected:
            raise MalformedExport("truncated", _CUT_SHORT, number) from None
    if not expected:
        raise MalformedExport("foreign", _FOREIGN)
    raise MalformedExport("damaged", "The line is damaged: it is no header, entry or head.", number)


def _refuse_newer(version: object, line: int) -> None:
    if isinstance(version, int) and version > VERSION:
        message = (
            f"The export is from a newer version (format {version}; this one reads {VERSION}). Upgrade forumwatch."
        )
        raise MalformedExport("newer_version", message, line)
