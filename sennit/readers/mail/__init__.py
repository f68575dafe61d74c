"""Mail, as one message or an mbox: a source for each message, with its thread as the parent."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from urllib.parse import quote

from sennit.core.errors import UnreadableError
from sennit.core.ids import digest, digest_bytes
from sennit.core.types.filters import seconds
from sennit.core.types.sources import Source
from sennit.readers.mail import mime
from sennit.readers.mail.parts import Parts
from sennit.readers.shared.decoding import decode
from sennit.readers.shared.names import LONGEST_HEADING, date_in_name, split_name
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.quotes import quoted_once
from sennit.readers.shared.values import unique

MAX_MESSAGES = 100_000
MAX_ID_CHARS = 120
MAX_RECIPIENTS = 50
# `mailbox.mbox` needs a path, and splits at any "From " that a program has left unescaped.
_SEPARATOR = re.compile(
    rb"^From (?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|-? ?\r?)\n(?=[!-9;-~]+:)", re.MULTILINE
)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_EXPUNGED = re.compile(r"[\da-f]{3}[89a-f]", re.IGNORECASE)
"""Thunderbird leaves a deleted message in the file, with this status."""
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_mail(data: bytes, source_id: str, options: ReadOptions) -> list[Source]:
    # Mail has no one encoding, since each part names its own. Only an editor gives it a mark.
    data = decode(data).encode() if data.startswith(_WIDE_MARKS) else data
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\r" in data.partition(b"\n")[0].rstrip():  # As mail was kept on the classic Mac.
        data = data.replace(b"\r", b"\n")
    first, *boxed = _SEPARATOR.split(data, MAX_MESSAGES + 1)
    if len(boxed) > MAX_MESSAGES:
        raise UnreadableError(f"over {MAX_MESSAGES:,} messages; split it")
    if split_name(source_id)[1] == "eml" and (first or len(boxed) == 1):
        return [_message(_parsed(data), source_id, source_id, options)]
    if first:
        _parsed(first)
    messages: dict[str, Source] = {}
    room = options.max_bytes
    for raw in filter(None, (first, *boxed)):
        if source := _boxed(raw, source_id, options):
            # A copy from another folder is the same message; a program that reuses ids is not.
            if source.id in messages and messages[source.id].blocks != source.blocks:
                source = replace(source, id=f"{source.id}-{digest(source.text, size=4)}")
            messages[source.id] = source
            if (room := room - len(source.text)) < 0:
                raise UnreadableError(f"its text unpacks to over {options.max_bytes:,} bytes")
    return list(_threaded(list(messages.values())))


def _boxed(raw: bytes, file: str, options: ReadOptions) -> Source | None:
    """A message that is broken costs only itself."""
    name, title = f"{file}#{digest_bytes(raw.strip())}", split_name(file)[0]
    try:
        message = mime.parse(_ESCAPED.sub(rb"\1", raw))
        if _EXPUNGED.fullmatch(message.get("X-Mozilla-Status", "")):
            return None
        name = f"{file}#{own}" if (own := _own_id(message)) else name
        title = mime.words(message.get("Subject"))[:LONGEST_HEADING] or title
        return _message(message, name, file, options)
    except Exception as error:  # On damaged mail, the parser raises errors of every type.
        reason = error if isinstance(error, UnreadableError) else "damaged"
        return Source(name, "message", title=title, metadata={"unread": [f"message: {reason}"]})


def _parsed(data: bytes) -> Message:
    message = mime.parse(data)
    if not any(header in message for header in ("From", "To", "Subject", "Date", "Message-ID")):
        raise UnreadableError("not mail: it does not begin with headers such as From and Subject")
    return message


def _message(message: Message, name: str, file: str, options: ReadOptions) -> Source:
    parts = Parts(options)
    blocks = parts.read(message)
    speaker, address = mime.sender(message)
    recipients = mime.addresses(message, "To", "Cc")[:MAX_RECIPIENTS]
    earlier = [*mime.ids(message, "References"), *mime.ids(message, "In-Reply-To")]
    labels = next(csv.reader([mime.words(message.get("X-Gmail-Labels"))]), [])
    metadata = {
        "message_id": _own_id(message),
        "from": address,
        "to": [box for _, box in recipients],
        "attachments": parts.attachments,
        "unread": [f"{part}: {reason}" for part, reason in parts.unread.items()],
    }
    return Source(
        id=name,
        kind="message",
        blocks=tuple(blocks),
        title=mime.words(message.get("Subject"))[:LONGEST_HEADING] or split_name(file)[0],
        time=mime.sent(message, options.zone) or date_in_name(file, options.zone),
        parent=_shortened(earlier[0]) if earlier else _own_id(message),
        tags=unique(label.strip() for label in labels),
        people=unique((speaker, *(person for person, _ in recipients))),
        metadata={key: value for key, value in metadata.items() if value},
    )


def _own_id(message: Message) -> str | None:
    return next(map(_shortened, mime.ids(message, "Message-ID")), None)


def _shortened(message_id: str) -> str:
    """Fit to be part of a source's name, where a slash would mean a folder."""
    safe = quote(message_id, safe="@+=$!%&*")
    return safe if len(safe) <= MAX_ID_CHARS else digest(message_id)


def _threaded(messages: list[Source]) -> Iterator[Source]:
    """Some programs name only the message that they answer, and not the thread's first."""
    parents = {m.metadata["message_id"]: m.parent for m in messages if "message_id" in m.metadata}
    threads = defaultdict(list)
    for message in sorted(messages, key=lambda message: seconds(message.time)):
        root = _root(message.parent, parents)
        threads[root or message.id].append(replace(message, parent=root))
    for thread in threads.values():
        yield from quoted_once(thread)


def _root(parent: str | None, parents: dict[str, str | None]) -> str | None:
    passed = set()
    while parent and parent in parents and parent not in passed:
        passed.add(parent)
        parent = parents[parent]
    parents.update(dict.fromkeys(passed, parent))  # So that a long chain is walked once.
    return parent
