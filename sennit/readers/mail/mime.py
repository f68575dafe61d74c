"""A message's headers and parts, as text."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import getaddresses, parsedate_to_datetime

import webencodings

from sennit.core.errors import InputError, UnreadableError
from sennit.readers.shared.decoding import decode, normalize
from sennit.text.times import parse_time

MAX_HEADER_CHARS = 20_000
_ID = re.compile(r"<([^<>]+)>")
_FOLD = re.compile(r"[\r\n]+")
_SIGNATURE_MARK = "-- "


class _Policy(Compat32):
    """The newer policy is many times slower, raises on some malformed addresses, and takes
    `gb2312` and the like at their word, which loses the characters that senders really use."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = _FOLD.sub("", value[:MAX_HEADER_CHARS])
        try:
            return value if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))
        except UnreadableError:
            return normalize(value)


def parse(data: bytes) -> Message:
    return BytesParser(policy=_Policy()).parsebytes(data)


def words(value: str | None) -> str:
    """A header's value on one line, with its encoded words decoded."""
    try:
        parts = decode_header(value or "")
    except HeaderParseError:
        parts = [(value, None)]
    texts = (
        part
        if isinstance(part, str)
        else _as_text(part, charset.partition("*")[0])
        if charset
        else part.decode("raw-unicode-escape", "replace")
        for part, charset in parts
    )
    return " ".join(normalize("".join(texts)).split())


def addresses(message: Message, *headers: str) -> list[tuple[str, str]]:
    """Each name and address. One with no name goes by its address."""
    values = [value for header in headers for value in message.get_all(header, [])]
    found = [(words(name).strip("'\" "), words(box)) for name, box in getaddresses(values)]
    return [(name or box, box) for name, box in found if name or box]


def sender(message: Message) -> tuple[str | None, str | None]:
    """There is only one, so a comma in the name needs no quotes."""
    name, bracket, box = message.get("From", "").rpartition("<")
    if bracket:
        box = words(box.partition(">")[0])
        return words(name).strip("'\" ").replace('\\"', '"') or box, box
    return next(iter(addresses(message, "From")), (None, None))


def ids(message: Message, header: str) -> list[str]:
    value = message.get(header, "")
    found = _ID.findall(value) or [word for word in value.split() if "@" in word]
    return [normalize("".join(each.split())) for each in found]


def sent(message: Message, zone: tzinfo) -> datetime | None:
    """By its Date, or else by the last server's stamp."""
    date = message.get("Date", "")
    for written in (date, message.get("Received", "").rpartition(";")[2]):
        with suppress(InputError):
            return parse_time(written, zone)
        with suppress(ValueError, OverflowError):
            time = parsedate_to_datetime(written)
            return time.replace(tzinfo=time.tzinfo or UTC)
    return None


def content(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def text(part: Message) -> str:
    found = _as_text(content(part), part.get_content_charset())
    if str(part.get_param("format")).lower() != "flowed":
        return found
    return _unflowed(found, str(part.get_param("delsp")).lower() == "yes")


def _as_text(data: bytes, charset: str | None) -> str:
    """Labels mean what they do in a browser. ASCII is only what a program says by default."""
    known = None if charset in {None, "us-ascii"} else webencodings.lookup(charset)
    if known is None or known.name == "replacement":
        return decode(data) if data else ""
    return normalize(webencodings.decode(data, known)[0])


def _unflowed(flowed: str, deletes_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on, in Chinese even in the middle of a word."""
    pieces, open_depth = [], None
    for line in flowed.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        rest = line[depth:].removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + (f"{'>' * depth} " if depth else ""))
        open_depth = depth if rest.endswith(" ") and rest != _SIGNATURE_MARK else None
        pieces.append(rest[:-1] if deletes_space and open_depth is not None else rest)
    return "".join(pieces)[1:]
