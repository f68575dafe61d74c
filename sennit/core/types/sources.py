"""What a reader makes of a file or a record. The ledger stores these as JSON."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sennit.core.types.cards import Mark, SourceCard

Lines = tuple[int, int]
"""First and last line, counted from 1."""

BlockKind = Literal[
    "heading", "paragraph", "list", "table", "code", "quote", "turn", "media", "properties"
]
SourceKind = Literal["document", "conversation", "record", "code", "fact", "message", "card"]
Rating = Literal["again", "hard", "good", "easy"]


@dataclass(frozen=True, slots=True)
class Block:
    """The smallest unit of a source: a paragraph, a list, a turn, a definition."""

    text: str
    kind: BlockKind = "paragraph"
    lines: Lines | None = None
    page: int | None = None
    headings: tuple[str, ...] = ()
    """The headings above it (a heading includes itself); in code, the enclosing scopes."""
    id: str | None = None
    node: str | None = None
    """The time node that holds it."""
    time: datetime | None = None
    speaker: str | None = None
    links: tuple[str, ...] = ()
    """The pages that it links to or embeds, with any folder given, and no extension or heading."""
    tags: tuple[str, ...] = ()
    media: str | None = None
    """The media file that this text stands for, relative to the source's own folder."""
    offset: float | None = None
    """Seconds into the media."""
    label: str | None = None
    """What it is cited by, such as `slide 4`. No chunk spans two; see `core.types.labels`."""
    card: str | None = None
    """The id of the card that it is part of. A card is a chunk of its own."""


@dataclass(frozen=True, slots=True)
class Symbol:
    """A definition in code."""

    name: str
    qualified: str
    """Dotted name within its file, such as `Session.send`."""
    kind: str
    signature: str
    lines: Lines
    doc: str = ""


@dataclass(frozen=True, slots=True)
class Reference:
    """A use of a name in code."""

    name: str
    kind: Literal["calls", "inherits", "uses", "imports"]
    line: int
    scope: str = ""
    """Qualified name of the enclosing definition."""
    receiver: str = ""
    """What stands before the dot, or its type where that is known."""


@dataclass(frozen=True, slots=True)
class Import:
    module: str
    name: str = ""
    """Empty when the module itself is imported, `*` for all of its names."""
    alias: str = ""


@dataclass(frozen=True, slots=True)
class Code:
    language: str
    symbols: tuple[Symbol, ...] = ()
    references: tuple[Reference, ...] = ()
    imports: tuple[Import, ...] = ()
    package: str = ""
    """The namespace that the file declares, with dots."""


@dataclass(frozen=True, slots=True)
class Fact:
    """A relation that is stated outright: by a user, a property, a canvas edge or an LLM."""

    subject: str
    predicate: str
    object: str
    valid_at: datetime | None = None
    invalid_at: datetime | None = None
    exclusive: bool = False
    rating: float | None = None
    subject_label: str | None = None
    object_label: str | None = None


@dataclass(frozen=True, slots=True)
class Review:
    """One answer to a flash card."""

    time: datetime
    rating: Rating
    seconds: float


@dataclass(frozen=True, slots=True)
class Source:
    """A file, a record, or (with one fact and no blocks) a stated fact. Times carry a zone."""

    id: str
    kind: SourceKind = "document"
    blocks: tuple[Block, ...] = ()
    title: str = ""
    aliases: tuple[str, ...] = ()
    time: datetime | None = None
    """The date that its content or name gives."""
    parent: str | None = None
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    """JSON values only."""
    facts: tuple[Fact, ...] = ()
    code: Code | None = None
    group: str = ""
    """Empty until the writer fills it in, unless a record names its own."""
    path: str | None = None
    url: str | None = None
    modified: datetime | None = None
    expires: datetime | None = None
    reviews: tuple[Review, ...] = ()
    """A card's history, on its way to the behavior log. It is not stored with the source."""
    cards: tuple[SourceCard, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        return ("\n" if self.kind == "code" else "\n\n").join(b.text for b in self.blocks)
