"""A message's body and attachments, as blocks."""

import codecs
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email.message import Message

from sennit.core.errors import UnreadableError
from sennit.core.types.sources import Block
from sennit.readers.formats import read_file
from sennit.readers.html import read_html
from sennit.readers.mail import mime
from sennit.readers.shared.decoding import split_lines
from sennit.readers.shared.links import IMAGES
from sennit.readers.shared.names import LONGEST_HEADING, split_name
from sennit.readers.shared.options import ReadOptions
from sennit.readers.shared.quotes import body_blocks
from sennit.readers.shared.secrets import SECRET_NAME, refuse_keys

MAX_PARTS = 1000
"""In one message, with those of the messages that it forwards."""
MAX_NESTING = 8
_BODIES = ("text/html", "text/plain")
"""The better first: a plain alternative has lost its tables and superscripts."""
_PLUMBING = re.compile(
    r"application/(?:x-)?(?:pkcs7-signature|pgp-signature|pgp-encrypted|applefile)"
    r"|message/(?:delivery-status|disposition-notification)"
)
_REPLY_PREFIXES = re.compile(r"(?:[^\W\d]{1,4}(?:\[\d+\])? ?[:：] ?)+")


@dataclass(slots=True)
class Parts:
    options: ReadOptions
    unread: dict[str, str] = field(default_factory=dict)
    """By the name of an attachment, why it was not read."""
    attachments: list[str] = field(default_factory=list)
    _parts: int = 0
    _chars: int = 0

    def read(self, message: Message) -> list[Block]:
        subject = mime.words(message.get("Subject"))
        if prefixes := _REPLY_PREFIXES.match(subject):
            subject = subject[prefixes.end() :]
        bodies: list[str] = []
        attached = list(self._walk(message, bodies))
        lines = [line.replace("\xa0", " ").rstrip() for line in split_lines("\n\n".join(bodies))]
        return [*body_blocks(lines, mime.sender(message)[0], subject), *attached]

    def _walk(self, part: Message, bodies: list[str]) -> Iterator[Block]:
        """Gives the attachments' blocks, and gathers the body's text."""
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise UnreadableError(f"a message has over {MAX_PARTS:,} parts")
        kind = part.get_content_type()
        if _PLUMBING.fullmatch(kind):
            return
        inner = (
            [p for p in part.get_payload() if isinstance(p, Message)] if part.is_multipart() else []
        )
        if kind == "multipart/alternative":
            yield from self._best(inner, bodies)
        elif kind.startswith("message/") and inner:
            yield from self._forwarded(inner[0])
        elif inner:
            for each in inner:
                yield from self._walk(each, bodies)
        elif _is_body(part):
            bodies.append(self._body(part))
        else:
            yield from self._attachment(part)

    def _best(self, choices: list[Message], bodies: list[str]) -> Iterator[Block]:
        """The last is the richest, and may hold attachments of its own."""
        shown = [c for c in choices if c.is_multipart() or c.get_content_type() in _BODIES]
        for choice in sorted(shown or choices, key=lambda c: c.get_content_type() == "text/plain"):
            found: list[str] = []
            yield from self._walk(choice, found)
            if any(map(str.strip, found)):
                bodies += found
                return

    def _body(self, part: Message) -> str:
        try:
            text = mime.text(part)
            if part.get_content_type() != "text/html":
                refuse_keys(text)
                return text
            page = read_html(text, "body", self.options)
            refuse_keys(page.text)
        except UnreadableError as error:
            self.unread[part.get_content_type()] = str(error)
            return ""
        return "\n\n".join(map(_as_plain, page.blocks))

    def _forwarded(self, message: Message) -> Iterator[Block]:
        subject = mime.words(message.get("Subject"))[:LONGEST_HEADING]
        time = mime.sent(message, self.options.zone)
        for block in self.read(message):
            headings = (subject, *block.headings) if subject else block.headings
            yield replace(
                block, headings=headings, time=block.time or time, label=block.label or "forwarded"
            )

    def _attachment(self, part: Message) -> Iterator[Block]:
        given = mime.words(part.get_filename()).replace("\\", "/").rpartition("/")[2]
        name = given[-LONGEST_HEADING:] or "attachment"
        if "." not in name:
            name += mimetypes.guess_extension(part.get_content_type()) or ""
        is_decoration = "Content-ID" in part and part.get_content_disposition() != "attachment"
        if is_decoration and split_name(name)[1] in IMAGES and not self.options.ocr:
            return
        self.attachments.append(name)
        try:
            blocks = self._read_attachment(part, name, given)
        except UnreadableError as error:
            self.unread[name], blocks = str(error), []
        for block in blocks or [Block(name, "heading")]:
            label, headings = " ".join(filter(None, (name, block.label))), (name, *block.headings)
            yield replace(block, label=label, headings=headings, lines=None, media=None)

    def _read_attachment(self, part: Message, name: str, given: str) -> list[Block]:
        if SECRET_NAME.fullmatch(given):
            raise UnreadableError("likely a secret")
        if self._chars > self.options.max_bytes:
            raise UnreadableError("the attachments before it unpack to more than max_file_bytes")
        if self.options.nesting >= MAX_NESTING:
            raise UnreadableError(f"attached more than {MAX_NESTING} messages deep")
        data, options = (
            mime.content(part),
            replace(self.options, nesting=self.options.nesting + 1, pictures=False),
        )
        if part.get_content_maintype() == "text" and part.get_content_charset():
            data = codecs.BOM_UTF8 + mime.text(part).encode()
        blocks = [block for source in read_file(data, name, options) for block in source.blocks]
        self._chars += sum(len(block.text) for block in blocks)
        return blocks


def _is_body(part: Message) -> bool:
    """A multipart that has lost its boundary is read as the text that it is."""
    is_text = part.get_content_type() in _BODIES or part.get_content_maintype() == "multipart"
    return is_text and not part.get_filename() and part.get_content_disposition() != "attachment"


def _as_plain(block: Block) -> str:
    if block.kind != "quote":
        return block.text
    return "\n>\n".join(f"> {line}" for line in block.text.split("\n"))
